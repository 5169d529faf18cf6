"""Which seasons a competition has, and which dates belong to each."""

import datetime as dt
from dataclasses import dataclass, field

from scoreline.competitions.season_names import (
    is_split,
    parse_span,
    season_order,
    split_season,
    start_year,
)
from scoreline.competitions.specs import CalendarEra
from scoreline.errors import InputError

_EARLIEST_YEAR, _LATEST_YEAR = 1800, 2200


@dataclass(frozen=True)
class Calendar:
    """A competition's seasons. With no eras, any is accepted, and seasons are calendar years."""

    name: str
    eras: tuple[CalendarEra, ...] = field(repr=False)

    @property
    def has_calendar(self) -> bool:
        return bool(self.eras)

    def seasons(self, spec: str) -> list[str]:
        """Return the seasons of `2015..2018`, `2019-20..2024-25` or `2018`, oldest first."""
        first, last = parse_span(spec)
        if not first or not last:
            raise InputError(f"{spec!r} needs a first and a last season, like 2015..2018")
        first, last = self._resolve(first), self._resolve(last)
        if season_order(first) > season_order(last):
            raise InputError(f"{spec!r} runs backwards; write {last}..{first}")
        if first == last:
            return [first]
        if not self.eras and is_split(first) != is_split(last):
            raise InputError(f"{spec!r} mixes two kinds of season; write both ends the same way")
        return [
            season
            for year in range(start_year(first), start_year(last) + 1)
            for season in self._starting_in(year, like=first)
            if season_order(first) <= season_order(season) <= season_order(last)
        ]

    def seasons_before(self, season: str, count: int) -> list[str]:
        """Return the `count` seasons before `season`, or as many as there are, oldest first."""
        earlier: list[str] = []
        for year in range(start_year(season), _EARLIEST_YEAR, -1):
            if len(earlier) >= count:
                break
            found = self._starting_in(year, like=season)
            earlier[:0] = [one for one in found if season_order(one) < season_order(season)]
        return earlier[max(len(earlier) - count, 0) :]

    def season_of(self, date: dt.date) -> str:
        """Return a date's season, or the name that it would have if it is outside the calendar."""
        day = dt.date(date.year, date.month, date.day)
        for season in reversed(self._starting_in(day.year - 1) + self._starting_in(day.year)):
            turnover = self._day(season, "turnover")
            # Unless the next begins first, a season lasts a year, or to the end of its last year.
            within_a_year = day < turnover.replace(year=turnover.year + 1)
            if turnover <= day and (within_a_year or day.year <= turnover.year + is_split(season)):
                return season
        if not is_split(self._first()):
            return str(day.year)
        return split_season(day.year - (day.month < 7))

    def current_season(self, today: dt.date) -> str:
        season = self.season_of(today)
        if season in self._starting_in(start_year(season), like=season):
            return season
        return next(iter(self.seasons_before(season, 1)), self._first())

    def season_start(self, season: str) -> dt.date:
        """Return roughly when play begins."""
        return max(self._day(season, "starts"), self._day(season, "turnover"))

    def _day(self, season: str, key: str) -> dt.date:
        stated = [getattr(era, key) for era in self.eras if era.covers(season)]
        month_day = next(filter(None, reversed(stated)), "07-01" if is_split(season) else "01-01")
        return dt.date.fromisoformat(f"{start_year(season)}-{month_day}")

    def _starting_in(self, year: int, like: str = "") -> list[str]:
        """Return the seasons that start in `year`. With no eras, one is spelt as `like` is."""
        if not self.eras:
            return [split_season(year) if is_split(like) else str(year)]
        found = set()
        for era in self.eras:
            # An era's seasons are spelt as its ends are.
            end = era.seasons[0] or era.seasons[1] or ""
            season = split_season(year) if is_split(end) else f"{year}{end[4:]}"
            if era.covers(season):
                found.add(season)
        return sorted(found, key=season_order)

    def _first(self) -> str:
        years = range(_EARLIEST_YEAR, _LATEST_YEAR)
        return next(season for year in years for season in self._starting_in(year))

    def _resolve(self, season: str) -> str:
        """Return the season that a name means. A bare year means the one that starts in it."""
        found = self._starting_in(start_year(season))
        if not self.eras or season in found:
            return season
        if found and season.isdigit():
            return found[-1]
        if found:
            hint = f"did you mean {' or '.join(found)}?"
        elif season_order(season) < season_order(self._first()):
            hint = f"its first is {self._first()}"
        else:
            hint = f"the latest before it is {self.seasons_before(season, 1)[0]}"
        raise InputError(f"{self.name} has no season {season}; {hint}")
