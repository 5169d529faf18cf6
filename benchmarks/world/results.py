"""The real matches behind the pages that the outside data has no saved copy of."""

import datetime as dt
import re
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache

import pandas as pd

from scoreline.competitions.competition import Competition
from scoreline.competitions.specs import Source
from scoreline.sources.layouts import parse_source
from scoreline.sources.records import MatchRecord
from tests.support.shared_data import SHARED_DATA

# These are the events of World Rugby's file that each of Wikipedia's pages lists.
_RUGBY_EVENTS = {
    "*Six_Nations*": r"^(?:\d+ )?Six Nations",
    "*Rugby_Europe*": "Rugby Europe (?:International|Trophy)",
    "*Rugby_Championship": "Rugby Championship",
    "*mid-year*": "^Men's Internationals",
    "*end-of-year*": "^Autumn Nations",
    "*World_Cup*": r"^Rugby World Cup \d+$",
}


def saved_file(source: Source) -> bytes | None:
    """Return the saved copy of a source's file, as it was once its season was over."""
    *_, folder, name = f"/{getattr(source, 'path', '/')}".split("/")
    places = [
        f"football-data/{name.removesuffix('.csv')}/{folder}.csv",
        f"football-data/{name}",
        f"football-data-new/{name}",
        f"cups/uefa/{folder}_{name}",
        f"cups/england/{folder}_{name}",
        f"international/{name}",
        f"international/wc{folder}.json",
    ]
    paths = (SHARED_DATA / place for place in places)
    return next((path.read_bytes() for path in paths if path.is_file()), None)


def real_matches(competition: Competition, season: str, source: Source) -> list[MatchRecord]:
    """Return all that `source` would list of a season once it was over."""
    title = getattr(source, "title", "")
    match competition.name:
        case "emperors-cup":
            return _saved(f"cups/japan/{season}_allmatch_result-EmperorsCup.csv")
        case "j-league-cup":
            return _saved(f"cups/japan/{season}_allmatch_result-JLeagueCup.csv")
        case "urc":
            return _saved(f"rugby/club/urc-20{season[-2:]}.csv")
        case "premiership-rugby":
            return _saved(f"rugby/premiership/20{season[-2:]}.csv")
        case "super-rugby":
            return _saved(f"wikipedia/rugby/{title}.html")
        case "six-nations" | "rugby-international" | "rugby-world-cup":
            return _rugby_internationals(season, title)
    content = saved_file(competition.sources(season)[0])
    matches = [
        each
        for each in (_parsed(content) if content else [])
        if re.sub("/(20)?", "-", each.season or season) == season
    ]
    if title.endswith("_phase"):
        in_league = title.endswith("league_phase")
        return [each for each in matches if (each.stage or "").startswith("League") == in_league]
    return matches


def as_known(matches: list[MatchRecord], day: dt.date, scheduled: int | None) -> list[MatchRecord]:
    """Turn the results from `day` on into fixtures, and leave out ties that are not drawn yet.

    A league lists its first `scheduled` matches from the start.
    """
    drawn_until = day + dt.timedelta(days=21)
    in_order = sorted((each for each in matches if each.date), key=lambda each: each.date)
    return [
        each
        if each.date < day
        else replace(each, home_score=None, away_score=None, shootout=None, extra_time=None)
        for number, each in enumerate(in_order)
        if each.date < drawn_until or (not each.playoff and number < (scheduled or len(matches)))
    ]


def _saved(path: str) -> list[MatchRecord]:
    return _parsed((SHARED_DATA / path).read_bytes()) if (SHARED_DATA / path).exists() else []


@cache
def _parsed(content: bytes) -> list[MatchRecord]:
    return parse_source(content).matches


@cache
def _world_rugby() -> pd.DataFrame:
    return pd.read_csv(SHARED_DATA / "rugby/world_rugby_mens_matches.csv").query("status == 'C'")


def _rugby_internationals(year: str, title: str) -> list[MatchRecord]:
    event = next(event for pages, event in _RUGBY_EVENTS.items() if fnmatch(title, pages))
    rows = _world_rugby()
    rows = rows[rows["date"].str.startswith(year) & rows["event"].str.contains(event)]
    if "World_Cup" in title:
        pools = rows["phase"].str.startswith("Pool", na=False)
        rows = rows[rows["phase"] == f"Pool {title[-1]}" if "Pool" in title else ~pools]
    return [
        MatchRecord(
            *(row.team1, row.team2, "played", int(row.score1), int(row.score2)),
            date=dt.date.fromisoformat(row.date),
            stage=row.phase if "World_Cup" in title else None,
            venue=f"{row.venue}, {row.venue_country}",
        )
        for row in rows.itertuples()
    ]
