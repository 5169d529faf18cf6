"""Dates, kick-off times and seasons as articles write them."""

import datetime as dt
import re

from scoreline.sources.dates import MONTHS
from scoreline.sources.wikipedia.scores import DASH

_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|ap(?:r|ril)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DAY = r"\d\d?(?!\d|:)"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        r"(?:(?P<year>\d{4})年 ?)?(?P<month>\d\d?)月 ?(?P<day>\d\d?)日",
        rf"\b(?P<month>{_MONTH})\.? (?P<day>{_DAY})(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
        rf"(?<![\d:])(?P<day>{_DAY})(?: ?(?:st|nd|rd|th))? (?P<month>{_MONTH})\b\.?{_YEAR}",
        rf"\b(?P<month>{_MONTH})\.? (?P<day>{_DAY})",
    )
]
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)\w*\W*$", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_MONTH_SLASH_DAY = re.compile(r"(?<![\d/])(?P<month>\d\d?)/(?P<day>\d\d?)(?![\d/])")
_OR = rf" ?(?:/|{DASH}|~|〜|・|or|and|to|&|または) ?"
_SEVERAL_DAYS = re.compile(
    rf"\d(?: (?:{_MONTH}))?{_OR}\d\d? (?:{_MONTH})\b"
    rf"|\b(?:{_MONTH}) \d\d?{_OR}(?:(?:{_MONTH}) )?{_DAY}"
    rf"|\d日?{_OR}(?:\d+月)?\d\d?日"
)
_CLOCK = re.compile(r"(?<![\d:+−-])([01]?\d|2[0-3]):([0-5]\d)(?: ?([ap])\.?m\b)?")
_OFFSET = re.compile(rf"\b(?:utc|gmt) ?(?:(\+|±|{DASH}) ?([01]?\d)(?:[:.]([0-5]\d))?)?")
# Only abbreviations that mean one offset wherever they are used.
_ZONE_HOURS = {"wet": 0, "cet": 1, "cest": 2, "sast": 2, "jst": 9, "aest": 10, "aedt": 11}
_ZONE_HOURS |= {"nzst": 12, "nzdt": 13}
_ZONE = re.compile(rf"\b(?:{'|'.join(_ZONE_HOURS)})\b")
_SEASON = re.compile(rf"(?<!\d)((?:18|19|20)\d\d)年?(?:(?:{DASH}|/)(?:\d\d)?(\d\d))?(?!\d)")
_FIRST_MONTH_OF_SPLIT_SEASON = 7


def season_in_title(words: str) -> str | None:
    """Read `2018` or `2023-24` from a title. A run of several years is no season."""
    found = _SEASON.search(words)
    if not found or (found[2] and int(found[2]) != (int(found[1]) + 1) % 100):
        return None
    return "-".join(filter(None, found.groups()))


def mentions_date(words: str) -> bool:
    return bool(_DIGIT.search(words) and _find_date(words.lower(), month_first=True))


def without_date(words: str) -> str:
    """Return the words without their date, and any weekday that leads them."""
    found = _find_date(words.lower(), month_first=False) or _MONTH_SLASH_DAY.search(words)
    return _WEEKDAY.sub("", words[: found.start()]) + words[found.end() :] if found else words


def read_date(words: str, season: str | None, *, month_first: bool = False) -> dt.date | None:
    """Return the one day that the words name. `5/23` is read only if `month_first` is set."""
    words = words.lower()
    found = _find_date(words, month_first=month_first)
    if not found or _SEVERAL_DAYS.search(words):
        return None
    name = found["month"]
    month = int(name) if name.isdecimal() else _month_number(name)
    year = found.groupdict().get("year") or _year_in_season(season, month)
    try:
        return dt.date(int(year), month, int(found["day"])) if year else None
    except ValueError:
        return None


def _find_date(words: str, *, month_first: bool) -> re.Match[str] | None:
    spellings = [*_SPELLINGS, _MONTH_SLASH_DAY] if month_first else _SPELLINGS
    return next(filter(None, (spelling.search(words) for spelling in spellings)), None)


def _month_number(name: str) -> int:
    return next(number for number, month in enumerate(MONTHS, 1) if month.startswith(name[:3]))


def _year_in_season(season: str | None, month: int) -> int | None:
    found = _SEASON.search(season or "")
    if not found:
        return None
    return int(found[1]) + (found[2] is not None and month < _FIRST_MONTH_OF_SPLIT_SEASON)


def read_kickoff(words: str) -> dt.time | None:
    words = words.lower()
    clock = _CLOCK.search(_OFFSET.sub(" ", words))
    if not clock:
        return None
    hour = int(clock[1])
    if clock[3]:
        hour = hour % 12 + 12 * (clock[3] == "p")
    return dt.time(hour, int(clock[2]), tzinfo=_zone(words))


def _zone(words: str) -> dt.timezone | None:
    # In `15:00 CET (14:00 UTC)` the bracket holds another time, not this one's zone.
    words = re.sub(r"\(\d\d?:\d\d[^)]*\)", "", words)
    offsets = list(_OFFSET.finditer(words))
    if signed := next((offset for offset in offsets if offset[1]), None):
        size = dt.timedelta(hours=int(signed[2]), minutes=int(signed[3] or 0))
        return dt.timezone(size if signed[1] in "+±" else -size)
    if named := _ZONE.search(words):
        return dt.timezone(dt.timedelta(hours=_ZONE_HOURS[named[0]]))
    return dt.UTC if offsets else None
