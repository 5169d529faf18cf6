"""The pitches in a Baseball Savant export, checked and in the order in which they were thrown."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from scoreline.errors import InputError
from scoreline.sources.http import MEGABYTE
from scoreline.sources.tabular import Rows, find_header

# A whole season is about 500 MB.
MAX_EXPORT_BYTES = 1024 * MEGABYTE

# Whole numbers, with the least and the most that they may be.
_NUMBERS = {
    "game_pk": (1, 2**31),
    "at_bat_number": (1, 999),
    "pitch_number": (0, 99),
    "game_year": (1900, 2200),
    "inning": (1, 99),
    "outs_when_up": (0, 2),
    "bat_score": (0, 99),
    "fld_score": (0, 99),
}
_REQUIRED = (*_NUMBERS, "inning_topbot", "on_1b", "on_2b", "on_3b", "events", "batter", "des")
# These may be missing or empty, but hold nothing else.
_CHOICES = {"stand": "LR", "p_throws": "LR", "balls": "01234", "strikes": "0123"}
_TEXTS = ("player_name", "home_team", "away_team")
_COLUMNS = (
    *(*_REQUIRED, *_CHOICES, *_TEXTS),
    *("post_bat_score", "game_type", "game_date", "pitcher", "description"),
)
_EMPTY = ("", "null", "na", "nan", "none", "<na>", "n/a")
_PITCH = ["game_pk", "at_bat_number", "pitch_number"]


def columns_as_exported(content: bytes) -> pd.DataFrame | None:
    """Read a large file quickly, or return None unless it is just as Savant writes them."""
    if b"at_bat_number" not in content[:8192]:
        return None
    options = csv.ConvertOptions(
        include_columns=_COLUMNS,
        column_types=dict.fromkeys(_COLUMNS, pa.string()),
        include_missing_columns=True,
    )
    try:
        cells = csv.read_csv(pa.BufferReader(content), convert_options=options).to_pandas()
    except pa.ArrowException:
        return None
    if cells[list(_REQUIRED)].isna().any(axis=None):
        return None
    cells = cells.fillna("")
    cells.index += 2
    # Joined exports repeat their header.
    return cells[~cells["game_pk"].isin(["", "game_pk"]) | cells["inning"].str.isdecimal()]


def columns_from_rows(rows: Rows) -> pd.DataFrame | None:
    """Return the columns of a list of pitches, or None if the rows are something else."""
    synonyms = dict.fromkeys(_COLUMNS, ())
    header = find_header(rows, synonyms, ["game_pk"]) or find_header(rows, synonyms, ["events"])
    if header is None or len(header.columns) < 3:
        return None
    if missing := [name for name in _REQUIRED if name not in header.columns]:
        raise InputError(f"the Statcast export lacks the columns {', '.join(missing)}")
    cells = pd.DataFrame.from_dict(dict(header.records(rows)), orient="index", dtype="str")
    return cells.reindex(columns=_COLUMNS, fill_value="").astype("str")


def parse_pitches(cells: pd.DataFrame) -> pd.DataFrame:
    """Check and convert `cells`, which hold text and are indexed by row number."""
    if cells.empty:
        raise InputError("the Statcast export has no pitches")
    cells = cells.apply(lambda column: column.str.strip())
    cells = cells.mask(cells.apply(lambda column: column.str.lower().isin(_EMPTY)), "")
    day = (
        cells["game_date"]
        .str.replace(r"[/.]", "-", regex=True)
        .str.replace(r"[ T].*", "", regex=True)
    )
    pitches = cells[["des", *_TEXTS]].assign(
        game_date=pd.to_datetime(day, format="%Y-%m-%d", errors="coerce"),
        pitcher=_digits(cells["pitcher"]),
        description=cells["description"].str.lower(),
        batter=_digits(cells["batter"]),
        events=cells["events"].str.normalize("NFKC").str.lower(),
        game_type=cells["game_type"].str.upper(),
        bases=sum((cells[f"on_{base}b"] != "") * 2 ** (base - 1) for base in (1, 2, 3)),
        post_bat_score=pd.to_numeric(cells["post_bat_score"], errors="coerce").fillna(0),
    )
    half = cells["inning_topbot"].str.lower().str[:3]
    _require(cells["inning_topbot"], half.isin(["top", "bot"]), "Top or Bot")
    pitches["bottom"] = half == "bot"
    for name, choices in _CHOICES.items():
        pitches[name] = _digits(cells[name]).str.upper()
        _require(cells[name], pitches[name].isin(["", *choices]), f"one of {', '.join(choices)}")
    for name, (least, most) in _NUMBERS.items():
        digits = _digits(cells[name])
        numbers = digits.where(digits.str.fullmatch(r"[0-9]{1,10}"), "-1").astype("int64[pyarrow]")
        _require(cells[name], numbers.between(least, most), f"a number from {least} to {most}")
        pitches[name] = numbers.to_numpy(int)
    return pitches


def joined_exports(exports: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join exports, which may overlap, in the order in which the pitches were thrown."""
    return pd.concat(exports).drop_duplicates(_PITCH).sort_values(_PITCH, ignore_index=True)


def _digits(column: pd.Series) -> pd.Series:
    """Remove the separators that spreadsheets add to ids, and the `.0` that pandas adds."""
    return column.str.replace(r"\.0$|[,. ]([0-9]{3})", r"\1", regex=True)


def _require(column: pd.Series, is_valid: pd.Series, expected: str) -> None:
    if not is_valid.all():
        row = is_valid.idxmin()
        raise InputError(f"row {row}: {column.name} must be {expected}, not {column[row]!r}")
