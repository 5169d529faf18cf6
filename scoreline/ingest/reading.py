"""From a parsed page or file to its rows for each of one competition's seasons."""

import datetime as dt
import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from scoreline.competitions.competition import Competition
from scoreline.competitions.declared import MOST_TEAMS
from scoreline.competitions.season_names import start_year
from scoreline.competitions.team_names import fold
from scoreline.errors import InputError
from scoreline.ingest.match import LEAGUE, PLAYOFF, Match, Notice, by_pair, some_of, teams_of
from scoreline.ingest.mixed_files import own_records
from scoreline.ingest.revision import FEW_RESULTS
from scoreline.ingest.seasons import group_by_season
from scoreline.sources import international_results
from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sports import SPORTS

MOST_MATCHES = 20_000
MOST_MEETINGS = 200
LONGEST_NAME = 100

_UNDECIDED = re.compile(
    r"tb[acd]|n\.n\.|\?+|未定|to be \w+|.*\b(winners?|losers?|runners?[- ]up)\b.*|.*(勝者|敗者)"
    r"|(1st|2nd|3rd|\dth|first|second|third|best)\b.*\b(group|pool|place)\b.*|(group|pool) \w\b.*",
    re.IGNORECASE,
)
# In a knockout, `1A` is a group's winner, `3A/B/C` a third place, and `W39` a match's winner.
_BRACKET_CODE = re.compile(r"\d ?[A-L](/?[A-L])*|[A-L]\d|(W|L|RU|QF|SF) ?-?(QF|SF)?\d+")
# After a group stage, a newcomer named like `Sieger Spiel 3` is a place in any language.
_NUMBERED_PLACE = re.compile(r"\S+ \S+.* (\d\d?|[A-L])")
# These are terminal escapes, control characters and invisible marks.
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*\w|[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\ufeff]")

# A source's record and a stored row have these in common, whatever the result.
_COPIED_FIELDS = (
    *("status", "playoff", "round", "leg", "date", "date_is_nominal", "neutral", "venue"),
    *("home_country", "away_country", "doubt"),
)

# This takes the rows read, and gives the stored ones that they may follow on from.
StoredRows = Callable[[Sequence[Match]], Sequence[Match]]


class RowsBySeason(NamedTuple):
    seasons: dict[str, list[Match]]
    notices: list[Notice]


def read_seasons(
    parsed: ParsedSource,
    competition: Competition,
    season: str | None,
    today: dt.date,
    leagues: Sequence[str],
    stored: StoredRows,
) -> RowsBySeason:
    """Return every season in `parsed`, or `season` alone."""
    records, notes = own_records(parsed, competition, leagues)
    if season and competition.has_calendar:
        # One file may hold 150 seasons, and is then read once for each.
        years = range(start_year(season) - 1, start_year(season) + 3)
        near = [record for record in records if not record.date or record.date.year in years]
        records = near or records
    listed = cache(competition.teams.canonical)
    tidy, zone = cache(_tidy), ZoneInfo(competition.timezone)
    rows, unread = [], list(parsed.unread)
    for record in records:
        row = _row(record, tidy(record.home), tidy(record.away), zone, competition.sport)
        if fault := _fault_in_teams(row):
            unread.append(f"{fault}.")
            continue
        row.doubt = row.doubt or _fault_in_result(row, competition.sport, today)
        if record.venue_country and parsed.layout != international_results.LAYOUT:
            _place_in_country(row, listed(record.venue_country), listed)
        if row.has_result and not row.date:
            row.first_seen = today
        rows.append(row)
    _mark_undecided(rows, competition)
    faults = unread[len(parsed.unread) :] + [f"{row}: {row.doubt}" for row in rows if row.doubt]
    if len(faults) == len(records) or len(faults) > max(FEW_RESULTS, len(records) / 2):
        raise InputError(some_of([fault.rstrip(".") for fault in faults]))

    if competition.declared.listed_teams_only:
        rows = _among_listed_teams(rows, listed, notes)
    seasons = group_by_season(rows, competition, season, parsed.layout, partial(stored, rows))
    if season and season not in seasons:
        found = " to ".join(dict.fromkeys([min(seasons), max(seasons)]))
        raise InputError(f"expected the season {season}, but its matches are from {found}")
    seasons = {season: seasons[season]} if season else seasons
    for name, matches in seasons.items():
        competition.seasons(name)  # This refuses a season that the calendar does not have.
        refuse_oversized(matches)
    if any(record.awarded_to and record.home_score is None for record in records):
        notes.append(
            f"A walkover with no score counts as {SPORTS[competition.sport].forfeit_score}-0."
        )
    notices = [Notice("source", note) for note in (*parsed.notes, *notes)]
    return RowsBySeason(seasons, notices + [Notice("unread", sentence) for sentence in unread])


def refuse_oversized(matches: Sequence[Match]) -> None:
    if len(matches) > MOST_MATCHES:
        raise InputError(f"{len(matches):,} matches are over a season's limit of {MOST_MATCHES:,}")
    if (teams := len(teams_of(matches))) > MOST_TEAMS:
        raise InputError(f"{teams:,} teams are over a season's limit of {MOST_TEAMS:,}")
    for (one, other), meetings in by_pair(matches).items():
        if len(meetings) > MOST_MEETINGS:
            raise InputError(f"{one} and {other} meet over the limit of {MOST_MEETINGS} times")


def _tidy(spelling: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", unicodedata.normalize("NFKC", spelling)).split())


def _fault_in_teams(row: Match) -> str | None:
    if not row.has_result and (_UNDECIDED.fullmatch(row.home) or _UNDECIDED.fullmatch(row.away)):
        return None
    for team in row.pair:
        if not fold(team) or len(team) > LONGEST_NAME:
            return f"{team[:40]!r} is not a name of 1 to {LONGEST_NAME} letters"
    return f"{row}: a team cannot play itself" if fold(row.home) == fold(row.away) else None


def _fault_in_result(row: Match, sport: str, today: dt.date) -> str | None:
    scores, highest = [one for one in row.score if one is not None], SPORTS[sport].highest_score
    if row.status == "played" and len(scores) < 2:
        return "a played match needs both scores"
    if not all(0 <= score <= highest for score in scores):
        return f"a {sport} score is from 0 to {highest}"
    # It is already tomorrow in some time zones, but tomorrow's 0-0 is more likely a fixture.
    if row.status == "played" and row.date and (row.date - today).days > int(any(scores)):
        return "a result cannot be dated in the future"
    return None


def _among_listed_teams(
    rows: Sequence[Match], listed: Callable[[str], str | None], notes: list[str]
) -> list[Match]:
    others = {team for row in rows if not row.undecided for team in row.pair if not listed(team)}
    if not (kept := [row for row in rows if row.undecided or others.isdisjoint(row.pair)]):
        raise InputError("none of its matches is between teams that the competition lists")
    if others:
        count, named = len(rows) - len(kept), some_of(sorted(others))
        notes.append(f"Matches of unlisted teams were left out: {count}, of {named}.")
    return kept


def _place_in_country(row: Match, country: str | None, listed: Callable[[str], str | None]) -> None:
    """Put a nation at home only in its own country, however the source spells either."""
    if country:
        if country == listed(row.away):
            row.turn_round()
        row.neutral = country != listed(row.home)


def _mark_undecided(rows: Sequence[Match], competition: Competition) -> None:
    """Mark the fixtures that name a place in the draw, and not yet a team."""
    have_played = teams_of(row for row in rows if row.has_result)
    in_league = teams_of(row for row in rows if not row.playoff and row.stage != LEAGUE)
    before_knockout = teams_of(row for row in rows if not row.playoff)
    has_groups = bool(in_league) or any(row.playoff for row in rows)

    @cache
    def is_undecided(name: str) -> bool:
        if name in have_played or competition.teams.canonical(name):
            return False
        is_code = has_groups and name not in in_league and _BRACKET_CODE.fullmatch(name)
        is_place = in_league and name not in before_knockout and _NUMBERED_PLACE.fullmatch(name)
        return bool(is_code or is_place or _UNDECIDED.fullmatch(name))

    for row in rows:
        row.undecided = not row.has_result and any(map(is_undecided, row.pair))


def _row(record: MatchRecord, home: str, away: str, zone: ZoneInfo, sport: str) -> Match:
    row = Match(home, away, **{name: getattr(record, name) for name in _COPIED_FIELDS})
    row.season = record.season or ""
    row.stage = record.stage or (PLAYOFF if record.playoff else LEAGUE)
    row.prices = json.dumps(record.prices) if record.prices else None
    # UTC is what a competition has when it names no zone, and says nothing of a local time.
    if record.date and record.time and (record.time.tzinfo or zone.key != "UTC"):
        start = dt.datetime.combine(record.date, record.time, record.time.tzinfo or zone)
        row.kickoff = start.astimezone(dt.UTC)
    if record.odds:
        row.odds_home, row.odds_draw, row.odds_away = record.odds
    if record.total_odds:
        row.odds_over, row.odds_under = record.total_odds
    if row.has_result:
        _add_result(row, record, sport)
    return row


def _add_result(row: Match, record: MatchRecord, sport: str) -> None:
    row.home_score, row.away_score = record.home_score, record.away_score
    if record.awarded_to and record.home_score is None:
        row.home_score = row.away_score = 0
        setattr(row, f"{record.awarded_to}_score", SPORTS[sport].forfeit_score)
    row.extra_time, row.shootout_winner = record.extra_time, record.shootout_winner
    if record.normal_time_score:
        row.home_normal_time_score, row.away_normal_time_score = record.normal_time_score
    if record.shootout:
        row.home_shootout, row.away_shootout = record.shootout
    if record.tries:
        row.home_tries, row.away_tries = record.tries
    for side, counts in (
        ("home", record.home_events),
        ("away", record.away_events),
        ("home", record.home_statistics),
        ("away", record.away_statistics),
    ):
        for name, value in counts._asdict().items() if counts else ():
            setattr(row, f"{side}_{name}", value)
