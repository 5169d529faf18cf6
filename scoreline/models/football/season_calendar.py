"""Measures how near a match is to the start of its season, to the end, and to high summer.

Seasons open with fewer goals than usual. They close with more, and with smaller gaps in strength.
Warm months have more goals than cold ones.
"""

import numpy as np

# These are the weeks in which each effect fades by a factor of e.
_EARLY_WEEKS, _LATE_WEEKS = 10, 2.5
_HIGH_SUMMER, _DAYS_A_YEAR = np.datetime64("2001-08-01"), 365.2425


def earliness(weeks: np.ndarray) -> np.ndarray:
    """Return 1 for the season's first week, which is week 0, and less for each one after it."""
    return np.exp(-np.maximum(weeks, 0) / _EARLY_WEEKS)


def lateness(weeks: np.ndarray, final_week: float) -> np.ndarray:
    """Return 1 for the league's final week, less for each one before it, and 0 for any other."""
    return np.where(weeks <= final_week, np.exp(-np.abs(final_week - weeks) / _LATE_WEEKS), 0)


def summer(dates: np.ndarray) -> np.ndarray:
    """Return 1 at the height of the northern summer, -1 half a year later, and 0 with no date."""
    years = (dates - _HIGH_SUMMER) / np.timedelta64(1, "D") / _DAYS_A_YEAR
    return np.nan_to_num(np.cos(2 * np.pi * years))


def final_week(sides: np.ndarray, weeks: np.ndarray, length: float) -> float:
    """Return the week in which most teams play the last of their `length` league matches.

    `sides` and `weeks` cover the listed league matches. An undated or unlisted one takes a week.
    Results that are heaped on a few dates, or have none, show no final week, and give infinity.
    """
    if not len(sides):
        return np.inf
    dated = np.isfinite(weeks)
    latest, placed = np.full(sides.max() + 1, -1.0), np.zeros(sides.max() + 1)
    np.maximum.at(latest, sides[dated], weeks[dated, None])
    np.add.at(placed, sides[dated], 1)
    last_weeks = (latest + np.maximum(length - placed, 0))[np.unique(sides)]
    final = float(np.ceil(np.median(last_weeks)))
    is_spread_out = final - weeks[dated].min(initial=final * dated.any()) >= length / 3
    return final if is_spread_out else np.inf
