"""Reads the names of rounds and stages, and tells play-offs from league matches."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from scoreline.sources.cells import is_empty, plain
from scoreline.sources.records import MatchRecord
from scoreline.sources.tabular import Row

_KNOCKOUT = re.compile(
    r"final(?! (round|day|match|week))|\b(semi|quarter)s?\b|play[- ]?(off|in\b)|knock[- ]?out"
    r"|round of \d|last \d|(third|3rd)[- ]place|eliminat|qualifying round|preliminary"
    r"|^(qf|sf|gf) ?\d?$|^1/(2|4|8|16|32)$|決勝|回戦|プレーオフ|決定戦"
)
_GROUP = re.compile(r"group|gruppe|grupo|pool|league|conference|division|グループ")
_REGULAR = re.compile(r"league|regular( season| stage)?|reg")
_NUMBERED = re.compile(r"(?:(?P<stage>.+?) ?[,-] )?\D*(?P<number>\d{1,3})(?:[.,]0+|節.*|\D*)")
_LEG = re.compile(
    r"[ ,(-]*(?:\bleg ([12])(?: of 2)?|\b(1st|2nd|first|second) leg|(?<=\D )第([12])戦)\)?"
)
_ROUND_WORD = re.compile(r"round|week|day|^(r|rd|wk|md|gw|)$")
_LONGEST = 100
_STANDARD_NAMES = {
    r"finale?|決勝戦?": "Final",
    r"semi[- ]?finals?|sf|halbfinale|準決勝": "Semi-finals",
    r"quarter[- ]?finals?|qf|viertelfinale|準々決勝": "Quarter-finals",
    r"round of 16|last 16|achtelfinale|ラウンド ?16": "Round of 16",
    r"round of 32|last 32|sechzehntelfinale": "Round of 32",
    r"(match for )?(third|3rd)[- ]place( play[- ]?off| match)?": "Third place",
    r"play[- ]?offs?|プレーオフ(ラウンド|ステージ)?": "Play-offs",
}


class RoundLabel(NamedTuple):
    stage: str | None = None
    number: int | None = None
    leg: int | None = None
    is_knockout: bool = False


def read_leg(text: str) -> int | None:
    """Return the leg that the text mentions, as in `Semi-finals, 2nd leg`."""
    if not (found := _LEG.search(plain(text))):
        return None
    return 1 if (found[1] or found[2] or found[3]) in ("1", "1st", "first") else 2


def is_regular(label: str) -> bool:
    """Say whether the label names the regular season."""
    return _REGULAR.fullmatch(plain(label).replace("_", " ")) is not None


@lru_cache(maxsize=1024)
def read_stage(label: str) -> RoundLabel:
    """Read a label that names a stage. The usual knockout rounds get one spelling."""
    if is_empty(label) or is_regular(label):
        return RoundLabel()
    leg, words = read_leg(label), _LEG.sub("", plain(label)).replace("_", " ")
    for spellings, name in _STANDARD_NAMES.items():
        if re.fullmatch(spellings, words):
            return RoundLabel(name, leg=leg, is_knockout=True)
    if group := re.fullmatch(r"(?:group|gruppe|grupo) (\w)", words):
        return RoundLabel(f"Group {group[1].upper()}")
    is_knockout = _KNOCKOUT.search(words) is not None
    return RoundLabel(words.capitalize() if leg else label, leg=leg, is_knockout=is_knockout)


@lru_cache(maxsize=1024)
def read_round(label: str) -> RoundLabel:
    """Read a label that gives a round's number, a stage, or both: `Clausura - 3`."""
    stage = read_stage(label)
    if stage.is_knockout or not (found := _NUMBERED.fullmatch(label.replace("\u3000", " "))):
        return stage
    named = read_stage(found["stage"] or "")
    return named._replace(number=int(found["number"]))


def place_in_round(match: MatchRecord, stage_label: str, round_label: str) -> None:
    """Give the match the stage, round and leg that the two labels name."""
    stage, round_ = read_stage(stage_label[:_LONGEST]), read_round(round_label[:_LONGEST])
    match.stage = round_.stage if round_.is_knockout else stage.stage or round_.stage
    match.playoff = stage.is_knockout or round_.is_knockout
    match.round, match.leg = round_.number, round_.leg or stage.leg


def settle_unknown_rounds(matches: Sequence[MatchRecord], rows: Sequence[Row]) -> None:
    """Take a round of unknown kind for a play-off if it follows rounds called regular.

    Anywhere else among a league's rounds it may be of either kind, so its results are in doubt.
    """
    seasons = defaultdict(list)
    for match, row in zip(matches, rows, strict=True):
        if not row.get("playoff"):
            seasons[match.division, match.season].append((match, row))
    for season in seasons.values():
        regular = [
            match.date or dt.date.max
            for match, row in season
            if is_regular(row.get("round", "")) or is_regular(row.get("stage", ""))
        ]
        end = max(regular, default=dt.date.max)
        numbered = [(m, row.get("round", "")) for m, row in season if m.round and not m.stage]
        usual = Counter(_wording(label) for _, label in numbered).most_common(1)
        # `Top 4` or `Cup 2` among plain numbers is a name, and not the number of a round.
        for match, label in numbered:
            if _wording(label) != usual[0][0] and not _ROUND_WORD.search(_wording(label)):
                match.stage, match.round = label[:_LONGEST], None
        has_rounds = regular or any(match.round for match, _ in season)
        for match in (match for match, _ in season if has_rounds and _is_unexplained(match)):
            if match.date and match.date > end:
                match.playoff = True
            elif match.status in ("played", "awarded"):
                match.doubt = match.doubt or (
                    f"the round {match.stage!r} may or may not count in the table; "
                    "give it a number, or say in a column `playoff`"
                )


@lru_cache(maxsize=1024)
def _wording(label: str) -> str:
    """Return a round's label without its number, or nothing if it names the regular season."""
    words = re.sub(r"[\W\d_]+", " ", re.sub("節.*", "", plain(label))).strip()
    return "" if is_regular(words) else words


def _is_unexplained(match: MatchRecord) -> bool:
    """Say whether the match's stage has a name that is neither a knockout's nor a group's."""
    if not match.stage or match.playoff or match.round:
        return False
    return not re.search(rf"{_GROUP.pattern}|\b(round|stage|phase)$|^\w$", plain(match.stage))
