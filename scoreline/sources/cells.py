"""Scores, statuses and other single values, as people and sites write them."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from scoreline.errors import InputError
from scoreline.sources.records import HomeOrAway, MatchRecord
from scoreline.statuses import Status

Score = tuple[int, int]

_EMPTY = re.compile(r"|[-?/]+|#?n/?a|n\.a\.|nan|nat|null|none|\\n|tb[acd]|●?未定●?")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-"))
_YES = re.compile(r"true|t|yes|y|1(\.0)?|x|neutral|wahr|ja|vrai|oui|s[ií]m?|verdadero|○")
_NO = re.compile(r"false|f|no|n|0(\.0)?|home|falsch|nein|faux|non|n[aã]o|falso")

# Feeds wrap a status in such words, as in `STATUS_POSTPONED` and `Match Finished`.
_AROUND_STATUS = re.compile(r"\b(?:status|match|game|is|was)\b|^試合|(?<=終了)\(\d+ pk \d+\)")
_EXTRA_TIME = r"\b(?:a\.?e\.?t|et|n\.? ?v|(?:after |required )?extra.?time)\b\.?|延長"
_IN_PLAY = (
    r"live|in ?(?:play|progress)|ht|half ?time|(?:1st|2nd|first|second) half|[12]h|paused"
    r"|\d+(?:\+\d+)?'|前半|後半|速報中"
)
_ABANDONED = r"aban\w*|abd|a-a|suspended|interrupted|中断"
_AWARDED = r"awarded|awd\.?|w/?o|w\.o\.?|walk.?over|forfeit\w*|みなし|不戦勝"
_STATUS_WORDS: dict[Status, re.Pattern[str]] = {
    "played": re.compile(
        r"played|finished|complete|completed|ended|final|result|f|ft|full ?time|90 minutes|終了"
        r"|beendet|finalizado|terminé|encerrado"
        rf"|(?:final |finished )?(?:{_EXTRA_TIME}|ap|(?:after )?pen(?:s|alties)?\.?)"
    ),
    "scheduled": re.compile(
        r"vs?\.?|- ?: ?-|\? ?[-:] ?\?|scheduled|timed|fixture|upcoming|pending|pre|ns|incomplete"
        rf"|(?:not ?(?:yet )?|un)(?:started|played)|to be played|開始前|予定|前|{_IN_PLAY}"
    ),
    "postponed": re.compile(rf"p ?- ?p|pp?|ppd|pst|postp\w*\.?|延期|{_ABANDONED}"),
    "cancelled": re.compile(r"c ?- ?c|v ?- ?v|canc\w*\.?|void|voided|annulled|中止"),
    "awarded": re.compile(_AWARDED),
}
_UNFINISHED = re.compile(f"{_IN_PLAY}|{_ABANDONED}")
_WALKOVER = re.compile(r"(h|a|home|away) ?[-/]? ?(?:w|w/?o|walk.?over)")

_SCORE = re.compile(
    r"(?:\((?P<home_kicks>\d\d?)\) ?)?(?P<home>\d{1,9}) ?(?:\((?P<inner_kicks>\d\d?)\) ?)?[-:x]"
    r" ?(?P<away>\d{1,9})(?: ?\((?P<away_kicks>\d\d?)\))?(?P<remark>(?![-:/.]?\d).*)"
)
_PAIR = r"(\d{1,3}) ?[-:] ?(\d{1,3})"
_PENALTIES = r"(?:pk|pso|pen(?:s|alties)?|p)\b\.?"
_SHOOTOUT = re.compile(rf"(?:pk|\b{_PENALTIES}):? ?{_PAIR}|{_PAIR} ?(?:on )?{_PENALTIES}")
# These say nothing against the score: half-time, the aggregate, `FT` and a footnote's mark.
_ASIDE = re.compile(rf"[(,;] ?(?:ht|agg\w*)\.?:? ?{_PAIR}|{_PAIR} (?:on )?agg\w*|\bft\b|\[\w\]")
_EARLIER_SCORES = re.compile(rf"\({_PAIR}(?:, ?{_PAIR})?\)")
# No score is written with a leading zero, a point, am or pm, or a time zone.
_KICK_OFF = re.compile(
    r"[012]?\d[:.h]0\d|0\d[:.]\d\d|\d\d[.h]\d[05]|\d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?"
    r"|k\.?o\.? \d\d?[:.]\d\d|[012]?\d[:.][0-5]\d ?(?:ko|uhr|h|utc|gmt|ces?t|[a-z]{1,2}[sd]t)"
)
_SPREADSHEET_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+-[a-z]{3}|[a-z]{3}-\d+|\d+月\d+日|\d{5}")
# A spreadsheet saves the score 2:1 as 02:01, at which no match kicks off.
_SPREADSHEET_TIME = re.compile(r"0?\d:0[1-46-9](?::00)?(?: ?am)?")


class Result(NamedTuple):
    """What a score's cells say of a match."""

    status: Status
    home_score: int | None = None
    away_score: int | None = None
    shootout: Score | None = None
    extra_time: bool | None = None
    normal_time_score: Score | None = None
    awarded_to: HomeOrAway | None = None
    doubt: str | None = None

    @property
    def score(self) -> Score | None:
        home, away = self.home_score, self.away_score
        return None if home is None or away is None else (home, away)

    def as_match(self, home: str, away: str) -> MatchRecord:
        return MatchRecord(home, away, **self._asdict())


class DamagedColumnError(InputError):
    """A cell shows that the rest of its column cannot be trusted either."""


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Return the text in lower case and half-width letters, with single spaces and ASCII dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).casefold().split())


@lru_cache(maxsize=4096)
def is_empty(text: str) -> bool:
    return _EMPTY.fullmatch(plain(text)) is not None


@lru_cache(maxsize=256)
def read_status(text: str) -> Status | None:
    """Return the status that the whole text names, or None if it names none."""
    words = _status_words(text)
    return next((status for status, known in _STATUS_WORDS.items() if known.fullmatch(words)), None)


def is_unfinished(status: str) -> bool:
    """Say whether the status is that of a match which began and has not ended."""
    return _UNFINISHED.fullmatch(_status_words(status)) is not None


def mentions_extra_time(text: str) -> bool:
    return re.search(_EXTRA_TIME, plain(text).replace("_", " ")) is not None


def _status_words(text: str) -> str:
    return _AROUND_STATUS.sub("", plain(text).replace("_", " ")).strip()


def is_kick_off(text: str) -> bool:
    """Say whether the text is a time of day that could not be a score."""
    return _KICK_OFF.fullmatch(re.sub(r"(?<=:\d\d):00$", "", plain(text))) is not None


def is_score_as_time(text: str) -> bool:
    """Say whether the text is a score that a spreadsheet has turned into a time of day."""
    return _SPREADSHEET_TIME.fullmatch(plain(text)) is not None


@lru_cache(maxsize=4096)
def read_result(text: str) -> Result:
    """Read a score in one cell, such as `2-1` or `1-1 (PK4-3)`, or a word in its place."""
    words = plain(text).strip('="').lstrip("'")
    if is_score_as_time(words):
        raise _converted_by_spreadsheet(text, "time")
    if is_empty(words) or is_kick_off(words):
        return Result("scheduled")
    if (status := read_status(words)) and status != "played":
        return Result(status)
    if walkover := _WALKOVER.fullmatch(words):
        return Result("awarded", awarded_to="home" if walkover[1][0] == "h" else "away")
    if found := _SCORE.fullmatch(words):
        result = Result("played", int(found["home"]), int(found["away"]))
        if (home_kicks := found["home_kicks"] or found["inner_kicks"]) and found["away_kicks"]:
            result = result._replace(shootout=(int(home_kicks), int(found["away_kicks"])))
        elif home_kicks or found["away_kicks"]:
            result = result._replace(doubt=f"the bracket in {text[:40]!r} is not understood")
        return _with_remark(result, found["remark"]) if found["remark"] else result
    if _SPREADSHEET_DATE.fullmatch(words):
        raise _converted_by_spreadsheet(text, "date")
    raise InputError(f"{text[:40]!r} is not a score such as 2-1")


def _converted_by_spreadsheet(score: str, kind: str) -> DamagedColumnError:
    return DamagedColumnError(
        f"the score {score[:40]!r} looks like one that a spreadsheet turned into a {kind}; "
        "format the column as text, or give each side's score its own column"
    )


def _with_remark(result: Result, remark: str) -> Result:
    """Apply the text that follows a score. Whatever is not understood puts the score in doubt."""
    rest = remark
    if kicks := _SHOOTOUT.search(rest):
        result = result._replace(shootout=(int(kicks[1] or kicks[3]), int(kicks[2] or kicks[4])))
        rest = rest.replace(kicks[0], "")
    rest, marks = re.subn(_EXTRA_TIME, "", _ASIDE.sub("", rest))
    result = result._replace(extra_time=True if marks else None)
    if (earlier := _EARLIER_SCORES.search(rest)) and (score := result.score):
        home, away = int(earlier[1]), int(earlier[2])
        if home <= score[0] and away <= score[1]:
            rest = rest.replace(earlier[0], "")
            if marks and earlier[3]:
                result = result._replace(normal_time_score=(home, away))
        elif score[0] == score[1] and home != away and not result.shootout:
            rest = rest.replace(earlier[0], "")
            result = result._replace(shootout=(home, away))
    if not (rest := rest.strip(" ()[],;.")):
        return result
    # A reason or a minute may follow a word that stops the match: `abandoned 70'`.
    status = read_status(rest) or read_status(re.split(r"[ ,;:]", rest)[0])
    if status == "awarded":
        return result._replace(status=status)
    # A lone P may as well mean penalties as postponed.
    if status and status != "played" and rest.split()[0] != "p":
        return Result(status)
    return result._replace(doubt=f"{remark.strip()[:40]!r} beside the score is not understood")


@lru_cache(maxsize=8192)
def read_decimal(text: str) -> float | None:
    """Return a number of zero or more, written with a point or a comma, or else None."""
    with suppress(ValueError):
        if 0 <= (number := float(plain(text).lstrip("'").replace(",", "."))) < 10**9:
            return number
    return None


def as_count(text: str) -> int | None:
    """Return a whole number, which a spreadsheet may have saved as `2.0`, or else None."""
    number = read_decimal(text)
    return int(number) if number is not None and number.is_integer() else None


@lru_cache(maxsize=4096)
def read_count(text: str) -> int | None:
    """Return a whole number, or None for an empty cell. Anything else is an error."""
    if (count := as_count(text)) is None and not is_empty(text):
        raise InputError(f"{text[:40]!r} is not a whole number of zero or more")
    return count


def read_odds(*cells: str) -> tuple[float, ...] | None:
    """Return a market's decimal odds, or None unless every cell is a price."""
    odds = tuple(price for price in map(read_decimal, cells) if price and 1 < price < 10_000)
    return odds if len(odds) == len(cells) else None


@lru_cache(maxsize=256)
def as_flag(text: str) -> bool | None:
    """Return what a yes or a no says, or None for any other text."""
    return True if _YES.fullmatch(plain(text)) else False if _NO.fullmatch(plain(text)) else None


def read_flag(text: str) -> bool:
    """Read a yes or a no. An empty cell is a no, and anything else is an error."""
    if (flag := as_flag(text)) is None and not is_empty(text):
        raise InputError(f"{text[:40]!r} is not yes or no")
    return bool(flag)


@lru_cache(maxsize=256)
def season_label(text: str) -> str | None:
    """Return a season's label without what a spreadsheet does to a year: `2,018` or `2018.0`."""
    return re.sub(r"^(\d)[,. ]?(\d{3})([.,]0+)?$", r"\1\2", plain(text)) or None
