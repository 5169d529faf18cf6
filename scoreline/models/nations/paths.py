"""Adds to a league's scoring rates the terms that only national teams have."""

import numpy as np

from scoreline.models.base import Pairings
from scoreline.models.football.paths import RatingPaths

# Below this strength the drift grows no further, as in `nations.stan`.
_WEAKEST = -2


def eased(rates: np.ndarray, rout: np.ndarray | float) -> np.ndarray:
    """Return the expected goals of sides that ease off when they are far ahead."""
    return rout * np.log1p(rates / rout)


def drift_factors(volatility: np.ndarray | float, strength: np.ndarray) -> np.ndarray:
    """Return how many times faster than an average nation each one changes."""
    return np.exp(-volatility * np.maximum(strength, _WEAKEST))


class NationsPaths(RatingPaths):
    def rates(self, pairings: Pairings, horizons: np.ndarray, draws: np.ndarray) -> np.ndarray:
        rates, draw = super().rates(pairings._replace(length=1), horizons, draws), draws[:, None]
        if not pairings.neutral.all():
            edge = self._term("home_edge")[pairings.home, draw] * ~pairings.neutral
            rates *= np.exp(np.stack([edge, -edge]) / 2)
        return eased(rates, self._term("rout")[draw]) * np.float32(pairings.length)

    def _term(self, name: str) -> np.ndarray:
        if name != "strength_drift":
            return super()._term(name)
        strength = (self._term("attack") + self._term("defence")) / 2
        return super()._term(name) * drift_factors(self._term("volatility"), strength)
