"""A season's results as Stan's data: eighty-minute scores, and the ways of reaching each."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoreline.models.rugby.scoring import BREAK_ODDS, CHANCES, MOST_TRIES, POINTS

_SIDES = ("home", "away")
_EVENTS = ("tries", "conversions", "kicks")


class RugbyResults(NamedTuple):
    """A season's played matches. The arrays have a row for each, with the home side first."""

    # These two have a column for each team, which is 1 where it played on that side.
    hosts: np.ndarray
    guests: np.ndarray
    scores: np.ndarray
    at_home: np.ndarray
    # These are the tries, conversions and kicks, or -1 where they are unknown or do not add up.
    events: np.ndarray

    @classmethod
    def of(cls, played: pd.DataFrame, teams: tuple[str, ...]) -> "RugbyResults":
        played = in_normal_time(played)
        facts = [f"{side}_{fact}" for side in _SIDES for fact in ("score", *_EVENTS)]
        numbers = played.reindex(columns=facts).to_numpy(float, na_value=-1).astype(int)
        scores, events = np.split(numbers.reshape(-1, 2, 4), [1], axis=2)
        for match, side in np.ndindex(len(played), 2):
            if not (ways_to_score(scores[match, side, 0]) == events[match, side]).all(axis=1).any():
                events[match, side] = -1
        hosts, guests = (np.eye(len(teams))[pd.Index(teams).get_indexer(played[s])] for s in _SIDES)
        return cls(hosts, guests, scores[..., 0], 1 - played["neutral"].to_numpy(float), events)

    @property
    def has_events(self) -> np.ndarray:
        return self.events[..., 0] >= 0

    def stan_data(self) -> dict[str, Any]:
        sides = np.dstack([self.scores, self.events]).swapaxes(0, 1).reshape(-1, 4)
        distinct, which, counts = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
        ways = [row[None, 1:] if row[1] >= 0 else ways_to_score(row[0]) for row in distinct]
        way = np.vstack([np.empty((0, 3), int), *ways])
        tally, way_tally = np.unique(way[:, [0, 2]], axis=0, return_inverse=True)
        return {
            "teams": self.hosts.shape[1],
            "matches": len(self.scores),
            "home_team": self.hosts.argmax(axis=1) + 1,
            "away_team": self.guests.argmax(axis=1) + 1,
            "at_home": self.at_home,
            "scores": len(distinct),
            "side_order": np.argsort(which, kind="stable") + 1,
            "first_side": np.cumsum([1, *counts]),
            "ways": len(way),
            "way": way,
            "first_way": np.cumsum([1, *map(len, ways)]),
            "tallies": len(tally),
            "tally": tally,
            "way_tally": way_tally + 1,
            "chances": CHANCES,
            "break_odds": BREAK_ODDS,
        }


def in_normal_time(played: pd.DataFrame) -> pd.DataFrame:
    """Replace each score after extra time with the score after eighty minutes.

    Where that is not given, the sides were level, and the loser's final score is the nearest guide.
    """

    def numbers(*columns: str) -> np.ndarray:
        return played.reindex(columns=columns).astype("Float64").to_numpy(float, na_value=np.nan)

    final = numbers("home_score", "away_score")
    stated = numbers("home_normal_time_score", "away_normal_time_score")
    scores = np.where(numbers("extra_time") == 1, final.min(axis=1, keepdims=True), final)
    home, away = np.where(np.isnan(stated).any(axis=1, keepdims=True), scores, stated).T
    return played.assign(home_score=home, away_score=away)


@cache
def ways_to_score(points: int) -> np.ndarray:
    """Return rows of (tries, conversions, kicks). An impossible score is read as the nearest."""
    every = np.indices((MOST_TRIES + 1, MOST_TRIES + 1, CHANCES + 1)).reshape(3, -1).T
    every = every[(every[:, 1] <= every[:, 0]) & (every[:, 0] + every[:, 2] <= MOST_TRIES)]
    # The quarter breaks ties upwards.
    distance = np.abs(every @ POINTS - points - 0.25)
    return every[distance == distance.min()]
