"""One match, as a source lists it and as the `matches` table holds it."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa

from scoreline.statuses import DECIDED, Status
from scoreline.storage.schemas.declaration import Table

LEAGUE = "league"
PLAYOFF = "play-off"


class Notice(NamedTuple):
    kind: str
    message: str


@dataclass(slots=True, eq=False)
class Match:
    """The fields are the columns of `matches` and `source_matches`, which describe them."""

    home: str
    away: str
    status: Status = "scheduled"
    home_score: int | None = None
    away_score: int | None = None
    season: str = ""
    match_id: str = ""
    stage: str = LEAGUE
    playoff: bool = False
    round: int | None = None
    leg: int | None = None
    date: dt.date | None = None
    kickoff: dt.datetime | None = None
    neutral: bool = False
    venue: str | None = None
    extra_time: bool | None = None
    home_shootout: int | None = None
    away_shootout: int | None = None
    shootout_winner: str | None = None
    home_tries: int | None = None
    away_tries: int | None = None
    home_conversions: int | None = None
    away_conversions: int | None = None
    home_kicks: int | None = None
    away_kicks: int | None = None
    home_normal_time_score: int | None = None
    away_normal_time_score: int | None = None
    home_shots: int | None = None
    away_shots: int | None = None
    home_shots_on_target: int | None = None
    away_shots_on_target: int | None = None
    home_corners: int | None = None
    away_corners: int | None = None
    home_red_cards: int | None = None
    away_red_cards: int | None = None
    home_xg: float | None = None
    away_xg: float | None = None
    odds_home: float | None = None
    odds_draw: float | None = None
    odds_away: float | None = None
    odds_over: float | None = None
    odds_under: float | None = None
    first_seen: dt.date | None = None
    source_url: str | None = None
    home_country: str | None = None
    away_country: str | None = None
    prices: str | None = None
    date_is_nominal: bool = False
    undecided: bool = False
    doubt: str | None = None
    held: str | None = None
    outranked: bool = False
    accepted: bool = False
    kept: bool = False

    @property
    def pair(self) -> tuple[str, str]:
        return (self.home, self.away) if self.home < self.away else (self.away, self.home)

    @property
    def has_result(self) -> bool:
        return self.status in DECIDED

    @property
    def score(self) -> tuple[int | None, int | None]:
        return self.home_score, self.away_score

    @property
    def result(self) -> dict[str, int | None]:
        """Each team's score, whichever of them is listed as the host."""
        return {self.home: self.home_score, self.away: self.away_score}

    def copy(self) -> "Match":
        return Match(*values_of(self))

    def clear_result(self) -> None:
        self.status = "scheduled"
        for name in ("home_score", "away_score", "first_seen", *RESULT_DETAILS):
            setattr(self, name, None)

    def turn_round(self) -> None:
        """Make the away side the home side. Prices are dropped, as their lines would turn."""
        self.prices = None
        self.shootout_winner = {"home": "away", "away": "home"}.get(self.shootout_winner or "")
        for home in (name for name in FIELDS if "home" in name):
            away = home.replace("home", "away")
            was_home = getattr(self, home)
            setattr(self, home, getattr(self, away))
            setattr(self, away, was_home)

    def __str__(self) -> str:
        score = "v" if self.home_score is None else f"{self.home_score}-{self.away_score}"
        return f"{self.home} {score} {self.away}" + (f" on {self.date}" if self.date else "")


FIELDS = tuple(field.name for field in fields(Match))
# These fields say how a result came about, so they hold only beside that result.
RESULT_DETAILS = FIELDS[FIELDS.index("extra_time") : FIELDS.index("odds_home")]
values_of = attrgetter(*FIELDS)


def to_arrow(matches: Sequence[Match], table: Table) -> pa.Table:
    """Return those columns of `table` that a match has."""
    schema = pa.schema(field for field in table.arrow_schema if field.name in FIELDS)
    columns = {name: list(map(attrgetter(name), matches)) for name in schema.names}
    return pa.Table.from_pydict(columns, schema)


def from_arrow(rows: pa.Table) -> list[Match]:
    blank = Match("", "")
    columns = [
        rows[name].to_pylist()
        if name in rows.schema.names and rows[name].null_count < len(rows)
        else [getattr(blank, name)] * len(rows)
        for name in FIELDS
    ]
    return [Match(*values) for values in zip(*columns, strict=True)]


def league_matches(matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if not match.playoff]


def teams_of(matches: Iterable[Match]) -> set[str]:
    return {team for match in matches for team in (match.home, match.away)}


def appearances(matches: Iterable[Match]) -> Counter[str]:
    return Counter(team for match in matches for team in (match.home, match.away))


def by_pair(matches: Iterable[Match]) -> dict[tuple[str, str], list[Match]]:
    """Group the meetings of each pair of teams, by date and with the undated last."""
    grouped = defaultdict(list)
    for match in sorted(matches, key=lambda match: match.date or dt.date.max):
        grouped[match.pair].append(match)
    return grouped


def days_apart(one: Match, other: Match) -> int | None:
    return abs((one.date - other.date).days) if one.date and other.date else None


def some_of(things: Sequence[object]) -> str:
    """Name the first few things, for a one-line message."""
    more = f" and {len(things) - 3} more" if len(things) > 3 else ""
    return "; ".join(map(str, things[:3])) + more
