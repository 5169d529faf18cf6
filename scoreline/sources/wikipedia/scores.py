"""What the text of a score cell says about a match."""

import re

from scoreline.sources.cells import Result

DASH = "[-‐‑‒–—―−]"
SCORE = re.compile(rf"(?<![\d/:])(\d{{1,3}}) *{DASH} *(\d{{1,3}})(?![\d/:])")

_PAIR = rf"(\d+) ?{DASH} ?(\d+)"
_SHOOTOUT = re.compile(
    rf"{_PAIR} ?(?:on )?(?:p|pens?|penalties|pso|pk)\b(?![ :.(]*\d)"
    rf"|\b(?:pk|pens?|penalties|pso)[ :.(]*{_PAIR}"
    rf"|(?<!\d)(?<!{DASH})(?<!{DASH} )(\d+) ?pk ?(\d+)"
)
_BRACKETS = re.compile(r"\([^)]*\)")
# These say nothing against a score: half-time, the aggregate, bonus points and a footnote's mark.
_ASIDE = re.compile(
    rf"\((?:(?:ht|agg\w*)\W*)?{_PAIR}(?: (?:on )?agg\w*\.?)?\)"
    r"|\(\d ?bps?\)|\[\w+\]|\breport\b|\bft\b"
)
_EXTRA_TIME = re.compile(
    r"\ba\.?e\.?t\b|\ba\.?s\.?d\.?e\.?t\b|\bg\.?g\b|(?:after )?extra.time|延長"
)
_AWARDED = re.compile(r"\bawd\b|award|forfeit|\bw[/.]?o\b|walk.?over|不戦|没収|みなし")
_CALLED_OFF = re.compile(r"\bcan(?:c|\b)|not played|中止")
_VOID = re.compile(r"void|annul|無効")
_PUT_OFF = re.compile(
    rf"postponed|\bppd\b|abandon|\babd\b|suspended|^([pa]) ?{DASH} ?\1$|延期|中断"
)
_TO_PLAY = re.compile(rf"(?:v|vs|a|tb[acd]|(?:match|game) \d+|{DASH}|対|未定)?\.?")


def read_score_cell(words: str, *, award_note: bool = False) -> Result | None:
    """Read a score cell, or return None if its words are not understood."""
    words = words.lower()
    if _VOID.search(words):
        return Result("cancelled")
    kicks = _SHOOTOUT.search(words)
    shootout = _pair(kicks) if kicks else None
    found = SCORE.search(_BRACKETS.sub(" ", _SHOOTOUT.sub(" ", words)))
    score = _pair(found) if found else None
    awarded = _AWARDED.search(words) or _CALLED_OFF.search(words)
    if score and (awarded or award_note or (score == (0, 0) and "*" in words and not shootout)):
        return Result("awarded", *score)
    if awarded:
        return Result("cancelled")
    if _PUT_OFF.search(words):
        return Result("postponed")
    if score:
        # Any other words may say that the match is live, or that the score did not stand.
        beside = SCORE.sub(" ", _ASIDE.sub(" ", _SHOOTOUT.sub(" ", words)), count=1)
        if re.search(r"\w", _EXTRA_TIME.sub(" ", beside)):
            return None
        return Result("played", *score, shootout, True if _EXTRA_TIME.search(words) else None)
    return Result("scheduled") if _TO_PLAY.fullmatch(words) else None


def is_walkover(words: str) -> bool:
    words = words.lower()
    return bool(_AWARDED.search(words)) and not (_CALLED_OFF.search(words) or _VOID.search(words))


def read_pair(words: str) -> tuple[int, int] | None:
    found = SCORE.fullmatch(words)
    return _pair(found) if found else None


def _pair(found: re.Match[str]) -> tuple[int, int]:
    first, second = filter(None, found.groups())
    return int(first), int(second)
