"""The headings of batting tables, in English, Japanese and Korean."""

import re
from itertools import product

from scoreline.errors import InputError
from scoreline.sources.tabular import Header, Rows, find_header, first_rows, heading_key

NUMBERS = {
    "1B": ("single", "singles", "X1B", "H1B", "単打", "1루타", "단타"),
    "2B": ("double", "doubles", "X2B", "H2B", "two base", "二塁打", "2塁打", "2루타", "2타"),
    "3B": ("triple", "triples", "X3B", "H3B", "three base", "三塁打", "3塁打", "3루타", "3타"),
    "HR": ("home run", "home runs", "HRs", "本塁打", "홈런"),
    "BB": ("walk", "walks", "base on balls", "bases on balls", "four ball", "四球", "볼넷", "4구"),
    "HBP": ("hit by pitch", "hit by pitches", "hit by pitched ball", "HP", "HB", "死球", "사구"),
    "SO": ("K", "strikeout", "strikeouts", "三振", "삼진"),
    "outs": ("out", "other outs"),
    "PA": ("plate appearance", "plate appearances", "TPA", "total PA", "打席", "打席数", "타석"),
    "AB": ("at bat", "at bats", "ABs", "打数", "타수"),
    "H": ("hit", "hits", "total hits", "安打", "안타"),
    "SH": ("SAC", "sac bunt", "sacrifice bunts", "sacrifice hits", "犠打", "희생번트", "희타"),
    "SF": ("sac fly", "sacrifice fly", "sacrifice flies", "犠飛", "희생플라이", "희비"),
}
LABEL_HEADINGS = {
    "name": (
        *("player", "player name", "full name", "batter", "hitter", "last name, first name"),
        *("last name", "選手", "選手名", "名前", "선수명", "선수", "이름", "player id"),
    ),
    "team": ("Tm", "team name", "player team", "team id", "club", "チーム", "球団", "팀", "팀명"),
    "season": ("year", "year id", "年度", "연도"),
    "league": ("Lg", "lg id", "リーグ", "리그"),
}
_ENOUGH = (*product(("1B", "H"), ("outs", "PA", "AB")), ("1B", "SO"))
# Savant and several databases mark a batter's columns so, as in `b_hit_by_pitch`.
_BATTING_PREFIX = re.compile(r"^(b|bat|batting)[_.]", re.IGNORECASE)
_CHANCES = {heading_key(word) for name in ("PA", "AB") for word in (name, *NUMBERS[name])}


def find_batting_header(rows: Rows) -> Header | None:
    """Return the first row that heads enough batting columns, if any does."""
    top: Rows = [[] for _ in rows[: max((i + 1 for i, _ in first_rows(rows)), default=0)]]
    for index, row in first_rows(rows):
        top[index] = _plain_headings(row)
    for required in _ENOUGH:
        if header := find_header(top, NUMBERS | LABEL_HEADINGS, required):
            return header
    return None


def check_complete(header: Header, other_headings: int) -> None:
    """Refuse a table whose missing column may be there under a heading that is not known."""
    missing = [name for name in ("2B", "3B", "HR", "BB") if name not in header.columns]
    if missing and (other_headings > 0 or "H" in header.columns):
        raise InputError(f"there is no column of counts for {', '.join(missing)}; add it")


def _plain_headings(row: list[str]) -> list[str]:
    headings = [_BATTING_PREFIX.sub("", cell) for cell in row]
    if _CHANCES.isdisjoint(map(heading_key, headings)):
        return headings
    # Beside counts, `K%` and `BB+` are rates that must not pass for `K` and `BB`.
    return ["" if re.search("[%％+]", heading) else heading for heading in headings]
