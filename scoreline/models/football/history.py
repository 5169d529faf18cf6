"""Summarises the ratings in each period of a season, for `rating_history`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from scoreline.models.base import Posterior
from scoreline.models.football.results import SeasonResults
from scoreline.models.ratings import ratings
from scoreline.stan.interface import Draws

RATINGS = ("intercept", "home", "attack", "defence")


def rating_history(
    posterior: Posterior,
    walks: Draws,
    step_effects: Mapping[str, np.ndarray],
    season: SeasonResults,
) -> pd.DataFrame | None:
    """Date each period at its middle result, and end with the published ratings."""
    dates = pd.Series(season.dates)
    if dates.isna().all():
        return None

    def walk(name: str, effects: np.ndarray) -> np.ndarray:
        """Return a random walk by (chain, draw, period), or by (chain, draw, team, period)."""
        average = walks[f"{name}_average"][..., None]
        # Stan gives no steps for a season with one period.
        return average + walks.get(f"{name}_steps", average[..., :0]) @ effects

    strength, pace = (walk(name, step_effects[name]) for name in ("strength", "pace"))
    home, scoring = (walk(name, step_effects["league"]) for name in ("home", "scoring"))
    sides = [side - side.mean(axis=2, keepdims=True) for side in (strength + pace, strength - pace)]
    paths = dict(zip(RATINGS, (scoring - home / 2, home, *sides), strict=True))

    middles = dates.groupby(season.periods.of_match).median().dt.floor("D")
    by_date = {
        date: {name: path[..., period] for name, path in paths.items()}
        for period, date in middles.dropna().items()
    }
    by_date[dates.max()] = {name: posterior.draws[name] for name in RATINGS}
    return pd.concat(
        (
            ratings(replace(posterior, draws=by_date[d])).assign(date=d.date())
            for d in sorted(by_date)
        ),
        ignore_index=True,
    )
