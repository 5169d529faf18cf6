"""The highest and lowest places that each team can still reach, whatever the results.

The bounds let every team win, or lose, all its matches at once. They are therefore never too
narrow, though they can be too wide where rivals have yet to meet.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoreline.competitions.stages import Period
from scoreline.league.match_points import points_range
from scoreline.league.results import team_numbers
from scoreline.league.table import League, Standing


class Reach(NamedTuple):
    """The fewest and most teams that can end above each team, counting earlier groups."""

    best: np.ndarray
    worst: np.ndarray
    # A table is finished when no match is left in it. Teams may still be level.
    finished: np.ndarray

    def can(self, first: np.ndarray | int, last: np.ndarray | int) -> np.ndarray:
        return (self.best <= last) & (self.worst >= first)

    def must(self, first: np.ndarray | int, last: np.ndarray | int) -> np.ndarray:
        return (self.best >= first) & (self.worst <= last)


def final_reach(league: League, across_groups: bool = False) -> Reach:
    """Return the bounds on the final table, or on one table of all the groups."""
    tables = league.real
    if league.after_split:
        return _reach(league, tables.latest, league.after_split.remaining)
    if league.sections.spans:
        return _reach_through_split(league)
    standing = tables.opening
    if across_groups and any(league.members.groups):
        standing = standing._replace(ahead=standing.tally.overall(), start=0 * standing.start)
    return _reach(league, standing, league.opening.remaining)


def period_reach(league: League, period: Period) -> Reach:
    remaining = league.opening.remaining
    within = remaining[remaining["meeting"].between(*period.meetings)]
    return _reach(league, league.real.periods[period.name], within)


def matches_left(league: League, remaining: pd.DataFrame) -> np.ndarray:
    teams = np.concatenate(team_numbers(league.members, remaining))
    return np.bincount(teams, minlength=len(league.members.teams))


def can_win_every_match(league: League, standing: Standing, left: np.ndarray) -> np.ndarray:
    return standing.tally.total("won")[:, 0] + left >= league.members.slam_wins[:, 0]


def _points(league: League, standing: Standing, left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    fewest, most = points_range(league.rules)
    points, slam = standing.tally.points()[:, 0], league.rules.grand_slam or 0
    may_slam = can_win_every_match(league, standing, left) & (left > 0)
    lowest = points + fewest * left + min(slam, 0) * may_slam
    return lowest, points + most * left + max(slam, 0) * may_slam


def _reach(league: League, standing: Standing, remaining: pd.DataFrame) -> Reach:
    left = matches_left(league, remaining)
    start, ahead = standing.start[:, 0], standing.ahead[:, 0]
    together = start[:, None] == start
    lowest, highest = _points(league, standing, left)
    if standing.tally.order[0] == "points_per_game":
        matches = np.maximum(standing.tally.total("played")[:, 0] + left, 1)
        lowest, highest = lowest / matches, highest / matches
    by_points = (lowest[:, None] > highest) & standing.tally.order[0].startswith("points")
    finished = together @ left == 0
    above = together & np.where(finished, ahead[:, None] < ahead, by_points)
    last = start + together.sum(axis=0) - 1
    return Reach(start + above.sum(axis=0), last - above.sum(axis=1), finished)


def _reach_through_split(league: League) -> Reach:
    opening, sections, rules = league.real.opening, league.sections, league.rules
    before = _reach(league, opening, league.opening.remaining)
    # These arrays give each team's final points for every place that it might split from.
    places = np.arange(len(before.best))[None]
    possible = (before.best[:, None] <= places) & (places <= before.worst[:, None])
    now = _points(league, opening, matches_left(league, league.opening.remaining))
    lowest, highest = (
        points[:, None]
        - sections.carried(points[:, None], places).points_dropped
        + each * sections.matches
        for points, each in zip(now, points_range(rules), strict=True)
    )
    lowest = np.where(possible, lowest, np.inf).min(axis=1)
    highest = np.where(possible, highest, -np.inf).max(axis=1)
    by_points = (rules.order_after_split or rules.order)[0] == "points" and not rules.grand_slam
    highest_section, lowest_section = sections.start[before.best], sections.start[before.worst]
    never_lower = (lowest_section[:, None] <= highest_section) | (
        before.worst[:, None] < before.best
    )
    above = lowest_section[:, None] < highest_section
    above |= never_lower & (lowest[:, None] > highest) & by_points
    section_end = np.searchsorted(sections.start, lowest_section, side="right") - 1
    best = np.maximum(above.sum(axis=0), highest_section)
    worst = np.minimum(len(above) - 1 - above.sum(axis=1), section_end)
    return Reach(best, worst, np.zeros(len(best), bool))
