"""National football teams, rated from all of their matches, one calendar year at a time."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scoreline.models.base import Posterior, TrainingData
from scoreline.models.football.history import RATINGS
from scoreline.models.football.model import Dynamic
from scoreline.models.football.periods import calendar_weeks, days
from scoreline.models.guided import guided_fit
from scoreline.models.match_data import match_data
from scoreline.models.nations.paths import NationsPaths
from scoreline.models.nations.priors import PRIORS
from scoreline.models.nations.state import opening_priors, opening_teams, year_end
from scoreline.stan.interface import Draws, Sampler

# `intercept` takes the place of `scoring`.
_PUBLISHED = [*RATINGS, "home_edge", *(name for name in PRIORS if name not in ("home", "scoring"))]


class Nations(Dynamic):
    """Rates national teams, and forecasts as a league does but with terms of their own."""

    name = "nations"
    program = Path(__file__).with_name("nations.stan")
    version = 2
    uses_neighbours = False
    priors = PRIORS
    paths = NationsPaths

    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        # This is imported late, so that a forecast never loads SciPy.
        from scoreline.models.nations.guide import NationsGuide

        previous, (middle, latest) = training.previous, _middle_and_latest_weeks(training)
        weeks_before = max(middle - previous["week"], 0) if previous else 0
        priors = opening_priors(previous, training.priors, weeks_before)
        teams = opening_teams(previous, training.teams)
        data = {
            **match_data(training.played, pd.Index(training.teams)),
            **teams,
            **{f"{name}_prior": list(prior) for name, prior in priors.items()},
            "teams": len(training.teams),
            "shared_errors": teams["loadings"].shape[1],
            "weeks_before": weeks_before,
            "weeks_after": max(latest - middle, 0),
        }
        posterior, draws = guided_fit(
            sample, self.program, training, data, NationsGuide(data, priors), _published
        )
        return replace(posterior, state=year_end(draws, training.teams, middle))


def _published(draws: Draws) -> Draws:
    return {name: draws[name] for name in _PUBLISHED}


def _middle_and_latest_weeks(training: TrainingData) -> tuple[float, float]:
    """Return the average calendar week of the results, and the week in which the fit holds."""
    latest = float(calendar_weeks(np.array(training.as_of, "datetime64[D]")))
    dates = training.played["date"].dropna()
    return float(calendar_weeks(days(dates)).mean()) if len(dates) else latest, latest
