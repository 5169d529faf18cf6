"""Decides knockout ties from their real matches, and from simulated ones for the rest.

Arrays have a row for each tie and a column for each season. Leads are the first side's.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from scoreline.competitions.stages import Knockout
from scoreline.league.batch import Scores, SeasonBatch


class Leg(NamedTuple):
    """A listed match of a tie. Pairs give the tie's first side and then its second."""

    match_id: str
    first_at_home: bool
    neutral: bool
    date: np.datetime64
    # These are None until the match is played.
    score: tuple[int, int] | None
    tries: tuple[int, int] | None
    shootout: tuple[int, int] | None
    extra_time_is_over: bool


class _Leads(NamedTuple):
    lead: np.ndarray
    away_goal_lead: np.ndarray
    try_lead: np.ndarray

    def plus(self, other: "_Leads") -> "_Leads":
        return _Leads(*map(np.add, self, other))


class Ties:
    """One round's ties, in every season."""

    def __init__(
        self,
        stage: Knockout,
        sides: np.ndarray,
        legs: Sequence[Sequence[Leg]],
        first_is_seeded: np.ndarray,
        hosts: np.ndarray,
        batch: SeasonBatch,
        extra_time_share: float,
    ) -> None:
        self._stage, self._legs, self._batch = stage, legs, batch
        self._first, self._second = sides[::2], sides[1::2]
        self._first_is_seeded, self._hosts = first_is_seeded, hosts[:, None]
        self._extra_time_share = extra_time_share

    def first_side_wins(self) -> np.ndarray:
        stage = self._stage
        if stage.best_of == 1:
            return self._decide(range(stage.legs))
        wins = sum(self._decide([game]).astype(np.int8) for game in range(stage.best_of))
        return np.asarray(wins) > stage.best_of // 2

    def _decide(self, numbers: Sequence[int]) -> np.ndarray:
        total = reduce(_Leads.plus, map(self._match, numbers))
        lead, last = total.lead, numbers[-1]
        for rule in self._stage.if_level:
            # A recorded shoot-out was the last word, whatever the rules say came before it.
            lead = np.where(lead == 0, self._real(last, "shootout")[1], lead)
            if rule == "seed":
                parting = np.where(self._first_is_seeded, 1, -1)
            elif rule in ("replay", "extra_time"):
                last += rule == "replay"
                more = self._match(last) if rule == "replay" else self._extra_time(last)
                total, parting = total.plus(more), more.lead
            else:
                leads = {"away_goals": total.away_goal_lead, "tries": total.try_lead}
                parting = leads.get(rule, lead)
            lead = np.where(lead == 0, parting, lead)
        lead = np.where(lead == 0, self._real(last, "shootout")[1], lead)
        return np.where(lead == 0, self._batch.toss(len(lead)), lead > 0)

    def _match(self, number: int) -> _Leads:
        at_home, _ = self._ground(number)
        is_played, lead, first, second = self._real(number, "score")
        try_lead = self._real(number, "tries")[1]
        simulated = self._play(number, ~is_played[:, 0], 1)
        for tie, leg in enumerate(self._listed(number)):
            if leg and not leg.score:
                result = np.sign(simulated.lead[tie]).astype(np.int8)
                self._batch.results[leg.match_id] = result if leg.first_at_home else -result
        return simulated.plus(_Leads(lead, np.where(at_home, -second, first), try_lead))

    def _extra_time(self, number: int) -> _Leads:
        # The score of a real match includes its extra time.
        is_due = [not (leg and leg.extra_time_is_over) for leg in self._listed(number)]
        return self._play(number, np.array(is_due), self._extra_time_share)

    def _play(self, number: int, wanted: np.ndarray, length: float) -> _Leads:
        """Simulate a match in the wanted ties, and give zeros for the others."""
        played = np.zeros((3, *self._first.shape), np.int16)
        at_home, neutral = self._ground(number)
        later = self._batch.last_date
        dates = np.array([leg.date if leg else later for leg in self._listed(number)], "M8[s]")
        # A tie whose ground is neutral in only some seasons is played in both ways.
        for is_neutral in True, False:
            seasons = neutral == is_neutral
            ties = np.flatnonzero(wanted & seasons.any(axis=1))
            if not len(ties):
                continue
            first, second, here = self._first[ties], self._second[ties], at_home[ties]
            teams = np.where(here, first, second), np.where(here, second, first)
            scores = self._batch.play(teams, np.full(len(ties), is_neutral), dates[ties], length)
            played[:, ties] += _leads(scores, here) * seasons[ties]
        return _Leads(*played)

    def _ground(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """Return where the first side is the home side, and where the ground is neutral."""
        stage, shape = self._stage, self._first.shape
        at_home, neutral = np.ones(shape, bool), np.zeros(shape, bool)
        if stage.home == "neutral":
            at_home = self._second != self._hosts
            neutral = at_home & (self._first != self._hosts)
        else:
            at_home &= self._first_is_seeded if stage.home == "seed" else True
            at_home ^= (number + stage.legs) % 2 == 0
        for tie, legs in enumerate(self._legs):
            if legs:
                # Where only earlier matches are listed, the sides go on taking turns.
                known = min(number, len(legs) - 1)
                at_home[tie] = legs[known].first_at_home ^ bool((number - known) % 2)
                neutral[tie] = legs[known].neutral
        return at_home, neutral

    def _listed(self, number: int) -> list[Leg | None]:
        return [legs[number] if number < len(legs) else None for legs in self._legs]

    def _real(self, number: int, name: str) -> tuple[np.ndarray, ...]:
        """Return where one of `Leg`'s pairs is known, its lead, and its two sides."""
        pairs = [getattr(leg, name, None) for leg in self._listed(number)]
        first, second = np.array([pair or (0, 0) for pair in pairs], np.int16).T[:, :, None]
        return np.array([[pair is not None] for pair in pairs]), first - second, first, second


def _leads(played: Scores, first_at_home: np.ndarray) -> np.ndarray:
    (home, away), sign = played.scores, np.where(first_at_home, np.int16(1), np.int16(-1))
    tries = played.tries[0] - played.tries[1] if played.tries else np.zeros_like(home)
    return np.array([home - away, -away, tries]) * sign
