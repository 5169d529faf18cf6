"""Turns closing odds into readings of a match's log rates."""

from typing import NamedTuple

import numpy as np

# Outside this range, the inverse odds of a match are not those of one real book.
_BOOK = (0.9, 1.4)
_LOG_RATE_RANGE = (-3.0, 2.5)
_COUNTS = np.arange(32)[:, None]
_LOG_FACTORIALS = np.log(np.maximum(_COUNTS, 1)).cumsum(axis=0)
# Real scores are closer than Poisson ones, so Poisson rates that give the result odds overstate
# the supremacy and understate the tempo. These undo that; they were fitted on seasons before 2019.
_SUPREMACY_SCALE = 0.925
_TEMPO_SHIFT, _TEMPO_SLOPE, _TEMPO_CURVE = 0.138, 1.12, -0.17


class OddsReadings(NamedTuple):
    """Each match's supremacy and tempo, which are NaN where it has no usable odds."""

    supremacy: np.ndarray
    tempo: np.ndarray
    # These are the home side's expected margin, and the expected goals of both sides.
    margin: np.ndarray
    total: np.ndarray
    # Tempos come from the over/under odds if most priced matches have them, or else from the draw.
    from_over_under: bool


def odds_readings(result_odds: np.ndarray, over_under_odds: np.ndarray) -> OddsReadings:
    home, away = implied_log_rates(result_odds).T
    supremacy = _SUPREMACY_SCALE * (home - away) / 2
    tempo = np.log(implied_totals(over_under_odds) / (2 * np.cosh(supremacy)))
    from_over_under = bool(2 * np.isfinite(tempo).sum() > np.isfinite(supremacy).sum())
    if not from_over_under:
        tempo = _TEMPO_SHIFT + _TEMPO_SLOPE * (home + away) / 2
        tempo += _TEMPO_CURVE * ((home - away) / 2) ** 2
    margin, total = np.exp(home) - np.exp(away), 2 * np.exp(tempo) * np.cosh(supremacy)
    return OddsReadings(supremacy, tempo, margin, total, from_over_under)


def implied_totals(odds: np.ndarray) -> np.ndarray:
    """Return the expected goals at which a Poisson total gives these odds of over and under 2.5."""
    totals = np.geomspace(0.2, 15, 500)
    over = 1 - np.exp(-totals) * (1 + totals + totals**2 / 2)
    return np.interp(fair_probabilities(odds)[:, 0], over, totals, left=np.nan, right=np.nan)


def fair_probabilities(odds: np.ndarray) -> np.ndarray:
    """Return the probabilities behind decimal odds, or NaN where they are missing or unusable.

    Raising inverse odds to a common power takes most of the margin off long shots, which carry it.
    """
    inverse = 1 / np.where(np.isfinite(odds) & (odds > 1), odds, np.nan)
    book = inverse.sum(axis=1)
    inverse[~((book > _BOOK[0]) & (book < _BOOK[1]))] = np.nan
    power = np.ones((len(odds), 1))
    for _ in range(8):
        chances = inverse**power
        slope = (chances * np.log(inverse)).sum(axis=1, keepdims=True)
        power -= (chances.sum(axis=1, keepdims=True) - 1) / slope
    return inverse**power


def implied_log_rates(odds: np.ndarray) -> np.ndarray:
    """Return the (match, side) log rates at which Poisson scores give these odds, or else NaN."""
    chances = fair_probabilities(odds)
    priced = np.flatnonzero(np.isfinite(chances).all(axis=1))
    target = np.log(chances[priced][:, [0, 2]] / chances[priced][:, [1]])
    log_rates = np.full_like(target, 0.25)
    for _ in range(10):
        value, slopes = _log_odds_against_draw(log_rates)
        step = np.linalg.solve(slopes, (target - value)[..., None])[..., 0]
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / 0.7, 1)
        log_rates = np.clip(log_rates + step, *_LOG_RATE_RANGE)
    solved = np.abs(step).max(axis=1) < 1e-3
    implied = np.full((len(odds), 2), np.nan)
    implied[priced[solved]] = log_rates[solved]
    return implied


def _log_odds_against_draw(log_rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the log odds of each side's win against a draw, and their slopes in the log rates."""
    home, away = np.exp(_COUNTS * log_rates.T[:, None] - _LOG_FACTORIALS)

    def results(home: np.ndarray, away: np.ndarray) -> np.ndarray:
        terms = home[1:] * away.cumsum(axis=0)[:-1], away[1:] * home.cumsum(axis=0)[:-1]
        return np.stack([term.sum(axis=0) for term in (*terms, home * away)], axis=1)

    mass = results(home, away)
    means = np.stack([results(home * _COUNTS, away), results(home, away * _COUNTS)], axis=2)
    means /= mass[..., None]
    return np.log(mass[:, :2] / mass[:, 2:]), means[:, :2] - means[:, 2:]
