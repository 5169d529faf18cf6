"""Reads a published fit back as a posterior."""

import json

import numpy as np

from scoreline.models.base import Posterior
from scoreline.stan.interface import Diagnostics
from scoreline.storage.commits import FitCommit
from scoreline.storage.store import Store

_HISTORY = ["date", "parameter", "team", "mean", "median", "q05", "q95"]


def stored_posterior(store: Store, commit: FitCommit, with_history: bool = False) -> Posterior:
    # The draws come in the order of the ratings, whose labels are thousands of times fewer.
    labels = store.load_arrow(commit, "ratings", ["parameter", "team"]).to_pydict()
    draws = store.load_arrow(commit, "draws", ["chain", "value"])
    names, chains = np.array(labels["parameter"]), draws["chain"][-1].as_py()
    values = draws["value"].to_numpy().astype(float).reshape(len(names), chains, -1)
    arrays = {}
    for name, team in dict(zip(labels["parameter"], labels["team"], strict=True)).items():
        own = values.transpose(1, 2, 0)[..., names == name]
        arrays[name] = own[..., 0] if team is None else own
    (checks,) = store.load_arrow(commit, "diagnostics").to_pylist()
    return Posterior(
        tuple(dict.fromkeys(team for team in labels["team"] if team is not None)),
        arrays,
        Diagnostics(**{name: checks[name] for name in Diagnostics.__annotations__}),
        json.loads(store.load_arrow(commit, "model_states")["state"][0].as_py()),
        history=store.load(commit, "rating_history", _HISTORY) if with_history else None,
        as_of=checks["as_of"],
    )
