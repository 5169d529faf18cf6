"""Guesses the position and width of the posterior of `football.stan`, to guide the sampler."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.football.corrections import CORRECTIONS
from scoreline.models.football.effects import RidgeFit
from scoreline.models.football.information import PACE_CARRY, SeasonInformation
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
# Parameters share their evidence, so each is wider than its own information says. This share of
# the information gave the most effective draws.
_SHARED = 0.3
# A metric that Stan tunes has no sd much under 0.005, and the reactions are far narrower than that.
_REACTION_UNIT = 0.001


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
        self._known = known = SeasonInformation(season, data, priors)
        self.step_effects = known.step_effects
        matches, teams = len(season.goals), len(season.teams)
        hosts, guests = np.eye(teams)[season.sides.T]
        strength, pace = known.averages.values()

        # These are each match's readings, each multiplied by its information.
        margins, totals = season.goals @ [1, -1], season.goals.sum(axis=1)
        supremacy = margins + known.from_odds * known.by_match("odds_match", data["odds_supremacy"])
        tempo = totals - known.from_goals + known.from_goals * np.log(known.from_goals / 2)
        tempo += known.from_totals * known.by_match("totals_match", data["odds_tempo"])
        expected = data["last_strength"] + data["record_strength"] / 2
        expected += priors["promoted"].mean * data["from_below"]
        expected += priors["relegated"].mean * data["from_above"]
        self._strength = RidgeFit(
            np.column_stack([hosts - guests, data["at_home"] / 2]),
            supremacy,
            known.from_goals + known.from_odds,
            np.append(expected, priors["home"].mean),
            np.append(strength.prior_variances, known.opening_variance("home")),
        )
        # Pace leans on the strength that a team has gained since last season.
        self._gains = self._strength.teams - PACE_CARRY * data["last_strength"]
        expected = PACE_CARRY * data["last_pace"] + priors["lean"].mean * self._gains
        self._pace = RidgeFit(
            np.column_stack([hosts + guests - 2 / teams, np.ones(matches)]),
            tempo,
            known.from_goals + known.from_totals,
            np.append(expected, priors["scoring"].mean),
            np.append(pace.prior_variances, known.opening_variance("scoring")),
        )

    def stan_data(self) -> dict[str, Any]:
        lean_pull = self._known.averages["pace"].pull
        data: dict[str, Any] = {
            "strength_pulls": self._strength_pulls(),
            "scoring_pulls": self._scoring_pulls(),
            "lean_pull": lean_pull,
            "reaction_unit": _REACTION_UNIT,
            "pace_guess": self._pace.pivots - self._priors["lean"].mean * lean_pull * self._gains,
            **{f"{walk}_step_effects": each for walk, each in self.step_effects.items()},
        }
        for rating, averages in self._known.averages.items():
            data |= averages.stan_data(rating)
            data[f"{rating}_step_pulls"] = self._step_pulls(rating)
        for effects in self._known.alike.values():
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
        if depth == 3 and not (is_first or readings or self._found):
            # Here the guess is so close that a short warm-up would find a worse step.
            warmup, options = _SETTLING, fixed_step(starts, metric, _ROUND_STEP)
        else:
            warmup, options = _WARMUP, fixed_metric(starts, metric, _WARMUP)
        are_scales_loose = is_first if data["with_odds"] else not readings
        draws = _DRAWS_FOR_LOOSE_SCALES if are_scales_loose else _DRAWS
        options["max_treedepth"] = depth
        return SamplerSettings(warmup, draws, adapt_delta, options, self._second_guess)

    def _metric(self) -> np.ndarray:
        """Return each parameter's variance, in the program's order."""
        information = Counter() if self._found else self._known.of_scalars(self._gains)
        scalars = {n: 1 / (self._priors[n].sd ** -2 + _SHARED * information[n]) for n in _SCALARS}
        for rating in self._known.averages:
            scalars[f"{rating}_reaction"] /= _REACTION_UNIT**2
        return np.hstack(
            [
                *scalars.values(),
                *(averages.centre_metric() for averages in self._known.averages.values()),
                self._strength.league_sd**2,
                self._pace.league_sd**2,
                *(effects.metric() for effects in self._known.effects.values()),
                np.ones(len(CORRECTIONS)),
            ]
        )

    def _starts(self) -> dict[str, Any]:
        # Draws lie far from the mode of so many parameters, and long steps are slow to leave it.
        noise = np.random.default_rng(0).normal
        starts = {name: noise(0, each.variances**0.5) for name, each in self._known.effects.items()}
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

    def _strength_pulls(self) -> np.ndarray:
        """Return columns for a constant, the centre, and the coefficients of opening strength."""
        data, strength = self._data, self._known.averages["strength"]
        slopes = np.column_stack([data["last_strength"], data["from_below"], data["from_above"]])
        pulls = strength.pull[:, None] * slopes
        usual = [self._priors[name].mean for name in ("carry", "promoted", "relegated")]
        on_centre = np.full(len(pulls), strength.has_centre())
        return np.column_stack([self._strength.pivots - pulls @ usual, on_centre, pulls])

    def _step_pulls(self, rating: str) -> np.ndarray:
        """Steps follow the reaction to surprises as far as the odds leave them to."""
        pull = self._known.alike[f"{rating}_steps"].usual_pull()
        return np.array([(1 - pull) * self._priors[f"{rating}_reaction"].mean, pull])

    def _scoring_pulls(self) -> np.ndarray:
        """Return how far the scoring level gives way to each other coefficient of the tempo."""
        data, from_goals, from_totals = self._data, self._known.from_goals, self._known.from_totals
        on_level = from_goals + from_totals
        early, late, summer = data["early"], data["late"], data["summer"]
        shared = [-on_level @ early, on_level @ late, from_goals * summer.sum(), from_totals.sum()]
        return -(self._pace.league_sd**2) * np.array(shared)
