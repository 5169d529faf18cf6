"""Reads CSV files, workbooks and HTML tables as rows of text, and finds the header among them."""

import csv
import datetime as dt
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import chardet

from scoreline.errors import InputError

Rows = list[list[str]]
# This holds a row's cells by the names of their columns.
Row = dict[str, str]

MOST_ROWS = 1_000_000
MOST_WORKBOOK_BYTES = 128 * 2**20
_MOST_SHEET_COLUMNS = 256
# Small files are often mistaken for rare code pages: Mac's, DOS's and those listed here.
_USUAL_ENCODINGS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
_RARE_ENCODINGS = ("johab", *(f"iso8859-{part}" for part in (3, 4, 10, 14, 16)))
# The gaps allow for a byte-order mark and for UTF-16.
_MARKUP = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<\0?[!?a-zA-Z]")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_SEPARATORS = ",;\t|"
_SPACE_AFTER_QUOTE = re.compile(rf'" +(?=[{_SEPARATORS}\r\n]|$)')
_QUOTED = re.compile(r'"[^"]*"')
_CHARACTERS_SNIFFED = 4000
_ROWS_SEARCHED = 50


def read_sheets(content: bytes, encoding: str | None = None) -> dict[str, Rows]:
    """Return each visible sheet's rows by its name, which is "" for a CSV file.

    Cells are trimmed, and empty rows stay so that rows keep their numbers.
    """
    if is_workbook(content):
        return _read_workbook(content)
    text = decode(content, encoding)
    return _read_html(text) if is_markup(content) else {"": _read_csv(text)}


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", _OLD_WORKBOOK))


def is_markup(content: bytes) -> bool:
    return _MARKUP.match(content) is not None


def decode(content: bytes, encoding: str | None = None) -> str:
    """Return the text of a file, in `encoding` or else in the one that its bytes suggest."""
    encoding = encoding or chardet.detect(
        content,
        encoding_era=_USUAL_ENCODINGS,
        exclude_encodings=_RARE_ENCODINGS,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    ).get("encoding")
    if not encoding:
        raise InputError("it is not text; expected a CSV file, an .xlsx workbook or a page")
    try:
        # Some programs save a byte-order mark again, as three letters.
        return content.decode(encoding).removeprefix("\ufeff").removeprefix("ï»¿")
    except LookupError:
        raise InputError(f"{encoding!r} is not the name of an encoding, such as cp1252") from None
    except UnicodeError:
        raise InputError(f"it is not {encoding} text; name its encoding with --encoding") from None


def _read_html(text: str) -> dict[str, Rows]:
    """Return the tables of a page, which is what some sites' `.xls` downloads are."""
    from lxml import etree

    page = etree.HTML(text.encode(), etree.HTMLParser(encoding="utf-8"))
    sheets = {}
    for number, table in enumerate(page.iter("table") if page is not None else (), 1):
        rows: Rows = []
        for line in table.xpath("tr | */tr"):
            rows.append([])
            for cell in line.iterchildren("th", "td"):
                span = cell.get("colspan", "")
                width = min(int(span), _MOST_SHEET_COLUMNS) if span.isdecimal() else 1
                rows[-1] += [" ".join("".join(cell.itertext()).split()), *[""] * (width - 1)]
        sheets[f"table {number}"] = rows
    if not sheets:
        raise InputError("it is a web page with no table; save the table as CSV or .xlsx")
    return sheets


def _read_csv(text: str) -> Rows:
    # This is imported late, since it would add a tenth to a fit that reads no file.
    import clevercsv

    # Fixed-width exports pad their text with NULs.
    text = _SPACE_AFTER_QUOTE.sub('"', text.replace("\0", ""))
    # The standard library's sniffer gives up on titles and ragged rows. Quoted cells are left
    # out of the sample, since one that it cuts short misleads any sniffer.
    sample = _QUOTED.sub("x", text[: 5 * _CHARACTERS_SNIFFED])[:_CHARACTERS_SNIFFED]
    dialect = clevercsv.Detector().detect(sample, list(_SEPARATORS))
    separator = (dialect and dialect.delimiter) or ","
    lines = io.StringIO(text, newline="")
    rows: Rows = []
    try:
        # Strict, or an unclosed quote would silently swallow the rows below it.
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            rows.append(list(map(str.strip, row)))
            _check_length(rows)
    except csv.Error as error:
        raise InputError(f"row {len(rows) + 1} is not valid CSV: {error}") from None
    return rows


def _check_length(rows: Rows) -> None:
    if len(rows) > MOST_ROWS:
        raise InputError(f"the file has more than the limit of {MOST_ROWS:,} rows")


def _read_workbook(content: bytes) -> dict[str, Rows]:
    import openpyxl

    if content.startswith(_OLD_WORKBOOK):
        raise InputError("this is an .xls or locked workbook; save it as .xlsx or CSV")
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) > MOST_WORKBOOK_BYTES:
            raise InputError(f"the workbook unpacks to over {MOST_WORKBOOK_BYTES // 2**20} MB")
        # openpyxl warns about styles and extensions, none of which holds a value.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets: dict[str, Rows] = {}
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()
                rows = sheets[sheet.title] = []
                for row in sheet.iter_rows(values_only=True):
                    rows.append(list(map(cell_text, row[:_MOST_SHEET_COLUMNS])))
                    _check_length(rows)
            return sheets
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, TypeError, ValueError):
        raise InputError("this archive is not an Excel workbook (.xlsx), or is damaged") from None


def cell_at(row: Sequence[str], place: int) -> str:
    """Return a cell, which is empty beyond the end of a short row."""
    return row[place] if place < len(row) else ""


def cell_text(value: object) -> str:
    """Return a typed cell as a CSV file would hold it."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return str(value).strip()


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """Return a heading without its letter case, width, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


@dataclass(frozen=True)
class Header:
    """Where a table's header is, and the position of each named column."""

    # This is the header's index among the rows, or -1 where the file has none.
    row: int
    columns: dict[str, int]

    def headings(self, rows: Sequence[list[str]]) -> list[str]:
        """Return the header's cells, with a blank for each named column beyond them."""
        if self.row < 0:
            return []
        return rows[self.row] + [""] * (max(self.columns.values()) + 1 - len(rows[self.row]))

    def records(self, rows: Sequence[list[str]]) -> Iterator[tuple[int, Row]]:
        """Yield each later row's number, counted from 1, and its cells.

        Blank rows and repeats of the header are skipped. Cells that a short row lacks are empty.
        """
        width = max(self.columns.values()) + 1
        top = self.headings(rows)
        headings = [top[index] for index in self.columns.values()] if top else None
        for number, row in enumerate(rows[self.row + 1 :], self.row + 2):
            padded = row + [""] * (width - len(row))
            cells = [padded[index] for index in self.columns.values()]
            if any(cells) and cells != headings:
                yield number, dict(zip(self.columns, cells, strict=True))


def first_rows(rows: Sequence[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """Return the rows that could be the header, each with its index."""
    return islice(((index, row) for index, row in enumerate(rows) if any(row)), _ROWS_SEARCHED)


def find_header(
    rows: Sequence[list[str]], synonyms: Mapping[str, Sequence[str]], required: Collection[str]
) -> Header | None:
    """Return the first row with every `required` column, under its name or one of `synonyms`.

    Where a row has several headings for a column, the name wins, then the earliest synonym.
    """
    keys = {name: [heading_key(h) for h in (name, *others)] for name, others in synonyms.items()}
    for index, row in first_rows(rows):
        places = {heading_key(cell): place for place, cell in reversed(list(enumerate(row)))}
        columns = {
            name: found[0]
            for name, accepted in keys.items()
            if (found := [places[key] for key in accepted if key in places])
        }
        if all(name in columns for name in required):
            return Header(index, columns)
    return None


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say in an InputError which file, sheet or row it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
