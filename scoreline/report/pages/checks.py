"""Why a season's numbers can be trusted: sources, the sampler's health, and a predictive check."""

from typing import Any

import numpy as np

from scoreline.models.base import Posterior
from scoreline.report.bands import Bands
from scoreline.report.charts.axes import number_axis
from scoreline.report.charts.plots import STYLES, Mark, MarkRow, Plot, thinned
from scoreline.report.language import _
from scoreline.report.rendering import interval, number
from scoreline.report.season_view import SeasonView, stacked

_TRACE_POINTS = 80


def values(
    season: SeasonView, posterior: Posterior | None, matrices: dict[str, np.ndarray]
) -> dict[str, Any]:
    return {
        "sources": season.rows("sources"),
        "notices": season.rows("notices", ["kind", "message"]),
        "predictive": _predictive(season, matrices),
        "diagnostics": posterior and posterior.diagnostics,
        "traces": _traces(season, posterior) if posterior else {},
    }


def count_interval(chances: np.ndarray) -> np.ndarray:
    """Return the 5% and 95% points of each column's count, if each row is an independent trial."""
    counts = np.zeros((len(chances) + 1, chances.shape[1]))
    counts[0] = 1
    for chance in chances:
        moved = counts[:-1] * chance
        counts *= 1 - chance
        counts[1:] += moved
    return np.array([(counts.cumsum(axis=0) < level).sum(axis=0) for level in (0.05, 0.95)])


def _traces(season: SeasonView, posterior: Posterior) -> dict[str, Plot]:
    """Trace two quantities of the whole league, and then the best attack and defence."""
    league = {"intercept": _("Scoring level"), "home": _("Home advantage")}
    traced = {}
    for name, title in (league | {"attack": _("Attack"), "defence": _("Defence")}).items():
        if (draws := posterior.draws.get(name)) is None:
            continue
        if draws.ndim == 3:
            best = draws.mean(axis=(0, 1)).argmax()
            draws, title = draws[..., best], f"{title}: {season.team(posterior.teams[best]).name}"
        kept = thinned(draws.shape[1], _TRACE_POINTS)
        steps, chains = number_axis([0, draws.shape[1]], most=3), draws[:, kept]
        plot = traced[title] = Plot(steps, number_axis(chains, most=4))
        for chain, style in zip(chains, np.resize(STYLES, len(chains)), strict=True):
            plot.line(kept + 1, chain, f"{style} trace")
        names = [_("Chain %(number)s", number=position + 1) for position in range(len(chains))]
        texts = ([number(value, ".3f") for value in chain] for chain in chains.tolist())
        plot.describe([_("Iteration"), *names], zip(kept + 1, *texts, strict=True), kept + 1)
    return traced


def _predictive(season: SeasonView, by_id: dict[str, np.ndarray]) -> dict[str, dict[str, Any]]:
    played = [f for f in season.fixtures if f.in_sample and f.status == "played"]
    if not (played := [each for each in played if each.match_id in by_id]):
        return {}
    matrices = stacked([by_id[each.match_id] for each in played])
    bands = Bands.suiting(matrices, season.sport)
    home, away = np.array([each.score for each in played]).T
    grids, scores = bands.grids(matrices), bands.score_labels
    margins = bands.margin_labels, bands.margins(matrices), bands.of_margin(home - away)
    return {
        _("Home side’s score"): _check(scores, grids.sum(axis=2), bands.of_score(home)),
        _("Away side’s score"): _check(scores, grids.sum(axis=1), bands.of_score(away)),
        _("Winning margin"): _check(*margins),
    }


def _check(labels: list[str], chances: np.ndarray, happened: np.ndarray) -> dict[str, Any]:
    real, (lows, highs) = np.bincount(happened, minlength=len(labels)), count_interval(chances)
    rows = [
        MarkRow(
            label,
            [Mark(np.nan, low, high, "first wide"), Mark(count, style="ink")],
            str(count),
            interval(low, high, ".0f"),
        )
        for label, count, low, high in zip(labels, real, lows, highs, strict=True)
    ]
    return {"rows": rows, "axis": number_axis(np.r_[0, 4, real, highs])}
