"""What the two reference models share: Poisson scores, and strengths fixed for a season."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from scoreline.errors import TooFewResultsError
from scoreline.forecast.matrices import highest_score, poisson_matrices, poisson_scores
from scoreline.models.base import (
    Model,
    Pairings,
    Posterior,
    SimulatedScores,
    Simulator,
    TrainingData,
)
from scoreline.stan.interface import Draws, Sampler, SamplerSettings


@dataclass(frozen=True)
class Totals:
    """All that a Poisson likelihood needs to know of a season. Vectors are by team."""

    # These two count matches by pair of teams. In `hosted`, the row is the home side.
    hosted: np.ndarray
    neutral: np.ndarray
    scored: np.ndarray
    conceded: np.ndarray
    scored_at_home: np.ndarray
    conceded_at_home: np.ndarray

    @classmethod
    def of(cls, results: pd.DataFrame, teams: pd.Index) -> "Totals":
        home, away = teams.get_indexer(results["home"]), teams.get_indexer(results["away"])
        home_score, away_score = results[["home_score", "away_score"]].to_numpy(float).T
        at_home = ~results["neutral"].to_numpy(bool)
        meetings = np.zeros((2, len(teams), len(teams)))
        np.add.at(meetings, (at_home.astype(int), home, away), 1)

        def by_team(team: np.ndarray, scores: np.ndarray) -> np.ndarray:
            return np.bincount(team, scores, len(teams))

        return cls(
            hosted=meetings[1],
            neutral=meetings[0] + meetings[0].T,
            scored=by_team(home, home_score) + by_team(away, away_score),
            conceded=by_team(home, away_score) + by_team(away, home_score),
            scored_at_home=by_team(home, home_score * at_home),
            conceded_at_home=by_team(home, away_score * at_home),
        )


class StaticModel(Model):
    """A Poisson model that is fitted to one season's totals, with no memory of earlier fits."""

    variables: ClassVar[tuple[str, ...]]
    sampler_settings: ClassVar[SamplerSettings]

    @abstractmethod
    def stan_data(self, totals: Totals) -> dict[str, Any]: ...

    @abstractmethod
    def log_rates(
        self, draws: Draws, home: np.ndarray, away: np.ndarray, at_home: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each side's log rate by (fixture, draw), from draws by (draw,) or (team, draw)."""

    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        results = recent_results(training)
        seen = pd.Index(sorted({*results["home"], *results["away"]}))
        data = {"teams": len(seen), **self.stan_data(Totals.of(results, seen))}
        positions = seen.get_indexer(training.teams)
        draws, diagnostics = sample(
            self.program,
            data,
            self.variables,
            self.sampler_settings,
            lambda raw: _for_teams(raw, positions),
        )
        return self.with_log_lik(Posterior(training.teams, draws, diagnostics), training)

    def matrices(self, posterior: Posterior, fixtures: pd.DataFrame) -> np.ndarray:
        rates = self._rates(posterior, *posterior.pairings(fixtures)[:3])
        return poisson_matrices(*rates, highest_score(fixtures))

    def simulator(self, posterior: Posterior, seasons: int, rng: np.random.Generator) -> Simulator:
        kept = posterior.thinned(seasons, rng)
        draw = np.arange(seasons) % len(kept.pooled("attack"))
        teams = len(posterior.teams)

        def play(pairings: Pairings) -> SimulatedScores:
            # Rates are worked out once for each pairing that occurs in any season.
            codes = (pairings.home.astype(int) * teams + pairings.away) * 2 + pairings.neutral
            distinct, which = np.unique(codes, return_inverse=True)
            rates = self._rates(
                kept, distinct // 2 // teams, distinct // 2 % teams, distinct % 2 == 1
            )
            scaled = [side.T * np.float32(pairings.length) for side in rates]
            if codes.ndim == 1:
                home, away = (side[:, which][draw] for side in scaled)
            else:
                home, away = (side[draw[:, None], which] for side in scaled)
            return SimulatedScores(*poisson_scores(home, away, rng))

        return play

    def with_log_lik(self, posterior: Posterior, training: TrainingData) -> Posterior:
        """Add the log likelihood of each of the season's results, if it was asked for."""
        if not training.with_log_lik:
            return posterior
        from scipy.stats import poisson

        results = _in_normal_time(training.matches)
        rates = np.array(self._rates(posterior, *posterior.pairings(results)[:3]), float)
        scores = results[["home_score", "away_score"]].to_numpy(int).T[..., None]
        by_draw = poisson.logpmf(scores, rates).sum(axis=0).T
        return replace(posterior, log_lik=by_draw.reshape(*posterior.draws["attack"].shape[:2], -1))

    def _rates(
        self, posterior: Posterior, home: np.ndarray, away: np.ndarray, neutral: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        draws = {name: posterior.pooled(name).T.astype(np.float32, "C") for name in self.variables}
        log_home, log_away = self.log_rates(draws, home, away, ~neutral[:, None])
        return np.exp(log_home, out=log_home), np.exp(log_away, out=log_away)


def _in_normal_time(matches: pd.DataFrame) -> pd.DataFrame:
    """Return the results as normal time ended, without those where that score is not known."""
    results = matches[matches["status"] == "played"]
    for side in ("home", "away"):
        final = results[f"{side}_score"].mask(results["extra_time"].fillna(False))
        results[f"{side}_score"] = results[f"{side}_normal_time_score"].fillna(final)
    return results.dropna(subset="home_score")


def recent_results(training: TrainingData) -> pd.DataFrame:
    """Return this season's results, and last season's too until teams average four matches."""
    results = _in_normal_time(training.matches)
    if len(results) < 2 * len(training.teams) and training.earlier is not None:
        results = pd.concat([_in_normal_time(training.earlier), results])
    if results.empty:
        raise TooFewResultsError(
            "there is no result to learn from, in this season or an earlier one"
        )
    return results


def _for_teams(draws: Draws, positions: np.ndarray) -> Draws:
    """Return the draws of this season's teams. One with no results copies a random other's."""
    shape = draws["attack"].shape
    lookalikes = np.random.default_rng(0).integers(shape[2], size=(*shape[:2], len(positions)))
    picks = np.where(positions < 0, lookalikes, positions)
    return {
        name: np.take_along_axis(values, picks, axis=2) if values.ndim == 3 else values
        for name, values in draws.items()
    }
