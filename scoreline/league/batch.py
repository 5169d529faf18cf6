"""Plays matches in many simulated seasons at once.

Arrays have a row for each match and a column for each season.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoreline.competitions.rules import TableRules
from scoreline.league.match_points import Pair, SideResults, require_forecastable, score_matches
from scoreline.models.base import Pairings, Simulator

UNDATED = np.datetime64("NaT", "s")


class Scores(NamedTuple):
    scores: Pair
    # A model that knows nothing of tries gives none.
    tries: Pair | None


class SeasonBatch:
    """Simulated seasons in which a model plays matches between teams numbered by the stages."""

    def __init__(
        self,
        simulator: Simulator,
        # These are the season's teams, as positions in the posterior.
        positions: np.ndarray,
        seasons: int,
        rng: np.random.Generator,
        # The matches of later stages are played on this day, until they are listed.
        last_date: np.datetime64 = UNDATED,
    ) -> None:
        self._simulator, self._positions = simulator, positions
        self.seasons, self.rng, self.last_date = seasons, rng, last_date
        self.gives_tries = True
        # For `importance`, this keeps the sign of the home side's margin in each listed match.
        self.results: dict[str, np.ndarray] = {}

    def play(
        self, teams: Pair, neutral: np.ndarray, dates: np.ndarray | None = None, length: float = 1
    ) -> Scores:
        """Play matches whose teams are given by match, or by match and season."""
        dates = np.full(len(neutral), self.last_date) if dates is None else dates
        home, away = (self._positions[side].T for side in teams)
        played = self._simulator(Pairings(home, away, neutral, dates, length))
        counts = [each.T.astype(np.int16, order="C") for each in played if each is not None]
        self.gives_tries = len(counts) == 4
        return Scores((counts[0], counts[1]), (counts[2], counts[3]) if self.gives_tries else None)

    def toss(self, matches: int) -> np.ndarray:
        """Return who wins shoot-outs, which are taken to be the toss of a coin."""
        return self.rng.integers(2, size=(matches, self.seasons), dtype=bool)

    def play_league(
        self, rules: TableRules, teams: Pair, fixtures: pd.DataFrame | np.ndarray
    ) -> list[SideResults]:
        """Play for points. `fixtures` holds the listed matches, or else just which are neutral."""
        if not len(fixtures):
            return []
        if isinstance(fixtures, pd.DataFrame):
            played = self.play(
                teams, fixtures["neutral"].to_numpy(bool), fixtures["date"].to_numpy()
            )
            signs = np.sign(played.scores[0] - played.scores[1]).astype(np.int8)
            self.results.update(zip(fixtures["match_id"].tolist(), signs, strict=True))
        else:
            played = self.play(teams, fixtures)
        require_forecastable(rules, has_tries=played.tries is not None)
        nothing = np.zeros((len(fixtures), 1), np.int16)
        tosses = np.zeros((1, 1), bool) if rules.shootout_win is None else self.toss(len(fixtures))
        return score_matches(
            rules, teams, played.scores, played.tries or (nothing, nothing), tosses
        )
