"""A season's posterior, summarised as the next season's priors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from scoreline.models.base import Prior, State
from scoreline.models.rugby.knots import DAYS_A_YEAR, Knots
from scoreline.models.rugby.priors import PRIORS, SCALES
from scoreline.stan.interface import Draws


class TeamSummary(NamedTuple):
    """What was known of a team on the day that its last season's ratings describe."""

    day: float = math.nan
    strength_mean: float = 0
    # Form is summarised by its regression on the team's own strength.
    form_mean: float = 0
    form_slope: float = 0
    form_sd: float = 0
    pace_mean: float = 0
    pace_sd: float = 0


@dataclass(frozen=True)
class Handover:
    """Normal summaries of the league's parameters, and of every team that it has ever had."""

    # Each is a mean and a standard deviation; for a scale, those of its logarithm.
    league: dict[str, tuple[float, float]]
    teams: dict[str, TeamSummary] = field(default_factory=dict)
    # Teams that seldom meet are known better against their neighbours than against each other.
    strength_covariance: list[list[float]] = field(default_factory=list)
    # Final scores cannot tell more tries from fewer kicks, so `intercept` and `kicking` covary.
    scoring_covariance: float = 0
    # These are the days of the season's first and last knots.
    began: int | None = None
    ended: int | None = None

    @classmethod
    def first(cls, overrides: Mapping[str, Prior]) -> Self:
        priors = {name: overrides.get(name, prior) for name, prior in PRIORS.items()}
        return cls({n: (math.log(m) if n in SCALES else m, sd) for n, (m, sd) in priors.items()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        teams = {team: TeamSummary(*summary) for team, summary in state["teams"].items()}
        return replace(cls(**state), teams=teams)

    def to_state(self) -> State:
        return dict(vars(self))

    def stan_data(self, teams: tuple[str, ...], knots: Knots) -> dict[str, Any]:
        is_known = np.array([team in self.teams for team in teams])
        own = TeamSummary(*np.array([self.teams.get(team, TeamSummary()) for team in teams]).T)
        remembered = self._remembered(teams)
        start = knots.days[0]
        years_away = np.maximum(start - own.day, 0) / DAYS_A_YEAR
        return {
            **{f"{name}_prior": list(prior) for name, prior in self.league.items()},
            **{
                f"last_form_{name}": getattr(own, f"form_{name}")[is_known]
                for name in ("mean", "slope", "sd")
            },
            "last_pace_mean": own.pace_mean,
            "last_pace_sd": own.pace_sd,
            "last_scoring_covariance": self.scoring_covariance,
            "returners": int(is_known.sum()),
            "remembered": len(remembered),
            "returning": np.flatnonzero(is_known) + 1,
            "newcomers": np.flatnonzero(~is_known) + 1,
            "last_strength_mean": [self.teams[team].strength_mean for team in remembered],
            "years_away": np.where(is_known, years_away, 0),
            "years_since_last_season": max(start - (self.ended or start), 0) / DAYS_A_YEAR,
        }

    def covariance(self, teams: tuple[str, ...]) -> np.ndarray:
        """Return the covariance of the remembered strengths, in the order of `stan_data`."""
        order = [list(self.teams).index(team) for team in self._remembered(teams)]
        return np.reshape(self.strength_covariance, (len(order), len(order)))[np.ix_(order, order)]

    def after(self, teams: tuple[str, ...], knots: Knots, today: Draws) -> "Handover":
        """Summarise a season's fit. `today` holds its draws on the last knot, chains end to end."""
        league = {name: np.log(today[name]) if name in SCALES else today[name] for name in PRIORS}
        strength = (today["attack"] + today["defence"]) / 2
        pace, form = today["attack"] - strength, today["form"]
        slope = ((strength - strength.mean(axis=0)) * form).mean(axis=0) / strength.var(axis=0)
        # Centring took one team's worth of variance from ratings that are passed on one by one.
        widening = math.sqrt(len(teams) / (len(teams) - 1))
        summaries = np.column_stack(
            [
                np.full(len(teams), knots.days[-1]),
                strength.mean(axis=0),
                *(form.mean(axis=0), slope, widening * (form - slope * strength).std(axis=0)),
                *(pace.mean(axis=0), widening * pace.std(axis=0)),
            ]
        )
        known = dict(zip(teams, map(TeamSummary._make, summaries.tolist()), strict=True))
        absent = [team for team in self.teams if team not in known]
        for team, mean in zip(absent, today["absent_strength"].mean(axis=0).tolist(), strict=True):
            known[team] = self.teams[team]._replace(strength_mean=mean)
        return Handover(
            {name: (float(values.mean()), float(values.std())) for name, values in league.items()},
            known,
            np.cov(np.hstack([strength, today["absent_strength"]]), rowvar=False).tolist(),
            float(np.cov(today["intercept"], today["kicking"], ddof=0)[0, 1]),
            int(knots.days[0]),
            int(knots.days[-1]),
        )

    def _remembered(self, teams: tuple[str, ...]) -> list[str]:
        returning = [team for team in teams if team in self.teams]
        return returning + [team for team in self.teams if team not in teams]
