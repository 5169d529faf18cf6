"""Cross tables: a row for each home team and a column for each visitor."""

import re
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from scoreline.errors import InputError
from scoreline.sources.cells import Result
from scoreline.sources.wikipedia.dates import mentions_date, read_date, without_date
from scoreline.sources.wikipedia.entries import Entry, new_entry, read_entry
from scoreline.sources.wikipedia.headings import Section
from scoreline.sources.wikipedia.markup import Elements, lines, text
from scoreline.sources.wikipedia.scores import DASH, SCORE, read_score_cell
from scoreline.sources.wikipedia.teams import NamedTeam, read_team

_HOME, _AWAY = "(?:home(?: team)?|ホーム)", "(?:away(?: team)?|アウェ[イー])"
# A corner split by a drawn diagonal puts the columns' label first, and has no stroke in its text.
_CORNER = re.compile(rf"{_HOME}\W*{_AWAY}\W*|{_AWAY} ?{_HOME}|h ?[\\╲] ?a", re.IGNORECASE)
_NO_MATCH = re.compile(rf"(?:{DASH}|[x×*\\╲ー])+|n/a", re.IGNORECASE)


@dataclass
class Grid:
    section: Section
    teams: list[NamedTeam]
    entries: list[Entry] = field(default_factory=list)
    # An empty cell is a fixture in some competitions, and no meeting at all in others.
    blanks: list[Entry] = field(default_factory=list)


@dataclass
class GridLayout:
    header: Elements
    homes: list[NamedTeam]
    rows: list[Elements]


def cross_table(rows: list[Elements], section: Section) -> GridLayout | None:
    """Return the layout of a table with a `Home \\ Away` corner."""
    for number, header in enumerate(rows[:3]):
        corners = [at for at, cell in enumerate(header[:3]) if _CORNER.fullmatch(text(cell))]
        if not corners:
            continue
        first = corners[-1] + 1
        body = [
            row
            for row in rows[number + 1 :]
            if row[0] is not row[-1] and not _CORNER.fullmatch(text(row[:first][-1]))
        ]
        homes = [read_team(row[:first][-1]) for row in body]
        columns, teams = len(header) - first, len(set(homes))
        if not teams or not columns or columns % teams or {*map(len, body)} != {len(header)}:
            raise InputError(
                f"the cross table under {section.name!r} has {teams} teams and {columns} columns; "
                "expected a cell for each visitor in every row"
            )
        return GridLayout(header[first:], homes, [row[first:] for row in body])
    return _unlabelled(rows)


def _unlabelled(rows: list[Elements]) -> GridLayout | None:
    """Return the layout of a square table with an empty corner and the same teams on two sides."""
    if len(rows) < 3 or {*map(len, rows)} != {len(rows)} or re.search(r"\w", text(rows[0][0])):
        return None
    header, homes = rows[0][1:], [read_team(row[0]) for row in rows[1:]]
    is_named = all(
        home.name.casefold().startswith(away.name.casefold()[:3] or "?")
        or (home.article and home.article == away.article)
        for home, away in zip(homes, map(read_team, header), strict=True)
    )
    square = [row[1:] for row in rows[1:]]
    has_scores = any(SCORE.fullmatch(text(cell)) for row in square for cell in row)
    return GridLayout(header, homes, square) if is_named and has_scores else None


def beside_standings(
    header: Elements, teams: list[NamedTeam], rows: list[Elements]
) -> GridLayout | None:
    """Return the layout of a cross table that forms the last columns of a league table."""
    size = len(teams)
    if any(len(row) <= size for row in rows):
        return None
    square = [row[-size:] for row in rows]
    diagonal = [text(row[number]) for number, row in enumerate(square)]
    if size < 2 or not all(map(_NO_MATCH.fullmatch, diagonal)):
        return None
    return GridLayout(header[-size:], teams, square)


def read_grid(
    layout: GridLayout, section: Section, season: str | None, japanese: bool, notes: list[str]
) -> Grid:
    grid = Grid(section, list(dict.fromkeys(layout.homes)))
    visitors = _visitors(layout.header, grid.teams)
    seen = set()
    for home, row in zip(layout.homes, layout.rows, strict=True):
        for away, cell in zip(visitors, row, strict=True):
            if home == away and SCORE.search(text(cell)):
                raise InputError(
                    f"the cross table under {section.name!r} has {home.name} playing itself; "
                    "expected its columns in the order of its rows"
                )
            if home == away or cell in seen:
                continue
            seen.add(cell)
            if not text(cell):
                grid.blanks.append(new_entry(home, away, Result("scheduled"), section))
            for words in _meetings(cell):
                result = "v" if _only_a_date(words) else without_date(words)
                entry = read_entry(home, away, result, cell, section, notes)
                entry.match.date = read_date(words, season, month_first=japanese)
                grid.entries.append(entry)
    return grid


def _visitors(header: Elements, teams: list[NamedTeam]) -> list[NamedTeam]:
    """Return the columns' teams: in the rows' order, unless their own names give another."""
    named = [read_team(cell) for cell in header]
    for key in (lambda team: team.article, lambda team: team.name):
        known = {key(team): team for team in teams}
        if len(known) == len(teams) and {*map(key, named)} == known.keys():
            return [known[key(team)] for team in named]
    return teams * (len(header) // len(teams))


def _only_a_date(words: str) -> bool:
    rest = without_date(words).strip()
    return mentions_date(words) and not SCORE.search(rest) and read_score_cell(rest or "?") is None


def _meetings(cell: HtmlElement) -> list[str]:
    """Return a cell's text, or each of its lines where two teams meet more than once."""
    parts = [line for line in lines(cell) if not _NO_MATCH.fullmatch(line)]
    results = [part for part in parts if SCORE.fullmatch(part)]
    # A date above a score is that match's; a date below one is the next meeting's.
    if parts[: len(results)] == results and all(map(_only_a_date, parts[len(results) :])):
        return parts
    return [" ".join(parts)]
