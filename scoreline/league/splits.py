"""Leagues that split: who plays whom afterwards, and with how many points."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd

from scoreline.competitions.declared import from_the_top
from scoreline.competitions.rules import TableRules
from scoreline.competitions.stages import Split
from scoreline.league.match_points import Pair
from scoreline.league.ranking import Carried
from scoreline.league.schedule import owed_meetings


class Sections:
    """The parts that a table splits into. Arrays have an entry for each place, counted from 0."""

    def __init__(self, rules: TableRules, teams: int) -> None:
        splits = [stage for stage in rules.stages if isinstance(stage, Split)]
        self.spans = {split: from_the_top(split.places, teams) for split in splits}
        # A team in no section has finished, so it keeps its place and its points.
        self.start = np.arange(teams, dtype=np.int16)
        self.matches = np.zeros(teams, int)
        self._carry = np.full(teams, "all", object)
        self.names = np.full(teams, None, object)
        for split, (first, last) in self.spans.items():
            places = slice(first - 1, last)
            self.start[places], self.matches[places] = first - 1, (last - first) * split.meetings
            self._carry[places], self.names[places] = split.carry, split.name

    def carried(self, points: np.ndarray, ahead: np.ndarray) -> Carried:
        """Return what becomes of the points of teams that have `ahead` others above them."""
        up, down, none = ((self._carry == how)[ahead] for how in ("half-up", "half-down", "none"))
        kept = np.select([up, down, none], [(points + 1) // 2, points // 2, 0], points)
        return Carried(points - kept, (2 * kept - points) * (up | down), ahead)

    def fixtures(self, by_place: np.ndarray, hosted: np.ndarray) -> tuple[Pair, np.ndarray]:
        """Return the teams of every match after the split, and which matches are neutral.

        `hosted` counts the league's matches by home and away team. An odd meeting goes to the
        team that has hosted the other less often, or to neutral ground if they are even.
        """
        homes, aways, neutral = [], [], []
        is_even = (hosted == hosted.T).all()
        for split, (first, last) in self.spans.items():
            for pair in combinations(by_place[first - 1 : last], 2):
                swap = hosted[pair] > hosted[pair[::-1]]
                for meeting in range(split.meetings):
                    homes.append(np.where(swap ^ bool(meeting % 2), pair[1], pair[0]))
                    aways.append(pair[0] + pair[1] - homes[-1])
                    neutral.append(is_even and meeting == split.meetings - 1 and meeting % 2 == 0)
        return (np.array(homes), np.array(aways)), np.array(neutral)

    def real_matches(
        self, later: pd.DataFrame, by_place: list[str], hosted: Counter[tuple[str, str]]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the matches of `later` that are within a section, and the fixtures still owed."""
        room = {
            frozenset(pair): (pair, split)
            for split, (first, last) in self.spans.items()
            for pair in combinations(by_place[first - 1 : last], 2)
        }
        met: Counter[frozenset[str]] = Counter()
        hosted, inside = hosted.copy(), np.zeros(len(later), bool)
        for row, sides in enumerate(zip(later["home"], later["away"], strict=True)):
            if (key := frozenset(sides)) in room and met[key] < room[key][1].meetings:
                inside[row] = True
                met[key] += 1
                hosted[sides] += 1
        owed = [
            (home, away, split.name, neutral)
            for key, (pair, split) in room.items()
            for home, away, neutral in owed_meetings(pair, split.meetings - met[key], hosted)
        ]
        return later[inside], pd.DataFrame(owed, columns=["home", "away", "stage", "neutral"])
