"""One pass over an article, in document order, reading every block that holds matches."""

import re
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from scoreline.sources.wikipedia import markup
from scoreline.sources.wikipedia.boxes import find_box, read_box
from scoreline.sources.wikipedia.entries import Entry
from scoreline.sources.wikipedia.grids import Grid, beside_standings, cross_table, read_grid
from scoreline.sources.wikipedia.headings import Section
from scoreline.sources.wikipedia.lists import dated_rows, headed_rows, read_lines
from scoreline.sources.wikipedia.markup import text
from scoreline.sources.wikipedia.scores import DASH
from scoreline.sources.wikipedia.standings import LeagueTable, read_table

_HEADINGS = ("h2", "h3", "h4", "h5", "h6", "dt")
_TEXT = ("li", "dd", "p")
# Line-ups are most of a big page's tables, and hold nothing like this.
_MAY_HOLD_MATCH = re.compile(rf"\d\s*{DASH}\s*\d|\bvs?\b|[Pp]ostponed|[Cc]ancel|Pld|Home|ホーム")


@dataclass
class Blocks:
    season: str | None
    japanese: bool
    boxes: list[Entry] = field(default_factory=list)
    rows: list[Entry] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    tables: list[LeagueTable] = field(default_factory=list)
    # These are results in lists and paragraphs, which may also recall other matches.
    lines: list[Entry] = field(default_factory=list)
    unknown_tables: list[tuple[Section, HtmlElement]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_blocks(root: HtmlElement, season: str | None) -> Blocks:
    found = Blocks(season, japanese=root.get("lang") == "ja")
    section = Section()
    inside: set[HtmlElement] = set()
    for element in list(root.iter("div", "table", *_TEXT, *_HEADINGS)):
        if element in inside:
            continue
        if element.tag in _HEADINGS:
            section = section.under(element.tag, text(element))
        elif element.tag in _TEXT:
            is_plain = not element.xpath("ancestor::table | .//li | .//dd | .//cite")
            if is_plain and not section.statistics:
                found.lines += read_lines(element, section, season)
        elif "infobox" in markup.classes(element):
            inside.update(element.iter("div", "table", "dt", *_TEXT))
        elif box := find_box(element, section):
            found.boxes.append(read_box(box, section, season, found.notes))
            inside.update(element.iter("div", "table", "dt", *_TEXT))
        elif element.tag == "table" and not _read_table(found, element, section):
            found.unknown_tables.append((section, element))
    return found


def _read_table(found: Blocks, table: HtmlElement, section: Section) -> bool:
    """Read a table into `found`, and return whether all its matches are accounted for."""
    if "wikitable" not in markup.classes(table):
        if table.find(".//table") is not None:
            return True  # Only a frame: the tables inside it have their own turn.
        if not _MAY_HOLD_MATCH.search(" ".join(table.itertext())):
            return False
    rows = markup.spread(table)
    if league := read_table(rows):
        if not (section.playoff or section.partial):
            found.tables.append(league)
        layout = beside_standings(league.header, league.teams, league.rows)
    else:
        layout = cross_table(rows, section)
    if layout:
        japanese = found.japanese or "ホーム" in "".join(text(row[0]) for row in rows[:3])
        found.grids.append(read_grid(layout, section, found.season, japanese, found.notes))
        return True
    if section.statistics:
        return True
    listed = [] if league else list(headed_rows(rows)) or list(dated_rows(rows))
    found.rows += [read_box(box, section, found.season, found.notes) for box in listed]
    return bool(listed)
