"""A chart for embedding: a standalone SVG file, and its numbers as CSV."""

import re
import textwrap
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from scoreline.report.charts.plots import Plot
from scoreline.report.charts.scatter import Scatter, shortened, text_width
from scoreline.report.language import translated
from scoreline.report.rendering import ASSETS
from scoreline.storage.export import FORMULA_START

_CREDIT_LINE = 115


class HeatMap(NamedTuple):
    """A table of figures, each shaded from 0 to 1."""

    row_labels: Sequence[str]
    column_labels: Sequence[str]
    texts: Sequence[Sequence[str]]
    shades: Sequence[Sequence[float]]

    @property
    def widest_cell(self) -> float:
        return max(map(text_width, {*self.column_labels, *chain(*self.texts)}))


class ChartDownload(NamedTuple):
    title: str
    chart: Plot | HeatMap | Scatter
    numbers: pd.DataFrame
    subtitle: str = ""

    def csv(self) -> str:
        numbers = self.numbers.copy()
        # A spreadsheet would run a name that starts like a formula.
        for column in numbers.select_dtypes(["str"]):
            numbers[column] = numbers[column].str.replace(FORMULA_START, r"'\1", regex=True)
        # Excel reads UTF-8 only after a byte-order mark.
        return "\ufeff" + numbers.to_csv(index=False, float_format="%.6g", lineterminator="\n")

    def drawing(self, credits: Sequence[str]) -> dict[str, Any]:
        """Return the values of the template `download.svg`."""
        credit = " · ".join(["scoreline", *map(translated, credits)])
        return {
            **self._asdict(),
            "kind": type(self.chart).__name__,
            "credit_lines": textwrap.wrap(credit, _CREDIT_LINE),
            "shortened": shortened,
            "styles": _plain_styles(),
        }


@cache
def _plain_styles() -> str:
    """Return the marks' styles in the light theme, without the variables that editors ignore."""
    styles = "".join((ASSETS / name).read_text("utf-8") for name in ("theme.css", "marks.css"))
    styles = re.sub(r"light-dark\((#\w+), #\w+\)", r"\1", styles).replace("--c:", "color:")
    values = dict(re.findall(r"(--[\w-]+): ([^;]+);", styles)) | {"--c": "currentColor"}
    styles = re.sub(r":root[^}]+}|/\*.*?\*/", "", styles)
    return re.sub(r"var\((--[\w-]+)\)", lambda use: values[use[1]], styles).strip()
