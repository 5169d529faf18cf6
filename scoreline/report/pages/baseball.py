"""A baseball season's page: run expectancy, and what follows from it."""

from typing import Any

import numpy as np
import pandas as pd

from scoreline.report.charts.axes import number_axis
from scoreline.report.charts.downloads import ChartDownload, HeatMap
from scoreline.report.charts.plots import Mark, MarkRow
from scoreline.report.language import _
from scoreline.report.pages import baseball_splits, baseball_tactics
from scoreline.report.pages.baseball_tables import (
    BASE_NAMES,
    OUT_NAMES,
    BaseballView,
    event_name,
    rows_of,
)
from scoreline.report.rendering import number

_MOST_RUNS = 4
_FEWEST_PLAYS = 30
_LEADERS = 10


def values(tables: BaseballView) -> dict[str, Any]:
    winning = baseball_tactics.win_expectancy(tables)
    return {
        "winning": winning,
        "counts": baseball_splits.counts(tables),
        "splits": baseball_splits.splits(tables),
        "steals": baseball_tactics.steals(tables),
        "bunts": baseball_tactics.bunts(tables),
        "agreement": _agreement(tables.states),
        "distributions": _distributions(tables.stored("run_distribution")),
        "run_values": _run_values(tables.stored("linear_weights")),
        "batters": _leaders(tables.stored("batters"), "batter_id", "plate_appearances"),
        "pitchers": _leaders(tables.stored("pitchers"), "pitcher_id", "batters_faced"),
        "sources": list(tables.sources.query("kind != 'rates'")["source_url"].unique()),
        "downloads": {"run-expectancy": _download(tables), "win-expectancy": winning["download"]},
    }


def _download(tables: BaseballView) -> ChartDownload:
    cells = np.array(list(tables.grid("markov").values()))
    texts = [[number(cell, ".3f") for cell in row] for row in cells]
    shades = (cells / (cells.max() or 1)).tolist()
    grid = HeatMap(list(map(_, BASE_NAMES.values())), list(map(_, OUT_NAMES)), texts, shades)
    subtitle = " ".join(filter(None, [tables.league, tables.name]))
    return ChartDownload(_("Expected runs"), grid, tables.states.drop(columns="season"), subtitle)


def _leaders(players: pd.DataFrame, id_column: str, chances: str) -> list[Any]:
    """Return the best by RE24, joined by the best by WPA, who are often relievers."""
    best = pd.concat(
        [
            players.nlargest(_LEADERS, "re24"),
            players.dropna(subset="wpa").nlargest(_LEADERS // 2, "wpa"),
        ]
    )
    best = best.drop_duplicates(id_column).sort_values("re24", ascending=False)
    return rows_of(best.assign(name=best["name"].fillna(best[id_column]), chances=best[chances]))


def _agreement(states: pd.DataFrame) -> dict[str, Any] | None:
    if not states["n"].any():
        return None
    gaps = states[["empirical", "empirical_low", "empirical_high"]].sub(states["markov"], axis=0)
    rows: dict[int, list[MarkRow]] = {0: [], 1: [], 2: []}
    for row, gap in zip(states.itertuples(), gaps.to_numpy(), strict=True):
        text = f"{number(row.empirical)} · {number(row.markov)}"
        rows[row.outs].append(MarkRow(row.bases, [Mark(*gap)], text))
    reach = gaps.abs().max(axis=None)
    return {"rows": rows, "axis": number_axis([-reach, reach], style="+", most=3)}


def _distributions(rows: pd.DataFrame) -> dict[int, dict[int, list[float]]]:
    """Return the chances of 0, 1, … runs, by outs and then bases."""
    chances = np.zeros((3, len(BASE_NAMES), _MOST_RUNS + 1))
    cells = rows["outs"], rows["bases"], rows["runs"].clip(upper=_MOST_RUNS)
    np.add.at(chances, cells, rows["probability"])
    return {outs: {mask: chances[outs, mask].tolist() for mask in BASE_NAMES} for outs in range(3)}


def _run_values(weights: pd.DataFrame) -> dict[str, Any]:
    # In a few games every play is rare, and tables made from frequencies count none.
    common = weights[weights["n"] >= min(_FEWEST_PLAYS, weights["n"].max() // 100)]
    rows = []
    for row in common.sort_values("run_value", ascending=False).itertuples():
        value = row.run_value
        bar = Mark(
            np.nan, min(value, 0), max(value, 0), f"solid {'first' if value > 0 else 'second'}"
        )
        rows.append(MarkRow(event_name(row.event), [bar], number(value, "+.3f")))
    return {"rows": rows, "axis": number_axis(np.r_[0, common["run_value"]], style="+")}
