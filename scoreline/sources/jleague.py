"""The J.League data site's results table: its page in either layout, or the table as a file."""

import datetime as dt
import re
from collections.abc import Callable
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

from lxml import etree

from scoreline.errors import InputError
from scoreline.sources.cells import (
    DamagedColumnError,
    Result,
    is_empty,
    plain,
    read_count,
    read_result,
    season_label,
)
from scoreline.sources.dates import DateReader, full_year, read_time
from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sources.rounds import place_in_round
from scoreline.sources.tabular import Header, Rows, find_header, naming

Accepts = Callable[[str], bool]

_JAPAN = ZoneInfo("Asia/Tokyo")
_COLUMNS = {
    "season": ("シーズン", "年度"),
    "label": ("大会",),
    "round": ("節",),
    "date": ("試合日",),
    "time": ("K/O時刻",),
    "home": ("ホーム",),
    "score": ("スコア",),
    "away": ("アウェイ",),
    "venue": ("スタジアム",),
    "broadcast": ("インターネット中継・TV放送",),
    "home_score_ex": (),
    "away_score_ex": (),
}
_REQUIRED = ("season", "label", "date", "home", "score", "away")
# Whole labels only: Ｊ１参入ＰＯ and its like are not league matches.
_LEAGUE = re.compile(r"(?:明治安田)?(j[123])(?:リーグ)?(?: ?(サントリー|nicos|1st|2nd))?")
_SPECIAL = re.compile(
    r"(?:明治安田)?(j1|j2・j3)百年構想(?:リーグ)? ?(?:(.+)グループ|(.*(?:プレーオフ|決定戦).*))?"
)
_STAGES = {"サントリー": "1st stage", "1st": "1st stage", "nicos": "2nd stage", "2nd": "2nd stage"}
_PLAYOFFS = re.compile(r"チャンピオンシップ$|^j[123].*(?:昇格|参入|入替)")
# The League Cup has gone by its sponsors' initials and names.
_CUP = re.compile(r"(ync|ylc|ルヴァンカップ|天皇杯) ?(.*)")
# A knockout match is listed before its teams are known, as in `[39]w`.
_UNDECIDED = re.compile(r"未定|\[\d+\]|勝者|敗者")
_DATE = re.compile(r"(?:(\d{2}|\d{4})[/年])?(\d{1,2})[/月](\d{1,2})日?(?: ?\(.*\))?")


def parse_page(page: str, accepts: Accepts | None = None) -> ParsedSource:
    root = etree.HTML(page.encode(), etree.HTMLParser(encoding="utf-8"))
    found = [] if root is None else root.xpath("//table[contains(@class, 'search-table')]//tr")
    rows = [["".join(cell.itertext()).strip() for cell in row.xpath("td|th")] for row in found]
    if (header := results_header(rows)) is None:
        raise InputError(
            "expected the J.League results table (table.search-table with the columns 大会, "
            "試合日, ホーム, スコア and アウェイ); the site may be down, or its markup changed"
        )
    if not re.search(r"</table", page[page.rfind("<tr") :], re.IGNORECASE):
        raise InputError("the page ends in the middle of its table")
    return parse_rows(rows, header, accepts)


def results_header(rows: Rows) -> Header | None:
    header = find_header(rows, _COLUMNS, _REQUIRED)
    return header if header and "大会" in rows[header.row] else None


def parse_rows(
    rows: Rows, header: Header, accepts: Accepts | None = None, date_order: str | None = None
) -> ParsedSource:
    """Read the rows whose label in 大会 is accepted; by default, those of any division."""
    is_wanted = cache(accepts or _is_league)
    records = list(header.records(rows))
    wanted = [(number, row) for number, row in records if is_wanted(row["label"])]
    respelled = (row["date"] for _, row in wanted if not _site_date(row["date"], row["season"]))
    dates = DateReader(respelled, date_order)
    matches = []
    for number, row in wanted:
        with naming(f"row {number}"):
            if not _UNDECIDED.search(plain(row["home"] + row["away"])):
                matches.append(_match(row, dates))
    if not matches:
        labels = ", ".join(list(dict.fromkeys(row["label"] for _, row in records))[:5])
        raise InputError(
            "expected this league's matches in the J.League results table, "
            + (f"which has only {labels}" if labels else "which is empty")
        )
    _mark_wins_in_normal_time(matches)
    return ParsedSource(matches, layout="jleague")


def _mark_wins_in_normal_time(matches: list[MatchRecord]) -> None:
    """Mark wins with no goal in extra time, where the saved season records such goals."""
    recorded = {(match.season, match.division) for match in matches if match.extra_time}
    for match in matches:
        if (match.season, match.division) in recorded and match.home_score != match.away_score:
            match.extra_time = bool(match.extra_time)


def _is_league(label: str) -> bool:
    return bool(_LEAGUE.fullmatch(plain(label)) or _SPECIAL.fullmatch(plain(label)))


@lru_cache(maxsize=256)
def _read_label(label: str) -> tuple[str, str | None, bool]:
    """Return the division and stage that a label names, and whether it is a play-off."""
    if found := _LEAGUE.fullmatch(plain(label)):
        return found[1].upper(), _STAGES.get(found[2]), False
    if found := _SPECIAL.fullmatch(plain(label)):
        return found[1].upper(), found[2] and found[2].title(), bool(found[3])
    if found := _CUP.fullmatch(plain(label)):
        return found[1].upper(), None, False
    if _PLAYOFFS.search(plain(label)):
        return label, "Play-offs", True
    return label, None, False


def _match(row: dict[str, str], dates: DateReader) -> MatchRecord:
    if not (row["home"] and row["away"]):
        raise InputError("a team's name is missing")
    match = _result(row["score"]).as_match(row["home"], row["away"])
    match.season = season_label(row["season"])
    match.division, match.stage, match.playoff = _read_label(row["label"])
    round_label = re.sub(r" ?第\d+日", "", plain(row.get("round", "")))
    if cup := _CUP.fullmatch(plain(row["label"])):
        _place_in_cup(match, cup[2], round_label)
    elif number := re.match(r"第(\d+)[節戦]", round_label):
        match.round = int(number[1])
    match.date = _site_date(row["date"], row["season"]) or dates.read(row["date"]).date
    # Where the day is not settled, the last cell reads `※2/13(土) or 2/14(日)`.
    has_two_days = re.search(r"\d/\d+\S* ?or ?\d", plain(row.get("broadcast", "")))
    match.date_is_nominal = bool(has_two_days) and match.status == "scheduled"
    time = read_time(row.get("time", ""))
    match.time = time and time.replace(tzinfo=_JAPAN)
    match.venue = None if is_empty(row.get("venue", "")) else row["venue"]
    # Zeros and blanks in these columns stand both for no extra time and for a goalless one.
    extra = [read_count(row.get(f"{side}_score_ex", "")) for side in ("home", "away")]
    match.extra_time = True if any(extra) else None
    return match


def _result(score: str) -> Result:
    """Read a score. One that is not understood puts its own row in doubt, and no other."""
    try:
        return read_result(score)
    except DamagedColumnError:
        raise
    except InputError as error:
        return Result("scheduled", doubt=str(error))


def _place_in_cup(match: MatchRecord, phase: str, round_label: str) -> None:
    if group := re.search(r"([a-z])グループ", phase):
        place_in_round(match, f"Group {group[1]}", round_label if "節" in round_label else "")
    elif leg := re.fullmatch(r"(.*?) ?(第[12]戦)", round_label):
        place_in_round(match, f"{leg[1] or phase} {leg[2]}", "")
    else:
        place_in_round(match, "", round_label)
    match.neutral = match.stage == "Final" and not match.leg


@lru_cache(maxsize=1024)
def _site_date(text: str, season: str) -> dt.date | None:
    """Read a date only as the site writes it: `18/02/23(金)` or `02/23(金・祝)`."""
    label = season_label(season) or ""
    if not (found := _DATE.fullmatch(plain(text))) or not label[:4].isdigit():
        return None
    first_year, month = int(label[:4]), int(found[2])
    runs_into_spring = re.fullmatch(r"\d{4}[-/]\d+", label) is not None
    year = full_year(int(found[1])) if found[1] else first_year + (runs_into_spring and month < 7)
    try:
        return dt.date(year, month, int(found[3])) if 0 <= year - first_year <= 1 else None
    except ValueError:
        return None
