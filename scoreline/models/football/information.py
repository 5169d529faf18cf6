"""Guesses how much a season's evidence says about each parameter of `football.stan`."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.football.effects import (
    AlikeEffects,
    ScaledEffects,
    TeamAverages,
    centred,
    step_effects,
)
from scoreline.models.football.results import SeasonResults

# Styles and strengths share the evidence of chances. This share gave the most effective draws.
_SHARED_BY_STYLES = 0.6
# These are near the program's constants. A difference would only slow the sampler.
PACE_CARRY, _UNKNOWN_ORIGIN_SD = 0.75, 0.06


class SeasonInformation:
    """The precision that each match adds, and the widths that this leaves the parameters."""

    def __init__(
        self, season: SeasonResults, data: Mapping[str, Any], priors: Mapping[str, Prior]
    ) -> None:
        self._season, self._data, self._priors = season, data, priors
        matches, teams = len(season.goals), len(season.teams)
        usual_goals = np.exp(priors["scoring"].mean)
        self.from_goals = (season.goals.sum() + 2 * usual_goals) / (matches + 1)

        # Each match's information is the precision that it adds to its supremacy or its tempo.
        self.from_chances = self.by_match("chance_match", priors["chance_noise"].mean ** -2)
        self.from_odds = self._odds_information("odds_match", "odds_noise", "strength_drift")
        self.from_totals = self._odds_information("totals_match", "totals_noise", "pace_drift")
        self.on_supremacy = self.from_goals + self.from_chances + self.from_odds
        self.on_tempo = self.from_goals + self.from_chances + self.from_totals

        self._played = np.eye(teams)[season.sides].sum(axis=1).T
        # These are by team and period. Styles take their share of what chances say of strength.
        in_period = np.eye(len(season.periods))[season.periods.of_match]
        to_styles = (1 - _SHARED_BY_STYLES) * self.from_chances
        on_strength = self._played * (self.on_supremacy - to_styles) @ in_period
        on_pace = self._played * self.on_tempo @ in_period
        self.averages = self._team_averages(on_strength.sum(axis=1), on_pace.sum(axis=1))
        strength, pace = self.averages.values()
        # Last season tells of the first period alone.
        on_strength[:, 0] += 1 / strength.prior_variances
        on_pace[:, 0] += 1 / pace.prior_variances
        self.step_effects = {
            "strength": step_effects(on_strength.sum(axis=0)),
            "pace": step_effects(on_pace.sum(axis=0)),
            "league": step_effects(in_period.sum(axis=0).clip(min=1)),
        }
        self.alike = self._steps(on_strength, on_pace) | self._styles()
        # These are all the vectors of parameters, in the program's order.
        self.effects: dict[str, ScaledEffects] = {
            "strength_average": strength,
            "pace_average": pace,
            **self.alike,
        }

    def of_scalars(self, gains: np.ndarray) -> Counter[str]:
        """Guess the precision that this season adds to each scale's logarithm and coefficient.

        `gains` is the strength that each team has gained since last season.
        """
        data, on_supremacy, on_tempo = self._data, self.on_supremacy, self.on_tempo
        strength_precision = 1 / self.averages["strength"].prior_variances
        pace_precision = 1 / self.averages["pace"].prior_variances
        on_odds, on_totals = (
            on_supremacy[data["odds_match"] - 1],
            on_tempo[data["totals_match"] - 1],
        )
        information = Counter(
            strength_drift=data["with_odds"] / 5,
            pace_drift=data["with_totals"] / 32,
            chance_noise=8 * data["with_chances"],
            odds_noise=0.6 * data["with_odds"],
            totals_noise=data["with_totals"],
            carry=strength_precision @ data["last_strength"] ** 2,
            promoted=strength_precision @ data["from_below"],
            relegated=strength_precision @ data["from_above"],
            lean=pace_precision @ gains**2,
            urgency=on_supremacy @ data["stake_edge"] ** 2 / 1.25,
            chance_home=self.from_chances.sum(),
            slow_start=2 * on_tempo @ centred(data["early"]) ** 2,
            late_goals=on_tempo @ centred(data["late"]) ** 2,
            summer_goals=self.from_goals * data["summer"] @ data["summer"],
            strength_reaction=2 * on_odds @ data["margin_surprise_within"] ** 2,
            pace_reaction=2 * on_totals @ data["total_surprise_within"] ** 2,
        )
        if data["with_totals"]:
            on_level = self.from_goals * data["matches"] + self._priors["scoring"].sd ** -2
            information["totals_bias"] = on_level
        for effects in self.effects.values():
            information.update(effects.on_scales)
        return information

    def opening_variance(self, walk: str) -> float:
        return self._priors[walk].sd ** 2 + self._drifted(walk)

    def by_match(self, rows: str, values: float | np.ndarray) -> np.ndarray:
        """Spread values over the matches that `rows` lists, with zero for the others."""
        spread = np.zeros(len(self._season.goals))
        spread[self._data[rows] - 1] = values
        return spread

    def _team_averages(
        self, on_strength: np.ndarray, on_pace: np.ndarray
    ) -> dict[str, TeamAverages]:
        data, priors = self._data, self._priors
        stayed, founder = data["stayed"], data["founder"]
        arrival_gap = priors["relegated"].mean - priors["promoted"].mean
        of_origin = data["unknown_origin"] * _UNKNOWN_ORIGIN_SD**2
        of_origin += data["from_below"] * data["from_above"] * arrival_gap**2
        # A founder's first matches say as much of its opponents, who are as little known.
        played = self._played.sum(axis=1)
        strength = TeamAverages(
            priors,
            on_strength * np.where(founder, played / (played + 1), 1),
            data["last_strength_sd"] ** 2 + of_origin + self._drifted("strength"),
            strength_jump=stayed * data["breaks"],
            founder_sd=founder,
            newcomer_sd=1 - stayed - founder,
        )
        pace = TeamAverages(
            priors,
            on_pace,
            (PACE_CARRY * data["last_pace_sd"]) ** 2 + self._drifted("pace"),
            pace_jump=stayed * data["breaks"],
            pace_sd=1 - stayed,
        )
        return {"strength": strength, "pace": pace}

    def _steps(self, on_strength: np.ndarray, on_pace: np.ndarray) -> dict[str, AlikeEffects]:
        effects, weeks = partial(AlikeEffects, self._priors), self._data["weeks_between"]
        team_weeks = weeks.repeat(len(on_pace))
        weights = {walk: each**2 for walk, each in self.step_effects.items()}
        by_match = weights["league"][:, self._season.periods.of_match]
        return {
            "home_steps": effects(by_match @ self.on_supremacy / 4, home_drift=weeks),
            "scoring_steps": effects(by_match @ self.on_tempo, scoring_drift=weeks),
            "strength_steps": effects(
                weights["strength"] @ on_strength.T, strength_drift=team_weeks
            ),
            "pace_steps": effects(weights["pace"] @ on_pace.T, pace_drift=team_weeks),
        }

    def _styles(self) -> dict[str, AlikeEffects]:
        styled = slice(None if self._data["with_chances"] else 0)
        on_style = _SHARED_BY_STYLES * self._played @ self.from_chances
        new_style = 1 - 0.4 * self._data["stayed"]
        style = AlikeEffects(self._priors, on_style[styled], style_sd=new_style[styled])
        return {"strength_style": style, "pace_style": style}

    def _drifted(self, walk: str) -> float:
        """Return the variance that a walk gains between the opening and the first period."""
        return float(self._data["weeks_before"] * self._priors[f"{walk}_drift"].mean ** 2)

    def _odds_information(self, rows: str, noise: str, drift: str) -> np.ndarray:
        within = self._season.periods.within[self._season.periods.of_match]
        variance = self._priors[noise].mean ** 2 + 2 * within * self._priors[drift].mean ** 2
        return self.by_match(rows, 0.85) / variance
