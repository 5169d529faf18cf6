"""Fills a knockout round's slots, from the league and from earlier rounds.

Arrays have a row for each slot or tie and a column for each season.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from scoreline.competitions.rounds import KnockoutRound, Origin
from scoreline.errors import NoTable
from scoreline.league.places import BYE, UNKNOWN, Finish


class Entrants:
    """Knows who comes from each origin, as the rounds are played in turn."""

    def __init__(
        self,
        rounds: Sequence[KnockoutRound],
        finish: Finish | None,
        named: dict[Origin, int],
        seasons: int,
    ) -> None:
        self.rounds, self.finish, self.seasons = rounds, finish, seasons
        # These are the newcomers, and the teams that slots name.
        self._named = named
        self.winners: dict[str, np.ndarray] = {}
        self.losers: dict[str, np.ndarray] = {}

    def sides(self, each: KnockoutRound, rng: np.random.Generator | None) -> np.ndarray:
        """Return the team in each slot. Without `rng`, a draw leaves its slots `UNKNOWN`."""
        sides = np.full((len(each.slots), self.seasons), UNKNOWN, np.int16)
        for pot, slots in each.pots.items():
            teams = np.array([self.team(origin) for origin in pot])
            if len(pot) == 1:
                sides[slots] = teams
            elif each.stage.pairing == "seeded":
                sides[slots] = self._best_against_worst(each, teams)
            elif rng:
                sides[slots] = rng.permuted(teams, axis=0)
        if slots := each.best_placed:
            sides[slots] = self._best_placed(each)
        return sides

    def team(self, origin: Origin) -> np.ndarray:
        """Return the team that comes from an origin, in each season."""
        if origin.kind in ("winner", "loser"):
            results = self.winners if origin.kind == "winner" else self.losers
            return results[origin.name][origin.number - 1]
        if origin.kind == "best loser":
            losers = self.losers[origin.name]
            best = losers[self.seeds(losers).argmin(axis=0), np.arange(self.seasons)]
            return np.where((losers == UNKNOWN).any(axis=0), UNKNOWN, best)
        if origin.kind != "place":
            return np.full(self.seasons, self._named.get(origin, UNKNOWN), np.int16)
        assert self.finish is not None
        team = self.finish.team(origin)
        if origin.name in self.finish.tables.periods:
            team = self._unless_entered_otherwise(origin, team)
        return team

    def seeds(self, teams: np.ndarray) -> np.ndarray:
        """Return the league places of `teams`. A bye or an outsider comes after them all."""
        if self.finish is None:
            return np.zeros_like(teams)
        seeds = self.finish.seeds
        in_league = (teams >= 0) & (teams < len(seeds))
        found = np.take_along_axis(seeds, teams * in_league, axis=0)
        return np.where(in_league, found, len(seeds) + (teams == BYE))

    def _unless_entered_otherwise(self, origin: Origin, team: np.ndarray) -> np.ndarray:
        """Return a period's winner, or a bye where that team has another way into the rounds."""
        assert self.finish is not None
        places = [o for each in self.rounds for o in each.origins if o.kind == "place"]
        others = [o for o in places if not o.name] + places[: places.index(origin)]
        taken = np.array([self.finish.team(other) for other in others]).reshape(-1, self.seasons)
        is_open = (taken == UNKNOWN).any(axis=0) | (team == UNKNOWN)
        return np.where(is_open, UNKNOWN, np.where((taken == team).any(axis=0), BYE, team))

    def _best_against_worst(self, each: KnockoutRound, teams: np.ndarray) -> np.ndarray:
        order = self.seeds(teams).argsort(axis=0, kind="stable").argsort(axis=0)
        is_loser = np.array([[origin.kind == "best loser"] for origin in each.slots[0]])
        order = (order + is_loser * (each.stage.loser_drops + 0.5)).argsort(axis=0)
        seeded = np.take_along_axis(teams, order, axis=0)
        paired = np.stack([seeded, seeded[::-1]], axis=1)[: each.ties].reshape(teams.shape)
        is_open = (teams == UNKNOWN).any(axis=0) | bool(self.finish and not self.finish.is_over)
        return np.where(is_open, UNKNOWN, paired)

    def _best_placed(self, each: KnockoutRound) -> np.ndarray | int:
        assert self.finish is not None
        slots = [each.slots[position] for position in each.best_placed]
        places = sorted({origin for slot in slots for origin in slot})
        teams = np.array([self.team(place) for place in places])
        if (teams == UNKNOWN).any() or not self.finish.is_over:
            return UNKNOWN
        is_through = self.finish.compare(teams) < len(slots)
        if (is_through.sum(axis=0) > len(slots)).any():
            return UNKNOWN
        # Each set of groups that goes through is allocated once, however often it comes up.
        codes = (1 << np.arange(len(places), dtype=np.uint64)) @ is_through
        _, examples, which = np.unique(codes, return_index=True, return_inverse=True)
        groups, declared = np.array([place.name for place in places]), each.allocations
        allowed = tuple(tuple(origin.name for origin in slot) for slot in slots)
        rows = []
        for season in examples:
            through = frozenset(groups[is_through[:, season]].tolist())
            if not (allocation := declared.get(through) or _allocate(allowed, through)):
                raise NoTable(f"{each.name} has no slots for {', '.join(sorted(through))}")
            rows.append(np.searchsorted(groups, allocation))
        return np.take_along_axis(teams, np.array(rows)[which].T, axis=0)


@cache
def _allocate(allowed: tuple[tuple[str, ...], ...], groups: frozenset[str]) -> tuple[str, ...]:
    """Return the first way to give each slot one of its allowed groups, or nothing."""
    for group in (group for group in allowed[0] if group in groups):
        rest = _allocate(allowed[1:], groups - {group}) if allowed[1:] else ()
        if len(rest) == len(allowed) - 1:
            return (group, *rest)
    return ()
