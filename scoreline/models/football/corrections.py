"""Two corrections to independent Poisson scores that leave the expected goals as they are.

`close_finish` weights every score with a margin of at most one goal. `low_score` weights 0-0 and
1-1 against 1-0 and 0-1, the cells of Dixon and Coles. Each is the logarithm of its weight.
"""

import numpy as np

from scoreline.forecast.matrices import poisson_matrices, poisson_scores

CORRECTIONS = ("close_finish", "low_score")
# The shifts in the rates are tabulated at these log rates, and vary slowly between them.
_GRID = np.linspace(-2, 2, 41)


class MatrixCorrector:
    """Corrects a set of (fixture, home score, away score) matrices."""

    def __init__(self, matrices: np.ndarray) -> None:
        self._shape = matrices.shape
        self._cells = _features(*np.indices(matrices.shape[1:]).reshape(2, -1))
        self._mass = matrices.reshape(-1, len(self._cells))
        means = self._mass @ self._cells
        products = (self._cells[:, :, None] * self._cells[:, None]).reshape(-1, 16)
        covariance = (self._mass @ products).reshape(-1, 4, 4)
        covariance -= means[:, :, None] * means[:, None]
        # The part of each pattern that goals alone explain is taken out of it.
        self._slopes = np.linalg.solve(covariance[:, :2, :2], covariance[:, :2, 2:])

    def rate_shifts(self, corrections: np.ndarray) -> np.ndarray:
        """Return the changes in (fixture, side) log rates that keep the expected goals."""
        return -(self._slopes @ corrections[..., None])[..., 0]

    def corrected(self, corrections: np.ndarray) -> np.ndarray:
        shifts = self.rate_shifts(corrections)
        weights = np.hstack([shifts, np.broadcast_to(corrections, shifts.shape)])
        mass = self._mass * np.exp(weights @ self._cells.T)
        return (mass / mass.sum(axis=1, keepdims=True)).reshape(self._shape)


class CorrectedScores:
    """Draws corrected scores, by rejection from independent Poisson ones."""

    def __init__(self, corrections: np.ndarray, rng: np.random.Generator) -> None:
        self._rng = rng
        grid = np.exp(np.meshgrid(_GRID, _GRID, indexing="ij")).reshape(2, -1, 1)
        shifts = MatrixCorrector(poisson_matrices(*grid)).rate_shifts(corrections)
        self._factors = np.exp(shifts.T, dtype=np.float32)
        # A score's weight depends only on its lower side, up to 2, and on its margin, up to 2.
        lower, margin = np.indices((3, 3)).reshape(2, -1)
        log_weights = _features(lower + margin, lower)[:, 2:] @ corrections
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
        cells = 3 * np.minimum(home, away).clip(max=2) + np.abs(home - away).clip(max=2)
        chances = self._rng.random(len(cells), np.float32)
        return np.flatnonzero(chances >= self._acceptance.take(cells))


def _features(home: np.ndarray, away: np.ndarray) -> np.ndarray:
    margin = np.abs(home - away)
    low_score = (np.maximum(home, away) <= 1) * (1 - 2 * margin)
    return np.stack([home, away, margin <= 1, low_score], axis=1, dtype=float)
