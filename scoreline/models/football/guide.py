"""Guesses the position and width of the posterior of `football.stan`, to guide the sampler."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.football.corrections import CORRECTIONS
from scoreline.models.football.effects import RidgeFit, ScaledEffects, centred, step_effects
from scoreline.models.football.priors import COEFFICIENTS, SCALES, summarised
from scoreline.models.football.results import SeasonResults
from scoreline.models.guided import fixed_metric
from scoreline.stan.interface import Draws, SamplerSettings

_WARMUP = 50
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
        self.step_effects, self._effects = self._walks()
        self._effects |= self._styles()
        strength, pace = self._effects["strength_average"], self._effects["pace_average"]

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
        strength, pace = self._effects["strength_average"], self._effects["pace_average"]
        data: dict[str, Any] = {
            f"{name}_step_effects": each for name, each in self.step_effects.items()
        }
        for effects in self._effects.values():
            if effects not in (strength, pace):
                data |= {f"{scale}_power": power for scale, power in effects.powers.items()}
        for name, effects in (("strength", strength), ("pace", pace)):
            data |= {
                f"{name}_powers": np.column_stack(list(effects.powers.values())),
                f"{name}_reaction_guess": self._priors[f"{name}_reaction"].mean,
                f"with_{name}_centre": int(effects.has_centre),
                f"{name}_centre_sd": effects.centre_sd,
            }
        return data | {
            "strength_pulls": self._strength_pulls(),
            "scoring_pulls": self._scoring_pulls(),
            "lean_pull": pace.pull,
            "pace_guess": self._pace.pivots - self._priors["lean"].mean * pace.pull * self._gains,
        }

    def sampler_settings(self) -> SamplerSettings:
        """Return the first attempt. Its metric follows the order of the program's parameters."""
        data, teams, steps = self._data, len(self._season.teams), len(self._season.periods) - 1
        information = Counter() if self._found else self._scalar_information()
        names = [*SCALES, *COEFFICIENTS]
        metric = np.hstack(
            [
                *(1 / (self._priors[n].sd ** -2 + _SHARED * information[n]) for n in names),
                self._effects["strength_average"].centre_metric,
                self._effects["pace_average"].centre_metric,
                self._strength.league_sd**2,
                self._pace.league_sd**2,
                *(effects.metric for effects in self._effects.values()),
                np.ones(len(CORRECTIONS)),
            ]
        )
        starts: dict[str, Any] = {name: self._priors[name].mean for name in names}
        starts |= {name: np.zeros(len(each.metric)) for name, each in self._effects.items()}
        bias = starts["totals_bias"] if data["with_totals"] else 0
        starts |= {
            "strength_centre": 0,
            "pace_centre": 0,
            "home_average": self._strength.league,
            "scoring_average": self._pace.league - bias,
            "strength_average": self._strength.teams,
            "pace_average": self._pace.teams,
            **dict.fromkeys(["strength_steps", "pace_steps"], np.zeros((teams, steps))),
            "correction_noise": np.zeros(len(CORRECTIONS)),
        }
        # Seven leapfrog steps cross a round posterior. A long or a large one needs more.
        length = self._strength.elongation * (teams / 20) ** 0.25
        depth = max(3, int(np.ceil(np.log2(2.7 * length))))
        adapt_delta, enough, is_first = 0.7, _ENOUGH_PER_TEAM * teams, data["founder"].any()
        if not is_first or data["with_odds"] + data["with_chances"] >= enough:
            # The posterior is then nearly normal, and long steps mix best.
            adapt_delta = 0.55
        elif not data["with_odds"] and data["matches"] < enough / 2:
            # Little but the vague `founder_sd` holds the ratings, so their tails are heavy.
            adapt_delta, depth = 0.8, depth + 1
        options = fixed_metric(starts, metric, _WARMUP) | {"max_treedepth": depth}
        are_scales_loose = is_first if data["with_odds"] else not data["with_chances"]
        draws = _DRAWS_FOR_LOOSE_SCALES if are_scales_loose else _DRAWS
        return SamplerSettings(_WARMUP, draws, adapt_delta, options, self._second_guess)

    def _second_guess(self, draws: Draws) -> tuple[dict[str, Any], SamplerSettings]:
        found = {n: summarised(n, draws[n]) for n in (*SCALES, *COEFFICIENTS) if n in draws}
        guide = FootballGuide(self._season, self._data, self._priors, found)
        return guide.stan_data(), guide.sampler_settings()

    def _walks(self) -> tuple[dict[str, np.ndarray], dict[str, ScaledEffects]]:
        """Return each walk's step effects, and its vectors of parameters in the program's order."""
        data, periods = self._data, self._season.periods
        effects, weeks = partial(ScaledEffects, self._priors), data["weeks_between"]
        in_period = np.eye(len(periods))[periods.of_match]
        # These are by team and period. Styles take their share of what chances say of strength.
        to_styles = (1 - _SHARED_BY_STYLES) * self._from_chances
        on_strength = self._played * (self._on_supremacy - to_styles) @ in_period
        on_pace = self._played * self._on_tempo @ in_period
        strength, pace = self._averages(on_strength.sum(axis=1), on_pace.sum(axis=1))
        # Last season tells of the first period alone.
        on_strength[:, 0] += 1 / strength.prior_variances
        on_pace[:, 0] += 1 / pace.prior_variances
        shifts = {
            "strength": step_effects(on_strength.sum(axis=0)),
            "pace": step_effects(on_pace.sum(axis=0)),
            "league": step_effects(in_period.sum(axis=0).clip(min=1)),
        }
        by_match, team_weeks = shifts["league"] ** 2 @ in_period.T, weeks.repeat(len(on_pace))
        return shifts, {
            "home_steps": effects(by_match @ self._on_supremacy / 4, home_drift=weeks),
            "scoring_steps": effects(by_match @ self._on_tempo, scoring_drift=weeks),
            "strength_average": strength,
            "pace_average": pace,
            "strength_steps": effects(
                shifts["strength"] ** 2 @ on_strength.T, strength_drift=team_weeks
            ),
            "pace_steps": effects(shifts["pace"] ** 2 @ on_pace.T, pace_drift=team_weeks),
        }

    def _averages(
        self, on_strength: np.ndarray, on_pace: np.ndarray
    ) -> tuple[ScaledEffects, ScaledEffects]:
        data, priors = self._data, self._priors
        stayed, founder = data["stayed"], data["founder"]
        arrival_gap = priors["relegated"].mean - priors["promoted"].mean
        of_origin = data["unknown_origin"] * _UNKNOWN_ORIGIN_SD**2
        of_origin += data["from_below"] * data["from_above"] * arrival_gap**2
        return ScaledEffects(
            priors,
            on_strength,
            data["last_strength_sd"] ** 2 + of_origin + self._drifted("strength"),
            strength_jump=stayed * data["breaks"],
            founder_sd=founder,
            newcomer_sd=1 - stayed - founder,
        ), ScaledEffects(
            priors,
            on_pace,
            (_PACE_CARRY * data["last_pace_sd"]) ** 2 + self._drifted("pace"),
            pace_jump=stayed * data["breaks"],
            pace_sd=1 - stayed,
        )

    def _styles(self) -> dict[str, ScaledEffects]:
        styled = slice(None if self._data["with_chances"] else 0)
        on_style = _SHARED_BY_STYLES * self._played @ self._from_chances
        new_style = 1 - 0.4 * self._data["stayed"]
        style = ScaledEffects(self._priors, on_style[styled], style_sd=new_style[styled])
        return {"strength_style": style, "pace_style": style}

    def _strength_pulls(self) -> np.ndarray:
        """Return columns for a constant, the centre, and the coefficients of opening strength."""
        data, strength = self._data, self._effects["strength_average"]
        slopes = np.column_stack([data["last_strength"], data["from_below"], data["from_above"]])
        pulls = strength.pull[:, None] * slopes
        usual = [self._priors[name].mean for name in ("carry", "promoted", "relegated")]
        on_centre = np.full(len(pulls), strength.has_centre)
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
