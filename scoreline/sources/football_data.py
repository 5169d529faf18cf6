"""Recognises football-data.co.uk's files, and reads the bookmakers' prices under its headings."""

import datetime as dt
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from scoreline.sources.cells import plain, read_odds
from scoreline.sources.records import MatchRecord, Price
from scoreline.sources.tabular import cell_at, heading_key

# The site gives every kick-off in British time.
ZONE = ZoneInfo("Europe/London")
# The site warns that Pinnacle's prices are out of date from this day.
PINNACLE_STALE_FROM = dt.date(2025, 7, 23)
_LAYOUTS = (
    {"div", "fthg", "ftag"},
    {"div", "hometeam", "awayteam", "b365h"},
    {"country", "league", "hg", "ag"},
    {"country", "league", "maxh", "avgh"},
)
# Each market has its line, and each selection the ending of its heading.
_MARKETS = {
    "result": (None, {"home": "h", "draw": "d", "away": "a"}),
    "total": (2.5, {"over": ">2.5", "under": "<2.5"}),
}
# A heading begins with its bookmaker, and a closing price adds a C.
_PINNACLE = ("ps", "p")
_AVERAGE = ("avg", "bbav")


def is_football_data(headings: Sequence[str]) -> bool:
    keys = set(map(heading_key, headings))
    return any(layout <= keys for layout in _LAYOUTS)


class PriceColumns:
    """A file's columns of early and closing prices, for each market and bookmaker."""

    def __init__(self, headings: Sequence[str]) -> None:
        places = {plain(heading): place for place, heading in enumerate(headings)}
        self._prices = {
            (market, closing): {
                bookmaker: [places[name] for name in names]
                for bookmaker in _PINNACLE + _AVERAGE
                if (names := [bookmaker + "c" * closing + end for end in selections.values()])
                and all(name in places for name in names)
            }
            for market, (_, selections) in _MARKETS.items()
            for closing in (False, True)
        }

    def add_to(self, match: MatchRecord, row: Sequence[str]) -> None:
        """Give the match its prices, and their closing ones as its odds unless it has some."""
        is_stale = match.date is not None and match.date >= PINNACLE_STALE_FROM
        bookmakers = _AVERAGE + _PINNACLE if is_stale else _PINNACLE + _AVERAGE
        for (market, closing), places in self._prices.items():
            if not places:
                continue
            offers = (
                read_odds(*(cell_at(row, place) for place in places[bookmaker]))
                for bookmaker in bookmakers
                if bookmaker in places
            )
            if not (odds := next(filter(None, offers), None)):
                continue
            line, selections = _MARKETS[market]
            match.prices += tuple(
                Price(market, selection, line, price, closing)
                for selection, price in zip(selections, odds, strict=True)
            )
            if closing and market == "result":
                match.odds = match.odds or (odds[0], odds[1], odds[2])
            elif closing:
                match.total_odds = match.total_odds or (odds[0], odds[1])
