"""The best batting order from a roster, and the difference between two orders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoreline.baseball.advancement import Rule, RuleName, rule_named
from scoreline.baseball.hitters import Hitters, credit_for
from scoreline.baseball.orders import Orders, expected_runs, rank_orders
from scoreline.baseball.states import LINEUP_SIZE
from scoreline.errors import InputError
from scoreline.sources.tabular import heading_key

Picks = str | Sequence[str | int]

_TOP = 5
# Twelve hitters make 220 sets of nine, which take a few minutes.
LARGEST_EXHAUSTIVE_ROSTER = 12
# The quick search looks only at this many of the best hitters.
_SHORTLIST = 20


@dataclass(frozen=True)
class Order:
    """Nine hitters in batting order, and their expected runs in nine innings."""

    order: list[str]
    # The hitters' rows in the file, from 0.
    rows: list[int]
    runs: float
    # Its place among all orders of the best nine, if it is one of them.
    rank: int | None = None


@dataclass(frozen=True)
class Lineups:
    """The best and worst orders of the best nine, beside the first nine as they were listed."""

    advance: RuleName
    best: Order
    worst: Order
    listed: Order
    # Runs a game that the best order adds to the listed one.
    gain: float
    top: list[Order]
    bench: list[str]
    # Whether every order of every nine was tried.
    exhaustive: bool
    pooled: bool
    credit: str | None


@dataclass(frozen=True)
class Comparison:
    """Two given orders."""

    advance: RuleName
    first: Order
    second: Order
    # Runs a game that the second order adds to the first.
    gain: float
    pooled: bool
    credit: str | None


def best_orders(hitters: Hitters, advance: RuleName, exhaustive: bool = False) -> Lineups:
    ranked = best_nine(hitters.probabilities, rule_named(advance), exhaustive)

    def order(rank: int) -> Order:
        rows = ranked.orders[rank].tolist()
        return Order([hitters.names[row] for row in rows], rows, float(ranked.runs[rank]), rank + 1)

    top = [order(rank) for rank in range(_TOP)]
    rank = ranked.rank_of(np.arange(LINEUP_SIZE))
    listed = given_order(hitters, None, advance) if rank is None else order(rank)
    bench = [name for row, name in enumerate(hitters.names) if row not in top[0].rows]
    return Lineups(
        advance,
        best=top[0],
        worst=order(len(ranked.runs) - 1),
        listed=listed,
        gain=top[0].runs - listed.runs,
        top=top,
        bench=bench,
        exhaustive=exhaustive or not bench,
        pooled=hitters.is_pooled,
        credit=credit_for(advance, hitters),
    )


def compare_orders(
    lineups: Sequence[tuple[Hitters, Picks | None]], advance: RuleName
) -> Comparison:
    """Compare two orders, each given as a roster and what `given_order` picks from it."""
    first, second = (given_order(hitters, picks, advance) for hitters, picks in lineups)
    rosters = [hitters for hitters, _ in lineups]
    pooled, credit = any(each.is_pooled for each in rosters), credit_for(advance, *rosters)
    return Comparison(advance, first, second, second.runs - first.runs, pooled, credit)


def given_order(hitters: Hitters, picks: Picks | None, advance: RuleName) -> Order:
    """Value nine hitters picked by name or by place in the list, from 1; or else the first nine."""
    if isinstance(picks, str):
        separator = (
            ";" if ";" in picks else r"[,、\s]+" if re.fullmatch(r"[\d,、\s]+", picks) else "[,、]"
        )
        picks = [pick for pick in re.split(separator, picks) if pick.strip()]
    rows = [*range(LINEUP_SIZE)] if picks is None else [_row_of(hitters, str(p)) for p in picks]
    if len(rows) != LINEUP_SIZE or len(set(rows)) != LINEUP_SIZE:
        raise InputError(f"an order names {LINEUP_SIZE} different hitters, each once")
    as_picked = np.array([range(LINEUP_SIZE)])
    (runs,) = expected_runs(hitters.probabilities[rows], rule_named(advance), as_picked)
    return Order([hitters.names[row] for row in rows], rows, float(runs))


def _row_of(hitters: Hitters, pick: str) -> int:
    key, names = heading_key(pick), list(map(heading_key, hitters.names))
    if key.isdecimal() and key not in names and 1 <= int(key[:9]) <= len(names):
        return int(key) - 1
    rows = [row for row, name in enumerate(names) if key == name]
    rows = rows or [row for row, name in enumerate(names) if key in name and not key.isdecimal()]
    if len(rows) != 1:
        raise InputError(
            f"{pick.strip()!r} fits {len(rows)} of the hitters; give a name, or a place in the "
            f"list from 1 to {len(names)}"
        )
    return rows[0]


def best_nine(probabilities: np.ndarray, rule: Rule, exhaustive: bool) -> Orders:
    """Return every order of the best nine that the search finds, as rows of `probabilities`."""
    roster = range(len(probabilities))
    if len(roster) > LARGEST_EXHAUSTIVE_ROSTER and exhaustive:
        raise InputError(f"an exhaustive search takes at most {LARGEST_EXHAUSTIVE_ROSTER} hitters")
    if exhaustive or len(roster) == LINEUP_SIZE:
        nines = map(np.array, combinations(roster, LINEUP_SIZE))
        return max((_ranked(probabilities, rule, nine) for nine in nines), key=lambda o: o.runs[0])
    # Each hitter is first valued in a lineup of eight average team-mates.
    blends = (probabilities + (LINEUP_SIZE - 1) * probabilities.mean(0)) / LINEUP_SIZE
    shortlist = np.argsort(-rule.expected_runs(blends)[:, 0], kind="stable")[:_SHORTLIST]
    candidates, order = probabilities[shortlist], np.arange(LINEUP_SIZE)
    while True:
        ranked = _ranked(candidates, rule, np.sort(order))
        order = _climb(candidates, rule, ranked.orders[0])
        if set(order) == set(ranked.orders[0]):
            return Orders(shortlist[ranked.orders], ranked.runs)


def _ranked(probabilities: np.ndarray, rule: Rule, nine: np.ndarray) -> Orders:
    ranked = rank_orders(probabilities[nine], rule)
    return Orders(nine.astype(np.int16)[ranked.orders], ranked.runs)


def _climb(probabilities: np.ndarray, rule: Rule, order: np.ndarray) -> np.ndarray:
    """Replace one hitter at a time, with the newcomer in any place, while that adds runs."""
    while True:
        bench = np.setdiff1d(np.arange(len(probabilities)), order)
        neighbours = [order] + [
            np.insert(np.delete(order, dropped), place, hitter)
            for hitter in bench
            for dropped in range(LINEUP_SIZE)
            for place in range(LINEUP_SIZE)
        ]
        runs = expected_runs(probabilities, rule, np.array(neighbours))
        if runs.max() < runs[0] + 1e-7:
            return order
        order = neighbours[runs.argmax()]
