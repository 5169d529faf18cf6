"""Makes the tables that hold a posterior."""

import datetime as dt
import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa

from scoreline.models.base import Posterior
from scoreline.models.ratings import LABELS, by_quantity, ratings


def posterior_tables(posterior: Posterior, as_of: dt.date) -> dict[str, pd.DataFrame | pa.Table]:
    summary, history = ratings(posterior), posterior.history
    if history is None:
        history = summary.assign(date=as_of - dt.timedelta(days=1))
    shape = (len(summary), *posterior.draws["attack"].shape[:2])
    row, chain, draw = np.indices(shape, np.int32).reshape(3, -1)
    labels = {name: pa.array(summary[name], pa.string()).take(row) for name in LABELS}
    values = by_quantity(posterior).ravel()
    return {
        "draws": pa.table({"chain": chain + 1, "draw": draw + 1, **labels, "value": values}),
        "ratings": summary,
        "rating_history": history,
        "diagnostics": pd.DataFrame([asdict(posterior.diagnostics)]),
        "model_states": pd.DataFrame({"state": [json.dumps(posterior.state)]}),
    }
