"""The priors of a competition's first season. They were chosen on matches before 2015."""

from scoreline.models.base import Prior

# These are in log odds of scoring from one visit, but for `conversion` and `lasting`.
EFFECTS = {
    "intercept": Prior(-1.3, 0.3),
    "kicking": Prior(-1.3, 0.35),
    "conversion": Prior(1.0, 0.25),
    "home": Prior(0.2, 0.1),
    "home_kicks": Prior(0.3, 0.1),
    "kick_edge": Prior(0.43, 0.08),
    "mismatch_tries": Prior(0.49, 0.1),
    "mismatch_kicks": Prior(-0.66, 0.15),
    "newcomer_gap": Prior(-0.47, 0.2),
    "lasting": Prior(-2.1, 0.6),
}
# Each of these is a median, and the standard deviation of its logarithm.
SCALES = {
    "long_run_sd": Prior(0.28, 0.7),
    "strength_drift": Prior(0.23, 0.28),
    "pace_sd": Prior(0.115, 0.35),
    "intercept_drift": Prior(0.14, 0.3),
    "kicking_drift": Prior(0.05, 0.7),
    "conversion_drift": Prior(0.08, 0.5),
    "looseness_sd": Prior(0.275, 0.2),
    "match_effect_sd": Prior(0.04, 0.9),
}
PRIORS = EFFECTS | SCALES

# Form falls to 1/e of itself in this many years.
FORM_YEARS = 1.9
