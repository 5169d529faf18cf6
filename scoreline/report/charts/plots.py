"""Marks on a pair of axes, and rows of marks on one. A `style` is a class in marks.css."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scoreline.report.charts.axes import Axis

STYLES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Readings(NamedTuple):
    """The table behind a chart, whose rows a pointer, a finger or the arrow keys read out."""

    headings: Sequence[str]
    rows: list[Sequence[Any]]
    # These are each row's percentages across and down. A row with no height spans the chart.
    across: list[float]
    down: list[float] | None


def readings(
    axes: tuple[Axis, Axis],
    headings: Sequence[str],
    rows: Iterable[Sequence[Any]],
    xs: ArrayLike,
    ys: ArrayLike | None = None,
) -> Readings:
    down = None if ys is None else (100 - axes[1].at(ys)).round(1).tolist()
    return Readings(headings, list(rows), axes[0].at(xs).tolist(), down)


@dataclass
class Plot:
    x: Axis
    y: Axis
    paths: list[tuple[str, str]] = field(default_factory=list)
    dots: list[tuple[float, float, str]] = field(default_factory=list)
    # These are the style and name of each line that has a key.
    legend: list[tuple[str, str]] = field(default_factory=list)
    table: Readings | None = None

    def line(self, xs: ArrayLike, ys: ArrayLike, style: str) -> None:
        """Draw a line that breaks where `ys` is NaN. A lone point shows as a dot."""
        across, up = self.x.at(xs), self.y.at(ys)
        known = np.flatnonzero(~np.isnan(up))
        spells = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else []
        path = "".join(path_through(across[spell], up[spell]) + "h0" for spell in spells)
        self.paths.append((path, f"line {style}"))

    def dot(self, x: float, y: float, style: str) -> None:
        self.dots.append((self.x.at(x), round(100 - self.y.at(y), 1), style))

    def describe(
        self,
        headings: Sequence[str],
        rows: Iterable[Sequence[Any]],
        xs: ArrayLike,
        ys: ArrayLike | None = None,
    ) -> None:
        """Give the plot its table, with a row of text for each of `xs`, or for each point."""
        self.table = readings((self.x, self.y), headings, rows, xs, ys)


def path_through(across: np.ndarray, up: np.ndarray) -> str:
    """Return SVG path data for a box of 100 by 100."""
    points = zip(across.tolist(), (100 - up).round(1).tolist(), strict=True)
    return "M" + " ".join(f"{x:g},{y:g}" for x, y in points)


def thinned(count: int, most: int) -> np.ndarray:
    """Return at most `most` evenly spread positions below `count`, always with the last."""
    return np.linspace(count - 1, 0, min(count, most)).round().astype(int)[::-1]


class Mark(NamedTuple):
    """A dot at `value` and a bar from `low` to `high`. What is NaN is left out."""

    value: float
    low: float = np.nan
    high: float = np.nan
    style: str = "first"


class MarkRow(NamedTuple):
    # The template makes the row's heading from this.
    label: Any
    marks: list[Mark]
    text: str
    # This gives in words what the bar shows.
    detail: str = ""
