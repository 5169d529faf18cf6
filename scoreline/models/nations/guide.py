"""Gives Stan's sampler coordinates in which the posterior is nearly a standard normal."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from scoreline.models.base import Prior
from scoreline.models.guided import fixed_metric
from scoreline.models.nations.paths import drift_factors, eased
from scoreline.models.nations.priors import COEFFICIENTS, SCALES
from scoreline.stan.interface import SamplerSettings

# Groups of nations that seldom meet others make a few directions far wider than the rest.
_STRETCHES = 40
_NEWTON_STEPS, _LONGEST_STEP = 12, 0.5
_WARMUP, _KEPT_DRAWS = 60, 600
# R-hat also compares the chains' spreads, which take two iterations to forget. With fewer or
# closer draws, one of some 900 quantities would often miss the gate by chance.
_THIN = 2


class NationsGuide:
    """A normal approximation over the strengths and shared errors, found by Newton's method."""

    def __init__(self, data: Mapping[str, Any], priors: Mapping[str, Prior]) -> None:
        self._data, self._priors = data, priors
        self._usual = usual = {name: prior.mean for name, prior in priors.items()}
        teams, shared = data["loadings"].shape
        hosts, guests = (
            sparse.eye_array(teams, teams + shared, format="csr")[data[side] - 1]
            for side in ("home_team", "away_team")
        )
        self._hosts, self._guests = hosts[:, :teams], guests[:, :teams]
        drifts = usual["strength_drift"] * drift_factors(usual["volatility"], data["last_strength"])
        self._drift_variance = data["rated"] * data["weeks_before"] * drifts**2
        self._variance = data["last_strength_sd"] ** 2 + self._drift_variance
        for origin in ("newcomer", "founder"):
            self._variance += data[origin] * usual[f"{origin}_sd"] ** 2

        own_errors = np.hstack([np.eye(teams), -data["loadings"]])
        prior = own_errors.T / self._variance @ own_errors
        prior[teams:, teams:] += np.eye(shared)
        expected = data["last_strength"] + data["newcomer"] * usual["newcomer_strength"]
        start = np.append(expected, np.zeros(shared))
        self._guess, versus = start.copy(), hosts - guests
        for _ in range(_NEWTON_STEPS):
            slope, self._information = self._evidence(versus @ self._guess)
            self._precision = prior + (versus.T * self._information @ versus).toarray()
            pull = versus.T @ slope - prior @ (self._guess - start)
            self._guess += np.linalg.solve(self._precision, pull).clip(
                -_LONGEST_STEP, _LONGEST_STEP
            )

    def stan_data(self) -> dict[str, Any]:
        rough_sd = np.diag(self._precision) ** -0.5
        precisions, axes = np.linalg.eigh(self._precision * np.outer(rough_sd, rough_sd))
        worst = np.argsort(-np.abs(np.log(precisions)))[:_STRETCHES]
        return {
            "guess": self._guess,
            "rough_sd": rough_sd,
            "stretches": len(worst),
            "directions": axes[:, worst].T,
            "stretch": rough_sd[:, None] * axes[:, worst] * (precisions[worst] ** -0.5 - 1),
        }

    def sampler_settings(self) -> SamplerSettings:
        data, usual, names = self._data, self._usual, [*SCALES, *COEFFICIENTS]
        information = self._scalar_information()
        on_pace = (self._hosts + self._guests).T @ self._information
        on_edge = self._hosts.T @ (self._information * data["at_home"] / 4)
        pace_sd = np.where(data["rated"], data["last_pace_sd"], usual["pace_sd"])
        precisions: list[Any] = [
            [self._priors[name].sd ** -2 + information.get(name, 0) for name in names],
            np.ones(len(self._guess)),
            1 + on_pace * pace_sd**2,
            1 + on_edge * usual["home_edge_sd"] ** 2,
        ]
        starts = {name: usual[name] for name in names} | {
            "coordinates": np.zeros(len(self._guess)),
            "pace_z": np.zeros(data["teams"]),
            "home_edge_z": np.zeros(data["teams"]),
        }
        options = fixed_metric(starts, 1 / np.concatenate(precisions), _WARMUP) | {
            "step_size": 0.25,
            # The first year's posterior is the widest, and the least like a normal.
            "max_treedepth": 4 if data["founder"].any() else 3,
            "thin": _THIN,
        }
        return SamplerSettings(_WARMUP, _THIN * _KEPT_DRAWS, adapt_delta=0.7, options=options)

    def _evidence(self, gap: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the slope and curvature of each match's log likelihood in its strength gap."""
        data, usual = self._data, self._usual
        advantage = usual["home"] + self._hosts @ data["last_home_edge"]
        supremacy = gap + data["at_home"] * advantage / 2
        tempo = usual["scoring"] + (self._hosts + self._guests) @ data["last_pace"]
        full_rates = np.exp([tempo + supremacy, tempo - supremacy])
        rates = eased(full_rates, usual["rout"])
        response = full_rates / (1 + full_rates / usual["rout"]) / rates
        surprises = response * (np.array([data["home_score"], data["away_score"]]) - rates)
        return surprises[0] - surprises[1], (response**2 * rates).sum(axis=0)

    def _scalar_information(self) -> dict[str, float]:
        """Guess the precision that this year adds to each scale's logarithm and coefficient."""
        data, usual = self._data, self._usual
        on_drift = (self._drift_variance / self._variance) ** 2
        return {
            "strength_drift": on_drift.sum(),
            "volatility": on_drift @ data["last_strength"] ** 2,
            "founder_sd": data["founder"].sum(),
            "newcomer_sd": data["newcomer"].sum(),
            "pace_sd": data["founder"].sum() / 4,
            "home_edge_sd": data["founder"].sum() / 20,
            "rout": (self._information**3).sum() / (3 * usual["rout"]) ** 2,
            "newcomer_strength": data["newcomer"].sum() / usual["newcomer_sd"] ** 2,
            "scoring": self._information.sum() / 2,
            "home": self._information @ data["at_home"] / 5,
        }
