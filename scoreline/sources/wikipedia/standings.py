"""The league table that a page prints, to check its matches against."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from scoreline.sources.records import MatchRecord, StatedStanding, added_up
from scoreline.sources.wikipedia.markup import Elements, text
from scoreline.sources.wikipedia.teams import NamedTeam, name_words, read_team

_TEAM, *_NUMBERS = (
    re.compile(names, re.IGNORECASE)
    for names in (
        "teams?|club|nation|country|チーム名?|クラブ名?",
        "pld|pl|p|gp|mp|played|games|試合?数?",
        "[gp]?f|(?:points |goals )?for|得点?",
        "[gp]?a|(?:points |goals )?against|失点?",
    )
)
_POINTS = re.compile(r"pts\.?|(?:table |total )?points|勝ち?点", re.IGNORECASE)
_HOME_OR_AWAY = re.compile("home|away|ホーム|アウェ[イー]", re.IGNORECASE)


@dataclass
class LeagueTable:
    header: Elements
    teams: list[NamedTeam]
    rows: list[Elements]
    # Played, scored, conceded and, where every row gives them, points.
    totals: list[tuple[int, ...]]


def read_table(rows: list[Elements]) -> LeagueTable | None:
    for number, header in enumerate(rows[:4]):
        names = [text(cell) for cell in header]
        if number and len(rows[number - 1]) == len(header):
            above = map(text, rows[number - 1])
            names = [
                "" if _HOME_OR_AWAY.fullmatch(a) else n for a, n in zip(above, names, strict=True)
            ]
        found = [[at for at, name in enumerate(names) if p.fullmatch(name)] for p in _NUMBERS]
        team = [at for at, name in enumerate(names) if _TEAM.fullmatch(name)]
        if not (team and all(found)):
            continue
        # `P` may also be points, so prefer a longer name for the matches played.
        found[0].sort(key=lambda at: len(names[at]) == 1)
        columns = [candidates[0] for candidates in found]
        body = [
            row
            for row in rows[number + 1 :]
            if len(row) > max(columns + team) and all(text(row[at]).isdecimal() for at in columns)
        ]
        points = [at for at, name in enumerate(names) if _POINTS.fullmatch(name)][-1:]
        if all(at < len(row) and text(row[at]).isdecimal() for row in body for at in points):
            columns += points
        totals = [tuple(int(text(row[at])) for at in columns) for row in body]
        teams = [read_team(row[team[-1]]) for row in body]
        return LeagueTable(header, teams, body, totals) if body else None
    return None


def overall_standings(
    tables: list[LeagueTable], spellings: dict[str, str], matches: list[MatchRecord]
) -> list[StatedStanding]:
    """Return each team's row for the whole league season, under the name that its matches use."""
    stated: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    for table in sorted(tables, key=lambda table: -len(table.teams)):
        for team, totals in zip(table.teams, table.totals, strict=True):
            if not team.undecided:
                stated[spellings[team.name]].append(totals)
    counted = {team: row[1:4] for team, row in added_up(matches).items()}
    merged: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    for name, own_name in _names_in_matches(stated, counted).items():
        merged[own_name] += stated[name]
    return [
        StatedStanding(name, *_whole_season(rows, counted.get(name, (0,))[0]))
        for name, rows in merged.items()
    ]


def _whole_season(rows: list[tuple[int, ...]], played: int) -> tuple[int, ...]:
    """Add up the tables of separate stages, leaving out those that repeat their matches."""
    fullest = max(rows, key=lambda row: row[0])
    added = tuple(map(sum, zip(*rows, strict=False)))
    return min(fullest, added, key=lambda row: abs(row[0] - played))


def _names_in_matches(
    stated: dict[str, list[tuple[int, ...]]], counted: Mapping[str, tuple[int, ...]]
) -> dict[str, str]:
    """Pair names that only the table uses with the matches' names, wherever just one fits."""

    def same_totals(name: str, other: str) -> bool:
        return counted[other][0] > 0 and any(row[:3] == counted[other] for row in stated[name])

    def shares_words(name: str, other: str) -> bool:
        return not name_words(name).isdisjoint(name_words(other))

    def only_ones_left(name: str, other: str) -> bool:
        return len(stated) == len(counted)

    names = {name: name for name in stated}
    for fits in (same_totals, shares_words, only_ones_left):
        strangers = [name for name in stated if names[name] not in counted]
        free = counted.keys() - names.values()
        for name in strangers:
            options = [other for other in free if fits(name, other)]
            if len(options) == 1 and sum(fits(rival, options[0]) for rival in strangers) == 1:
                names[name] = options[0]
    return names
