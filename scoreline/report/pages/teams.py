"""A season's ratings: the teams by strength, attack against defence, and how they moved."""

from typing import Any

import numpy as np
import pandas as pd

from scoreline.report.charts.axes import date_axis, day_numbers, number_axis
from scoreline.report.charts.downloads import ChartDownload, HeatMap
from scoreline.report.charts.lines import strength_plot
from scoreline.report.charts.plots import Mark, MarkRow, Plot, readings, thinned
from scoreline.report.charts.scatter import scatter
from scoreline.report.language import _
from scoreline.report.pages.tables import subtitle
from scoreline.report.rendering import day, interval, number
from scoreline.report.season_view import SeasonView
from scoreline.report.strength import Strength, by_team

_SMALLEST_RADIUS, _LARGEST_RADIUS, _EVEN_RADIUS = 3.5, 10, 5.5
# The charts of a larger competition show only its strongest teams.
_MOST_CHARTED = 36
_MOST_DATES = 50

Ratings = dict[str, dict[str, Any]]


def values(season: SeasonView) -> dict[str, Any]:
    assert season.strengths is not None
    ratings, names = season.ratings, list(season.strengths.latest)[:_MOST_CHARTED]
    attack, defence = by_team(ratings, "attack"), by_team(ratings, "defence")
    home_model, home = _home_advantages(season)
    forests = {_("Attack"): attack, _("Defence"): defence, _("Home advantage"): home}
    places = np.array([(attack[name]["mean"], defence[name]["mean"]) for name in names])
    scatters = _scatters(season, names, places, home)
    numbers = pd.DataFrame({"team": names, "attack": places[:, 0], "defence": places[:, 1]})
    title = _("Attack against defence")
    return {
        **scatters,
        "is_cut_short": len(names) < len(season.strengths.latest),
        "home_model": home_model,
        "forests": {name: _forest(season, names, rows) for name, rows in forests.items() if rows},
        "paths": _paths(season, names),
        "parameters": [row for row in ratings if row["team"] is None],
        "downloads": {
            "attack-defence": ChartDownload(title, scatters["wide"], numbers, subtitle(season)),
            "strength": ranking_download(season),
        },
    }


def ranking_download(season: SeasonView) -> ChartDownload:
    assert season.strengths is not None
    strengths = season.strengths.latest
    labels = [season.team(name).name for name in strengths]
    return ranking_of(_("Teams by strength"), subtitle(season), strengths, labels)


def ranking_of(
    title: str, subtitle: str, strengths: dict[str, Strength], labels: list[str]
) -> ChartDownload:
    """Return a picture of the strongest teams, with the numbers of them all."""
    rows = [(name, *each) for name, each in strengths.items()]
    numbers = pd.DataFrame(rows, columns=["team", "expected_margin", "scored", "conceded"])
    top, low, high = rows[:_MOST_CHARTED], rows[-1][1], rows[0][1]
    grid = HeatMap(
        [f"{place}. {name}" for place, name in enumerate(labels[:_MOST_CHARTED], 1)],
        [_("Strength"), _("For"), _("Against")],
        [[number(row[1], "+.2f"), number(row[2]), number(row[3])] for row in top],
        [[(row[1] - low) / (high - low or 1), 0, 0] for row in top],
    )
    return ChartDownload(title, grid, numbers, subtitle)


def _home_advantages(season: SeasonView) -> tuple[str | None, Ratings]:
    """Return each team's own, from the shown fit or else from any other that has them."""
    for fit in sorted(season.fits, key=lambda fit: fit is not season.fit):
        if home := by_team(season.store.load_arrow(fit, "ratings").to_pylist(), "home"):
            return fit.model, home
    return None, {}


def _scatters(
    season: SeasonView, names: list[str], places: np.ndarray, home: Ratings
) -> dict[str, Any]:
    teams = season.named(names)
    edges = pd.Series([home[name]["mean"] if name in home else np.nan for name in names])
    # A marker's area, not its width, grows in step with the advantage.
    share = (edges - edges.min()) / (edges.max() - edges.min())
    areas = _SMALLEST_RADIUS**2 + share * (_LARGEST_RADIUS**2 - _SMALLEST_RADIUS**2)
    radii = np.sqrt(areas).fillna(_EVEN_RADIUS).round(1).to_numpy()
    axes = (
        number_axis(places[:, 0], _("Better attack →"), style="+", most=6, margin=0.12),
        number_axis(places[:, 1], _("↑ Better defence"), style="+", most=6, margin=0.12),
    )
    height = int(np.clip(200 + 16 * len(teams), 320, 800))
    rows = [
        (team, number(attack, "+.2f"), number(defence, "+.2f"))
        for team, (attack, defence) in zip(teams, places, strict=True)
    ]
    return {
        "wide": scatter(teams, places, radii, axes, (860, height), japanese=True),
        "narrow": scatter(teams, places, radii, axes, (320, height), japanese=False),
        "points": readings(axes, [_("Team"), _("Attack"), _("Defence")], rows, *places.T),
    }


def _forest(season: SeasonView, names: list[str], ratings: Ratings) -> dict[str, Any]:
    shown = sorted((ratings[name] for name in names if name in ratings), key=lambda r: -r["mean"])
    rows = [
        MarkRow(
            season.team(row["team"]),
            [Mark(row["mean"], row["q05"], row["q95"])],
            number(row["mean"], "+.2f"),
            interval(row["q05"], row["q95"]),
        )
        for row in shown
    ]
    ends = [row[end] for row in shown for end in ("q05", "q95")]
    return {"rows": rows, "axis": number_axis([0, *ends], style="+")}


def _paths(season: SeasonView, names: list[str]) -> Plot | None:
    assert season.strengths is not None
    history = season.strengths.history
    if len(history.dates) < 2:
        return None
    kept = thinned(len(history.dates), _MOST_DATES)
    dates = [history.dates[position] for position in kept]
    margins = np.array([history.margins[name][kept] for name in names])
    labels, shown = list(map(day, dates)), [season.team(name).name for name in names]
    return strength_plot(date_axis(dates), day_numbers(dates), _("Date"), labels, shown, margins)
