"""Reads openfootball's text format, in which headings and dates stand above their matches."""

import calendar
import datetime as dt
import re

from scoreline.errors import InputError
from scoreline.sources.cells import Result, Score
from scoreline.sources.dates import MONTHS, read_time
from scoreline.sources.openfootball import completed, result_from
from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sources.result_details import with_status
from scoreline.sources.rounds import read_round, read_stage
from scoreline.sources.tabular import MOST_ROWS

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*"
_DATE = re.compile(
    rf"\[?(?:(?P<weekday>{'|'.join(_WEEKDAYS)})[a-z]*,? )?"
    rf"(?:(?P<month>{_MONTH})[/ ](?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<month_last>{_MONTH}))"
    r"(?:,? (?P<year>\d{4}))?\]?(?: |$)",
    re.IGNORECASE,
)
_MATCH_NUMBER = re.compile(r"^\(\d+\) ")
_TIME = re.compile(r"(\d\d?)[.:](\d\d)( \(?UTC(?:[-+]\d+(?::\d\d)?)?\)?)? ")
_PAIR = r"\d{1,2}-\d{1,2}"
_BRACKET = rf"\({_PAIR}(?:, ?{_PAIR})?,?\)"
_KICKS = rf"{_PAIR} ?pen\.?"
_GOALS = rf"{_PAIR}(?: ?a\.?e\.?t\.?)?(?: {_BRACKET})?|{_BRACKET}"
_SCORE = rf"(?P<score>(?:{_KICKS},? )?(?:{_GOALS})(?:,? {_KICKS})?)"
# A team's name holds no score or `v`, so a remark cannot pass for part of one.
_TEAM = rf"(?:(?!{_PAIR}| vs?\.? )[^\[\]]){{1,100}}?"
_MATCH_LINES = (
    re.compile(rf"(?P<home>{_TEAM}) vs?\.? (?P<away>{_TEAM})(?: {_SCORE})?"),
    re.compile(rf"(?P<home>{_TEAM}) - (?P<away>{_TEAM})(?: {_SCORE})?"),
    re.compile(rf"(?P<home>{_TEAM}) {_SCORE} (?P<away>{_TEAM})"),
)
_STATUS = re.compile(r" \[([^\[\]]*)\]$")
_SCORERS = re.compile(rf"(?!.*(?:{_PAIR}| vs?\.? ))(?:.*\d'.*|\(.*|.*\d.*[;)\]])")
_LONGEST_LINE = 300


def is_text(text: str) -> bool:
    """Say whether the first line that is not a comment is a title: `= Premier League 2024/25`."""
    lines = (line.strip() for line in text[:10_000].splitlines())
    first = next((line for line in lines if line and not line.startswith("#")), "")
    return re.match(r"=+ ?\w[^,;\t]*$", first.partition("#")[0]) is not None


def parse_text(text: str) -> ParsedSource:
    lines = text.splitlines()
    if len(lines) > MOST_ROWS:
        raise InputError(f"the file has more than the limit of {MOST_ROWS:,} rows")
    parsed, reader = ParsedSource([], layout="openfootball"), _LineReader()
    for number, line in enumerate(lines, 1):
        try:
            if match := reader.read(" ".join(line.partition("#")[0].split())):
                parsed.matches.append(match)
        except InputError as error:
            parsed.unread.append(f"line {number}: {error}")
    return completed(parsed, reader.title)


class _LineReader:
    """Reads lines in order, and remembers the heading, date and time that apply to the next."""

    def __init__(self) -> None:
        self.title = ""
        self._heading = ""
        self._group = ""
        self._first_date: dt.date | None = None
        self._date: dt.date | None = None
        self._time: dt.time | None = None

    def read(self, line: str) -> MatchRecord | None:
        # A bar marks a list of a group's teams or of a round's days.
        if not line or "|" in line:
            return None
        if line.startswith("="):
            self.title = self.title or line.strip("= ")
            return None
        if line[0] in "»▪":
            self._start(line.lstrip("»▪ "))
            return None
        rest = _MATCH_NUMBER.sub("", line[:_LONGEST_LINE])
        if found := _DATE.match(rest):
            # If this date cannot be read, the matches below must not take the one above.
            self._date = self._time = None
            self._date = self._read_date(found)
            self._first_date = self._first_date or self._date
            rest = rest[found.end() :]
        if found := _TIME.match(rest):
            self._time = read_time(f"{found[1]}:{found[2]}{(found[3] or '').replace('(', '')}")
            rest = rest[found.end() :]
        rest, _, venue = (part.strip() for part in rest.partition("@"))
        if not rest or _SCORERS.fullmatch(rest):
            return None
        if match := self._match(rest):
            match.venue = venue or None
            return match
        named = read_round(rest)
        is_heading = named.is_knockout or re.fullmatch(r"(Group|Matchday|Round|Week) \w+:?", rest)
        if re.search(_PAIR, rest) or not is_heading:
            raise InputError(f"{line[:60]!r} is not a match, a date or a heading")
        self._start(rest.rstrip(":"))
        return None

    def _start(self, heading: str) -> None:
        stage = read_stage(heading)
        if re.fullmatch(r"Group \w", stage.stage or ""):
            self._group = heading
        elif stage.is_knockout:
            self._group = ""
        self._heading = heading
        self._date = self._time = None

    def _read_date(self, found: re.Match[str]) -> dt.date:
        """Return the date. A missing year is the season's one that fits the weekday."""
        month = MONTHS.index((found["month"] or found["month_last"])[:3].lower()) + 1
        day = int(found["day"] or found["day_first"])
        dates = [
            dt.date(year, month, day)
            for year in ([int(found["year"])] if found["year"] else self._years())
            if year > 1800 and 1 <= day <= calendar.monthrange(year, month)[1]
        ]
        if found["weekday"]:
            weekday = _WEEKDAYS.index(found["weekday"].lower())
            dates = [date for date in dates if date.weekday() == weekday]
        elif len(dates) > 1:
            start = self._first_date or dt.date(dates[0].year, 7, 1)
            dates = [date for date in dates if date >= start - dt.timedelta(days=14)][:1]
        if len(dates) != 1:
            raise InputError(f"{found[0].strip()!r} is no day of this season")
        return dates[0]

    def _years(self) -> list[int]:
        named = re.search(r"\b\d{4}\b", self.title)
        year = int(named[0]) if named else self._first_date and self._first_date.year
        return [year, year + 1] if year else []

    def _match(self, text: str) -> MatchRecord | None:
        status = _STATUS.search(text)
        text = text[: status.start()] if status else text
        if not (found := next(filter(None, (form.fullmatch(text) for form in _MATCH_LINES)), None)):
            return None
        result = with_status(_result(found["score"] or ""), status[1] if status else "")
        match = result.as_match(found["home"], found["away"])
        match.date, match.time = self._date, self._time
        first, _, second = self._heading.rpartition(", ")
        stage, named = read_stage(first or self._group), read_round(second)
        match.stage = named.stage or stage.stage or ("League phase" if first == "League" else None)
        match.playoff = stage.is_knockout or named.is_knockout
        match.round, match.leg = named.number, named.leg
        return match


def _result(score: str) -> Result:
    """Read a score such as `2-4 pen. 1-0 a.e.t. (1-0, 1-0)`, whose bracket begins at 90 minutes."""
    kicks = extra_time = None
    rest: list[Score] = []
    for home, away, mark in re.findall(r"(\d+)-(\d+) ?([pa]?)", score):
        if mark == "p":
            kicks = int(home), int(away)
        elif mark == "a":
            extra_time = int(home), int(away)
        else:
            rest.append((int(home), int(away)))
    return result_from(rest[0] if rest else None, extra_time, kicks)
