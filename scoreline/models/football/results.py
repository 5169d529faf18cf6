"""Arranges a season's results, chances and odds as the data of `football.stan`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scoreline.models.football.chances import STATISTICS, chance_balance, chance_readings
from scoreline.models.football.odds import odds_readings
from scoreline.models.football.periods import (
    PERIOD_ENDS,
    PERIOD_ENDS_WITH_ODDS,
    Periods,
    calendar_weeks,
    days,
    into_periods,
    weeks_of_play,
)
from scoreline.models.football.season_calendar import earliness, final_week, lateness, summer
from scoreline.models.football.stakes import league_matches, matches_per_team, season_stakes
from scoreline.models.football.surprises import Surprises
from scoreline.statuses import AHEAD

_WITH_EXTRA_TIME = 120 / 90


@dataclass(frozen=True)
class SeasonResults:
    """A season's played matches, in the order of its frame."""

    teams: tuple[str, ...]
    # These are the teams of the league itself, without the guests of its play-offs.
    members: tuple[str, ...]
    # These have the shape (match, side), and `sides` holds positions in `teams`.
    sides: np.ndarray
    goals: np.ndarray
    dates: np.ndarray
    periods: Periods
    present_stakes: np.ndarray
    from_over_under: bool
    # These are the calendar weeks of the season's start and latest result, if it has dates.
    opening_week: int | None
    present_week: int | None
    # These count weeks from the first result: to the latest, and to the league's last matches.
    weeks_elapsed: int
    final_week: float
    stan_data: dict[str, Any]


def season_results(
    matches: pd.DataFrame,
    teams: tuple[str, ...],
    *,
    use_odds: bool,
    declared_length: float | None = None,
) -> SeasonResults:
    is_played = (matches["status"] == "played").to_numpy()
    played = matches[is_played]
    listed = np.stack([pd.Index(teams).get_indexer(matches[s]) for s in ("home", "away")], axis=1)
    sides, dates = listed[is_played], days(played["date"])
    weeks, elapsed = weeks_of_play(dates, _numbers(played, "round")[:, 0], len(teams))
    goals, duration, match_duration = goals_and_durations(played)
    in_league = league_matches(matches)
    length = matches_per_team(listed[in_league], declared_length)
    stakes, present_stakes = season_stakes(matches, listed, goals, weeks, len(teams), length)
    opening_week, present_week = _week_span(matches, dates)
    listed_weeks = _weeks_ahead(matches, present_week) + elapsed
    listed_weeks[is_played] = weeks
    last_week = final_week(listed[in_league], listed_weeks[in_league], length)
    stake_total = pd.Series(stakes.sum(axis=1))
    red_card_edge = np.nan_to_num(_per_side(played, "red_cards") @ [-1, 1]).clip(-3, 3)

    counts = np.stack([_per_side(played, name) for name in STATISTICS], axis=1)
    balance = chance_balance(counts / match_duration[:, None, None])
    chance_supremacy, chance_tempo = chance_readings(*balance, goals, red_card_edge)
    prices = played if use_odds else played[[]]
    odds = odds_readings(
        _numbers(prices, "odds_home", "odds_draw", "odds_away"),
        _numbers(prices, "odds_over", "odds_under"),
    )
    priced, has_total = np.isfinite(odds.supremacy), np.isfinite(odds.tempo)
    # Odds say far more of the ratings than chances do, so there chances count only as a surprise.
    has_chances = np.isfinite(chance_supremacy) & ~priced

    periods = into_periods(weeks, elapsed, PERIOD_ENDS_WITH_ODDS if priced.any() else PERIOD_ENDS)
    stan_data = {
        "teams": len(teams),
        "periods": len(periods),
        "weeks_before": periods.gaps[0],
        "weeks_between": periods.gaps[1:-1],
        "weeks_after": periods.gaps[-1],
        "weeks_within": periods.within,
        "matches": len(played),
        "period": periods.of_match + 1,
        "home_team": sides[:, 0] + 1,
        "away_team": sides[:, 1] + 1,
        "home_score": goals[:, 0],
        "away_score": goals[:, 1],
        "at_home": 1.0 - played["neutral"].to_numpy(bool),
        "duration": duration,
        "stake_edge": stakes @ [1, -1],
        "stake_total": (stake_total - stake_total.groupby(weeks).transform("mean")).to_numpy(),
        "red_card_edge": red_card_edge,
        "early": earliness(weeks),
        "late": lateness(weeks, last_week) * in_league[is_played],
        "summer": summer(dates),
        "with_chances": int(has_chances.sum()),
        "chance_match": np.flatnonzero(has_chances) + 1,
        "chance_supremacy": chance_supremacy[has_chances],
        "chance_tempo": chance_tempo[has_chances],
        "with_odds": int(priced.sum()),
        "odds_match": np.flatnonzero(priced) + 1,
        "odds_supremacy": odds.supremacy[priced],
        "with_totals": int(has_total.sum()),
        "totals_match": np.flatnonzero(has_total) + 1,
        "odds_tempo": odds.tempo[has_total],
        **Surprises(sides, weeks, periods, len(teams)).stan_data(odds, goals, *balance),
    }
    guests = np.setdiff1d(listed, listed[in_league])
    members = tuple(team for position, team in enumerate(teams) if position not in guests)
    return SeasonResults(
        teams,
        members or teams,
        sides,
        goals,
        dates,
        periods,
        present_stakes,
        odds.from_over_under,
        opening_week,
        present_week,
        elapsed,
        last_week,
        stan_data,
    )


def goals_and_durations(played: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the goals to learn from, the time that they took, and the time that the match took.

    Goals are those of normal time where they are known. Times are in units of 90 minutes.
    """
    normal_time = _per_side(played, "normal_time_score")
    is_split = np.isfinite(normal_time).all(axis=1)
    was_extended = _numbers(played, "extra_time")[:, 0] == 1
    goals = np.where(is_split[:, None], normal_time, _per_side(played, "score")).astype(int)
    match_duration = np.where(was_extended, _WITH_EXTRA_TIME, 1)
    return goals, np.where(is_split, 1, match_duration), match_duration


def _numbers(matches: pd.DataFrame, *columns: str) -> np.ndarray:
    """Return these columns as floats, with NaN where a value or a whole column is missing."""
    missing = np.full(len(matches), np.nan)
    return np.column_stack(
        [matches[c].to_numpy(float, na_value=np.nan) if c in matches else missing for c in columns]
    )


def _per_side(matches: pd.DataFrame, count: str) -> np.ndarray:
    return _numbers(matches, f"home_{count}", f"away_{count}")


def _weeks_ahead(matches: pd.DataFrame, present_week: int | None) -> np.ndarray:
    """Return the weeks until each fixture, or NaN if it has no date or its date has passed."""
    if present_week is None:
        return np.full(len(matches), np.nan)
    weeks = calendar_weeks(days(matches["date"])) - present_week
    return np.where(matches["status"].isin(AHEAD) & (weeks >= 0), weeks, np.nan)


def _week_span(matches: pd.DataFrame, result_dates: np.ndarray) -> tuple[int | None, int | None]:
    """Return the calendar weeks of the first and latest results, or twice that of the opening."""
    weeks = calendar_weeks(result_dates if len(result_dates) else days(matches["date"]))
    if not np.isfinite(weeks).any():
        return None, None
    first = int(np.nanmin(weeks))
    return first, int(np.nanmax(weeks)) if len(result_dates) else first
