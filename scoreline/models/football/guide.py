"""Guesses the position and width of the posterior of `football.stan`, to guide the sampler."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.football.priors import COEFFICIENTS, SCALES, summarised
from scoreline.models.football.results import SeasonResults
from scoreline.models.guided import fixed_metric
from scoreline.stan.interface import Draws, SamplerSettings

_WARMUP = 50
# This many matches for each team, with odds or chances, pin the ratings down.
_ENOUGH_PER_TEAM = 6
# In a league's first season of odds, the drifts and the noise are hard to tell apart.
_DRAWS, _DRAWS_FOR_FIRST_ODDS = 700, 900
# Parameters share their evidence, so each is wider than its own information says. These shares of
# the information gave the most effective draws.
_SHARED, _SHARED_BY_TEAMS = 0.3, 0.6


class RidgeFit(NamedTuple):
    """A quick least-squares fit of one rating for each team, and one for the league."""

    teams: np.ndarray
    # A wider scale moves each rating away from this point, in proportion to its power.
    pivots: np.ndarray
    league: float
    league_sd: float
    # The widest contrast between teams is this many times as wide as the narrowest.
    elongation: float


class ScaledEffects:
    """A vector of parameters, which the sampler sees divided by powers of their scales."""

    def __init__(
        self,
        priors: Mapping[str, Prior],
        information: np.ndarray,
        known_sd: np.ndarray | float = 0,
        **counts: np.ndarray,
    ) -> None:
        """`counts` gives the times that each scale's square adds to each prior variance."""
        parts = {name: count * priors[name].mean ** 2 for name, count in counts.items()}
        self.prior_variances = prior = np.square(known_sd) + sum(parts.values())
        posterior, size = 1 / (1 / prior + information.ravel()), max(len(prior), 1)
        # A scale has power over an effect as far as the evidence leaves that effect to its prior.
        self.pull = posterior / prior
        self.powers = {name: parts[name] / prior * self.pull for name in parts}
        if len(parts) == 1:
            # Effects with one scale are much alike, and one power for them all is quicker.
            self.powers = {name: powers.sum() / size for name, powers in self.powers.items()}
        self.on_scales = {name: 2 * (parts[name] / prior) @ (1 - self.pull) for name in parts}
        multiplier = np.prod([priors[name].mean ** self.powers[name] for name in parts], axis=0)
        self.metric = posterior / multiplier**2

        # Where the prior alone holds the effects' mean, and loosely, that mean moves by itself.
        self.centre_sd, loose_sd = posterior.sum() ** 0.5 / size, max(sum(1 / prior), 1) ** -0.5
        self.has_centre = bool(loose_sd > 2 * self.centre_sd)
        self.centre_metric = (loose_sd if self.has_centre else self.centre_sd) ** 2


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

        # These are each match's readings, each multiplied by its information.
        margins, totals = season.goals @ [1, -1], season.goals.sum(axis=1)
        supremacy = margins + from_odds * self._by_match("odds_match", data["odds_supremacy"])
        tempo = totals - self._total + self._total * np.log(self._total / 2)
        tempo += from_totals * self._by_match("totals_match", data["odds_tempo"])
        hosts, guests = np.eye(teams)[season.sides.T]
        expected = data["last_strength"] + data["record_strength"] / 2
        expected += priors["promoted"].mean * data["from_below"]
        expected += priors["relegated"].mean * data["from_above"]
        self._strength = _ridge_fit(
            np.column_stack([hosts - guests, data["at_home"] / 2]),
            supremacy,
            self._total + from_odds,
            np.append(expected, priors["home"].mean),
            np.append(
                np.where(data["founder"], priors["founder_sd"].mean, 0.1), priors["home"].sd + 0.01
            ),
        )
        self._pace = _ridge_fit(
            np.column_stack([hosts + guests - 2 / teams, np.ones(matches)]),
            tempo,
            self._total + from_totals,
            np.append(0.75 * data["last_pace"], priors["scoring"].mean),
            np.append(np.full(teams, 0.06), priors["scoring"].sd),
        )
        self._played = (hosts + guests).T

        # A step adds to the later periods, less the share that keeps the season's average as it is.
        steps = np.arange(len(season.periods) - 1)[:, None]
        later = (season.periods.of_match > steps).sum(axis=1) / max(matches, 1)
        is_later = np.arange(len(season.periods)) > steps
        self.step_effects = np.vstack([np.ones(len(season.periods)), is_later - later[:, None]])
        self._effects = self._team_and_league_effects()

    def stan_data(self) -> dict[str, Any]:
        strength, pace = self._effects["strength_average"], self._effects["pace_average"]
        data: dict[str, Any] = {"step_effects": self.step_effects}
        for effects in self._effects.values():
            if effects not in (strength, pace):
                data |= {f"{scale}_power": power for scale, power in effects.powers.items()}
        for name, effects in (("strength", strength), ("pace", pace)):
            reaction, power = self._priors[f"{name}_reaction"].mean, data[f"{name}_drift_power"]
            data |= {
                f"{name}_powers": np.column_stack(list(effects.powers.values())),
                f"{name}_reaction_guess": (1 - power) * reaction,
                f"with_{name}_centre": int(effects.has_centre),
                f"{name}_centre_sd": effects.centre_sd,
            }
        arrival_pull = (strength.pull * [self._data["from_below"], self._data["from_above"]]).T
        usual_arrival = [self._priors[name].mean for name in ("promoted", "relegated")]
        return data | {
            "strength_guess": self._strength.pivots - arrival_pull @ usual_arrival,
            "pace_guess": self._pace.pivots,
            "arrival_pull": arrival_pull,
            "lean_pull": pace.powers["pace_sd"],
        }

    def sampler_settings(self) -> SamplerSettings:
        """Return the first attempt. Its metric follows the order of the program's parameters."""
        data, teams = self._data, len(self._season.teams)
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
        draws = _DRAWS_FOR_FIRST_ODDS if data["with_odds"] and is_first else _DRAWS
        return SamplerSettings(_WARMUP, draws, adapt_delta, options, self._second_guess)

    def _second_guess(self, draws: Draws) -> tuple[dict[str, Any], SamplerSettings]:
        found = {n: summarised(n, draws[n]) for n in (*SCALES, *COEFFICIENTS) if n in draws}
        guide = FootballGuide(self._season, self._data, self._priors, found)
        return guide.stan_data(), guide.sampler_settings()

    def _team_and_league_effects(self) -> dict[str, ScaledEffects]:
        """Describe each vector of parameters, in the program's order."""
        data, played = self._data, self._played
        weights = self.step_effects[1:, self._season.periods.of_match] ** 2
        on_supremacy, on_tempo = weights * self._on_supremacy, weights * self._on_tempo
        weeks, team_weeks = data["weeks_between"], np.repeat(data["weeks_between"], len(played))
        stayed, founder = data["stayed"], data["founder"]
        styled = slice(None if data["with_chances"] else 0)
        on_style = (_SHARED_BY_TEAMS * played @ self._from_chances)[styled]
        new_style = (1 - 0.4 * stayed)[styled]
        effects = partial(ScaledEffects, self._priors)
        return {
            "home_steps": effects(on_supremacy.sum(axis=1) / 4, home_drift=weeks),
            "scoring_steps": effects(on_tempo.sum(axis=1), scoring_drift=weeks),
            "strength_average": effects(
                _SHARED_BY_TEAMS * played @ self._on_supremacy,
                data["last_strength_sd"],
                strength_jump=stayed * data["breaks"],
                founder_sd=founder,
                newcomer_sd=1 - stayed - founder,
            ),
            "pace_average": effects(
                played @ self._on_tempo,
                data["last_pace_sd"],
                pace_jump=stayed * data["breaks"],
                pace_sd=1 - stayed,
            ),
            "strength_steps": effects(on_supremacy @ played.T, strength_drift=team_weeks),
            "pace_steps": effects(on_tempo @ played.T, pace_drift=team_weeks),
            "strength_style": effects(on_style, style_sd=new_style),
            "pace_style": effects(on_style, style_sd=new_style),
        }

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
            lean=pace_precision @ self._strength.teams**2 * (1 - 0.9 * data["stayed"].mean()),
            urgency=on_supremacy @ data["stake_edge"] ** 2 / 1.25,
            chance_home=self._from_chances.sum(),
            slow_start=2 * on_tempo @ _centred(data["early"]) ** 2,
            late_goals=on_tempo @ _centred(data["late"]) ** 2,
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

    def _by_match(self, rows: str, values: float | np.ndarray) -> np.ndarray:
        """Spread values over the matches that `rows` lists, with zero for the others."""
        spread = np.zeros(len(self._season.goals))
        spread[self._data[rows] - 1] = values
        return spread

    def _odds_information(self, rows: str, noise: str, drift: str) -> np.ndarray:
        within = self._season.periods.within[self._season.periods.of_match]
        variance = self._priors[noise].mean ** 2 + 2 * within * self._priors[drift].mean ** 2
        return self._by_match(rows, 0.85) / variance


def _centred(values: np.ndarray) -> np.ndarray:
    return values - values.sum() / max(len(values), 1)


def _ridge_fit(
    design: np.ndarray,
    weighted_readings: np.ndarray,
    weights: np.ndarray,
    prior_means: np.ndarray,
    prior_sds: np.ndarray,
) -> RidgeFit:
    """Solve a ridge regression whose last column is the league's."""
    precision = design.T * weights @ design + np.diag(prior_sds**-2.0)
    means = np.linalg.solve(precision, design.T @ weighted_readings + prior_means / prior_sds**2)
    sds = precision.diagonal() ** -0.5
    # The smallest eigenvalue belongs to the teams' common level, which no forecast depends on.
    contrasts = np.linalg.eigvalsh((precision * np.outer(sds, sds))[:-1, :-1])[1:]
    teams, pivots = _centred(means[:-1]), _centred((2 * prior_means - means)[:-1])
    return RidgeFit(teams, pivots, means[-1], sds[-1], (contrasts[-1] / contrasts[0]) ** 0.5)
