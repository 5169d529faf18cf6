"""Matches given one at a time: Rugbybox, Football box and their collapsed forms."""

import re
from typing import NamedTuple

from lxml.html import HtmlElement

from scoreline.errors import InputError
from scoreline.sources.wikipedia import markup
from scoreline.sources.wikipedia.dates import mentions_date, read_date, read_kickoff
from scoreline.sources.wikipedia.entries import Entry, read_entry
from scoreline.sources.wikipedia.headings import Section
from scoreline.sources.wikipedia.markup import Elements, cells, lines, text, with_class
from scoreline.sources.wikipedia.scorers import count_events, lists_scorers, normal_time_score
from scoreline.sources.wikipedia.scores import SCORE, read_pair
from scoreline.sources.wikipedia.teams import read_team

_SHOOTOUT_HEADING = re.compile(r"penalt(?:ies|y shoot.?out)|pk戦?", re.IGNORECASE)
_NOT_A_VENUE = re.compile(r"tb[acd]$|未定|(?:attendance|referee|観客数?|主審|レフリー) ?:", re.I)
_BOX_CLASSES = {"footballbox", "vevent", "tmpl-football-box-collapsible"}
_LONGEST_RESULT = 40
_NO_SCORE = re.compile(r"vs?\.?|cancell?ed|postponed|abandoned|void|w/o|中止|延期", re.I)
_LETTER = re.compile(r"[^\W\d_]")


class Box(NamedTuple):
    """The cells of one match, wherever its layout puts them."""

    home: HtmlElement
    score: HtmlElement
    away: HtmlElement
    when: Elements
    venue: Elements
    # The rows below the score, with scorers and any shoot-out.
    details: Elements
    # A second leg's score, in a table of ties, is written with the visitors first.
    visitors_first: bool = False


def find_box(element: HtmlElement, section: Section) -> Box | None:
    """Return the match that a `div` or `table` holds, if it is one of the match templates."""
    names = markup.classes(element)
    if names & _BOX_CLASSES:
        box = _marked_box(element) or _unmarked_box(list(element.iter("tr")))
        if box is None:
            raise InputError(
                f"a match box under {section.name!r} has no home, score and away cells: "
                f"{text(element)[:60]!r}"
            )
        panels = list(element.iter("table"))
        when = with_class(element, "fdate", "ftime") or box.when or panels[:-1][:1]
        places = element.xpath(".//*[@itemprop='location']") or with_class(element, "location")
        return box._replace(when=when, venue=places[::-1] + box.venue + panels[2:])
    if names & {"collapsible", "mw-collapsible"} and "wikitable" not in names:
        rows = markup.own_rows(element)[:1]
        if rows and [cell.tag for cell in cells(rows[0])] == ["td"] * 6 + ["th"]:
            return box_at(cells(rows[0]), 3)
        return _unmarked_box(rows)
    return None


def _marked_box(element: HtmlElement) -> Box | None:
    sides = with_class(element, "fhome", "faway") or with_class(element, "vcard")
    if len(sides) != 2:
        return None
    row = cells(sides[0].getparent())
    between = (at for at in range(1, len(row) - 1) if [row[at - 1], row[at + 1]] == sides)
    return next((box_at(row, column) for column in between), None)


def _unmarked_box(rows: Elements) -> Box | None:
    for row in map(cells, rows):
        if column := score_column(row):
            return box_at(row, column)
    return None


def score_column(row: Elements) -> int | None:
    """Return the column where a row has a result, or `v`, between two names."""
    words = [text(cell) for cell in row]
    for column in range(1, len(row) - 1):
        home, score, away = words[column - 1 : column + 2]
        named = all(_LETTER.search(side) and not mentions_date(side) for side in (home, away))
        is_result = SCORE.match(score) or _NO_SCORE.fullmatch(score)
        if named and len(score) < _LONGEST_RESULT and is_result:
            return column
    return None


def box_at(row: Elements, column: int) -> Box:
    details = list(row[column].getparent().itersiblings("tr"))
    when = row[: column - 1]
    if when and details:
        when += cells(details[0])[: column - 1]
    home, score, away = row[column - 1 : column + 2]
    return Box(home, score, away, when, row[column + 2 : column + 3], details)


def read_box(box: Box, section: Section, season: str | None, notes: list[str]) -> Entry:
    home, away = read_team(box.home), read_team(box.away)
    entry = read_entry(home, away, text(box.score), box.score, section, notes)
    match = entry.match
    if box.visitors_first:
        match.home_score, match.away_score = match.away_score, match.home_score
        match.shootout = match.shootout and match.shootout[::-1]
    # A round's label may touch the date, with only a tag between them.
    when = markup.tidy(" ".join(part for cell in box.when for part in cell.itertext()))
    match.date, match.time = read_date(when, season), read_kickoff(when)
    place = next((line for cell in box.venue for line in lines(cell)[:1]), "")
    match.venue = place if place and not _NOT_A_VENUE.match(place) else None
    if match.status == "played":
        match.extra_time = bool(match.extra_time)
        match.shootout = match.shootout or _shootout(box.details)
        scorers = _scorers(box)
        if match.extra_time:
            match.normal_time_score = normal_time_score(scorers, entry.score)
        if any(map(lists_scorers, scorers)):
            match.home_events = count_events(scorers[0], match.home_score or 0)
            match.away_events = count_events(scorers[1], match.away_score or 0)
    return entry


def _scorers(box: Box) -> list[list[str]]:
    row = cells(box.score.getparent())
    below = cells(box.details[0]) if box.details else []
    columns = [row.index(box.home), row.index(box.away)] if below else []
    return [lines(below[column]) if column < len(below) else [] for column in columns]


def _shootout(details: Elements) -> tuple[int, int] | None:
    for number, row in enumerate(details):
        if _SHOOTOUT_HEADING.fullmatch(text(row)):
            scores = (read_pair(text(cell)) for rest in details[number:] for cell in cells(rest))
            return next(filter(None, scores), None)
    return None
