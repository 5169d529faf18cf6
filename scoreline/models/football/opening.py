"""Hands one season's posterior to the next season, and finds where the newcomers came from."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from scoreline.models.base import Prior, State, TrainingData
from scoreline.models.football.priors import (
    PRIORS,
    SCORING_DRIFT_WITH_ODDS,
    carried_priors,
    summarised,
)
from scoreline.models.football.results import SeasonResults, goals_and_durations
from scoreline.models.football.stakes import league_matches
from scoreline.stan.interface import Draws

# Each team takes these into the next season.
_CARRIED = ("strength", "pace", "strength_style", "pace_style")
# A promoted team has usually shown this strength, and a relegated one has shown its negative.
_USUAL_RECORD = 0.245
# The latest season has this weight in a club's long-run strength.
_LATEST_WEIGHT = 0.3
_USUAL_BREAK_WEEKS = 20
# These pseudo-observations of average matches keep a short record from looking extreme.
_PSEUDO_MATCHES = 4


class GoalRecord(NamedTuple):
    """A team's goals over a season, on the scale of the ratings."""

    strength: float
    pace: float
    won_more_than_lost: bool


@dataclass(frozen=True)
class SeasonEnd:
    """What a fit leaves for the next season. Its fields are the model's `State`."""

    # By team, these are the means and then the sds of what it carries.
    ratings: dict[str, list[list[float]]] = field(default_factory=dict)
    # This covers every club that has played in the league.
    long_run_strengths: dict[str, float] = field(default_factory=dict)
    league: dict[str, Prior] = field(default_factory=dict)
    from_over_under: bool = False
    # This is the calendar week of the latest result, if the season has dates.
    week: int | None = None

    def to_state(self) -> State:
        return {**vars(self), "league": {name: list(prior) for name, prior in self.league.items()}}

    @classmethod
    def from_state(cls, state: State | None) -> Self:
        if not state:
            return cls()
        league = {name: Prior(*prior) for name, prior in state["league"].items()}
        return cls(**{**state, "league": league})


class SeasonOpening:
    """What is believed of a league and its teams on a season's first day."""

    def __init__(self, training: TrainingData, season: SeasonResults) -> None:
        self._training, self._season = training, season
        self._last = last = SeasonEnd.from_state(training.previous)
        self._breaks = 1
        if last.week is not None and season.opening_week is not None:
            self._breaks += round(max(season.opening_week - last.week - _USUAL_BREAK_WEEKS, 0) / 52)
        learnt = dict(last.league)
        if season.stan_data["with_totals"] and season.from_over_under != last.from_over_under:
            # The two ways to read a tempo from odds have different errors.
            learnt = {name: p for name, p in learnt.items() if not name.startswith("totals_")}
        self.priors = carried_priors({**PRIORS, **training.priors}, learnt, self._breaks)
        if season.stan_data["with_totals"] and "scoring_drift" not in training.priors:
            self.priors["scoring_drift"] = SCORING_DRIFT_WITH_ODDS

    def stan_data(self) -> dict[str, Any]:
        last, teams = self._last, self._season.teams
        stayed = np.array([team in last.ratings for team in teams], float)
        is_new = (1 - stayed) * bool(last.ratings)
        unrated = np.zeros((2, len(_CARRIED)))
        means, sds = np.stack([last.ratings.get(team, unrated) for team in teams], axis=1)
        from_above, unknown, record_strength, record_pace = is_new * self._origins().T
        return {
            "stayed": stayed,
            "founder": 1 - stayed - is_new,
            "from_below": is_new - from_above,
            "from_above": from_above,
            "unknown_origin": unknown,
            "returning": is_new * [team in last.long_run_strengths for team in teams],
            "breaks": self._breaks,
            **{f"last_{name}": column for name, column in zip(_CARRIED, means.T, strict=True)},
            **{f"last_{name}_sd": column for name, column in zip(_CARRIED, sds.T, strict=True)},
            "long_run_strength": np.array([last.long_run_strengths.get(t, 0.0) for t in teams]),
            "record_strength": record_strength,
            "record_pace": record_pace,
            **{f"{name}_prior": list(prior) for name, prior in self.priors.items()},
        }

    def season_end(self, draws: Draws) -> SeasonEnd:
        """Summarise a posterior. A quantity that is not in `draws` keeps its prior."""
        last, season, attack, defence = self._last, self._season, draws["attack"], draws["defence"]
        draws = draws | {"strength": (attack + defence) / 2, "pace": (attack - defence) / 2}
        members = [season.teams.index(team) for team in season.members]
        means = np.zeros((len(members), len(_CARRIED)))
        # Styles are missing from a season without chances.
        sds = np.full_like(means, self.priors["style_sd"].mean)
        for column, name in enumerate(_CARRIED):
            if name in draws:
                centred = draws[name][..., members]
                centred -= centred.mean(axis=2, keepdims=True)
                means[:, column], sds[:, column] = centred.mean((0, 1)), centred.std((0, 1))

        long_run = dict(last.long_run_strengths)
        for team, strength in zip(season.members, means[:, 0].tolist(), strict=True):
            earlier = long_run.get(team, strength)
            long_run[team] = round(earlier + _LATEST_WEIGHT * (strength - earlier), 6)
        by_team = np.stack([means, sds], axis=1).round(6).tolist()
        return SeasonEnd(
            dict(zip(season.members, by_team, strict=True)),
            long_run,
            self.priors | {name: summarised(name, draws[name]) for name in PRIORS if name in draws},
            season.from_over_under if season.stan_data["with_totals"] else last.from_over_under,
            season.present_week,
        )

    def _origins(self) -> np.ndarray:
        """Treat every team as a newcomer, and return four numbers for each.

        They are the chance that it came from above, whether its origin is unknown, and how far its
        strength and pace there exceeded the usual newcomer's.
        """
        training, members, old = self._training, set(self._season.members), set(self._last.ratings)
        here, below, above = map(season_records, (training.earlier, training.below, training.above))
        # Where the division above is not stored, as many teams come down from it as went up.
        went_up = sum(here[team].won_more_than_lost for team in (old - members) & set(here))
        share_from_above = 0 if above else min(went_up / max(len(members - old - set(below)), 1), 1)

        def origin(team: str) -> tuple[float, float, float, float]:
            if record := below.get(team):
                return 0, 0, record.strength - _USUAL_RECORD, record.pace
            if record := above.get(team):
                return 1, 0, record.strength + _USUAL_RECORD, record.pace
            return share_from_above, 1, 0, 0

        return np.array([origin(team) for team in self._season.teams], float)


def season_records(matches: pd.DataFrame | None) -> dict[str, GoalRecord]:
    """Return each team's record in a division, leaving out play-offs and so their guests."""
    if matches is None:
        return {}
    played = matches[(matches["status"] == "played") & league_matches(matches)]
    if played.empty:
        return {}
    positions, teams = pd.factorize(pd.concat([played["home"], played["away"]]))
    goals = goals_and_durations(played)[0]
    scored, conceded = goals.T.ravel(), goals.T[::-1].ravel()
    usual_total = max(2 * goals.mean(), 1)
    exposure = (np.bincount(positions) + _PSEUDO_MATCHES) * usual_total
    strengths = np.bincount(positions, scored - conceded) / exposure
    paces = np.bincount(positions, scored + conceded - usual_total) / exposure
    winning = np.bincount(positions, np.sign(scored - conceded)) > 0
    return dict(zip(teams, map(GoalRecord, strengths, paces, winning), strict=True))
