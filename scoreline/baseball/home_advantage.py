"""The home side's advantage, as a tilt of the chain towards plays that are worth more runs."""

from functools import reduce

import numpy as np

from scoreline.baseball.chain import Chain
from scoreline.baseball.states import INNINGS

# Major-league home sides have won about this share of their games for a century.
HOME_WIN_RATE = 0.54
# One season's share is mostly noise, so it is pooled with this many games at the long-run rate.
_PRIOR_GAMES = 5000
_LARGEST_TILT = 0.5
_TILT_STEPS = 4


def pooled_home_win_rate(results: np.ndarray) -> float:
    """Return the home side's chance, given `results` of 1 for a win, 0.5 a tie and 0 a loss."""
    return float((results.sum() + _PRIOR_GAMES * HOME_WIN_RATE) / (len(results) + _PRIOR_GAMES))


def tilted(moves: np.ndarray, run_values: np.ndarray, tilt: float) -> np.ndarray:
    """Return `moves` with each one's odds multiplied by exp(tilt x its run value)."""
    weights = moves * np.exp(tilt * run_values)
    return weights / weights.sum((-2, -1), keepdims=True)


def sides(chain: Chain, tilt: float) -> tuple[Chain, Chain]:
    """Return the chains of the visitors and of the home side."""
    away, home = (Chain(tilted(chain.moves, chain.run_values, each)) for each in (-tilt, tilt))
    return away, home


def tilt_for(chain: Chain, home_win_rate: float, extra_innings_bases: int = 0) -> float:
    """Return the tilt at which the home side wins so often, or 0 where none can do that."""
    tilt = 0.02
    for _ in range(_TILT_STEPS):
        away, home = (side.distribution for side in sides(chain, tilt))
        lead, tie = _lead_and_tie(*(reduce(np.convolve, [s[0]] * INNINGS) for s in (away, home)))
        chance = lead + tie * tie_break(away[extra_innings_bases], home[extra_innings_bases])
        if abs(chance - 0.5) < 1e-12:
            return 0.0
        # The chance is nearly a straight line through an even game at no tilt.
        tilt = min(tilt * (home_win_rate - 0.5) / (chance - 0.5), _LARGEST_TILT)
    return tilt


def tie_break(first: np.ndarray, second: np.ndarray) -> float:
    """Return the second side's chance in extra innings, given each side's runs in an inning."""
    lead, tie = _lead_and_tie(first / first.sum(), second / second.sum())
    return lead / (1 - tie) if tie < 1 - 1e-12 else 0.5


def _lead_and_tie(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    joint = np.outer(second, first)
    return float(np.tril(joint, -1).sum()), float(np.trace(joint))
