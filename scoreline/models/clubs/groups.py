"""Arranges leagues, countries and cup rounds in the tree that gives each new gap its prior."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoreline.models.base import Division

# These are the tree's roots: the usual top division, and the usual country with no stored league.
TOP_DIVISIONS, OTHER_COUNTRIES = "top divisions", "other countries"
_ROUND = "round: "
# Fewer outsiders than this, entering a cup late, had a bye and are not a class above the rest.
_LEAST_ENTRANTS = 5


class GroupKind(IntEnum):
    """Each kind of group has its own scale, which is the prior sd of a new group's gap."""

    COUNTRY = 1
    DIVISION = 2
    LEVEL = 3


class NewGroup(NamedTuple):
    parent: str | None
    divisions_below: int
    kind: GroupKind


class GroupTree:
    """The groups of a season: those that earlier seasons knew, and then the new ones."""

    def __init__(self, old: Iterable[str], divisions: Mapping[str, Division]) -> None:
        self._old, self._divisions = list(old), divisions
        self._new: dict[str, NewGroup] = {}
        self._add(TOP_DIVISIONS, None, 0, GroupKind.LEVEL)
        self._add(OTHER_COUNTRIES, TOP_DIVISIONS, 0, GroupKind.COUNTRY)
        for name in sorted(divisions, key=lambda name: divisions[name].tier):
            self._add_league(name)

    @property
    def names(self) -> list[str]:
        return [*self._old, *self._new]

    @property
    def are_rounds(self) -> np.ndarray:
        """Mark the gaps that are added to a country's, and so do not depend on where zero is."""
        return np.array([name.startswith(_ROUND) for name in self.names])

    def numbers(self, names: Iterable[str | None]) -> np.ndarray:
        """Return the groups' numbers in Stan, with 0 for None."""
        return pd.Index(self.names).get_indexer(list(names)) + 1

    def of_country(self, country: str | None) -> str:
        """Return the group of a country's outsiders, who rank below its lowest stored league."""
        tiers = {name: d.tier for name, d in self._divisions.items() if d.country == country}
        # A single pyramid that names no country is taken to be that of the clubs that name none.
        if not country and len({self._divisions[name].top_division for name in tiers}) != 1:
            return OTHER_COUNTRIES
        if not tiers:
            return self._add(f"country: {country}", OTHER_COUNTRIES, 0, GroupKind.COUNTRY)
        lowest = max(tiers, key=tiers.__getitem__)
        return self._add(f"below: {lowest}", lowest, 1, GroupKind.LEVEL)

    def of_entry(self, ties: pd.DataFrame, outsiders: list[str]) -> list[str]:
        """Return the group of the cup and round in which each outsider first plays."""
        if not outsiders:
            return []
        rounds = _ROUND + ties["competition"] + " " + _rounds(ties)
        sides = [ties.assign(club=ties[side], entry=rounds) for side in ("home", "away")]
        entries = pd.concat(sides).sort_index().sort_values("date", kind="stable")
        entries = entries.drop_duplicates("club").set_index("club").loc[outsiders]
        for _, cup in entries.sort_values("date", kind="stable").groupby("competition"):
            sizes = cup.groupby("entry", sort=False).size()
            # The clubs that are spared a round are taken to be a division better.
            for position, name in enumerate(sizes.index):
                later = int((sizes.iloc[position + 1 :] >= _LEAST_ENTRANTS).sum())
                self._add(name, None, later, GroupKind.LEVEL)
        return entries["entry"].tolist()

    def stan_data(self) -> dict[str, Any]:
        new = self._new.values()
        return {
            "old_groups": len(self._old),
            "new_groups": len(new),
            "parent": self.numbers(each.parent for each in new),
            "divisions_below": np.array([each.divisions_below for each in new], float),
            "kind": np.array([each.kind for each in new], int),
        }

    def _add_league(self, name: str) -> None:
        """Hang a league from the nearest of its pyramid that has a gap, or from the root."""
        own, known = self._divisions[name], self.names
        steps = {
            other: own.tier - division.tier
            for other, division in self._divisions.items()
            if division.top_division == own.top_division and other in known
        }
        if steps:
            nearest = min(steps, key=lambda other: abs(steps[other]))
            self._add(name, nearest, steps[nearest], GroupKind.DIVISION)
        else:
            self._add(name, TOP_DIVISIONS, own.tier - 1, GroupKind.COUNTRY)

    def _add(self, name: str, parent: str | None, divisions_below: int, kind: GroupKind) -> str:
        if name not in self._old:
            self._new.setdefault(name, NewGroup(parent, divisions_below, kind))
        return name


def _rounds(ties: pd.DataFrame) -> pd.Series:
    """Number each cup's knockout rounds, as sources name them differently. Groups are all one."""
    rounds = ties.groupby(["competition", "stage"])["date"].agg(["min", "size"])
    rounds = rounds.sort_values(["min", "size"], ascending=[True, False])
    numbers = (rounds.groupby("competition").cumcount() + 1).rename("number")
    numbered = ties.join(numbers, on=["competition", "stage"])["number"]
    return numbered.astype(str).where(ties["playoff"], "league")
