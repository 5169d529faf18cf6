"""Guesses the position and width of the posterior of `football.stan`, to guide the sampler."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.football.corrections import CORRECTIONS
from scoreline.models.football.effects import (
    AlikeEffects,
    RidgeFit,
    ScaledEffects,
    TeamAverages,
    centred,
    step_effects,
)
from scoreline.models.football.priors import COEFFICIENTS, SCALES, summarised
from scoreline.models.football.results import SeasonResults
from scoreline.models.guided import fixed_metric, fixed_step
from scoreline.stan.interface import Draws, SamplerSettings

_SCALARS = (*SCALES, *COEFFICIENTS)
_WARMUP = 50
# On a standard normal, this step sends a draw towards the far side from the last, which steadies
# means. A chain that needs no tuning is only given time to forget its start.
_ROUND_STEP, _SETTLING = 0.68, 15
# This many matches for each team, with odds or chances, pin the ratings down.
_ENOUGH_PER_TEAM = 6
# Goals alone leave the scales loose. So does a league's first season of odds, where the drifts and
# the noise are hard to tell apart. With fewer draws, such fits often miss the gate on R-hat.
_DRAWS, _DRAWS_FOR_LOOSE_SCALES = 700, 900
# Parameters share their evidence, so each is wider than its own information says. These shares of
# the information gave the most effective draws.
_SHARED, _SHARED_BY_STYLES = 0.3, 0.6
# These are near the program's constants. A difference would only slow the sampler.
_PACE_CARRY, _UNKNOWN_ORIGIN_SD = 0.75, 0.06


class FootballGuide:
    """Holds the guesses for one season's data."""

    def __init__(
        self,
        season: SeasonResults,
        data: Mapping[str, Any],
        priors: Mapping[str, Prior],
        found: Mapping[str, Prior] | None = None,
    ) -> None:
        """`found` is what an earlier attempt found, which is a better guess than the priors."""
        self._season, self._data, self._found = season, data, found or {}
        self._priors = priors = {**priors, **self._found}
        matches, teams = len(season.goals), len(season.teams)
        usual_goals = np.exp(priors["scoring"].mean)
        self._total = (season.goals.sum() + 2 * usual_goals) / (matches + 1)

        # Each match's information is the precision that it adds to its supremacy or its tempo.
        self._from_chances = self._by_match("chance_match", priors["chance_noise"].mean ** -2)
        from_odds = self._odds_information("odds_match", "odds_noise", "strength_drift")
        from_totals = self._odds_information("totals_match", "totals_noise", "pace_drift")
        self._on_supremacy = self._total + self._from_chances + from_odds
        self._on_tempo = self._total + self._from_chances + from_totals

        hosts, guests = np.eye(teams)[season.sides.T]
        self._played = (hosts + guests).T
        # These are by team and period. Styles take their share of what chances say of strength.
        in_period = np.eye(len(season.periods))[season.periods.of_match]
        to_styles = (1 - _SHARED_BY_STYLES) * self._from_chances
        on_strength = self._played * (self._on_supremacy - to_styles) @ in_period
        on_pace = self._played * self._on_tempo @ in_period
        self._averages = self._team_averages(on_strength.sum(axis=1), on_pace.sum(axis=1))
        strength, pace = self._averages.values()
        # Last season tells of the first period alone.
        on_strength[:, 0] += 1 / strength.prior_variances
        on_pace[:, 0] += 1 / pace.prior_variances
        self.step_effects = {
            "strength": step_effects(on_strength.sum(axis=0)),
            "pace": step_effects(on_pace.sum(axis=0)),
            "league": step_effects(in_period.sum(axis=0).clip(min=1)),
        }
        self._alike = self._steps(on_strength, on_pace) | self._styles()
        # These are all the vectors of parameters, in the program's order.
        self._effects: dict[str, ScaledEffects] = {
            "strength_average": strength,
            "pace_average": pace,
            **self._alike,
        }

        # These are each match's readings, each multiplied by its information.
        margins, totals = season.goals @ [1, -1], season.goals.sum(axis=1)
        supremacy = margins + from_odds * self._by_match("odds_match", data["odds_supremacy"])
        tempo = totals - self._total + self._total * np.log(self._total / 2)
        tempo += from_totals * self._by_match("totals_match", data["odds_tempo"])
        expected = data["last_strength"] + data["record_strength"] / 2
        expected += priors["promoted"].mean * data["from_below"]
        expected += priors["relegated"].mean * data["from_above"]
        self._strength = RidgeFit(
            np.column_stack([hosts - guests, data["at_home"] / 2]),
            supremacy,
            self._total + from_odds,
            np.append(expected, priors["home"].mean),
            np.append(strength.prior_variances, self._opening_variance("home")),
        )
        # Pace leans on the strength that a team has gained since last season.
        self._gains = self._strength.teams - _PACE_CARRY * data["last_strength"]
        expected = _PACE_CARRY * data["last_pace"] + priors["lean"].mean * self._gains
        self._pace = RidgeFit(
            np.column_stack([hosts + guests - 2 / teams, np.ones(matches)]),
            tempo,
            self._total + from_totals,
            np.append(expected, priors["scoring"].mean),
            np.append(pace.prior_variances, self._opening_variance("scoring")),
        )

    def stan_data(self) -> dict[str, Any]:
        lean_pull = self._averages["pace"].pull
        data: dict[str, Any] = {
            "strength_pulls": self._strength_pulls(),
            "scoring_pulls": self._scoring_pulls(),
            "lean_pull": lean_pull,
            "pace_guess": self._pace.pivots - self._priors["lean"].mean * lean_pull * self._gains,
            **{f"{walk}_step_effects": each for walk, each in self.step_effects.items()},
        }
        for rating, averages in self._averages.items():
            data |= averages.stan_data(rating)
            data[f"{rating}_reaction_guess"] = self._priors[f"{rating}_reaction"].mean
        for effects in self._alike.values():
            data |= effects.stan_data()
        return data

    def sampler_settings(self) -> SamplerSettings:
        """Return the first attempt."""
        data, teams = self._data, len(self._season.teams)
        starts, metric = self._starts(), self._metric()
        # Seven leapfrog steps cross a round posterior. A long or a large one needs more.
        length = self._strength.elongation * (teams / 20) ** 0.25
        depth = max(3, int(np.ceil(np.log2(2.7 * length))))
        adapt_delta, enough, is_first = 0.7, _ENOUGH_PER_TEAM * teams, data["founder"].any()
        readings = data["with_odds"] + data["with_chances"]
        if not is_first or readings >= enough:
            # The posterior is then nearly normal, and long steps mix best.
            adapt_delta = 0.55
        elif not data["with_odds"] and data["matches"] < enough / 2:
            # Little but the vague `founder_sd` holds the ratings, so their tails are heavy.
            adapt_delta, depth = 0.8, depth + 1
        warmup, options = _WARMUP, fixed_metric(starts, metric, _WARMUP)
        if depth == 3 and not (is_first or readings or self._found):
            # Here the guess is so close that a short warm-up would find a worse step.
            warmup, options = _SETTLING, fixed_step(starts, metric, _ROUND_STEP)
        are_scales_loose = is_first if data["with_odds"] else not readings
        draws = _DRAWS_FOR_LOOSE_SCALES if are_scales_loose else _DRAWS
        options["max_treedepth"] = depth
        return SamplerSettings(warmup, draws, adapt_delta, options, self._second_guess)

    def _metric(self) -> np.ndarray:
        """Return each parameter's variance, in the program's order."""
        information = Counter() if self._found else self._scalar_information()
        return np.hstack(
            [
                *(1 / (self._priors[n].sd ** -2 + _SHARED * information[n]) for n in _SCALARS),
                *(averages.centre_metric() for averages in self._averages.values()),
                self._strength.league_sd**2,
                self._pace.league_sd**2,
                *(effects.metric() for effects in self._effects.values()),
                np.ones(len(CORRECTIONS)),
            ]
        )

    def _starts(self) -> dict[str, Any]:
        # Draws lie far from the mode of so many parameters, and long steps are slow to leave it.
        noise = np.random.default_rng(0).normal
        starts = {name: noise(0, each.variances**0.5) for name, each in self._effects.items()}
        for rating, fit in (("strength", self._strength), ("pace", self._pace)):
            starts[f"{rating}_average"] += fit.teams
            starts[f"{rating}_steps"] = starts[f"{rating}_steps"].reshape(-1, len(fit.teams)).T
        bias = self._priors["totals_bias"].mean if self._data["with_totals"] else 0
        return {
            **starts,
            **{name: self._priors[name].mean for name in _SCALARS},
            "strength_centre": 0,
            "pace_centre": 0,
            "home_average": self._strength.league,
            "scoring_average": self._pace.league - bias,
            "correction_noise": np.zeros(len(CORRECTIONS)),
        }

    def _second_guess(self, draws: Draws) -> tuple[dict[str, Any], SamplerSettings]:
        found = {n: summarised(n, draws[n]) for n in _SCALARS if n in draws}
        guide = FootballGuide(self._season, self._data, self._priors, found)
        return guide.stan_data(), guide.sampler_settings()

    def _team_averages(
        self, on_strength: np.ndarray, on_pace: np.ndarray
    ) -> dict[str, TeamAverages]:
        data, priors = self._data, self._priors
        stayed, founder = data["stayed"], data["founder"]
        arrival_gap = priors["relegated"].mean - priors["promoted"].mean
        of_origin = data["unknown_origin"] * _UNKNOWN_ORIGIN_SD**2
        of_origin += data["from_below"] * data["from_above"] * arrival_gap**2
        strength = TeamAverages(
            priors,
            on_strength,
            data["last_strength_sd"] ** 2 + of_origin + self._drifted("strength"),
            strength_jump=stayed * data["breaks"],
            founder_sd=founder,
            newcomer_sd=1 - stayed - founder,
        )
        pace = TeamAverages(
            priors,
            on_pace,
            (_PACE_CARRY * data["last_pace_sd"]) ** 2 + self._drifted("pace"),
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
            "home_steps": effects(by_match @ self._on_supremacy / 4, home_drift=weeks),
            "scoring_steps": effects(by_match @ self._on_tempo, scoring_drift=weeks),
            "strength_steps": effects(
                weights["strength"] @ on_strength.T, strength_drift=team_weeks
            ),
            "pace_steps": effects(weights["pace"] @ on_pace.T, pace_drift=team_weeks),
        }

    def _styles(self) -> dict[str, AlikeEffects]:
        styled = slice(None if self._data["with_chances"] else 0)
        on_style = _SHARED_BY_STYLES * self._played @ self._from_chances
        new_style = 1 - 0.4 * self._data["stayed"]
        style = AlikeEffects(self._priors, on_style[styled], style_sd=new_style[styled])
        return {"strength_style": style, "pace_style": style}

    def _strength_pulls(self) -> np.ndarray:
        """Return columns for a constant, the centre, and the coefficients of opening strength."""
        data, strength = self._data, self._averages["strength"]
        slopes = np.column_stack([data["last_strength"], data["from_below"], data["from_above"]])
        pulls = strength.pull[:, None] * slopes
        usual = [self._priors[name].mean for name in ("carry", "promoted", "relegated")]
        on_centre = np.full(len(pulls), strength.has_centre())
        return np.column_stack([self._strength.pivots - pulls @ usual, on_centre, pulls])

    def _scoring_pulls(self) -> np.ndarray:
        """Return how far the scoring level gives way to each other coefficient of the tempo."""
        data, from_totals = self._data, self._on_tempo - self._total - self._from_chances
        on_level = self._total + from_totals
        early, late, summer = data["early"], data["late"], data["summer"]
        shared = [-on_level @ early, on_level @ late, self._total * summer.sum(), from_totals.sum()]
        return -(self._pace.league_sd**2) * np.array(shared)

    def _scalar_information(self) -> Counter[str]:
        """Guess the precision that this season adds to each scale's logarithm and coefficient."""
        data, on_supremacy, on_tempo = self._data, self._on_supremacy, self._on_tempo
        strength_precision = 1 / self._effects["strength_average"].prior_variances
        pace_precision = 1 / self._effects["pace_average"].prior_variances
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
            lean=pace_precision @ self._gains**2,
            urgency=on_supremacy @ data["stake_edge"] ** 2 / 1.25,
            chance_home=self._from_chances.sum(),
            slow_start=2 * on_tempo @ centred(data["early"]) ** 2,
            late_goals=on_tempo @ centred(data["late"]) ** 2,
            summer_goals=self._total * data["summer"] @ data["summer"],
            strength_reaction=2 * on_odds @ data["margin_surprise_within"] ** 2,
            pace_reaction=2 * on_totals @ data["total_surprise_within"] ** 2,
        )
        if data["with_totals"]:
            on_level = self._total * data["matches"] + self._priors["scoring"].sd ** -2
            information["totals_bias"] = on_level
        for effects in self._effects.values():
            information.update(effects.on_scales)
        return information

    def _opening_variance(self, walk: str) -> float:
        return self._priors[walk].sd ** 2 + self._drifted(walk)

    def _drifted(self, walk: str) -> float:
        """Return the variance that a walk gains between the opening and the first period."""
        return float(self._data["weeks_before"] * self._priors[f"{walk}_drift"].mean ** 2)

    def _by_match(self, rows: str, values: float | np.ndarray) -> np.ndarray:
        """Spread values over the matches that `rows` lists, with zero for the others."""
        spread = np.zeros(len(self._season.goals))
        spread[self._data[rows] - 1] = values
        return spread

    def _odds_information(self, rows: str, noise: str, drift: str) -> np.ndarray:
        within = self._season.periods.within[self._season.periods.of_match]
        variance = self._priors[noise].mean ** 2 + 2 * within * self._priors[drift].mean ** 2
        return self._by_match(rows, 0.85) / variance
