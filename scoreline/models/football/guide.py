"""Guesses the position and width of the posterior of `football.stan`, to guide the sampler."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.football.priors import COEFFICIENTS, SCALES
from scoreline.models.football.results import SeasonResults
from scoreline.models.guided import fixed_metric
from scoreline.stan.interface import SamplerSettings

_WARMUP = 50
# In a league's first season of odds, the drifts and the noise are hard to tell apart.
_DRAWS, _DRAWS_FOR_FIRST_ODDS = 700, 900
# Parameters share their evidence, so each is wider than its own information says. These shares of
# the information gave the most effective draws.
_SHARED, _SHARED_BY_TEAMS = 0.3, 0.6


class RidgeFit(NamedTuple):
    """A quick least-squares fit of one rating for each team, and one for the league."""

    teams: np.ndarray
    league: float
    league_sd: float
    # The widest contrast between teams is this many times as wide as the narrowest.
    elongation: float


class ScaledEffects(NamedTuple):
    """A vector of parameters, which the sampler sees divided by powers of their scales."""

    powers: dict[str, float]
    # These are the posterior variances of what the sampler sees.
    variances: np.ndarray
    # These are the sds of the effects' mean, as each effect's own evidence and its prior have it.
    sd_of_mean: float
    prior_sd_of_mean: float

    @property
    def has_centre(self) -> bool:
        """Say whether the mean is so loose beside each effect that it must move by itself."""
        return self.prior_sd_of_mean > 2 * self.sd_of_mean

    @property
    def centre_variance(self) -> float:
        return (self.prior_sd_of_mean if self.has_centre else self.sd_of_mean) ** 2


class FootballGuide:
    """Holds the guesses for one season's data."""

    def __init__(
        self, season: SeasonResults, data: Mapping[str, Any], priors: Mapping[str, Prior]
    ) -> None:
        self._season, self._data, self._priors = season, data, priors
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
            np.append(0.1 + 0.2 * data["founder"], priors["home"].sd + 0.01),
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
        self._later = (season.periods.of_match > steps).sum(axis=1) / max(matches, 1)
        is_later = np.arange(len(season.periods)) > steps
        self.step_effects = np.vstack(
            [np.ones(len(season.periods)), is_later - self._later[:, None]]
        )

        self._effects = self._team_and_league_effects()

    def stan_data(self) -> dict[str, Any]:
        data, priors = self._data, self._priors
        return {
            "step_effects": self.step_effects,
            "strength_guess": _centred(self._strength.teams),
            "pace_guess": _centred(self._pace.teams),
            "strength_step_guess": priors["strength_reaction"].mean
            * data["margin_surprise_between"],
            "pace_step_guess": priors["pace_reaction"].mean * data["total_surprise_between"],
            "with_strength_centre": int(self._effects["strength_average"].has_centre),
            "with_pace_centre": int(self._effects["pace_average"].has_centre),
            "strength_centre_sd": self._effects["strength_average"].sd_of_mean,
            "pace_centre_sd": self._effects["pace_average"].sd_of_mean,
            **{
                f"{scale}_power": power
                for effects in self._effects.values()
                for scale, power in effects.powers.items()
            },
        }

    def sampler_settings(self) -> SamplerSettings:
        """Return the first attempt. Its metric follows the order of the program's parameters."""
        data, teams = self._data, len(self._season.teams)
        information = self._scalar_information()
        names = [*SCALES, *COEFFICIENTS]
        metric = np.hstack(
            [
                *(1 / (self._priors[n].sd ** -2 + _SHARED * information.get(n, 0)) for n in names),
                self._effects["strength_average"].centre_variance,
                self._effects["pace_average"].centre_variance,
                self._strength.league_sd**2,
                self._pace.league_sd**2,
                *(effects.variances for effects in self._effects.values()),
            ]
        )
        starts: dict[str, Any] = {name: self._priors[name].mean for name in names}
        starts |= {name: np.zeros(len(each.variances)) for name, each in self._effects.items()}
        bias = starts["totals_bias"] if data["with_totals"] else 0
        starts |= {
            "strength_centre": 0,
            "pace_centre": 0,
            "home_average": self._strength.league,
            "scoring_average": self._pace.league - bias,
            "strength_average": _centred(self._strength.teams),
            "pace_average": _centred(self._pace.teams),
        }
        # Seven leapfrog steps cross a round posterior. A long or a large one needs more.
        length = self._strength.elongation * (teams / 20) ** 0.25
        depth = max(3, int(np.ceil(np.log2(2.7 * length))))
        options = fixed_metric(starts, metric, _WARMUP) | {"max_treedepth": depth}
        draws = _DRAWS_FOR_FIRST_ODDS if data["with_odds"] and data["founder"].any() else _DRAWS
        return SamplerSettings(warmup=_WARMUP, draws=draws, adapt_delta=0.7, options=options)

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

        def effects(information: Any, known_sd: Any = 0, **counts: np.ndarray) -> ScaledEffects:
            """Take the times that each scale's square adds to the effects' prior variances."""
            parts = {name: count * self._priors[name].mean ** 2 for name, count in counts.items()}
            prior = known_sd**2 + sum(parts.values())
            variances = 1 / (1 / prior + information.ravel())
            powers = {
                name: (part * variances / prior**2).sum() / max(len(prior), 1)
                for name, part in parts.items()
            }
            multiplier = np.prod([self._priors[name].mean ** powers[name] for name in powers])
            size = max(len(prior), 1)
            of_mean = variances.sum() ** 0.5 / size, max((1 / prior).sum(), 1) ** -0.5
            return ScaledEffects(powers, variances / multiplier**2, *of_mean)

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
                _SHARED_BY_TEAMS * played @ self._on_tempo,
                data["last_pace_sd"],
                pace_jump=stayed * data["breaks"],
                pace_sd=1 - stayed,
            ),
            "strength_steps": effects(on_supremacy @ played.T, strength_drift=team_weeks),
            "pace_steps": effects(on_tempo @ played.T, pace_drift=team_weeks),
            "strength_style": effects(on_style, style_sd=new_style),
            "pace_style": effects(on_style, style_sd=new_style),
        }

    def _scalar_information(self) -> dict[str, float]:
        """Guess the precision that this season adds to each scale's logarithm and coefficient."""
        data, priors, teams = self._data, self._priors, len(self._season.teams)
        scale = {name: prior.mean for name, prior in priors.items()}
        on_strength, on_pace = self._played @ self._on_supremacy, self._played @ self._on_tempo
        newcomer = data["from_below"] + data["from_above"]
        strength_variance = (
            data["last_strength_sd"] ** 2
            + data["stayed"] * scale["strength_jump"] ** 2
            + newcomer * scale["newcomer_sd"] ** 2
            + data["founder"] * scale["founder_sd"] ** 2
        )
        pace_variance = data["last_pace_sd"] ** 2 + scale["pace_jump"] ** 2
        pinned = 1 - 1 / (1 + strength_variance * on_strength)
        pace_pinned = 1 - 1 / (1 + pace_variance * on_pace)

        def on_drift(name: str, information: np.ndarray) -> float:
            on_steps = np.outer(information, self._later * (1 - self._later))
            signal = on_steps * scale[name] ** 2 * data["weeks_between"]
            return float((signal / (1 + signal)).sum())

        return {
            "strength_drift": on_drift("strength_drift", on_strength) + data["with_odds"] / 4,
            "pace_drift": on_drift("pace_drift", on_pace) + data["with_totals"] / 16,
            "strength_jump": pinned @ data["stayed"],
            "pace_jump": pace_pinned @ data["stayed"],
            "founder_sd": 2 * pinned @ data["founder"],
            "newcomer_sd": 2 * pinned @ newcomer,
            "pace_sd": 2 * pace_pinned @ (1 - data["stayed"]),
            "style_sd": 2 * min(teams, data["with_chances"] / 10),
            "chance_noise": 8 * data["with_chances"],
            "odds_noise": 1.2 * data["with_odds"],
            "totals_noise": 2 * data["with_totals"],
            "carry": (data["last_strength"] ** 2 / strength_variance).sum(),
            "promoted": (data["from_below"] / strength_variance).sum(),
            "relegated": (data["from_above"] / strength_variance).sum(),
            "lean": (self._strength.teams**2 / pace_variance).sum()
            * (1 - 0.9 * data["stayed"].mean()),
            "urgency": self._on_supremacy @ data["stake_edge"] ** 2 / 1.5,
            "chance_home": self._from_chances.sum(),
            "slow_start": 2 * self._on_tempo @ _centred(data["early"]) ** 2,
            "late_goals": self._on_tempo @ _centred(data["late"]) ** 2,
            "strength_reaction": 2
            * self._on_supremacy[data["odds_match"] - 1]
            @ data["margin_surprise_within"] ** 2,
            "pace_reaction": 2
            * self._on_tempo[data["totals_match"] - 1]
            @ data["total_surprise_within"] ** 2,
            "totals_bias": (self._total * data["matches"] + priors["scoring"].sd ** -2)
            * (data["with_totals"] > 0),
        }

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
    return RidgeFit(means[:-1], means[-1], sds[-1], (contrasts[-1] / contrasts[0]) ** 0.5)
