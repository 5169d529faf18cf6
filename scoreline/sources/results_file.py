"""Reads a table with one match in each row: a user's own, or a site's."""

import datetime as dt
import re

from scoreline.errors import InputError
from scoreline.sources import football_data, world_rugby
from scoreline.sources.cells import (
    DamagedColumnError,
    as_count,
    is_empty,
    plain,
    read_flag,
    read_odds,
    season_label,
)
from scoreline.sources.columns import alike
from scoreline.sources.dates import DateReader, read_time
from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sources.result_details import add_statistics, with_details
from scoreline.sources.rounds import place_in_round, read_leg, settle_unknown_rounds
from scoreline.sources.score_columns import ScoreColumns, refuse_unnamed_scores
from scoreline.sources.tabular import Header, Row, Rows, heading_key
from scoreline.sources.team_labels import (
    drop_ranks,
    is_venue_country,
    league_labels,
    separate_countries,
)

_ODDS = ("odds_home", "odds_draw", "odds_away")
_BYE = re.compile(r"\(?(bye|spielfrei|descansa|exempt|riposa)\)?", re.IGNORECASE)
_NOT_A_TEAM = re.compile(rf"(grand |sub)?totals?:?|sum|average|合計|{_BYE.pattern}")
# About one match in twelve is goalless, so four in a row come once in 20,000 files.
_MOST_CLOSING_ZEROS = 3


def parse_rows(rows: Rows, header: Header, date_order: str | None = None) -> ParsedSource:
    """Read the rows below the header. One that cannot be read is listed, and stops no other."""
    headings = header.headings(rows)
    is_football_data = football_data.is_football_data(headings)
    is_world_rugby = world_rugby.is_world_rugby(headings)
    if is_world_rugby:
        header = world_rugby.with_event(header, headings)
    numbered = {number: row for number, row in header.records(rows) if _is_match(row)}
    if is_world_rugby:
        world_rugby.spell_out(list(numbered.values()))
    if "year" in header.columns:
        _use_years(list(numbered.values()))
    reader = _RowReader(header, headings, list(numbered.values()), date_order, is_football_data)
    prices = football_data.PriceColumns(headings)
    leagues = league_labels(list(numbered.values()), alike("division", header))
    parsed = ParsedSource([], layout="football-data" if is_football_data else "file")
    overlong = set() if is_football_data or not headings else _overlong_rows(rows, header)
    read = []
    for (number, row), league in zip(numbered.items(), leagues, strict=True):
        try:
            match = reader.read(row)
        except DamagedColumnError as error:
            raise InputError(f"row {number}: {error}") from None
        except InputError as error:
            parsed.unread.append(f"row {number}: {error}")
            continue
        match.division = league
        if number in overlong and match.status == "played":
            match.doubt = "it has more cells than the header, so they may be in the wrong columns"
        prices.add_to(match, rows[number - 1])
        parsed.matches.append(match)
        read.append(row)
    is_all_ahead = all(match.date and match.date >= dt.date.today() for match in parsed.matches)
    if not (reader.scores.chosen or is_football_data or is_all_ahead):
        refuse_unnamed_scores(rows, header, list(numbered))
    drop_ranks(parsed.matches)
    separate_countries(parsed.matches)
    settle_unknown_rounds(parsed.matches, read)
    if not is_football_data and header.columns.keys().isdisjoint(["status", "is_played"]):
        _doubt_closing_zeros(parsed.matches)
    if not headings:
        parsed.notes.append(
            f"With no header, the columns were read as {', '.join(header.columns)}."
        )
    return parsed


def _is_match(row: Row) -> bool:
    """Say whether the row is a match, and not a subheading, a footnote, a total or a bye."""
    home, away = row["home_team"], row["away_team"]
    if home and away:
        return not (_BYE.fullmatch(home) or _BYE.fullmatch(away))
    if any(_NOT_A_TEAM.fullmatch(plain(cell)) for cell in row.values()):
        return False
    has_score = any(cell for name, cell in row.items() if re.search("score|goals|full_time", name))
    return (
        bool(home or away or (has_score and row.get("date"))) and sum(map(bool, row.values())) > 1
    )


def _use_years(rows: list[Row]) -> None:
    """Take a year as part of the date where a month and a day follow it, or else as the season."""
    for row in rows:
        parts = [row.get(name, "") for name in ("year", "month", "day")]
        if "month" in row and "day" in row:
            row.setdefault("date", "-".join(parts) if all(parts) else "")
        else:
            row.setdefault("season", row["year"])


def _overlong_rows(rows: Rows, header: Header) -> set[int]:
    """Return the numbers of the few rows in which a number has spilled past the last heading."""
    width = len(rows[header.row])
    body = list(enumerate(rows[header.row + 1 :], header.row + 2))
    overlong = {n for n, row in body if any(as_count(cell) is not None for cell in row[width:])}
    return overlong if 2 * len(overlong) <= len(body) else set()


class _RowReader:
    """Turns one file's rows into matches, with what only the whole file can settle."""

    def __init__(
        self,
        header: Header,
        headings: list[str],
        rows: list[Row],
        date_order: str | None,
        is_football_data: bool,
    ) -> None:
        self.scores = ScoreColumns(header, headings, rows)
        self._is_normal_time = self.scores.uses("full_time")
        self._has_initial_scores = self.scores.uses("initial_s")
        self._is_football_data = is_football_data
        texts = (row.get("date", "") for row in rows)
        self._dates = DateReader(texts, date_order, "day" if is_football_data else None)
        # With no heading, nothing says whose clock a time is on.
        self._has_times = bool(headings)
        self._zone: dt.tzinfo | None = football_data.ZONE if is_football_data else None
        places = [header.columns[name] for name in ("date", "time") if name in header.columns]
        if headings and any(re.search("utc|gmt", heading_key(headings[p])) for p in places):
            self._zone = dt.UTC

    def read(self, row: Row) -> MatchRecord:
        if not (row["home_team"] and row["away_team"]):
            raise InputError("a team's name is missing")
        result = with_details(self.scores.read(row), row, is_normal_time=self._is_normal_time)
        date, time = self._dates.read(row.get("date", ""))
        time = (time or read_time(row.get("time", ""))) if self._has_times else None
        match = result.as_match(row["home_team"], row["away_team"])
        match.season = season_label(row.get("season", ""))
        match.date = date
        match.time = time.replace(tzinfo=self._zone) if time and not time.tzinfo else time
        match.venue = None if is_empty(row.get("venue", "")) else row["venue"]
        match.neutral = read_flag(row.get("neutral", "")) or plain(match.venue or "") == "neutral"
        if is_venue_country(row):
            match.venue_country = row.get("country") or None
        elif self._is_football_data:
            match.home_country = match.away_country = row.get("country") or None
        _add_round(match, row)
        _add_odds(match, row)
        if match.status == "played" and not self._has_initial_scores:
            add_statistics(match, row)
        return match


def _add_round(match: MatchRecord, row: Row) -> None:
    stage = row.get("stage", "")
    if row.get("stage#2") and re.match(r"$|group|pool", plain(stage)):
        stage = row["stage#2"]
    place_in_round(match, stage, row.get("round", ""))
    if match.round is None and not match.playoff:
        match.round = as_count(row.get("round#2", ""))
    if row.get("playoff"):
        match.playoff = read_flag(row["playoff"])
    if (leg := as_count(row.get("leg", ""))) in (1, 2):
        match.leg = leg
    elif row.get("notes"):
        match.leg = match.leg or read_leg(row["notes"])


def _add_odds(match: MatchRecord, row: Row) -> None:
    if "odds_home" in row and (odds := read_odds(*(row.get(name, "") for name in _ODDS))):
        match.odds = odds[0], odds[1], odds[2]
    if "odds_over" in row and (odds := read_odds(row["odds_over"], row.get("odds_under", ""))):
        match.total_odds = odds[0], odds[1]


def _doubt_closing_zeros(matches: list[MatchRecord]) -> None:
    """Doubt a run of 0-0 after the last goal, which is how many exports show unplayed matches."""
    dated = [(match.date, match) for match in matches if match.date and match.status == "played"]
    last_goal = max((day for day, m in dated if m.home_score or m.away_score), default=dt.date.max)
    zeros = [(day, match) for day, match in dated if day > last_goal]
    # One that is dated ahead shows that the file writes its fixtures so, however few they are.
    if len(zeros) > _MOST_CLOSING_ZEROS or any(day > dt.date.today() for day, _ in zeros):
        for _, match in zeros:
            match.doubt = (
                "every score after the last goal is 0-0, as if unplayed; "
                "leave them empty, or add a column `status`"
            )
