"""Reads dates in any usual spelling, with day-first or month-first decided once per file."""

import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from scoreline.errors import InputError
from scoreline.sources.cells import is_empty, plain

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# These are the positions of the year, the month and the day.
_ORDERS = {"day": (2, 1, 0), "month": (2, 0, 1), "year": (0, 1, 2)}
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/.年 ]) ?(\d{1,2}) ?[-/.月 ] ?(\d{1,4})[日.]?")
_TIME = re.compile(
    r"(?:(?<=\d)t|(?<![\d:]))(\d{1,2})[:h](\d\d)(?::\d\d(?:\.\d+)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:(?:utc|gmt)?([-+])(\d\d?)(?::?(\d\d))?(?![\d/.-])|(z|utc|gmt)\b)?"
)
_DECORATION = re.compile(r"\(.*?\)|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|^'")
_MOST_SLIPS = 0.05
_LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pt"]
_WHOLE_DATES: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
_SPREADSHEET_EPOCH = dt.datetime(1899, 12, 30)


class Moment(NamedTuple):
    date: dt.date | None
    time: dt.time | None = None


def full_year(year: int) -> int:
    """Return a year in full. Two digits mean the latest such year not far in the future."""
    latest = dt.date.today().year + 10
    return year if year >= 100 else latest - (latest - year) % 100


@lru_cache(maxsize=1024)
def read_time(text: str) -> dt.time | None:
    """Return the time of day in `text`, if it has one."""
    if not (found := _TIME.search(plain(text))):
        return None
    hour, minute, half, sign, zone_hours, zone_minutes, utc = found.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    zone = f"{sign}{zone_hours:0>2}:{zone_minutes or '00'}" if sign else "Z" if utc else ""
    with suppress(ValueError):
        return dt.time.fromisoformat(f"{hours:02d}:{minute}{zone}")
    return None


def check_date_order(date_order: str | None) -> str | None:
    """Return `day`, `month` or `year`, from those words, `day-first` or `dmy` and the like."""
    if date_order is None:
        return None
    for order, letters in zip(_ORDERS, ("dmy", "mdy", "ymd"), strict=True):
        if re.fullmatch(f"{order}([-_ ]?first)?|{letters}", date_order.lower()):
            return order
    raise InputError(f"--date-order is day, month or year, not {date_order!r}")


class DateReader:
    """Reads one file's dates. `usual_order` settles a file whose dates fit either order."""

    def __init__(
        self, texts: Iterable[str], order: str | None = None, usual_order: str | None = None
    ) -> None:
        self._bare = {text: _bare_date(text) for text in dict.fromkeys(texts)}
        self._order = check_date_order(order) or self._decide_order(usual_order)
        self._refuse_mixed_orders()
        self.read = lru_cache(maxsize=None)(self._read)

    def _read(self, text: str) -> Moment:
        bare = self._bare[text]
        if is_empty(bare):
            return Moment(None)
        if re.fullmatch(r"\d{5}([.,]\d+)?", bare):
            minutes = round(float(bare.replace(",", ".")) * 1440)
            moment = _SPREADSHEET_EPOCH + dt.timedelta(minutes=minutes)
            return Moment(moment.date(), moment.time() if minutes % 1440 else None)
        if re.fullmatch(r"1\d{9}", bare):
            moment = dt.datetime.fromtimestamp(int(bare), dt.UTC)
            return Moment(moment.date(), moment.timetz())
        if numbers := _NUMERIC.fullmatch(bare):
            date = _numeric_date(numbers, self._order)
        else:
            date = _written_date(bare)
        if date is None or not 1800 < date.year < 2200:
            reading = f" ({self._order} first)" if numbers and len(numbers[1]) < 3 else ""
            raise InputError(f"{text[:40]!r} is not a date with a day, month and year{reading}")
        time = read_time(text)
        # Programs pad a bare date with midnight.
        return Moment(date, time if time and (time.hour or time.minute) else None)

    def _refuse_mixed_orders(self) -> None:
        """Refuse dates that only the other order reads, unless they are rare enough to be slips.

        They show that others, which both orders read, may be read wrongly.
        """
        other = "month" if self._order == "day" else "day"
        numeric = [found for bare in self._bare.values() if (found := _NUMERIC.fullmatch(bare))]
        odd = [
            m[0] for m in numeric if not _numeric_date(m, self._order) and _numeric_date(m, other)
        ]
        if len(odd) > _MOST_SLIPS * len(numeric):
            raise InputError(
                f"the date {odd[0]} does not have the {self._order} first; "
                "write every date in one order, and check any --date-order"
            )

    def _decide_order(self, usual_order: str | None) -> str:
        matches = (_NUMERIC.fullmatch(bare) for bare in self._bare.values())
        doubtful = [m for m in matches if m and len(m[1]) < 3 and m[2] != "年"]
        readings = {order: [_numeric_date(m, order) for m in doubtful] for order in _ORDERS}
        misfits = {order: dates.count(None) for order, dates in readings.items()}
        best = min(("day", "month"), key=misfits.__getitem__)
        if not doubtful:
            return best
        # 18/02/23 is either; the wrong reading scatters a season over decades.
        if not misfits["year"] and 4 * _span(readings["year"]) + 1000 < _span(readings[best]):
            raise InputError(
                f"dates such as {doubtful[0][0]} could have the year first or last; "
                "give --date-order year, day or month"
            )
        if misfits["day"] or misfits["month"] or readings["day"] == readings["month"]:
            return best
        # No country writes the month first with dots.
        if usual_order or all(m[2] == "." for m in doubtful):
            return usual_order or "day"
        example = next(m[0] for m in doubtful if int(m[1]) != int(m[3]))
        raise InputError(
            f"dates such as {example} could be day first or month first; "
            "give --date-order day or --date-order month"
        )


def _span(dates: list[dt.date | None]) -> int:
    days = [date.toordinal() for date in dates if date]
    return max(days, default=0) - min(days, default=0)


def _bare_date(text: str) -> str:
    bare = _DECORATION.sub("", _TIME.sub("", plain(text[:100]))).strip(" ,-")
    return re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", bare)


def _numeric_date(found: re.Match[str], order: str) -> dt.date | None:
    numbers = int(found[1]), int(found[3]), int(found[4])
    places = _ORDERS["year" if len(found[1]) > 2 or found[2] == "年" else order]
    year, month, day = (numbers[place] for place in places)
    with suppress(ValueError):
        return dt.date(full_year(year), month, day)
    return None


def _written_date(text: str) -> dt.date | None:
    # The import is slow, and most files have numeric dates.
    import dateparser

    if not (moment := dateparser.parse(text, languages=_LANGUAGES, settings=_WHOLE_DATES)):
        return None
    year = moment.year if str(moment.year) in text else full_year(moment.year % 100)
    return moment.date().replace(year)
