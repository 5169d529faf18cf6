"""The clubs of several leagues on one scale, from the fit of a pool such as `clubs`."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from scoreline.competitions.season_names import season_order
from scoreline.errors import InputError
from scoreline.report.language import _, translated
from scoreline.report.pages.teams import ranking_of
from scoreline.report.rendering import day
from scoreline.report.season_view import SeasonView
from scoreline.report.strength import by_team, in_scores, strongest_first
from scoreline.report.team_links import TeamLink, shown_names
from scoreline.settings import Settings
from scoreline.storage.commits import FitCommit, path_part
from scoreline.storage.store import Store

_MOST_CLUBS = 1000


class Ranking(NamedTuple):
    title: str
    path: str
    fit: FitCommit


def stored_rankings(settings: Settings, store: Store, competitions: set[str]) -> list[Ranking]:
    """Return the latest fit of each pool, which has ratings but is none of the `competitions`."""
    fits = sorted(store.current("ratings"), key=lambda fit: season_order(fit.season))
    latest = {fit.competition or "": fit for fit in fits if fit.competition not in competitions}
    return [
        Ranking(_title(settings, name), f"rankings/{path_part(name)}.html", fit)
        for name, fit in sorted(latest.items())
    ]


def _title(settings: Settings, name: str) -> str:
    # This is imported late, as most stores have no pool.
    from scoreline.competitions.catalogue import load_competition

    with suppress(InputError):
        return load_competition(name, settings.competitions).title
    return name


def values(store: Store, ranking: Ranking, competitions: list[SeasonView]) -> dict[str, Any]:
    ratings = store.load_arrow(ranking.fit, "ratings").to_pylist()
    attack, defence = by_team(ratings, "attack"), by_team(ratings, "defence")
    shared = {row["parameter"]: row["mean"] for row in ratings if not row["team"]}
    # Neutral ground lies half way between being away and being at home.
    level = shared.get("intercept", 0) + shared.get("home", 0) / 2
    found = {
        name: in_scores(np.exp(level), row["mean"], defence[name]["mean"])
        for name, row in attack.items()
    }
    strengths = strongest_first(found)
    # A club is linked to the competition in which it plays most, which is its league.
    football = [season for season in competitions if season.sport == "football"]
    football.sort(key=lambda season: season.matches.details.matches / max(len(season.teams), 1))
    leagues = {name: season for season in football for name in season.teams if name in strengths}
    teams = {
        name: leagues[name].team(name) if name in leagues else TeamLink(*shown_names(name, None))
        for name in strengths
    }
    title = _("Rankings: %(pool)s", pool=translated(ranking.title))
    as_of = _("As of %(day)s", day=day(ratings[0]["as_of"]))
    labels = [team.name for team in teams.values()]
    credits = dict.fromkeys(credit for each in leagues.values() for credit in each.credits)
    return {
        "rows": [(teams[n], each, leagues.get(n)) for n, each in strengths.items()][:_MOST_CLUBS],
        "title": title,
        "as_of": as_of,
        "credits": list(credits),
        "downloads": {"ranking": ranking_of(title, as_of, strengths, labels)},
    }
