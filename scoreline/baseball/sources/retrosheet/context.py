"""Each play's setting: its game's date, teams and park, and who faced whom with which hand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoreline.baseball.plays import Stretches
from scoreline.baseball.sources.retrosheet.archive import EventFile
from scoreline.baseball.sources.retrosheet.records import Categorical, EventLines, Records
from scoreline.baseball.states import INNINGS

_HANDS = ("L", "R", "B")
_LEFT, _RIGHT, _BOTH, _UNKNOWN = range(4)
_PITCHER = 1


class Rosters(NamedTuple):
    # By player: `L`, `R`, or `B` for both.
    bats: dict[str, str]
    throws: dict[str, str]
    team_names: dict[str, str]


class Context:
    """Looks up, for the plays on `play_lines`, what the lines above them in their game say."""

    def __init__(self, lines: EventLines, id_lines: np.ndarray, play_lines: np.ndarray) -> None:
        self._lines, self._id_lines, self._play_lines = lines, id_lines, play_lines
        self.game = self.game_at(play_lines)

    def game_columns(self) -> dict[str, pa.Array]:
        date = pc.strptime(self._info("date"), "%Y/%m/%d", "s", error_is_null=True)
        innings = [int(n) if n and n.isdecimal() else 0 for n in self._info("innings").to_pylist()]
        by_game = {
            "date": date.cast(pa.date32()),
            "home_team": self._info("hometeam"),
            "away_team": self._info("visteam"),
            "park": self._info("site"),
            "scheduled_innings": pa.array([n if 0 < n < INNINGS else INNINGS for n in innings]),
        }
        games = pa.array(self.game.clip(0))
        return {name: values.take(games) for name, values in by_game.items()}

    def pitchers(self, players: Records, bat_home: np.ndarray) -> Categorical:
        """Return who last took the mound for the fielding side, or null if nobody is named."""
        side, position = players.field(3).numbers(), players.field(5).numbers()
        # A comma inside a quoted name moves the later fields along.
        shifted = np.flatnonzero(side < 0)
        side[shifted], position[shifted] = (players.field(n, shifted).numbers() for n in (4, 6))
        rows = np.flatnonzero(position == _PITCHER)
        ids, entered = players.field(1, rows), players.lines[rows]
        places = np.full(len(bat_home), len(ids.values))
        for is_home in (False, True):
            own = np.flatnonzero(side[rows] == is_home)
            plays = np.flatnonzero(bat_home != is_home)
            latest = np.searchsorted(entered[own], self._play_lines[plays]) - 1
            is_named = np.append(self.game_at(entered[own]), -2)[latest] == self.game[plays]
            places[plays[is_named]] = ids.places[own[latest[is_named]]]
        return Categorical(pa.concat_arrays([ids.values, pa.nulls(1, pa.string())]), places)

    def hands(
        self, batters: Categorical, pitchers: Categorical, rosters: Rosters, appearances: Stretches
    ) -> dict[str, pa.Array]:
        """Return the hands used. A switch hitter bats opposite the pitcher unless `badj` says."""
        bats = self._hand(batters, rosters.bats, "badj", appearances)
        throws = self._hand(pitchers, rosters.throws, "padj", appearances)
        opposite = np.array([_RIGHT, _LEFT, _UNKNOWN, _UNKNOWN])[throws]
        bats = np.where(bats == _BOTH, opposite, bats)
        letters = pa.array(["L", "R", None, None])
        return {"batter_hand": letters.take(bats), "pitcher_hand": letters.take(throws)}

    def _hand(
        self, players: Categorical, usual: dict[str, str], adjustment: str, appearances: Stretches
    ) -> np.ndarray:
        ids = players.values.to_pylist()
        hands = players.spread(np.array([_hand_code(usual.get(player)) for player in ids], int))
        records = self._lines.records(adjustment)
        who, used = (records.field(n).to_arrow().to_pylist() for n in (1, 2))
        # An adjustment lasts until the end of the plate appearance.
        for first, player, hand in zip(
            np.searchsorted(self._play_lines, records.lines), who, used, strict=True
        ):
            if first < len(hands):
                for row in range(first, appearances.last[appearances.of_row[first]] + 1):
                    if ids[players.places[row]] == player:
                        hands[row] = _hand_code(hand)
        return hands

    def _info(self, key: str) -> pa.Array:
        """Return each game's value for an `info` key, or null where it has none."""
        records = self._lines.starting(f"info,{key},")
        games, values = self.game_at(records.lines), records.field(2).to_arrow().to_pylist()
        found = dict(zip(games.tolist(), values, strict=True))
        return pa.array([found.get(game) or None for game in range(len(self._id_lines))], "str")

    def game_at(self, lines: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._id_lines, lines, side="right") - 1


def count_columns(counts: Categorical) -> dict[str, pa.Array]:
    """Return the balls and strikes in text such as `32`. Retrosheet writes `??` for unknown."""
    texts = counts.values.to_pylist()
    digits = [[int(c) if c.isdecimal() else None for c in text.ljust(2)[:2]] for text in texts]
    return {
        name: pa.array([pair[place] for pair in digits], pa.int32()).take(counts.places)
        for place, name in enumerate(("balls", "strikes"))
    }


def _hand_code(letter: str | None) -> int:
    return _HANDS.index(letter) if letter in _HANDS else _UNKNOWN


def read_rosters(files: Sequence[EventFile]) -> Rosters:
    """Read lines such as `troum001,Trout,Mike,R,R,ANA,OF` and `ANA,A,Anaheim,Angels`."""
    rosters = Rosters({}, {}, {})
    for file in files:
        is_roster = file.name.upper().endswith(".ROS")
        for cells in _lines(file):
            if is_roster and len(cells) >= 5:
                rosters.bats[cells[0]], rosters.throws[cells[0]] = cells[3:5]
            elif not is_roster and len(cells) >= 4:
                rosters.team_names[cells[0]] = " ".join(cells[2:4]).strip()
    return rosters


def _lines(file: EventFile) -> Iterator[list[str]]:
    for line in file.content.decode("utf-8-sig", "replace").replace('"', "").splitlines():
        yield line.strip().split(",")
