"""Gives fixtures their scoring rates, with the ratings drifting until each is played."""

import numpy as np
import pandas as pd

from scoreline.models.base import Pairings, Posterior
from scoreline.models.football.periods import calendar_weeks, days
from scoreline.models.football.season_calendar import earliness, lateness, summer

# Ratings are simulated at these weeks ahead, and a fixture takes the nearest.
_HORIZONS = np.array([0, 1, 2, 3, 5, 8, 12, 16, 20, 25, 30, 36, 44, 52])


class RatingPaths:
    """One path through the coming year for each draw. A term that the draws lack is left out."""

    def __init__(self, posterior: Posterior, rng: np.random.Generator) -> None:
        self._posterior, self._rng = posterior, rng
        self.draws = len(posterior.pooled("attack"))
        # Each horizon has a row for the intercept, home advantage, every attack and every defence.
        names = ("intercept", "home", "attack", "defence")
        present = np.vstack([self._term(name) for name in names])
        self._path = np.empty((len(_HORIZONS), *present.shape), np.float32)
        self._path[0], self._horizons_drawn = present, 1
        # A stake will rise or vanish as the table unfolds, but on average it stays as it is.
        stakes = np.broadcast_to(self._term("stake"), (len(posterior.teams), self.draws))[:, 0]
        self._stakes = stakes - stakes.mean()
        self._as_of = days(pd.Series([posterior.as_of]))

    def horizons(self, dates: np.ndarray, is_over: np.ndarray | bool = False) -> np.ndarray:
        """Return the horizon of each match. One that is over has the present ratings."""
        weeks = (days(dates) - self._as_of) / np.timedelta64(7, "D")
        weeks = np.where(is_over, 0, weeks - self._term("weeks_to_opening")[0])
        # Undated fixtures are taken to fill a week a round. A random walk's average over those
        # weeks varies as much as its value a third of the way, so the table gets the right spread.
        undated = np.isnan(weeks)
        weeks[undated] = 1 + 2 * undated.sum() / len(self._posterior.teams) / 3
        return np.abs(weeks[:, None] - _HORIZONS).argmin(axis=1)

    def rates(self, pairings: Pairings, horizons: np.ndarray, draws: np.ndarray) -> np.ndarray:
        """Return expected goals by (side, draw, match), for the draws with these numbers."""
        self._draw_until(horizons.max(initial=0))
        teams, draw = len(self._posterior.teams), draws[:, None]
        home, away = pairings.home, pairings.away
        at_horizon = horizons * self._path[0].size + draw

        def rating(row: int | np.ndarray) -> np.ndarray:
            return self._path.take(at_horizon + row * self.draws)

        advantage = rating(1)
        shared = advantage * np.where(pairings.neutral, 0.5, 0).astype(np.float32)
        home_side = rating(2 + home) - rating(2 + teams + away)
        away_side = rating(2 + away) - rating(2 + teams + home)
        level, edge = rating(0), np.float32(0)
        if "stake" in self._posterior.draws:
            hosts, guests = self._stakes[home], self._stakes[away]
            edge = self._term("urgency")[draw] * (hosts - guests)
            level -= self._term("stake_caution")[0] * (hosts + guests)
        if "season_week" in self._posterior.draws:
            early, late = self._calendar(pairings.date)
            level += self._term("late_goals")[draw] * late - self._term("slow_start")[draw] * early
            edge = edge - (home_side - away_side) * (self._term("late_levelling")[0] / 2 * late)
        if "summer_goals" in self._posterior.draws:
            level += self._term("summer_goals")[draw] * summer(days(pairings.date)).astype("f4")
        home_side += advantage - shared + edge
        away_side += shared - edge
        return np.exp(level + np.stack([home_side, away_side])) * np.float32(pairings.length)

    def _calendar(self, dates: np.ndarray) -> np.ndarray:
        """Return how early and how late each match is. An undated one is as early as today."""
        today = self._term("season_week")[0]
        weeks = today + calendar_weeks(days(dates)) - calendar_weeks(self._as_of)
        late = np.zeros(len(dates))
        if "final_week" in self._posterior.draws:
            late = lateness(weeks, self._term("final_week")[0])
        return np.array([earliness(np.nan_to_num(weeks, nan=today)), late], np.float32)

    def _draw_until(self, last: int) -> None:
        for horizon in range(self._horizons_drawn, last + 1):
            weeks = float(_HORIZONS[horizon] - _HORIZONS[horizon - 1])
            self._path[horizon] = self._path[horizon - 1] + weeks**0.5 * self._weekly_change()
            self._horizons_drawn = horizon + 1

    def _term(self, name: str) -> np.ndarray:
        """Return a parameter with its draws last, or zero if the fit has no such parameter."""
        if name not in self._posterior.draws:
            return np.zeros(1, np.float32)
        return self._posterior.pooled(name).T.astype(np.float32)

    def _weekly_change(self) -> np.ndarray:
        teams = len(self._posterior.teams)
        scoring = self._noise(1) * self._term("scoring_drift")
        home = self._noise(1) * self._term("home_drift")
        strength = self._noise(teams) * self._term("strength_drift")
        pace = self._noise(teams) * self._term("pace_drift")
        attack, defence = strength + pace, strength - pace
        centred = [change - change.mean(axis=0) for change in (attack, defence)]
        return np.vstack([scoring - home / 2, home, *centred])

    def _noise(self, rows: int) -> np.ndarray:
        """Draw standard normals in opposite pairs, which add nothing to any mean."""
        half = self._rng.standard_normal((rows, -(-self.draws // 2)), np.float32)
        return np.hstack([half, -half])[:, : self.draws]
