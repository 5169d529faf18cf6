"""What each distinct event does from each of the eight arrangements of runners."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoreline.baseball.sources.retrosheet.notation import (
    HOME,
    OUT,
    UNMENTIONED,
    NotationError,
    Play,
    parse_play,
)
from scoreline.baseball.states import Event

# Marks of a doubtful or a fine play.
_REMARKS = r"[#!?\s]"
# A slash inside brackets, as in `PO1(E3/TH)`, does not start the modifiers.
_MODIFIERS = r"^((?:[^/.(]|\([^)]*\))*)/[^.]*"
_BUNT = r"/(?:B(?:[GPLF](?:DP)?)?|SH)(?:[\d+/.-]|$)"
_SACRIFICE = r"/SH\d*(?:[/.]|$)"


class Effects(NamedTuple):
    """Arrays with a row for each event. The last two have a column for each mask of bases."""

    # `NP` is no play: it only marks the moment of a substitution.
    is_play: np.ndarray
    code: np.ndarray
    bunt: np.ndarray
    sac_hit: np.ndarray
    outs: np.ndarray
    runs: np.ndarray
    # A mask of the runners that the event mentions.
    needs: np.ndarray
    # Why the event cannot be read, or "".
    fault: np.ndarray
    bases_after: np.ndarray
    # Whether a runner has caught up with the one ahead.
    is_jumbled: np.ndarray


def effects_of(events: pa.Array) -> Effects:
    plain = pc.replace_substring_regex(pc.ascii_upper(events), _REMARKS, "")
    # Without their modifiers, a season's events are a quarter as many.
    bare = pc.replace_substring_regex(plain, _MODIFIERS, r"\1").dictionary_encode()
    plays, faults = zip(*map(_read, bare.dictionary.to_pylist()), strict=True)
    ends = np.array([play.ends for play in plays])
    bases_after, is_jumbled = _place_runners(ends)
    index = bare.indices.to_numpy()
    return Effects(
        is_play=np.asarray(pc.not_equal(bare.dictionary, "NP"))[index],
        code=np.array([play.event for play in plays], np.int32)[index],
        bunt=pc.match_substring_regex(plain, _BUNT).to_numpy(zero_copy_only=False),
        sac_hit=pc.match_substring_regex(plain, _SACRIFICE).to_numpy(zero_copy_only=False),
        outs=(ends == OUT).sum(1, np.int32)[index],
        runs=(ends == HOME).sum(1, np.int32)[index],
        needs=((ends[:, 1:] != UNMENTIONED) @ [1, 2, 4])[index],
        fault=np.array(faults, object)[index],
        bases_after=bases_after[index],
        is_jumbled=is_jumbled[index],
    )


def _read(event: str) -> tuple[Play, str]:
    basic, _, advances = event.partition(".")
    try:
        return parse_play(basic, advances.replace(".", ";")), ""
    except NotationError as error:
        return Play(Event.UNKNOWN, (UNMENTIONED,) * 4), str(error)


def _place_runners(ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the bases after, and whether someone has caught up with the runner ahead."""
    masks = np.arange(8)
    bases_after = np.zeros((len(ends), 8), np.int32)
    is_jumbled = np.zeros((len(ends), 8), bool)
    furthest = np.zeros((len(ends), 8), int)
    for start in range(4):
        stays = start * (masks >> max(start - 1, 0) & 1)
        end = np.where(ends[:, [start]] == UNMENTIONED, stays, ends[:, [start]])
        on_base = (end != OUT) & (end != HOME)
        bases_after |= on_base * (1 << end >> 1)
        is_jumbled |= on_base & (end <= furthest)
        furthest = np.maximum(furthest, end)
    return bases_after, is_jumbled
