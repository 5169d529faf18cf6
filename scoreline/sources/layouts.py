"""Tells from its content what kind of page or file a source is, and parses it."""

import re
from collections.abc import Mapping

from scoreline.errors import InputError
from scoreline.sources import (
    grid_file,
    international_results,
    jleague,
    openfootball,
    openfootball_text,
    results_file,
    wikipedia,
)
from scoreline.sources.columns import assumed_header, results_header
from scoreline.sources.records import ParsedSource
from scoreline.sources.tabular import Rows, decode, is_markup, is_workbook, naming, read_sheets

CREDITS = {
    "jleague": "J.League Data Site; all rights reserved",
    "wikipedia": "Wikipedia contributors, CC BY-SA 4.0",
    "football-data": "Football-Data.co.uk",
    "openfootball": "openfootball, public domain",
    international_results.LAYOUT: "Mart Jürisoo's international football results, public domain",
    "file": "Supplied directly, not scraped",
}
MOST_MATCH_ROWS = 250_000
_WIKIPEDIA_PAGE = re.compile(rb"mw-parser-output|mw-content|wikitable|vevent|footballbox")
_JLEAGUE_PAGE = re.compile(r"search-table|<title>J\. ?League Data Site")


def parse_source(
    content: bytes,
    *,
    expected: str | None = None,
    season: str | None = None,
    accepts: jleague.Accepts | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
) -> ParsedSource:
    """Return the matches in a page or file.

    `expected` is the kind of a declared source, and `accepts` picks J.League rows.
    """
    if not content.strip():
        raise InputError("it is empty; expected a page or a table of matches")
    if expected not in ("jleague", "wikipedia") and not is_markup(content):
        return _parse_file(content, expected, accepts, date_order, encoding)
    if expected in ("football-data", "openfootball", "github"):
        kind = "an openfootball file" if expected == "openfootball" else "a CSV file of results"
        raise InputError(f"expected {kind}, not a web page; the site may be down")
    if expected != "wikipedia":
        page = decode(content, encoding)
        if expected == "jleague" or _JLEAGUE_PAGE.search(page):
            return jleague.parse_page(page, accepts)
        if "<table" in page.lower() and not _WIKIPEDIA_PAGE.search(content):
            sheets = read_sheets(content, encoding)
            if any(map(results_header, sheets.values())):
                return parse_sheets(sheets, accepts, date_order)
    parsed = wikipedia.parse_page(content, season=season)
    parsed.layout = "wikipedia"
    return parsed


def _parse_file(
    content: bytes,
    expected: str | None,
    accepts: jleague.Accepts | None,
    date_order: str | None,
    encoding: str | None,
) -> ParsedSource:
    if not is_workbook(content):
        text = decode(content, encoding)
        if openfootball.is_json(text):
            return _unless_mostly_unread(openfootball.parse_json(text))
        if expected == "openfootball" or openfootball_text.is_text(text):
            return _unless_mostly_unread(openfootball_text.parse_text(text))
    sheets = read_sheets(content, encoding)
    if companion := international_results.parse_companion(sheets):
        return companion
    parsed = parse_sheets(sheets, accepts, date_order)
    if international_results.is_results(sheets):
        parsed.layout = international_results.LAYOUT
    return parsed


def parse_sheets(
    sheets: Mapping[str, Rows], accepts: jleague.Accepts | None, date_order: str | None
) -> ParsedSource:
    """Return the matches of every sheet that holds a table of them."""
    if sum(any(row) for rows in sheets.values() for row in rows) > MOST_MATCH_ROWS:
        raise InputError(f"it has more than the limit of {MOST_MATCH_ROWS:,} rows; split it")
    parts = []
    for name, rows in sheets.items():
        place = f"sheet {name}" if len(sheets) > 1 else ""
        with naming(place):
            if part := _parse_sheet(rows, accepts, date_order):
                parts.append(part)
                part.unread = [f"{place}, {row}" if place else row for row in part.unread]
                for match in part.matches:
                    match.season = match.season or _season_in(name)
    if not parts:
        raise InputError(
            "expected a header that names the teams and scores, "
            "such as: date, home, away, home_score, away_score"
        )
    whole = ParsedSource([], layout=parts[0].layout)
    for part in parts:
        whole.matches += part.matches
        whole.notes += part.notes
        whole.unread += part.unread
    return _unless_mostly_unread(whole)


def _parse_sheet(
    rows: Rows, accepts: jleague.Accepts | None, date_order: str | None
) -> ParsedSource | None:
    if header := jleague.results_header(rows):
        return jleague.parse_rows(rows, header, accepts, date_order)
    if header := results_header(rows) or assumed_header(rows):
        return results_file.parse_rows(rows, header, date_order)
    return grid_file.parse_grid(rows)


def _unless_mostly_unread(parsed: ParsedSource) -> ParsedSource:
    """Refuse a file with so many bad rows that the fault is the file's and not theirs."""
    bad, good = len(parsed.unread), len(parsed.matches)
    if bad and (bad >= good or bad > max(3, good / 10)):
        raise InputError(parsed.unread[0] + (f" (and {bad - 1:,} more rows)" if bad > 1 else ""))
    if not good:
        raise InputError("expected matches in it, and there are none")
    return parsed


def _season_in(sheet_name: str) -> str | None:
    return sheet_name if re.fullmatch(r"\d{4}(-\d+)?", sheet_name) else None
