"""Run expectancy by count, and by team, park and platoon."""

from typing import Any

import numpy as np
import pandas as pd

from scoreline.report.charts.axes import number_axis
from scoreline.report.charts.plots import Mark, MarkRow
from scoreline.report.language import N_, _
from scoreline.report.pages.baseball_tables import BASE_NAMES, BaseballView, in_order, rows_of
from scoreline.report.rendering import number

_SPLITS = {
    "batting_team": N_("Teams batting"),
    "fielding_team": N_("Teams in the field"),
    "park": N_("Parks"),
    "platoon": N_("Platoons"),
}
_PLATOONS = {
    "LL": N_("Left against left"),
    "LR": N_("Left against right"),
    "RL": N_("Right against left"),
    "RR": N_("Right against right"),
}


def counts(tables: BaseballView) -> dict[str, Any] | None:
    if (states := tables.stored("count_run_expectancy")).empty:
        return None
    by_state = states.set_index(["outs", "bases"])["smoothed"].sort_index()
    return {
        "pitches": rows_of(tables.stored("count_values")),
        "states": {
            (row.outs, row.bases): by_state[row.outs, row.bases].tolist()
            for row in rows_of(in_order(tables.states))
        },
        "peak": np.nanmax([1e-9, *states["smoothed"]]),
    }


def splits(tables: BaseballView) -> dict[str, Any] | None:
    if (table := tables.stored("splits")).empty:
        return None
    is_platoon = table["split"] == "platoon"
    table.loc[is_platoon, "name"] = [_(_PLATOONS[hands]) for hands in table["split_id"][is_platoon]]
    charts = {}
    for split, rows in table.groupby("split"):
        # A fielding side is better for allowing fewer runs.
        rows = rows.sort_values("runs", ascending=split == "fielding_team")
        charts[split] = _intervals(_(_SPLITS[split]), rows, "runs", rows["league"].iloc[0])
    if len(parks := tables.stored("park_factors").sort_values("factor", ascending=False)):
        charts["park_factor"] = _intervals(_("Park factors"), parks, "factor", 1)

    states = tables.stored("split_run_expectancy")
    states = states.iloc[np.lexsort([states["outs"], states["bases"].map(list(BASE_NAMES).index)])]
    by_split = states.groupby(["split", "split_id"])["value"]
    grids = [
        by_split.get_group(key).round(3).tolist()
        for key in zip(table["split"], table["split_id"], strict=True)
    ]
    choices = {
        _(title): list(rows["name"].sort_values().items())
        for split, title in _SPLITS.items()
        if len(rows := table[table["split"] == split])
    }
    first = next(iter(choices.values()))[0][0]
    return {
        "charts": charts,
        "league": table["league"].iloc[0],
        "choices": choices,
        "grids": grids,
        "first": dict(zip(BASE_NAMES, np.reshape(grids[first], (-1, 3)).tolist(), strict=True)),
    }


def _intervals(title: str, table: pd.DataFrame, column: str, centre: float) -> dict[str, Any]:
    """Return a chart of estimates with their intervals, drawn as differences from `centre`."""
    estimates = table[[column, f"{column}_low", f"{column}_high"]].to_numpy()
    rows = [
        MarkRow(name, [Mark(*(each - centre))], number(each[0]), "–".join(map(number, each[1:])))
        for name, each in zip(table["name"], estimates, strict=True)
    ]
    axis = number_axis(np.append(estimates - centre, 0), style="+", most=3)
    return {"title": title, "rows": rows, "axis": axis}
