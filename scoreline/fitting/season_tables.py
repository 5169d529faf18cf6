"""Makes every table that is published from one posterior."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from scoreline.competitions.rules import TableRules
from scoreline.errors import NoTable
from scoreline.fitting.fixture_tables import (
    checked_matrices,
    forecast_table,
    market_table,
    scoreline_table,
)
from scoreline.fitting.growing_tables import CHANCE_HISTORIES
from scoreline.fitting.posterior_tables import posterior_tables
from scoreline.league.expected_points import expected_points
from scoreline.league.projections import SEASONS, project
from scoreline.models.base import Model, Posterior, SimulatedScores, TrainingData


class SeasonTables(NamedTuple):
    tables: dict[str, pd.DataFrame | pa.Table]
    # These are the run's rows of `projection_history` and `chances`, where it has them.
    histories: dict[str, pd.DataFrame]
    no_projection: str | None


def season_tables(
    model: Model,
    posterior: Posterior,
    data: TrainingData,
    sport: str,
    rules: TableRules,
    rng: np.random.Generator,
) -> SeasonTables:
    fixtures = data.matches

    def simulate(some: pd.DataFrame, seasons: int, rng: np.random.Generator) -> SimulatedScores:
        return model.simulator(posterior, seasons, rng)(posterior.pairings(some))

    matrices = checked_matrices(model, posterior, fixtures)
    points = expected_points(matrices, fixtures, rules, simulate, rng)
    tables = {
        **posterior_tables(posterior, data.as_of),
        "forecasts": forecast_table(matrices, fixtures).assign(**points),
        "scorelines": scoreline_table(matrices, fixtures),
        "markets": market_table(matrices, fixtures, sport),
    }
    try:
        projected = project(fixtures, rules, model, posterior, rng).tables
    except NoTable as reason:
        return SeasonTables(tables, {}, str(reason))
    histories = {name: projected.pop(name) for name in CHANCE_HISTORIES if name in projected}
    return SeasonTables(tables | projected, histories, None)


def projected_histories(
    model: Model,
    posterior: Posterior,
    matches: pd.DataFrame,
    rules: TableRules,
    rng: np.random.Generator,
    seasons: int = SEASONS,
) -> dict[str, pd.DataFrame]:
    """Return just a posterior's rows of `projection_history` and `chances`, if it has any."""
    try:
        projection = project(matches, rules, model, posterior, rng, seasons, with_importance=False)
    except NoTable:
        return {}
    return {name: rows for name, rows in projection.tables.items() if name in CHANCE_HISTORIES}
