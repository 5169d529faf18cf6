"""A season's front page: the races, this week's matches, and the table or the bracket."""

import datetime as dt
from typing import Any, NamedTuple

import pandas as pd

from scoreline.report import commands
from scoreline.report.charts.downloads import ChartDownload
from scoreline.report.charts.lines import chances_plot
from scoreline.report.charts.plots import STYLES, Plot
from scoreline.report.fixtures import coming, first_week, latest_results
from scoreline.report.language import _
from scoreline.report.outlook import Chance
from scoreline.report.pages import bracket, tables, teams
from scoreline.report.season_view import SeasonView
from scoreline.report.team_links import TeamLink

# A page leads with at most two races: the first of each of these lists that the season has.
_RACES = (("title", "promotion", "playoffs"), ("relegation", "grand-slam"))
_LEADERS = 4
_FEWEST_FIXTURES, _MOST_FIXTURES, _FIXTURES_ON_CARD = 6, 24, 4


class Race(NamedTuple):
    """The contest for one outcome, such as the title, among the teams likeliest to get it."""

    outcome: str
    title: str
    # These are the teams in the chart's order, each with its current chance if it has one.
    runners: list[tuple[TeamLink, Chance | None, str]]
    plot: Plot | None


def values(season: SeasonView) -> dict[str, Any]:
    races, groups = _races(season), tables.groups(season)
    ahead, results = _next_matches(season), latest_results(season)
    downloads = {race.outcome: _race_download(season, race) for race in races if race.plot}
    downloads |= tables.downloads(season, groups)
    if season.is_ranking:
        downloads["ranking"] = teams.ranking_download(season)
    return {
        **ahead,
        "latest": results[: max(len(ahead["upcoming"]), _FEWEST_FIXTURES)],
        "races": races,
        "groups": groups,
        "chances": tables.chances_apart(season, groups),
        "bracket": bracket.stages(season),
        "notices": season.rows("notices", ["kind", "message"]),
        "commands": commands.to_fit(season),
        "backtest_commands": commands.to_backtest(season),
        "downloads": downloads,
    }


def front_card(season: SeasonView) -> dict[str, Any]:
    ahead = _next_matches(season)
    return {
        **ahead,
        "season": season,
        "fixtures": (ahead["upcoming"] or latest_results(season))[:_FIXTURES_ON_CARD],
        "races": _races(season, plotted=False) if season.outlook.is_open else [],
    }


def _next_matches(season: SeasonView) -> dict[str, Any]:
    ahead, awaited = coming(season), [each for each in season.fixtures if each.is_awaited]
    week = first_week(ahead)
    if season.is_cut:
        title = _("After the cut-off")
    elif not ahead:
        title, week = _("Awaiting results"), first_week(awaited)
    elif ahead[0].date is None:
        # With no dates to go by, the matches that matter most come first.
        swings = {key: stakes[0].swing for key, stakes in season.outlook.stakes.items()}
        title, week = _("Still to play"), sorted(week, key=lambda f: -swings.get(f.match_id, 0))
    elif abs(ahead[0].date - season.today) < dt.timedelta(days=7):
        title = _("This week")
    else:
        title = _("Next matches")
    most = _MOST_FIXTURES if week and week[0].date else _FEWEST_FIXTURES
    return {"upcoming": week[:most], "upcoming_title": title}


def _races(season: SeasonView, plotted: bool = True) -> list[Race]:
    outlook, races = season.outlook, []
    titles = {
        "title": _("Title chances"),
        "promotion": _("Promotion chances"),
        "playoffs": _("Play-off chances"),
        "relegation": _("Relegation chances"),
        "grand-slam": _("Grand Slam chances"),
    }
    for outcomes in _RACES:
        if not (outcome := next((name for name in outcomes if name in outlook.history), None)):
            continue
        history = outlook.history[outcome]
        current = outlook.current.get(outcome, {}) if outlook.is_open else {}
        has_plot = plotted and len(history) > 1
        names = runners(list(history.values()) if has_plot else [current])
        plot = None
        if has_plot and names:
            lines = {season.team(n).name: [on.get(n) for on in history.values()] for n in names}
            plot = chances_plot(list(history), lines)
        keyed = zip(map(season.team, names), map(current.get, names), STYLES, strict=False)
        if names:
            races.append(Race(outcome, titles[outcome], list(keyed), plot))
    return races


def runners(history: list[dict[str, Chance]]) -> list[str]:
    """Return the latest leaders, every earlier favourite, and those who were once well placed."""
    orders = [
        sorted((team for team in on if on[team].probability), key=lambda t: -on[t].probability)
        for on in history
    ]
    peaks = {
        team: max(on[team].probability for on in history if team in on)
        for team in dict.fromkeys(team for order in orders for team in order)
    }
    by_peak = sorted(peaks, key=lambda team: -peaks[team])
    favourites = {order[0] for order in orders if order}
    names = [*orders[-1][:_LEADERS], *(team for team in by_peak if team in favourites)]
    return list(dict.fromkeys([*names, *by_peak[:_LEADERS]]))[: len(STYLES)]


def _race_download(season: SeasonView, race: Race) -> ChartDownload:
    assert race.plot is not None
    rows = [
        (date, team, *chance)
        for date, on_the_day in season.outlook.history[race.outcome].items()
        for team, chance in on_the_day.items()
    ]
    numbers = pd.DataFrame(rows, columns=["as_of", "team", "probability", "settled"])
    return ChartDownload(race.title, race.plot, numbers, tables.subtitle(season))
