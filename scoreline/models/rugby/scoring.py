"""How a match's terms become the chances of tries, conversions and kicks, and then points."""

from typing import NamedTuple

import numpy as np

# A side has this many visits, each worth a try, a kick or nothing, which keeps its points steady.
# It has as many breaks, each a long shot at a try, which leave room for a rout.
CHANCES = 13
# These are the odds of a try from a break, as a share of those from a visit.
BREAK_ODDS = 0.11
MOST_TRIES = 2 * CHANCES
# These are the points for a try, a conversion and a kick.
POINTS = np.array([5, 2, 3])
MOST_POINTS = 7 * MOST_TRIES
# This is the next length that has only small factors, for a fast Fourier transform.
_PERIOD = 192


class Terms(NamedTuple):
    """What decides a match, named as in rugby.stan. The arrays broadcast together."""

    edge: np.ndarray
    tempo: np.ndarray
    # This is zero on neutral ground.
    home_kicks: np.ndarray
    kicking: np.ndarray
    conversion: np.ndarray
    kick_edge: np.ndarray
    mismatch_tries: np.ndarray
    mismatch_kicks: np.ndarray
    # These two vary from day to day.
    looseness: np.ndarray
    match_effect: np.ndarray


# These terms are parameters of the league, and the same in all its matches.
LEAGUE_TERMS = ("kicking", "conversion", "kick_edge", "mismatch_tries", "mismatch_kicks")


def log_odds(terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """Return the log odds of a try and of a kick, with the two sides on a new first axis."""
    mismatch = np.sqrt(terms.edge**2 + 0.25) - 0.5
    tries = terms.tempo + terms.looseness + terms.mismatch_tries * mismatch
    kicks = terms.kicking - terms.looseness + terms.mismatch_kicks * mismatch
    try_lead = terms.edge + terms.match_effect
    kick_lead = terms.kick_edge * try_lead + terms.home_kicks / 2
    return (
        np.stack([tries + try_lead, tries - try_lead]),
        np.stack([kicks + kick_lead, kicks - kick_lead]),
    )


def inv_logit(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


def chances(tries: np.ndarray, kicks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the chances of a try and of a kick from a visit, and of a try from a break."""
    try_odds, kick_odds = np.exp(tries), np.exp(kicks)
    total, break_odds = 1 + try_odds + kick_odds, BREAK_ODDS * try_odds
    return try_odds / total, kick_odds / total, break_odds / (1 + break_odds)


def point_masses(tries: np.ndarray, kicks: np.ndarray, conversion: np.ndarray) -> np.ndarray:
    """Return the probability of each number of points, on a new last axis, to about 1e-16.

    The convolution is a product of generating functions, taken at the roots of unity.
    """
    root = np.exp(-2j * np.pi * np.fft.rfftfreq(_PERIOD))
    one_try = root**5 - 1 + inv_logit(conversion)[..., None] * (root**7 - root**5)
    by_try, by_kick, by_break = (each[..., None] for each in chances(tries, kicks))
    visit = 1 + by_try * one_try + by_kick * (root**3 - 1)
    spectrum = _power(visit * (1 + by_break * one_try), CHANCES)
    masses = np.fft.irfft(spectrum, _PERIOD)[..., : MOST_POINTS + 1]
    masses[..., [1, 2, 4]] = 0
    return np.maximum(masses, 0, out=masses)


def _power(base: np.ndarray, exponent: int) -> np.ndarray:
    """Raise to a power by squaring, which is several times faster than NumPy's complex power."""
    result = base.copy()
    for bit in f"{exponent:b}"[1:]:
        result *= result
        if bit == "1":
            result *= base
    return result
