"""Turns shots, shots on target, corners and expected goals into readings of a match's log rates.

The weights were fitted across many leagues, on seasons before 2019. Each league infers how noisy
its readings are, and how far each team's overstate its goals.
"""

from typing import NamedTuple

import numpy as np


class ChanceStatistic(NamedTuple):
    weight: float
    # These say how fast the statistic's difference grows with supremacy, and its sum with tempo.
    supremacy_slope: float
    tempo_slope: float


STATISTICS = {
    "shots": ChanceStatistic(0.5, 0.55, 0.35),
    "shots_on_target": ChanceStatistic(0.22, 0.69, 0.56),
    "corners": ChanceStatistic(0.28, 0.53, 0.22),
    "xg": ChanceStatistic(0.3, 0.84, 0.8),
}
# Goals are counted by themselves, so their part in the chances is taken out.
_GOAL_OVERLAP = 0.22
# A side that leads stops shooting, and a side with a man more starts.
_LEAD_EFFECT = -0.29
_RED_CARD_EFFECT = 0.09
# Once those are allowed for, a change in chances means this much more than its usual slope says.
_SUPREMACY_GAIN = 1.2
# A reading beyond this is more likely a misprint.
_LARGEST_READING = 3


def chance_balance(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each match's supremacy and tempo from its (match, statistic, side) counts.

    A match is read from whichever statistics it has, and gives NaN if it has none. Sources count
    differently, so each statistic is measured against its own average for the season.
    """
    totals = counts.sum(axis=2)
    # Some files write zeros where nothing was counted.
    known = np.isfinite(totals) & (np.nansum(totals, axis=1, keepdims=True) > 0)
    known &= np.where(known, totals, 0).any(axis=0)
    weights, supremacy_slopes, tempo_slopes = np.array(list(STATISTICS.values())).T
    with np.errstate(invalid="ignore", divide="ignore"):
        usual = np.where(known, totals, 0).sum(axis=0) / known.sum(axis=0)
        # A busy match has wider differences by chance, in proportion to the root of its total.
        spreads = np.sqrt(usual * np.maximum(totals, usual / 5))
        differences = np.where(known, (counts[..., 0] - counts[..., 1]) / spreads, 0)
        excesses = np.where(known, totals / usual - 1, 0)
        supremacy = differences @ weights / (known @ (weights * supremacy_slopes))
        tempo = excesses @ weights / (known @ (weights * tempo_slopes))
    return (
        supremacy.clip(-_LARGEST_READING, _LARGEST_READING),
        tempo.clip(-_LARGEST_READING, _LARGEST_READING),
    )


def chance_readings(
    supremacy: np.ndarray, tempo: np.ndarray, goals: np.ndarray, red_card_edge: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return what the balance of chances adds to the score and the red cards."""
    margins, totals = goals[:, 0] - goals[:, 1], goals.sum(axis=1)
    usual_total = max(totals.sum(), 1) / max(len(totals), 1)
    explained = (
        _GOAL_OVERLAP * margins / usual_total
        + _LEAD_EFFECT * np.sign(margins)
        + _RED_CARD_EFFECT * red_card_edge
    )
    return (
        _SUPREMACY_GAIN * supremacy - explained,
        tempo - _GOAL_OVERLAP * (totals / usual_total - 1),
    )
