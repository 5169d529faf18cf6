"""Normal approximations to the vectors of `football.stan`, from which its guide is made."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from scoreline.models.base import Prior


class ScaledEffects:
    """A vector of parameters whose prior variances depend on scales."""

    def __init__(
        self,
        priors: Mapping[str, Prior],
        information: np.ndarray,
        known_variance: np.ndarray | float = 0,
        **counts: np.ndarray,
    ) -> None:
        """`counts` gives the times that each scale's square adds to each prior variance."""
        self._scales = {name: priors[name].mean for name in counts}
        parts = {name: count * self._scales[name] ** 2 for name, count in counts.items()}
        self.prior_variances = np.add(known_variance, sum(parts.values()))
        self._shares = {name: part / self.prior_variances for name, part in parts.items()}
        # An effect follows its prior as far as the evidence leaves it to.
        self.pull = 1 / (1 + self.prior_variances * information.ravel())
        self.variances = self.pull * self.prior_variances
        self.on_scales = {name: 2 * part @ (1 - self.pull) for name, part in self._shares.items()}

    def metric(self) -> np.ndarray:
        """Return the variances in the sampler's coordinates."""
        return self.variances


class AlikeEffects(ScaledEffects):
    """Effects with one scale, which are so alike that one multiplier serves them all."""

    def stan_data(self) -> dict[str, float]:
        ((name, scale),) = self._scales.items()
        return {f"{name}_information": (1 / self.usual_pull() - 1) / scale**2}

    def metric(self) -> np.ndarray:
        (scale,) = self._scales.values()
        return self.variances / (self.usual_pull() * scale**2)

    def usual_pull(self) -> float:
        return float(self.pull.mean()) if len(self.pull) else 1


class TeamAverages(ScaledEffects):
    """Each team's average rating, whose scale depends on whether the team is new."""

    def stan_data(self, rating: str) -> dict[str, Any]:
        # Each multiplier is 1 at the guessed scales, and grows with them as the effect's sd does.
        growth = self.pull[:, None] * np.column_stack(list(self._shares.values()))
        slopes = growth / list(self._scales.values())
        return {
            f"{rating}_spreads": np.column_stack([1 - growth.sum(axis=1), slopes]),
            f"with_{rating}_centre": int(self.has_centre()),
            f"{rating}_centre_sd": self._centre_sd(),
        }

    def has_centre(self) -> bool:
        """Where the prior alone holds the teams' mean, and loosely, that mean moves by itself."""
        return self._loose_sd() > 2 * self._centre_sd()

    def centre_metric(self) -> float:
        return (self._loose_sd() if self.has_centre() else self._centre_sd()) ** 2

    def _centre_sd(self) -> float:
        return float(self.variances.sum() ** 0.5 / len(self.variances))

    def _loose_sd(self) -> float:
        return float(np.sum(1 / self.prior_variances) ** -0.5)


class RidgeFit:
    """A quick least-squares fit of one rating for each team, and a last one for the league."""

    def __init__(
        self,
        design: np.ndarray,
        weighted_readings: np.ndarray,
        weights: np.ndarray,
        prior_means: np.ndarray,
        prior_variances: np.ndarray,
    ) -> None:
        precision = design.T * weights @ design + np.diag(1 / prior_variances)
        totals = design.T @ weighted_readings + prior_means / prior_variances
        means, sds = np.linalg.solve(precision, totals), precision.diagonal() ** -0.5
        self.teams, self.league, self.league_sd = centred(means[:-1]), means[-1], sds[-1]
        # A wider scale moves each rating away from this point, as its multiplier grows.
        self.pivots = centred((2 * prior_means - means)[:-1])
        # The smallest eigenvalue belongs to the teams' common level, which no forecast depends on.
        contrasts = np.linalg.eigvalsh((precision * np.outer(sds, sds))[:-1, :-1])[1:]
        # The widest contrast between teams is this many times as wide as the narrowest.
        self.elongation = (contrasts[-1] / contrasts[0]) ** 0.5


def step_effects(by_period: np.ndarray) -> np.ndarray:
    """Return what each step of a walk adds to each period, if its weighted average is to hold.

    With each period's precision as its weight, the average is uncorrelated with the steps.
    """
    is_later = np.arange(len(by_period)) > np.arange(len(by_period) - 1)[:, None]
    return is_later - (is_later @ by_period / by_period.sum())[:, None]


def centred(values: np.ndarray) -> np.ndarray:
    return values - values.sum() / max(len(values), 1)
