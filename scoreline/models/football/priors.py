"""The league-wide priors, and how one season's posterior becomes the next season's prior."""

from collections.abc import Container, Mapping

import numpy as np

from scoreline.models.base import Prior

# `football.stan` says what each is. A scale's prior is its median and the sd of its logarithm.
SCALES = {
    "strength_drift": Prior(0.014, 0.4),
    "pace_drift": Prior(0.007, 0.3),
    "scoring_drift": Prior(0.006, 0.3),
    "home_drift": Prior(0.004, 0.3),
    "strength_jump": Prior(0.068, 0.3),
    "pace_jump": Prior(0.035, 0.3),
    "founder_sd": Prior(0.22, 0.4),
    "newcomer_sd": Prior(0.115, 0.3),
    "pace_sd": Prior(0.075, 0.3),
    "style_sd": Prior(0.11, 0.2),
    "chance_noise": Prior(0.53, 0.2),
    "odds_noise": Prior(0.04, 0.3),
    "totals_noise": Prior(0.04, 0.4),
}
COEFFICIENTS = {
    "carry": Prior(0.97, 0.05),
    "memory": Prior(0.25, 0.1),
    "promoted": Prior(-0.145, 0.045),
    "relegated": Prior(0.11, 0.045),
    "lean": Prior(0.18, 0.06),
    "urgency": Prior(0.14, 0.05),
    "slow_start": Prior(0.035, 0.05),
    "late_goals": Prior(0.08, 0.08),
    "summer_goals": Prior(0.02, 0.03),
    "chance_home": Prior(0.08, 0.05),
    "strength_reaction": Prior(0.0055, 0.001),
    "pace_reaction": Prior(0.003, 0.0007),
    "totals_bias": Prior(0, 0.07),
}
PRIORS = {
    # This is the logarithm of a side's goals in an even match on neutral ground.
    "scoring": Prior(0.28, 0.4),
    "home": Prior(0.24, 0.09),
    "close_finish": Prior(0.17, 0.05),
    "low_score": Prior(0.025, 0.04),
    "underdispersion": Prior(0.02, 0.02),
    **COEFFICIENTS,
    **SCALES,
}
# A whole league's prices rise and fall from week to week, and its goals do not follow. Left free,
# `scoring_drift` would take that for real change, so with odds its prior is narrow.
SCORING_DRIFT_WITH_ODDS = Prior(0.005, 0.05)

# Leagues change, so between seasons each quantity keeps only this share of its distance from the
# default. Scoring and home advantage keep more, because their defaults are vague.
_USUAL_PERSISTENCE = 0.96
_PERSISTENCE = {"scoring": 0.996, "home": 0.99}


def summarised(name: str, draws: np.ndarray, scales: Container[str] = SCALES) -> Prior:
    """Return the prior that has the same mean and sd as these draws."""
    if name in scales:
        return Prior(float(np.exp(np.log(draws).mean())), float(np.log(draws).std()))
    return Prior(float(draws.mean()), float(draws.std()))


def carried_priors(
    defaults: Mapping[str, Prior],
    learnt: Mapping[str, Prior],
    breaks: int,
    scales: Container[str] = SCALES,
) -> dict[str, Prior]:
    """Move what was learnt `breaks` seasons ago part of the way back to the defaults."""
    priors = dict(defaults)
    for name, (mean, sd) in learnt.items():
        usual, kept = defaults[name], _PERSISTENCE.get(name, _USUAL_PERSISTENCE) ** breaks
        priors[name] = Prior(
            mean**kept * usual.mean ** (1 - kept)
            if name in scales
            else kept * mean + (1 - kept) * usual.mean,
            (kept**2 * sd**2 + (1 - kept**2) * usual.sd**2) ** 0.5,
        )
    return priors
