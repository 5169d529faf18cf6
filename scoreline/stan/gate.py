"""The convergence gate that every published quantity must pass."""

import numpy as np

from scoreline.stan.convergence import measured
from scoreline.stan.interface import Diagnostics, Draws

MAX_RHAT = 1.01
MIN_ESS = 400


def worst_convergence(draws: Draws) -> tuple[float, float, float]:
    """Return the largest R-hat and the least bulk and tail ESS, or NaN where they mean nothing."""
    columns = [values.reshape(*values.shape[:2], -1) for values in draws.values()]
    values = np.ascontiguousarray(np.concatenate(columns, axis=2).transpose(2, 0, 1))
    # A quantity that the model fixes has nothing to converge to.
    values = values[np.ptp(values, axis=(1, 2)) != 0]
    if not len(values) or not np.isfinite(values).all():
        return np.nan, np.nan, np.nan
    return measured(values)


def shortcomings(diagnostics: Diagnostics) -> list[str]:
    """Return the reasons why a fit may not be published, if there are any."""
    found = []
    if diagnostics.divergences:
        found.append(f"{diagnostics.divergences} divergences")
    if not diagnostics.max_rhat <= MAX_RHAT:
        found.append(f"R-hat {diagnostics.max_rhat:.3f} is over {MAX_RHAT}")
    for name, ess in (("bulk", diagnostics.min_ess_bulk), ("tail", diagnostics.min_ess_tail)):
        if not ess >= MIN_ESS:
            found.append(f"{name} ESS {ess:.0f} is under {MIN_ESS}")
    return found


def needs_only_more_draws(diagnostics: Diagnostics) -> bool:
    """Say whether a fit missed so narrowly that twice as many of the same draws should pass."""
    least_ess = min(diagnostics.min_ess_bulk, diagnostics.min_ess_tail)
    is_sound = not diagnostics.divergences and least_ess > 0.75 * MIN_ESS
    return is_sound and bool(shortcomings(diagnostics))
