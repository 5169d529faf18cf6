"""Makes simulated cup draws keep apart the teams that may not meet.

`sides` has a row for each slot and a column for each season, and a tie takes two slots in turn.
`kept_apart` says which pairs of teams may not meet. A tie between two such teams is a clash.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

# So many tries all but always succeed where at least one draw in fifty is allowed.
_MOST_REDRAWS = 500
_SWAPPING_PASSES = 20


def keep_apart(
    sides: np.ndarray,
    pots: Sequence[Sequence[int]],
    kept_apart: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Rearrange the teams within each pot of slots, until no tie that they are drawn into clashes.

    A season whose teams allow no such draw is left with as few clashes as can be found.
    """
    pots = [slots for slots in pots if len(slots) > 1]
    firsts = np.unique([slot - slot % 2 for slots in pots for slot in slots]).astype(int)[:, None]
    seasons = np.arange(sides.shape[1])
    # Drawing again from the start makes every allowed draw equally likely.
    for _ in range(_MOST_REDRAWS):
        clashes = kept_apart[sides[firsts, seasons], sides[firsts + 1, seasons]]
        seasons = seasons[clashes.any(axis=0)]
        if not len(seasons):
            return
        for cells in (np.ix_(slots, seasons) for slots in pots):
            sides[cells] = rng.permuted(sides[cells], axis=0)
    sides[:, seasons] = _swapped(sides.take(seasons, axis=1), pots, kept_apart, rng)


def _swapped(
    sides: np.ndarray,
    pots: Sequence[Sequence[int]],
    kept_apart: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Find draws that are too rare to come by chance, by random swaps that never add a clash.

    Swapping goes on once the clashes are gone, which evens out the allowed draws that it reaches.
    """
    pairs = [pair for slots in pots for pair in combinations(slots, 2)]
    clash = kept_apart.astype(np.int8)
    for one, other in pairs * _SWAPPING_PASSES:
        team, opponent, other_team, other_opponent = sides[[one, one ^ 1, other, other ^ 1]]
        before = clash[team, opponent] + clash[other_team, other_opponent]
        after = clash[other_team, opponent] + clash[team, other_opponent]
        swaps = (after <= before) & rng.integers(2, size=len(team), dtype=bool)
        sides[[one, other]] = np.where(swaps, [other_team, team], [team, other_team])
    return sides
