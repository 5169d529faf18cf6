"""What every match parser returns: the source's own words, before any competition's rules."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from scoreline.statuses import DECIDED, Status

HomeOrAway = Literal["home", "away"]


class ScoringEvents(NamedTuple):
    """One rugby side's scores. A seven-point penalty try is a try and a conversion."""

    tries: int
    conversions: int
    kicks: int

    @property
    def points(self) -> int:
        return 5 * self.tries + 2 * self.conversions + 3 * self.kicks


class SideStatistics(NamedTuple):
    """What one football side did in a match, as far as the source counts it."""

    shots: int | None = None
    shots_on_target: int | None = None
    corners: int | None = None
    red_cards: int | None = None
    xg: float | None = None


class Price(NamedTuple):
    """The bookmakers' decimal odds on one selection, named as in the `markets` table."""

    market: str
    selection: str
    line: float | None
    odds: float
    closing: bool


@dataclass(slots=True)
class MatchRecord:
    home: str
    away: str
    status: Status
    # The scores include extra time, but never a shoot-out.
    home_score: int | None = None
    away_score: int | None = None
    season: str | None = None
    # This is the source's label for the league, where one file holds several.
    division: str | None = None
    # These are a club's country, where the source writes it beside the name, as `ENG`.
    home_country: str | None = None
    away_country: str | None = None
    stage: str | None = None
    playoff: bool = False
    round: int | None = None
    # This is 1 or 2 in a tie of two legs.
    leg: int | None = None
    date: dt.date | None = None
    # A nominal date is only that of the match's round, so any other source's date is better.
    date_is_nominal: bool = False
    # The time carries a tzinfo only where the source names a zone.
    time: dt.time | None = None
    venue: str | None = None
    venue_country: str | None = None
    neutral: bool = False
    extra_time: bool | None = None
    # This is the score when normal time ended, in a match that went to extra time.
    normal_time_score: tuple[int, int] | None = None
    shootout: tuple[int, int] | None = None
    # This is given where the source names the winner of a shoot-out, but not its goals.
    shootout_winner: HomeOrAway | None = None
    # This is the winner of an awarded match for which the source gives no score.
    awarded_to: HomeOrAway | None = None
    home_events: ScoringEvents | None = None
    away_events: ScoringEvents | None = None
    # These are the home and away tries, also where the source does not count the kicks.
    tries: tuple[int, int] | None = None
    # These are the decimal closing odds of a home win, a draw and an away win.
    odds: tuple[float, float, float] | None = None
    # These are the decimal closing odds of over and under 2.5 goals.
    total_odds: tuple[float, float] | None = None
    prices: tuple[Price, ...] = ()
    home_statistics: SideStatistics | None = None
    away_statistics: SideStatistics | None = None
    # This says why the row's result cannot be trusted. Ingest then holds the row back.
    doubt: str | None = None


class StatedStanding(NamedTuple):
    """A row of the league table that a page prints beside its matches."""

    team: str
    played: int
    scored: int
    conceded: int
    points: int | None = None


@dataclass(slots=True)
class ParsedSource:
    matches: list[MatchRecord]
    standings: list[StatedStanding] = field(default_factory=list)
    revision: str | None = None
    # Each oddity that loses nothing has one sentence here.
    notes: list[str] = field(default_factory=list)
    # Each row or part of a page that could not be read has one sentence here.
    unread: list[str] = field(default_factory=list)
    # This is the kind of site that the source came from, or `file` for a user's own.
    layout: str = "file"
    # A list of shoot-outs gives their winners, by the match's ISO date, home side and away side.
    shootout_winners: dict[tuple[str, str, str], str] = field(default_factory=dict)


def added_up(matches: Iterable[Any]) -> dict[str, StatedStanding]:
    """Return the row that the league matches give each team, to compare with a page's own."""
    totals: dict[str, tuple[int, int, int]] = {}
    for match in (match for match in matches if not match.playoff):
        home, away = match.home_score or 0, match.away_score or 0
        for team, ours, theirs in (match.home, home, away), (match.away, away, home):
            played, scored, conceded = totals.get(team, (0, 0, 0))
            totals[team] = played + (match.status in DECIDED), scored + ours, conceded + theirs
    return {team: StatedStanding(team, *total) for team, total in totals.items()}
