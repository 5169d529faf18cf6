"""Adds a run to the tables that grow from run to run."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from scoreline.fitting.past_runs import PastRuns
from scoreline.fitting.prematch import updated_prematch, updated_scorelines

CHANCE_HISTORIES = ("projection_history", "chances")
HISTORIES = ("prematch", "prematch_scorelines", "backtests", *CHANCE_HISTORIES)


def updated_histories(
    past: PastRuns,
    run_id: str,
    forecasts: pd.DataFrame,
    scorelines: pa.Table,
    chances: Mapping[str, pd.DataFrame],
    timezone: str,
) -> dict[str, pd.DataFrame]:
    """Return the histories with a run's `forecasts` and `chances`, whose rows have an `as_of`."""
    prematch = updated_prematch(past, forecasts.assign(run_id=run_id), timezone)
    tables = {
        "prematch": prematch,
        "prematch_scorelines": updated_scorelines(past, prematch, run_id, scorelines),
    }
    for name in CHANCE_HISTORIES:
        stored = past.rows(name)
        if name in chances:
            tables[name] = _with_points(stored, chances[name].assign(run_id=run_id))
        elif len(stored):
            tables[name] = stored
    return tables


def _with_points(stored: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Replace the points of the same day, though never a live run's with a reconstruction."""
    live_days = stored["as_of"][~stored["reconstructed"].fillna(False)]
    new = new[~(new["reconstructed"] & new["as_of"].isin(live_days))]
    parts = [stored[~stored["as_of"].isin(new["as_of"])], new]
    rows = pd.concat([part for part in parts if len(part)] or [new], ignore_index=True)
    return rows.sort_values("as_of", kind="stable")
