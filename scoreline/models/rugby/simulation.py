"""Plays matches in many simulated seasons, each of which keeps one posterior draw."""

import numpy as np

from scoreline.models.base import Pairings, Posterior, SimulatedScores
from scoreline.models.rugby.outlook import RugbyOutlook
from scoreline.models.rugby.scoring import CHANCES, POINTS, Terms, chances, inv_logit, log_odds


class RugbySimulation:
    """In each season a team's strength follows one path, through every call."""

    def __init__(self, posterior: Posterior, seasons: int, rng: np.random.Generator) -> None:
        self.rng, self.seasons = rng, seasons
        self.outlook = RugbyOutlook(
            posterior, rng.integers(posterior.draws["home"].size, size=seasons)
        )
        self.strengths = _Walks(rng, len(posterior.teams), seasons)
        self.intercept = _Walks(rng, 1, seasons)

    def __call__(self, pairings: Pairings) -> SimulatedScores:
        years = self.outlook.years_ahead(pairings.date)
        points, tries = np.empty((2, 2, len(years), self.seasons), np.int16)
        for match in np.argsort(years, kind="stable"):
            home, away = pairings.home[..., match], pairings.away[..., match]
            terms = self._terms(home, away, pairings.neutral[match], years[match])
            points[:, match], tries[:, match] = self._play(terms, pairings.length)
        return SimulatedScores(*(np.ascontiguousarray(side.T) for side in (*points, *tries)))

    def _terms(self, home: np.ndarray, away: np.ndarray, neutral: bool, years: float) -> Terms:
        outlook = self.outlook
        terms, variance = (
            outlook.terms(home, away, neutral, years),
            outlook.strength_variance(years),
        )
        drift = self.strengths.advance(home, variance) - self.strengths.advance(away, variance)
        match_effect, looseness = self.rng.standard_normal((2, self.seasons))
        return terms._replace(
            edge=terms.edge + drift,
            tempo=terms.tempo + self.intercept.advance(0, outlook.intercept_variance(years)),
            match_effect=outlook.league["match_effect_sd"] * match_effect,
            looseness=outlook.league["looseness_sd"] * looseness,
        )

    def _play(self, terms: Terms, length: float) -> tuple[np.ndarray, np.ndarray]:
        """Return both sides' points and tries. A shorter period makes each chance less likely."""
        by_try, by_kick, by_break = (length * each for each in chances(*log_odds(terms)))
        kicks = self.rng.binomial(CHANCES, by_kick)
        tries = self.rng.binomial(CHANCES - kicks, by_try / (1 - by_kick))
        tries += self.rng.binomial(CHANCES, by_break)
        conversions = self.rng.binomial(tries, inv_logit(terms.conversion))
        return np.tensordot(POINTS, [tries, conversions, kicks], 1), tries


class _Walks:
    """Independent random walks in each simulated season, which move only when they are read."""

    def __init__(self, rng: np.random.Generator, count: int, seasons: int) -> None:
        self.rng, self.season = rng, np.arange(seasons)
        self.values, self.variances = np.zeros((2, count, seasons))

    def advance(self, walk: np.ndarray | int, variance: np.ndarray) -> np.ndarray:
        """Return a walk's values once it has gained `variance` in all. It never goes back."""
        at = (walk, self.season) if np.ndim(walk) else int(walk)
        gained = np.maximum(variance - self.variances[at], 0)
        self.values[at] += np.sqrt(gained) * self.rng.standard_normal(len(self.season))
        self.variances[at] += gained
        return self.values[at]
