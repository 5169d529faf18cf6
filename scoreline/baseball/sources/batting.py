"""Batting totals or probabilities: typed, or in a file with a row for each batter or team."""

import logging
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from scoreline.baseball.advancement import FEWEST_OUTS, OUTCOMES, learnt_outcomes
from scoreline.baseball.sources.batting_columns import (
    LABEL_HEADINGS,
    NUMBERS,
    check_complete,
    find_batting_header,
)
from scoreline.baseball.sources.subtotals import Labels, ends_with_average, sums_of_other_rows
from scoreline.errors import InputError
from scoreline.sources.tabular import Rows, heading_key, naming

log = logging.getLogger(__name__)

_UNKNOWN = ("", "na", "n/a", "#n/a", "nan", "null", "none")
# Old seasons did not record these, so a table of totals may leave them empty.
_OPTIONAL = ("HBP", "SO", "SH", "SF")
_DASHES = "-–—"
_MOST_BAD_ROWS = 0.01
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?|[1-9]\d{0,2}(\.\d{3}){2,}")
_DECIMAL = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?")
_ROUNDING = 0.0051
_MOST_PLATE_APPEARANCES = 1e9


class Batting(NamedTuple):
    """One batter's or team's row."""

    labels: Labels
    # How often each of OUTCOMES happened; or its probability, if `is_count` is false.
    outcomes: np.ndarray
    is_count: bool
    # The row's own numbers, by their names in NUMBERS.
    given: Mapping[str, float]


class _Row(NamedTuple):
    place: str
    labels: Labels
    cells: dict[str, str]


def read_batting(sheets: Mapping[str, Rows], lineup_size: int = 0) -> list[Batting]:
    """Return the rows of every sheet with batting columns, apart from totals and averages.

    In a lineup no cell may be empty, and an average may stand in for a hitter who is lacking.
    """
    rows = [row for name in sheets for row in _rows(sheets[name], name * (len(sheets) > 1))]
    if not rows:
        raise InputError(
            "no batting columns with numbers were found; give 1B, 2B, 3B, HR, BB, HBP, SO and "
            "outs, or PA or AB with H, 2B, 3B, HR and BB"
        )
    kept = [row for row in rows if not (row.labels.is_total or row.labels.is_average)]
    if len(kept) < lineup_size:
        kept = [row for row in rows if not row.labels.is_total]
    kept = kept or [row for row in rows if row.labels.is_total] or rows
    kept, lines = _parse_rows(kept, is_lineup=lineup_size > 0)
    numbers = np.array([[line.given.get(name, 0) for name in NUMBERS] for line in lines])
    repeats = sums_of_other_rows([line.labels for line in lines], numbers)
    wanted = [i for i in range(len(lines)) if i not in repeats]
    if len(wanted) > lineup_size and ends_with_average(numbers[wanted]):
        wanted.pop()
    _refuse_unexplained_total([kept[i] for i in wanted], numbers[wanted].max(1))
    if len(wanted) < len(rows):
        log.info("Using %d of %d rows, without totals and averages", len(wanted), len(rows))
    return [lines[i] for i in wanted]


def _rows(rows: Rows, sheet: str) -> Iterator[_Row]:
    """Yield a sheet's rows of numbers, whether its headings run along the top or down the side."""
    for table in (rows, [list(column) for column in zip_longest(*rows[:50], fillvalue="")]):
        if (header := find_batting_header(table)) is None:
            continue
        with naming(sheet and f"sheet {sheet}"):
            headings = sum(map(bool, table[header.row])) - (table is not rows)
            check_complete(header, headings - len(header.columns))
        for number, cells in header.records(table):
            labels = Labels(**{name: cells.pop(name, "") for name in LABEL_HEADINGS})
            if any(text.strip(_DASHES) for text in cells.values()):
                yield _Row(f"sheet {sheet}: " * bool(sheet) + f"row {number}", labels, cells)
        return


def _parse_rows(rows: list[_Row], is_lineup: bool) -> tuple[list[_Row], list[Batting]]:
    """Return the rows that can be read. A long table of totals may lose a few, with a warning."""
    used = {name for row in rows for name, text in row.cells.items() if not _is_unknown(text)}
    may_be_empty = set(_OPTIONAL) - (used if is_lineup else set())
    kept, lines, problems = [], [], []
    for row in rows:
        try:
            lines.append(_batting(row.labels, row.cells, may_be_empty))
            kept.append(row)
        except InputError as error:
            problems.append(f"{row.place}: {error}")
    if len(problems) > (0 if is_lineup else _MOST_BAD_ROWS * len(rows)):
        raise InputError(problems[0])
    for problem in problems:
        log.warning("Left out %s", problem)
    return kept, lines


def _refuse_unexplained_total(rows: list[_Row], sizes: np.ndarray) -> None:
    unnamed = [i for i, row in enumerate(rows) if not any(row.labels)]
    if len(unnamed) == 1 < len(rows) - 1 and sizes[unnamed[0]] > 0.45 * sizes.sum():
        raise InputError(
            f"{rows[unnamed[0]].place} has no name and looks like a total, but is not the sum of "
            "the other rows; name it or delete it"
        )


def parse_probabilities(text: str) -> Batting:
    """Read text such as `1B=0.30,HR=0.03,SO=0.67`."""
    known = {heading_key(word): name for name in OUTCOMES for word in (name, *NUMBERS[name])}
    cells: dict[str, str] = {}
    for pair in filter(None, re.split(r"(?<=[\d%])[,;\s]+(?=[^=:,;]+[=:])|[,;\s]+$", text.strip())):
        word, value = [*re.split(r"[=:]", pair, maxsplit=1), ""][:2]
        name = known.get(heading_key(word))
        if name is None or name in cells or not value.strip():
            raise InputError(
                f"cannot read {pair!r}; name each of {', '.join(OUTCOMES)} at most once, "
                "as in 1B=0.30,HR=0.03,SO=0.67"
            )
        cells[name] = value.strip()
    line = _batting(Labels(), cells, set())
    if line.is_count and line.outcomes.sum() < 10:
        _check_sum(line.outcomes)
    return line


def probabilities_of(outcomes: np.ndarray) -> np.ndarray:
    """Return each row as shares of its sum, if the rows make enough outs to end an inning."""
    totals = outcomes.sum(-1, keepdims=True)
    if not totals.size or not totals.all():
        raise InputError("there are no plate appearances to take frequencies from")
    shares = outcomes / totals
    if shares[..., -2:].sum(-1).mean() < FEWEST_OUTS:
        raise InputError(f"at least {FEWEST_OUTS:.0%} of plate appearances must be outs")
    return shares


def _is_unknown(text: str) -> bool:
    return text.casefold() in _UNKNOWN


def _batting(labels: Labels, cells: Mapping[str, str], may_be_empty: Collection[str]) -> Batting:
    given = {}
    for name, text in cells.items():
        if not _is_unknown(text):
            # A dash is how printed tables write 0.
            given[name] = _number(name, text, cells) if text.strip(_DASHES) else 0.0
        elif name not in may_be_empty:
            raise InputError(f"{name} is empty; write 0 if there were none")
    value = dict.fromkeys(NUMBERS, 0.0) | given
    extra_base_hits = value["2B"] + value["3B"] + value["HR"]
    if "H" in given:
        value["1B"] = value["H"] - extra_base_hits
    hits = value["1B"] + extra_base_hits
    if "PA" in given:
        value["outs"] = value["PA"] - hits - value["BB"] - value["HBP"] - value["SO"]
    elif "AB" in given:
        value["outs"] = value["AB"] - hits + value["SH"] + value["SF"] - value["SO"]
    if "SO" not in given:
        strikeouts, others = learnt_outcomes()[-2:]
        value["SO"] = value["outs"] * strikeouts / (strikeouts + others)
        value["outs"] -= value["SO"]
    if value["1B"] < -1e-9:
        raise InputError("there are more extra-base hits than hits")
    if value["outs"] < -1e-9:
        raise InputError("hits, walks and strikeouts add up to more than PA or AB allows")
    outcomes = np.maximum([value[name] for name in OUTCOMES], 0)
    is_count = not any(0 < number < 1 for number in given.values()) or max(given.values()) > 1
    if not is_count:
        _check_sum(outcomes)
    elif shares := [name for name, text in cells.items() if text.endswith("%")]:
        raise InputError(f"{shares[0]} is a percentage among counts; give it as a count")
    elif not {"outs", "PA", "AB"} & set(given) and value["BB"] + value["2B"] > 0:
        raise InputError("the outs other than strikeouts are missing; add outs, PA or AB")
    return Batting(labels, outcomes, is_count, given)


def _check_sum(probabilities: np.ndarray) -> None:
    if abs(probabilities.sum() - 1) > _ROUNDING:
        raise InputError(
            f"the probabilities add up to {probabilities.sum():.4g}, not 1; "
            "`outs` is for the outs other than strikeouts"
        )


def _number(name: str, text: str, row: Mapping[str, str]) -> float:
    digits = unicodedata.normalize("NFKC", text).removesuffix("%").strip()
    if _GROUPED.fullmatch(digits):
        digits = re.sub(r"[, '’]|\.(?=.*\.)|(?<=\.\d{3})\.", "", digits)
    elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) and any(
        cell.isdecimal() and int(cell[:9]) > 1 for cell in row.values()
    ):
        raise InputError(f"{name} {text!r} is ambiguous; write it with no thousands separator")
    digits = digits.replace(",", ".")
    if not _DECIMAL.fullmatch(digits) or float(digits) > _MOST_PLATE_APPEARANCES:
        raise InputError(f"{name} must be a number from 0 to a billion, not {text!r}")
    return float(digits) / (100 if text.endswith("%") else 1)
