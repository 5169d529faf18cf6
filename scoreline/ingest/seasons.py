"""Which season each of a source's rows belongs to."""

import datetime as dt
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from statistics import mean, median_low

from scoreline.competitions.competition import Competition
from scoreline.competitions.season_names import (
    is_split,
    parse_season,
    season_order,
    split_season,
    start_year,
)
from scoreline.errors import InputError
from scoreline.ingest.match import Match
from scoreline.sources.dates import full_year

SeasonOf = Callable[[dt.date], str]

_LONGEST_SEASON = dt.timedelta(days=400)
# Postponed matches and play-offs may run this far into the calendar's next season.
_OVERRUN = dt.timedelta(days=120)
_SHORTEST_SUMMER_BREAK = 21
# Within a season, one match seldom follows another by more days than this.
_USUAL_STEP = 31
# An autumn-to-spring season starts between these two days.
_EARLIEST_START, _LATEST_START = (6, 21), (11, 30)


def group_by_season(
    rows: Sequence[Match],
    competition: Competition,
    season: str | None,
    layout: str,
    stored: Callable[[], Sequence[Match]],
) -> dict[str, list[Match]]:
    """Replace each row's label, if any, by its season's name, and group the rows, oldest first.

    `season` names rows that nothing else places. `stored` gives matches that these may follow on.
    """
    labelled = defaultdict(list)
    label = ""
    for row in rows:
        # People write a season once, above or beside its matches.
        inherits = not competition.has_calendar and any(
            not row.date or _fits(row.date, name, competition) for name in _seasons_meant_by(label)
        )
        label = row.season or (label if inherits else "")
        labelled[label].append(row)
    for label, group in labelled.items():
        name = _season_of_label(label, group, competition)
        for row in group:
            row.season = name or ""

    if dated := [row for row in rows if row.date and not row.season]:
        season_of = cache(_season_by_date(dated, competition, season, layout, stored))
        for row in dated:
            row.season = season_of(row.date)
        _doubt_lone_years(dated)
    names = sorted({row.season for row in rows} - {""}, key=season_order)
    seasons = defaultdict(list)
    for row in rows:
        row.season = row.season or _undated_season(row, season, names)
        seasons[row.season].append(row)
    if not season:
        _merge_mistyped_seasons(seasons, competition)
    return {name: seasons[name] for name in sorted(seasons, key=season_order)}


@cache
def _seasons_meant_by(label: str) -> list[str]:
    """Return the seasons that a label may mean: `1920` is a year, or a code for 2019-20."""
    texts = [label]
    if code := re.fullmatch(r"(\d\d)[-/]?(\d\d)", label):
        texts.append(f"{full_year(int(code[1]))}-{code[2]}")
    names = []
    for text in texts:
        with suppress(InputError):
            names.append(parse_season(text))
    return list(dict.fromkeys(names))


def _season_of_label(label: str, rows: Sequence[Match], competition: Competition) -> str | None:
    """Return the season that a label names, or None where the dates must decide."""
    dates = Counter(row.date for row in rows if row.date)
    for name in (candidates := _seasons_meant_by(label)):
        strays = {date for date in dates if not _fits(date, name, competition)}
        if 4 * sum(dates[date] for date in strays) > dates.total():
            continue
        # In a winter league, `2019` may be the year in which a season starts or the one it ends.
        if dates and name.isdigit() and competition.has_calendar and not _exists(name, competition):
            usual = competition.season_of(median_low(dates.elements()))
            strays = {date for date in dates if not _fits(date, usual, competition)}
            is_mixed = 4 * sum(dates[date] for date in strays) > dates.total()
            if is_mixed or all(date.year == int(name) for date in dates):
                return None
            name = usual
        for row in rows if strays else ():
            if (
                row.date
                and row.date in strays
                and not _fits(row.date - _OVERRUN, name, competition)
            ):
                _doubt_date(row, f"its date, {row.date}, is not in the season {label}")
        return competition.seasons(name)[0]
    if candidates:
        around = median_low(dates.elements())
        raise InputError(
            f"matches around {around} are labelled as the season {label}; correct one or the other"
        )
    return None


def _fits(date: dt.date, name: str, competition: Competition) -> bool:
    """Say whether a match on that date could belong to the season called `name`."""
    year = start_year(name)
    if not competition.has_calendar:
        if is_split(name):
            return dt.date(year, 5, 1) <= date < dt.date(year + 1, 11, 1)
        return dt.date(year - 1, 7, 1) <= date < dt.date(year + 1, 9, 1)
    possible = {competition.season_of(date), competition.season_of(date - _OVERRUN)}
    if name.isdigit() and name not in possible:
        return not possible.isdisjoint([split_season(year - 1), split_season(year)])
    return name in possible


def _exists(name: str, competition: Competition) -> bool:
    with suppress(InputError):
        return competition.seasons(name) == [name]
    return False


def _doubt_date(row: Match, reason: str) -> None:
    row.doubt, row.date, row.kickoff = reason, None, None


def _doubt_lone_years(rows: Sequence[Match]) -> None:
    """In a file in order of date, doubt a lone row that only its year parts from a neighbour."""
    dated = [(row.date, row) for row in rows if row.date]
    steps = [(after - before).days for (before, _), (after, _) in pairwise(dated)]
    way = max((1, -1), key=lambda way: sum(way * step > 0 for step in steps))
    if sum(0 <= way * step <= _USUAL_STEP for step in steps) < 0.8 * len(steps):
        return
    for place, (date, row) in enumerate(dated):
        around = steps[max(place - 1, 0) : place + 1]
        if all(way * step >= 0 for step in around) or min(map(abs, around)) <= 2 * _USUAL_STEP:
            continue
        for day, neighbour in dated[max(place - 1, 0) : place + 2]:
            years = abs((date - day).days) / 365.25
            is_anniversary = round(years) and abs(years - round(years)) < _USUAL_STEP / 365.25
            if is_anniversary and neighbour.season != row.season:
                _doubt_date(row, f"its date, {date}, is in another year than the rows around it")
                row.season = neighbour.season


def _undated_season(row: Match, season: str | None, dated: list[str]) -> str:
    if len(dated) == 1 or (dated and row.status != "played"):
        return dated[-1]
    if season and not dated:
        return season
    remedy = "give it a date or a season" if dated else "give --season"
    raise InputError(f"nothing says which season {row.home} v {row.away} is in; {remedy}")


def _merge_mistyped_seasons(seasons: dict[str, list[Match]], competition: Competition) -> None:
    """Move to the largest season those rows whose mistyped year would make a season of its own."""
    largest = max(seasons, key=lambda name: sum(not row.doubt for row in seasons[name]))
    for name, rows in list(seasons.items()):
        if name != largest and len(rows) <= 3:
            is_stray = not any(row.has_result for row in rows) and _is_far(name, seasons)
            if is_stray or all(row.doubt for row in rows) or not _exists(name, competition):
                for row in seasons.pop(name):
                    _doubt_date(row, f"its date, {row.date}, is far from every other match")
                    row.season = largest
                    seasons[largest].append(row)


def _is_far(name: str, seasons: dict[str, list[Match]]) -> bool:
    """Say whether the season's first row is dated far from every row of the other seasons."""
    date = seasons[name][0].date
    others = [row.date for other, rows in seasons.items() if other != name for row in rows]
    # Several fixtures may open the next season, but not one after that.
    days = 180 if len(seasons[name]) == 1 else _LONGEST_SEASON.days
    return date is not None and all(abs((date - day).days) > days for day in others if day)


def _season_by_date(
    rows: Sequence[Match],
    competition: Competition,
    season: str | None,
    layout: str,
    stored: Callable[[], Sequence[Match]],
) -> SeasonOf:
    dates = sorted(row.date for row in rows if row.date)
    middle, is_short = median_low(dates), dates[-1] - dates[0] <= _LONGEST_SEASON
    # A site's page or file is one season, even one that overran its calendar.
    is_one = layout == "wikipedia" or (is_short and layout in ("football-data", "openfootball"))
    if competition.has_calendar:
        return (lambda _: competition.season_of(middle)) if is_one else competition.season_of
    if season:
        season_of = _season_by_breaks(rows, (), is_split(season))
        found = set(map(season_of, set(dates)))
        is_all = is_short and (is_one or season not in found) and _fits(middle, season, competition)
        is_near = abs(middle.year - start_year(season) - is_split(season) / 2) <= 1
        return (lambda _: season) if is_all and is_near else season_of
    first, last = dates[0] - _LONGEST_SEASON, dates[-1] + _LONGEST_SEASON
    near = [match for match in stored() if match.date and first <= match.date <= last]
    # Only football-data's autumn-to-spring leagues come without a season column.
    season_of = _season_by_breaks(rows, near, is_short and layout == "football-data")
    return (lambda _: season_of(middle)) if is_one else season_of


def _season_by_breaks(rows: Sequence[Match], stored: Sequence[Match], is_winter: bool) -> SeasonOf:
    """Turn seasons over at New Year or in the summer break. A stored season keeps its name."""
    dated = [(match.date, match) for match in (*rows, *stored) if match.date]
    days = sorted({date for date, _ in dated})
    starts = [_autumn_start(days, year) for year in range(days[0].year, days[-1].year + 1)]

    def winter_year(date: dt.date) -> int:
        return days[0].year - 1 + bisect_right(starts, date)

    def calendar_year(date: dt.date) -> int:
        return date.year

    def entrants(year_of: Callable[[dt.date], int]) -> int:
        return len({(year_of(date), team) for date, m in dated for team in (m.home, m.away)})

    def usual_break(year_of: Callable[[dt.date], int]) -> float:
        return mean([(b - a).days for a, b in pairwise(days) if year_of(a) != year_of(b)] or [999])

    # The right turnover mixes fewer teams or, where the teams never change, has the longer break.
    ratio = entrants(winter_year) / entrants(calendar_year)
    is_winter |= any(is_split(match.season) for match in stored) or ratio < 0.95
    is_winter |= ratio < 1.05 and usual_break(winter_year) > usual_break(calendar_year)
    year_of = winter_year if is_winter else calendar_year
    votes = Counter((year_of(match.date), match.season) for match in stored if match.date)
    names = {year: name for (year, name), _ in reversed(votes.most_common())}
    # A stored name goes to the year that holds most of its matches, and to no other.
    years = {name: year for (year, name), _ in reversed(votes.most_common())}
    names = {year: name for year, name in names.items() if years[name] == year}
    spell = split_season if is_winter else str
    return lambda date: names.get(year_of(date)) or spell(year_of(date))


def _autumn_start(days: list[dt.date], year: int) -> dt.date:
    """Return the day after that year's summer break, taking the league for a winter one."""
    earliest, latest = dt.date(year, *_EARLIEST_START), dt.date(year, *_LATEST_START)
    gaps = [
        ((day - before).days, day)
        for before, day in pairwise([dt.date.min, *days])
        if earliest <= day <= latest
    ]
    length, day = max(gaps, default=(0, latest))
    is_overrun = length < _SHORTEST_SUMMER_BREAK and days[-1] <= latest
    return latest + dt.timedelta(days=1) if is_overrun else day
