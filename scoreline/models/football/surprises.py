"""Counts the goals by which teams beat the odds, in their margins and in their totals.

Closing odds cannot know how their own match went, but the next week's will have moved with it.
"""

from typing import NamedTuple

import numpy as np

from scoreline.models.football.odds import OddsReadings
from scoreline.models.football.periods import Periods

# The market moves as much for a unit of supremacy or tempo in chances as for this many goals.
_SUPREMACY_IN_GOALS, _TEMPO_IN_GOALS = 3.0, 2.3
# It expects chances to show this share of its own supremacy.
_SUPREMACY_EXPECTED = 0.75
_LARGEST_SURPRISE = 5


class Surprises(NamedTuple):
    """Follows each team's running total of surprises through a season's results."""

    sides: np.ndarray
    weeks: np.ndarray
    periods: Periods
    teams: int

    def stan_data(
        self,
        odds: OddsReadings,
        goals: np.ndarray,
        chance_supremacy: np.ndarray,
        chance_tempo: np.ndarray,
    ) -> dict[str, np.ndarray]:
        priced, has_total = np.isfinite(odds.supremacy), np.isfinite(odds.tempo)
        in_goals = np.stack([goals @ [1, -1] - odds.margin, goals.sum(axis=1) - odds.total])
        margins, totals = np.nan_to_num(in_goals).clip(-_LARGEST_SURPRISE, _LARGEST_SURPRISE)
        expected_supremacy = _SUPREMACY_EXPECTED * odds.supremacy
        margins += _SUPREMACY_IN_GOALS * np.nan_to_num(chance_supremacy - expected_supremacy)
        # The tempo of chances is measured from the season's average.
        expected_tempo = odds.tempo - np.nansum(odds.tempo) / max(has_total.sum(), 1)
        totals += _TEMPO_IN_GOALS * np.nan_to_num(chance_tempo - expected_tempo)
        return self._split("margin", margins, [1, -1], priced) | self._split(
            "total", totals, [1, 1], has_total
        )

    def _split(
        self, name: str, surprises: np.ndarray, signs: list[int], has_price: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Split the running totals into steps between the periods' averages, and the rest."""
        sides, weeks, period = self.sides, self.weeks, self.periods.of_match
        running = np.zeros((weeks.max(initial=0) + 2, self.teams))
        np.add.at(running, (weeks[:, None] + 1, sides), np.outer(surprises, signs))
        # What every team shares says nothing of any one of them.
        running = (running - running.mean(axis=1, keepdims=True)).cumsum(axis=0)
        averages = np.zeros((len(self.periods), self.teams))
        for number in np.unique(period):
            averages[number] = running[weeks[period == number]].mean(axis=0)
        steps = np.diff([running[0], *averages, running[-1]], axis=0)
        within = running[weeks[:, None], sides] - averages[period[:, None], sides]
        return {
            f"{name}_surprise_before": steps[0],
            f"{name}_surprise_between": steps[1:-1].T,
            f"{name}_surprise_after": steps[-1],
            f"{name}_surprise_within": within[has_price] @ signs,
        }
