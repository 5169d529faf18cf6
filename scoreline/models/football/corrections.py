"""Corrections to independent Poisson scores that leave the expected goals as they are.

Each is the log weight of one pattern in the score, and `score_corrections.stan` defines them.
"""

import numpy as np

from scoreline.forecast.matrices import poisson_matrices, poisson_scores

CORRECTIONS = ("close_finish", "low_score", "underdispersion")
# The shifts in the rates are tabulated at these log rates, and vary slowly between them.
_GRID = np.linspace(-2, 2.8, 25)
# A simulated score is weighted as if neither side had more goals than this.
_MOST_GOALS = 63


class MatrixCorrector:
    """Corrects a set of (fixture, home score, away score) matrices."""

    def __init__(self, matrices: np.ndarray) -> None:
        self._shape = matrices.shape
        self._cells = _features(*np.indices(matrices.shape[1:]).reshape(2, -1))
        self._mass = matrices.reshape(-1, len(self._cells))
        means = self._mass @ self._cells
        # These are the covariances of each side's goals with the goals and the patterns.
        covariance = np.tensordot(self._mass, self._cells[:, :2, None] * self._cells[:, None], 1)
        covariance -= means[:, :2, None] * means[:, None]
        # The part of each pattern that goals alone explain is taken out of it.
        self._slopes = np.linalg.solve(covariance[..., :2], covariance[..., 2:])

    def rate_shifts(self, corrections: np.ndarray) -> np.ndarray:
        """Return the changes in (fixture, side) log rates that keep the expected goals."""
        return -(self._slopes @ corrections[..., None])[..., 0]

    def corrected(self, corrections: np.ndarray) -> np.ndarray:
        shifts = self.rate_shifts(corrections)
        weights = np.hstack([shifts, np.tile(corrections, (len(shifts), 1))])
        mass = self._mass * np.exp(weights @ self._cells.T)
        return (mass / mass.sum(axis=1, keepdims=True)).reshape(self._shape)


class CorrectedScores:
    """Draws corrected scores, by rejection from independent Poisson ones."""

    def __init__(self, corrections: np.ndarray, rng: np.random.Generator) -> None:
        self._rng = rng
        grid = np.exp(np.meshgrid(_GRID, _GRID, indexing="ij")).reshape(2, -1, 1)
        shifts = MatrixCorrector(poisson_matrices(*grid)).rate_shifts(corrections)
        self._factors = np.exp(shifts.T, dtype=np.float32)
        scores = np.indices((_MOST_GOALS + 1, _MOST_GOALS + 1)).reshape(2, -1)
        log_weights = _features(*scores)[:, 2:] @ corrections
        self._acceptance = np.exp(log_weights - log_weights.max(), dtype=np.float32)

    def shifted(self, rates: np.ndarray) -> np.ndarray:
        """Return the (side, ...) Poisson rates that have these expected goals once corrected."""
        steps = (np.log(rates) - np.float32(_GRID[0])) / np.float32(_GRID[1] - _GRID[0])
        home, away = steps.round().clip(0, len(_GRID) - 1).astype(np.int16)
        return rates * self._factors.take(home * len(_GRID) + away, axis=1)

    def draw(self, shifted_rates: np.ndarray) -> np.ndarray:
        rates = shifted_rates.reshape(2, -1)
        scores = np.stack(poisson_scores(rates[0], rates[1], self._rng))
        pending = self._rejected(*scores)
        while len(pending):
            home, away = poisson_scores(rates[0].take(pending), rates[1].take(pending), self._rng)
            scores[0, pending], scores[1, pending] = home, away
            pending = pending[self._rejected(home, away)]
        return scores.reshape(shifted_rates.shape)

    def _rejected(self, home: np.ndarray, away: np.ndarray) -> np.ndarray:
        cells = (_MOST_GOALS + 1) * home.clip(max=_MOST_GOALS) + away.clip(max=_MOST_GOALS)
        chances = self._rng.random(len(cells), np.float32)
        return np.flatnonzero(chances >= self._acceptance.take(cells))


def _features(home: np.ndarray, away: np.ndarray) -> np.ndarray:
    margin = np.abs(home - away)
    low_score = (np.maximum(home, away) <= 1) * (1 - 2 * margin)
    humps = sum(np.maximum(score * (7 - score), 0) / 2 for score in (home, away))
    return np.stack([home, away, margin <= 1, low_score, humps], axis=1, dtype=float)
