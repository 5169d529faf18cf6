"""Gives Stan's sampler a starting point and a metric, so that it needs little warm-up.

They come from a normal approximation with the scales at their priors' medians.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from scoreline.models.base import Prior
from scoreline.models.clubs.groups import GroupKind
from scoreline.models.clubs.priors import COEFFICIENTS, SCALES
from scoreline.models.guided import fixed_metric
from scoreline.stan.interface import SamplerSettings

_WARMUP, _DRAWS = 100, 750
_NEWTON_STEPS = 6
# No step of Newton's method asks a log rate to move further than this.
_LONGEST_STEP = 1.5
# The gaps' coordinates follow the first three of these, as `gap_coordinates` does in Stan.
_LINEAR = [name for name in COEFFICIENTS if name != "carry"]
_FOLLOWED = 3


class ClubsGuide:
    """A normal approximation over a constant 1, the coefficients, the gaps and each club's term."""

    def __init__(self, data: Mapping[str, Any], priors: Mapping[str, Prior]) -> None:
        self._data, self._priors = data, priors
        self._usual = {name: prior.mean for name, prior in priors.items()}
        groups = data["old_groups"] + data["new_groups"]
        clubs = data["outsiders"] + data["tied_clubs"]
        first_gap = 1 + len(_LINEAR)
        self._gaps = slice(first_gap, first_gap + groups)
        self._own = slice(first_gap + groups, None)
        # Each quantity is a row of weights on the unknowns.
        unknowns = np.eye(first_gap + groups + clubs)
        self._one, self._term = unknowns[0], dict(zip(_LINEAR, unknowns[1:], strict=False))
        self._gap = np.vstack([0 * self._one, unknowns[self._gaps]])
        self._z = unknowns[self._own]
        self.mean, self.covariance = self._approximation()

    def stan_data(self) -> dict[str, Any]:
        """Express the gaps as their regression on the coefficients, plus independent errors."""
        followed, gaps, covariance = slice(1, 1 + _FOLLOWED), self._gaps, self.covariance
        slopes = np.linalg.solve(covariance[followed, followed], covariance[followed, gaps]).T
        root = np.linalg.cholesky(covariance[gaps, gaps] - slopes @ covariance[followed, gaps])
        offsets = self.mean[gaps] - slopes @ self.mean[followed]
        return {"gap_coordinates": np.column_stack([offsets, slopes, root]).round(8)}

    def sampler_settings(self) -> SamplerSettings:
        variances, outsiders = self.covariance.diagonal(), self._data["outsiders"]
        carry = float(np.clip(self._usual["carry"], 0.05, 0.95))
        # A scale is learnt from its terms as far as the evidence pins them down.
        pinned = (1 - variances[self._own]) ** 2
        information = {
            "outsider_sd": 4 * pinned[:outsiders].sum(),
            "country_sd": 2 * (self._data["kind"] == GroupKind.COUNTRY).sum(),
            "division_sd": 2 * (self._data["kind"] == GroupKind.DIVISION).sum(),
            "level_sd": 2 * (self._data["kind"] == GroupKind.LEVEL).sum(),
            "gap_drift": self._data["old_groups"] / 4,
            "move_sd": self._data["movers"] / 2,
        }
        metric = [
            *(1 / (self._priors[name].sd ** -2 + information.get(name, 0)) for name in SCALES),
            *variances[1 : self._gaps.start],
            min((self._priors["carry"].sd / (carry * (1 - carry))) ** 2, 1),
            *np.ones(len(self._gap) - 1),
            *variances[self._own],
        ]
        starts: dict[str, Any] = {name: self._usual[name] for name in SCALES}
        starts |= dict(zip(_LINEAR, self.mean[1:], strict=False)) | {
            "carry": carry,
            "gap_z": np.zeros(len(self._gap) - 1),
            "outsider_z": self.mean[self._own][:outsiders],
            "own_z": self.mean[self._own][outsiders:],
        }
        options = fixed_metric(starts, metric, _WARMUP) | {"max_treedepth": 4}
        return SamplerSettings(warmup=_WARMUP, draws=_DRAWS, adapt_delta=0.85, options=options)

    def _approximation(self) -> tuple[np.ndarray, np.ndarray]:
        log_rates, mean = self._log_rates(), self._one.copy()
        goals = np.concatenate([self._data["home_score"], self._data["away_score"]])
        normal_terms = self._normal_terms(np.zeros(self._data["movers"]))
        for _ in range(_NEWTON_STEPS):
            rates = np.exp(log_rates @ mean)
            wanted = log_rates @ mean + (goals / rates - 1).clip(max=_LONGEST_STEP)
            errors = (log_rates - np.outer(wanted, self._one)) * np.sqrt(rates)[:, None]
            rows = np.vstack([normal_terms, errors])
            precision = rows.T @ rows
            mean[1:] = -np.linalg.solve(precision[1:, 1:], precision[1:, 0])
            moved_from, moved_to = (self._gap[self._data[f"moved_{n}"]] for n in ("from", "to"))
            normal_terms = self._normal_terms((moved_from - moved_to) @ mean)
        return mean, np.pad(np.linalg.inv(precision[1:, 1:]), (1, 0))

    def _normal_terms(self, crossed: np.ndarray) -> np.ndarray:
        """Return the quantities that are standard normal, given the gaps that movers crossed."""
        data, usual, gap, one = self._data, self._usual, self._gap, self._one
        old = data["old_groups"]
        coefficients = [(self._term[n] - usual[n] * one) / self._priors[n].sd for n in _LINEAR]
        drifted = data["last_gap_axes"] @ (gap[1 : 1 + old] - np.outer(data["last_gap"], one))
        drift_sds = np.sqrt(data["last_gap_variance"] + data["breaks"] * usual["gap_drift"] ** 2)
        steps = np.outer(data["divisions_below"], self._term["division_step"])
        new_sds = np.array([usual[f"{kind}_sd"] for kind in ("country", "division", "level")])
        moves = usual["move_share"] * (gap[data["moved_from"]] - gap[data["moved_to"]])
        moves += np.outer(crossed, self._term["move_share"] - usual["move_share"] * one)
        move_sds = np.hypot(data["change_sd"], usual["move_sd"])
        return np.vstack(
            [
                coefficients,
                drifted / drift_sds[:, None],
                (gap[1 + old :] - gap[data["parent"]] + steps) / new_sds[data["kind"] - 1, None],
                (moves - np.outer(data["change"], one)) / move_sds[:, None],
                self._z,
            ]
        )

    def _strengths(self) -> np.ndarray:
        data, usual, gap, tied = self._data, self._usual, self._gap, self._data["tied_clubs"]
        kept = data["rated"] * usual["carry"] ** data["seasons_ago"]
        of_kind = gap[data["country"]] + gap[data["entry_round"]]
        last = data["last_slope"][:, None] * gap[data["last_group"]]
        last += np.outer(data["last_strength"], self._one)
        spread = usual["outsider_sd"] ** 2 + data["unknown_country"] * usual["country_sd"] ** 2
        in_league = np.outer(data["league_strength"][:tied], self._term["scale"])
        sds = np.append(
            np.sqrt(spread + kept**2 * (data["last_strength_sd"] ** 2 - spread)),
            np.hypot(usual["scale"] * data["league_strength_sd"][:tied], usual["form_sd"]),
        )
        means = [of_kind + kept[:, None] * (last - of_kind), gap[data["league"][:tied]] + in_league]
        return np.vstack(means) + sds[:, None] * self._z

    def _log_rates(self) -> np.ndarray:
        data, term, one = self._data, self._term, self._one
        home, away, strengths = data["home_team"] - 1, data["away_team"] - 1, self._strengths()
        paces = np.vstack(
            [
                np.tile(term["outsider_pace"], (data["outsiders"], 1)),
                np.outer(data["league_pace"], term["pace_scale"]),
            ]
        )
        supremacy = strengths[home] - strengths[away] + np.outer(data["edge_then"], term["scale"])
        supremacy += np.outer(data["at_home"] / 2, data["league_home"] * one + term["cup_home"])
        tempo = paces[home] + paces[away] + term["cup_scoring"]
        tempo += np.outer(data["league_scoring"] + np.log(data["duration"]), one)
        return np.vstack([tempo + supremacy, tempo - supremacy])
