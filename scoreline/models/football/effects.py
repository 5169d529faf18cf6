"""Normal approximations to the vectors of `football.stan`, from which its guide is made."""

from collections.abc import Mapping

import numpy as np

from scoreline.models.base import Prior


class ScaledEffects:
    """A vector of parameters, which the sampler sees divided by powers of their scales."""

    def __init__(
        self,
        priors: Mapping[str, Prior],
        information: np.ndarray,
        known_variance: np.ndarray | float = 0,
        **counts: np.ndarray,
    ) -> None:
        """`counts` gives the times that each scale's square adds to each prior variance."""
        parts = {name: count * priors[name].mean ** 2 for name, count in counts.items()}
        self.prior_variances = prior = np.add(known_variance, sum(parts.values()))
        posterior, size = 1 / (1 / prior + information.ravel()), max(len(prior), 1)
        # A scale has power over an effect as far as the evidence leaves that effect to its prior.
        self.pull = posterior / prior
        self.powers = {name: parts[name] / prior * self.pull for name in parts}
        if len(parts) == 1:
            # Effects with one scale are much alike, and one power for them all is quicker.
            self.powers = {name: powers.sum() / size for name, powers in self.powers.items()}
        self.on_scales = {name: 2 * (parts[name] / prior) @ (1 - self.pull) for name in parts}
        multiplier = np.prod([priors[name].mean ** self.powers[name] for name in parts], axis=0)
        self.metric = posterior / multiplier**2

        # Where the prior alone holds the effects' mean, and loosely, that mean moves by itself.
        self.centre_sd, loose_sd = posterior.sum() ** 0.5 / size, max(sum(1 / prior), 1) ** -0.5
        self.has_centre = bool(loose_sd > 2 * self.centre_sd)
        self.centre_metric = (loose_sd if self.has_centre else self.centre_sd) ** 2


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
        # A wider scale moves each rating away from this point, in proportion to its power.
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
