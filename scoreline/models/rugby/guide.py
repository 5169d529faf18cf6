"""Gives Stan's sampler coordinates in which the posterior is nearly a standard normal."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from scoreline.models.guided import fixed_metric
from scoreline.models.rugby.information import Information
from scoreline.models.rugby.priors import PRIORS, SCALES
from scoreline.models.rugby.results import RugbyResults
from scoreline.models.rugby.scoring import Terms
from scoreline.stan.interface import SamplerSettings

_WARMUP = 40
# Stan factors a dense metric at every iteration, which is slow past this many parameters.
_MOST_DENSE = 500


class RugbyGuide:
    def __init__(
        self, results: RugbyResults, data: Mapping[str, Any], covariance: np.ndarray
    ) -> None:
        """Make the guesses. `covariance` is that of the strengths that earlier seasons remember."""
        self._results, self._data = results, data
        centres = {name: data[f"{name}_prior"][0] for name in PRIORS}
        self._usual = usual = centres | {name: np.exp(centres[name]) for name in SCALES}
        self._information = Information(results, usual)
        self._on_edge, self._on_tempo = map(self._information.about, ("edge", "tempo"))
        self._played = (results.hosts + results.guests).T
        self._on_strength, self._on_pace = (
            np.stack([self._on_edge, self._on_tempo]) @ self._played.T
        )

        self._newcomer_variance = usual["long_run_sd"] ** 2 + usual["strength_drift"] ** 2
        self._opening_variance = np.full(data["teams"], self._newcomer_variance)
        self._opening_variance[data["returning"] - 1] = covariance.diagonal()[: data["returners"]]
        self._opening, self._remembered_variance = self._opening_axes(covariance)

        # This is the share of each step, from one knot to the next, that a match has seen.
        self._seen = data["knot_weight"] @ np.tri(data["knots"])
        between = np.full((data["teams"], data["knots"] - 1), data["years_between_knots"])
        self._root_years = np.sqrt(np.column_stack([data["years_away"], between]))
        self._step_precisions = self._precisions_of_steps()
        # The results cannot pin `match_effect_sd` down more closely than this.
        self._match_effect_unit = (100 + self._on_edge.sum() / 2) ** -0.5

    def stan_data(self) -> dict[str, Any]:
        seen = self._seen.mean(axis=0) if len(self._seen) else np.ones(self._data["knots"])
        weights = self._played * self._on_edge / np.maximum(self._on_strength, 1e-9)[:, None]
        return self._opening | {
            "knot_share": -np.diff(seen, append=0),
            "step_effect": self._root_years * (weights @ self._seen),
            "match_effect_unit": self._match_effect_unit,
            "pace_information": self._on_pace,
            "intercept_step_information": self._on_tempo @ (self._seen - seen)[:, 1:] ** 2,
        }

    def sampler_settings(self) -> SamplerSettings:
        teams, knots = self._data["teams"], self._data["knots"]
        league, steps = self._league_precision(), self._step_precisions
        # The program itself scales pace, the intercept's steps and the newcomers.
        scaled = np.ones(teams + knots - 1 + len(self._data["newcomers"]))
        variances = np.concatenate([scaled, self._remembered_variance, np.ones(teams)])
        if is_dense := len(variances) + teams * knots <= _MOST_DENSE:
            by_knot = np.einsum("tij,tu->itju", np.linalg.inv(steps), np.eye(teams))
            blocks = np.linalg.inv(league), np.diag(variances), by_knot.reshape(teams * knots, -1)
            metric = block_diag(*((block + block.T) / 2 for block in blocks))
        else:
            by_knot = steps.diagonal(axis1=1, axis2=2).T.ravel()
            metric = np.concatenate([1 / league.diagonal(), variances, 1 / by_knot])
        # The gate takes the worst of all the ratings, so more teams need more draws.
        depth, draws = 3, min(600 + 6 * teams, 1200)
        # Thousands of matches make the steps short, and the scales then need longer paths.
        if self._data["matches"] > 1500:
            depth, draws = 4, 750
        starts = self._usual | {
            "mean_intercept": self._usual["intercept"],
            "match_effect_coordinate": np.log(
                np.expm1(self._usual["match_effect_sd"] / self._match_effect_unit)
            ),
        }
        options = fixed_metric(starts, metric, _WARMUP) | {
            "metric": "dense_e" if is_dense else "diag_e",
            "max_treedepth": depth,
            "thin": 1 if draws < 1200 else 2,
        }
        return SamplerSettings(_WARMUP, draws, adapt_delta=0.6, options=options)

    def _opening_axes(self, covariance: np.ndarray) -> tuple[dict[str, Any], np.ndarray]:
        """Return Stan's data for the opening strengths, and the remembered axes' variances.

        Along these axes the strengths are about independent, even where teams seldom meet. A pull
        lowers an opening strength as later steps raise it, so that its season's average holds.
        """
        data, new = self._data, self._data["newcomers"] - 1
        versus = self._results.hosts - self._results.guests
        information = versus.T * self._on_edge @ versus
        precision = information[np.ix_(new, new)] + np.eye(len(new)) / self._newcomer_variance
        newcomer_pull = np.linalg.solve(precision, information[new])
        width = precision.diagonal()[:, None] ** -0.5

        information = information - information[:, new] @ newcomer_pull
        remembered = np.zeros((data["teams"], data["remembered"]))
        remembered[data["returning"] - 1, np.arange(data["returners"])] = 1
        root = np.linalg.cholesky(covariance + 1e-8 * np.eye(len(covariance)))
        gains, axes = np.linalg.eigh((remembered @ root).T @ information @ remembered @ root)
        root = root @ axes
        return {
            "newcomer_information": self._on_strength[new],
            "newcomer_axes": np.linalg.cholesky(np.linalg.inv(precision)) / width,
            "newcomer_pull": newcomer_pull / width,
            "last_strength_root": root,
            "last_strength_pull": (remembered @ root / (1 + gains)).T @ information,
        }, 1 / (1 + gains)

    def _precisions_of_steps(self) -> np.ndarray:
        """Return each team's precision on its steps, once its opening strength has had its pull."""
        weights, seen = self._played * self._on_edge, self._seen
        on_steps = np.einsum("tm,mi,mj->tij", weights, seen, seen, optimize=True)
        on_opening = self._on_strength + 1 / self._opening_variance
        on_steps = on_steps - on_steps[..., :1] * on_steps[:, :1] / on_opening[:, None, None]
        step_sd = self._usual["strength_drift"] * self._root_years
        return np.eye(self._data["knots"]) + step_sd[:, None] * on_steps * step_sd[..., None]

    def _league_precision(self) -> np.ndarray:
        """Return the precision of the effects and of the scales' logarithms."""
        data, usual, information = self._data, self._usual, self._information
        at_home = self._results.at_home[:, None]
        slope = {name: information.slope(name) for name in Terms._fields}
        slope |= {
            "intercept": slope["tempo"],
            "home": at_home * slope["edge"] / 2,
            "home_kicks": at_home * slope["home_kicks"],
        }
        slopes = np.array([slope.get(name, 0 * slope["edge"]) for name in PRIORS])
        shared = np.einsum("ami,mij,bmj->ab", slopes, information.by_match, slopes, optimize=True)

        years = data["years_between_knots"] * (data["knots"] - 1)
        within_season = usual["intercept_drift"] ** 2 * years
        variance = {name: data[f"{name}_prior"][1] ** 2 for name in PRIORS}
        variance["intercept"] += within_season / 3
        for name in ("intercept", "kicking", "conversion"):
            variance[name] += usual[f"{name}_drift"] ** 2 * data["years_since_last_season"]

        newcomers = _pinned(self._newcomer_variance * self._on_strength[data["newcomers"] - 1])
        steps = _pinned(np.linalg.eigvalsh(self._step_precisions) - 1)
        own = {
            "newcomer_gap": (data["returners"] > 0) * newcomers / self._newcomer_variance,
            "lasting": steps / 50,
            "long_run_sd": newcomers / 3,
            "strength_drift": 1.5 * steps,
            "pace_sd": _pinned(usual["pace_sd"] ** 2 / 2 * self._on_pace),
            "intercept_drift": _pinned(within_season / 4 * self._on_tempo.sum()),
        }
        for term in ("looseness", "match_effect"):
            own[f"{term}_sd"] = 2 * usual[f"{term}_sd"] ** 4 * (information.about(term) ** 2).sum()
        own = {name: 1 / variance[name] + own.get(name, 0) for name in PRIORS}
        units = usual["match_effect_sd"] / self._match_effect_unit
        own["match_effect_sd"] = max(own["match_effect_sd"] * (np.expm1(-units) / units) ** 2, 0.3)
        return shared + np.diag(list(own.values()))


def _pinned(signal_to_noise: np.ndarray) -> float:
    """Return the effective number of values that the results determine."""
    return float(np.sum(signal_to_noise / (1 + signal_to_noise)))
