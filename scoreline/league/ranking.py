"""Totals and tie-breaks, for the real season or many simulated ones at once.

Arrays have a row for each team and a column for each season.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from scoreline.competitions.rules import Criterion, TableRules
from scoreline.errors import NoTable
from scoreline.league.match_points import SideResults

_HEAD_TO_HEAD = "head_to_head_"


@dataclass(frozen=True)
class Members:
    """The teams of a season, group by group. Arrays have one row per team."""

    teams: tuple[str, ...]
    groups: tuple[str | None, ...]
    # These count the teams before each team's group, and those in it.
    group_start: np.ndarray
    group_size: np.ndarray
    # This many wins make a Grand Slam.
    slam_wins: np.ndarray
    deducted: np.ndarray
    won_decider: np.ndarray
    tries_unknown: np.ndarray
    # The source's table shows these bonus points, and its matches do not.
    stated_bonus: np.ndarray | int = 0


class Carried(NamedTuple):
    """What a split did to each team."""

    points_dropped: np.ndarray
    # This is 1 where half a point was added by rounding, and -1 where half was lost.
    rounded: np.ndarray
    earlier_ahead: np.ndarray


class Tally:
    """Each team's totals from some matches, and the order that they put the teams in."""

    def __init__(
        self,
        members: Members,
        sides: Sequence[SideResults],
        rules: TableRules,
        carried: Carried | None = None,
    ) -> None:
        self._members, self._sides, self._rules = members, sides, rules
        self.order = (rules.order_after_split if carried else ()) or rules.order
        self._carried = carried or Carried(*np.zeros((3, len(members.teams), 1), np.int32))
        self._window = int(members.group_size.max())
        self._shape = len(members.teams), max(side.scored.shape[1] for side in sides)
        self._totals: dict[tuple[str, bool], np.ndarray] = {}

    def total(self, measure: str, away_only: bool = False) -> np.ndarray:
        """Return each team's sum of one of the arrays in `SideResults`."""
        if (measure, away_only) not in self._totals:
            sums = np.zeros(self._shape, np.int32)
            for side in self._sides:
                if not (away_only and side.at_home):
                    _add_by_team(sums, side.team, getattr(side, measure))
            self._totals[measure, away_only] = sums
        return self._totals[measure, away_only]

    def grand_slam(self) -> np.ndarray:
        return self.total("won") >= self._members.slam_wins

    def season_bonus(self) -> np.ndarray | int:
        """Return the bonus points that belong to no one match."""
        slam = self._rules.grand_slam * self.grand_slam() if self._rules.grand_slam else 0
        return slam + self._members.stated_bonus

    def points(self) -> np.ndarray:
        earned = self.total("points") + self.season_bonus()
        return earned - self._members.deducted - self._carried.points_dropped

    def ahead(self, start: np.ndarray | None = None) -> np.ndarray:
        """Return how many teams stand above each one, counting those of earlier groups.

        After a split, `start` gives the number of teams above each team's section.
        """
        start = self._members.group_start if start is None else start
        ahead = np.broadcast_to(start, self._shape).astype(np.int16)
        for mutual, run in groupby(self.order, lambda name: _HEAD_TO_HEAD in name):
            if mutual:
                ahead = self._head_to_head(ahead, [name[len(_HEAD_TO_HEAD) :] for name in run])
                continue
            for criterion in run:
                if criterion in ("tries", "try_difference") and self._needs_unknown_tries(ahead):
                    return ahead
                ahead = break_ties(ahead, self._value(criterion), self._window)
        return ahead

    def overall(self, teams: np.ndarray | None = None) -> np.ndarray:
        """Rank teams across groups, by every criterion but head-to-head.

        `teams` picks some, season by season; the result counts how many of those are above each.
        """
        ahead = np.zeros(self._shape if teams is None else teams.shape, np.int16)
        for name in self.order:
            if _HEAD_TO_HEAD not in name:
                values = self._value(name)
                values = values if teams is None else of_teams(values, teams)
                ahead = break_ties(ahead, values, len(ahead))
        return ahead

    def _value(self, criterion: Criterion) -> np.ndarray:
        match criterion:
            case "points":
                return self.points()
            case "points_per_game":
                return self.points() / np.maximum(self.total("played"), 1)
            case "difference":
                return self.total("scored") - self.total("conceded")
            case "try_difference":
                return self.total("tries") - self.total("tries_conceded")
            case "wins" | "away_wins":
                return self.total("won", away_only=criterion == "away_wins")
            case "away_scored":
                return self.total("scored", away_only=True)
            case "unrounded_points":
                return 2 * self.points() - self._carried.rounded
            case "place_before_split":
                return -self._carried.earlier_ahead
            case "decider":
                return self._members.won_decider
            case _:
                return self.total(criterion)

    def _needs_unknown_tries(self, ahead: np.ndarray) -> bool:
        """Return whether unknown tries would part teams, which a real table cannot leave open."""
        stuck = self._members.tries_unknown & (level_with(ahead, self._window) > 1)
        if stuck.any() and self._shape[1] == 1:
            team = self._members.teams[stuck.argmax()]
            raise NoTable(f"tries decide {team}'s place, and the source does not give them all")
        return bool(stuck.any())

    def _head_to_head(self, ahead: np.ndarray, measures: list[str]) -> np.ndarray:
        seasons = np.flatnonzero((level_with(ahead, self._window) > 1).any(axis=0))
        is_repeated = self._rules.head_to_head_again
        while len(seasons):
            after = ahead.take(seasons, axis=1)
            level = level_with(after, self._window)
            for values in self._mini_league(after, seasons, measures):
                # Level teams wait for a new mini-league once any have parted from them.
                is_intact = level_with(after, self._window) == level if is_repeated else True
                after = break_ties(after, values * is_intact, self._window)
            ahead[:, seasons] = after
            if not is_repeated:
                break
            still_level = level_with(after, self._window)
            seasons = seasons[((still_level > 1) & (still_level < level)).any(axis=0)]
        return ahead

    def _mini_league(
        self, ahead: np.ndarray, seasons: np.ndarray, measures: list[str]
    ) -> list[np.ndarray]:
        """Sum the matches between level teams. `ahead` has a column for each of `seasons`."""
        names = ("played", "points", "scored", "conceded", "away_scored")
        sums = {name: np.zeros(ahead.size, np.int32) for name in names}
        for side in self._sides:
            # Few matches are between level teams, so only those are looked up.
            if side.team.ndim == 1:
                level = np.flatnonzero(ahead[side.team] == ahead[side.opponent])
                match, column = np.divmod(level, len(seasons))
                team = side.team[match]
            else:
                teams, opponents = side.team[:, seasons], side.opponent[:, seasons]
                match, column = np.nonzero(of_teams(ahead, teams) == of_teams(ahead, opponents))
                team = teams[match, column].astype(np.intp)
            cell = team * len(seasons) + column
            for name in names[:-1] if side.at_home else names:
                values = getattr(side, name.removeprefix("away_"))
                picked = values[match, seasons[column] if values.shape[1] > 1 else 0]
                np.add.at(sums[name], cell, picked.astype(np.int32))
        sums["difference"] = sums["scored"] - sums["conceded"]
        counts = np.ones(ahead.shape, bool)
        if self._rules.head_to_head_when_complete:
            waiting = sums["played"].reshape(ahead.shape) < 2 * (
                level_with(ahead, self._window) - 1
            )
            for waiter in np.flatnonzero(waiting.any(axis=1)):
                counts &= ~(waiting[waiter] & (ahead == ahead[waiter]))
        return [sums[measure].reshape(ahead.shape) * counts for measure in measures]


def of_teams(values: np.ndarray, teams: np.ndarray) -> np.ndarray:
    """Look up, season by season, the values of teams that differ between seasons."""
    return np.take_along_axis(values, teams, axis=0)


def level_with(ahead: np.ndarray, window: int) -> np.ndarray:
    """Return how many teams share each team's place, itself included.

    Groups are in consecutive rows, so level teams are fewer than `window` rows apart.
    """
    sharing = np.ones_like(ahead)
    for gap in range(1, window):
        level = ahead[gap:] == ahead[:-gap]
        sharing[gap:] += level
        sharing[:-gap] += level
    return sharing


def break_ties(ahead: np.ndarray, values: np.ndarray, window: int) -> np.ndarray:
    """Among level teams, put those with higher `values` first."""
    parted = ahead.copy()
    for gap in range(1, window):
        level = ahead[gap:] == ahead[:-gap]
        parted[gap:] += level & (values[gap:] < values[:-gap])
        parted[:-gap] += level & (values[gap:] > values[:-gap])
    return parted


def _add_by_team(sums: np.ndarray, teams: np.ndarray, values: np.ndarray) -> None:
    if teams.ndim == 1:
        for team in np.unique(teams):
            sums[team] += values[teams == team].sum(axis=0, dtype=np.int32)
        return
    seasons = np.arange(sums.shape[1])
    for side, value in zip(teams, values, strict=True):
        sums[side, seasons] += value
