"""Replaying a season's event files into `plays`, and checking that every game is possible."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoreline.baseball.plays import PlayByPlay, Stretches, appearances_within, plays_table
from scoreline.baseball.sources.retrosheet.archive import EventFile, is_event_file, roster_year
from scoreline.baseball.sources.retrosheet.context import (
    Context,
    Rosters,
    count_columns,
    read_rosters,
)
from scoreline.baseball.sources.retrosheet.effects import effects_of
from scoreline.baseball.sources.retrosheet.records import EventLines, Records
from scoreline.baseball.states import ends_plate_appearance
from scoreline.errors import InputError

_LEAGUES = {
    "A": "American League",
    "N": "National League",
    "F": "Federal League",
    "R": "Negro Leagues",
}
_PROBLEMS_SHOWN = 5
_MAX_PLAYS_IN_HALF_INNING = 200

# The lines at fault, and why: one reason for all of them, or one each.
_Faults = Iterator[tuple[np.ndarray, str | np.ndarray]]


def read_games(files: Sequence[EventFile], skip_bad_games: bool = False) -> PlayByPlay:
    """Return every play, by game id. An impossible line is an error, or loses its whole game."""
    rosters = read_rosters([file for file in files if roster_year(file.name)])
    files = [file for file in files if not roster_year(file.name)]
    lines = EventLines(files)
    replay = _Replay(lines)
    problems = replay.first_problem_by_game()
    if problems and not skip_bad_games:
        shown = [f"{lines.quote(line)}: {why}" for line, why in problems.values()]
        more = len(shown) - _PROBLEMS_SHOWN
        raise InputError(
            "; ".join(shown[:_PROBLEMS_SHOWN] + [f"and {more} more games"] * (more > 0))
            + ". Correct it, or leave such games out with --skip-bad-games"
        )
    notes = [f"Left out the game at {lines.quote(line)}: {why}." for line, why in problems.values()]
    repeats = replay.repeated_games(set(problems))
    if repeats:
        notes.append(f"{len(repeats)} games were given twice; the first copy of each is used.")
    plays, rows = replay.table(rosters), replay.rows_by_game_id(without=[*problems, *repeats])
    if not np.array_equal(rows, np.arange(len(plays))):
        plays = plays.take(rows)
    if not rosters.bats and plays["pitcher_id"].null_count < len(plays):
        notes.append("No rosters (.ROS) came with the games, so the players' hands are unknown.")
    names = _names(replay.players) | rosters.team_names
    return PlayByPlay(plays, names, tuple(notes), _league(files))


class _Replay:
    """Every game of some event files, stepped through at once."""

    def __init__(self, lines: EventLines) -> None:
        self.ids, records = lines.records("id"), lines.records("play")
        self.game_ids = self.ids.field(1)
        self.placed, self.players = lines.records("radj"), lines.records("start", "sub")
        self.strays = lines.unrecognised()
        if not len(records.lines) or not len(self.ids.lines):
            raise InputError(f"no play follows {lines.quote(0)}")
        event = records.field(6)
        self.effects = effects_of(event.values)
        rows = np.flatnonzero(event.spread(self.effects.is_play))
        self.lines, self.event = records.lines[rows], event.select(rows)
        self.inning, self.side = records.field(1, rows).numbers(), records.field(2, rows).numbers()
        self.batter = records.field(3, rows)
        self.counts, self.pitches = records.field(4, rows), records.text(5, rows)
        self.context = Context(lines, self.ids.lines, self.lines)
        self.game = self.context.game
        self.games, self.halves = Stretches(self.game), Stretches(self.game, self.inning, self.side)
        self.outs = self.event.spread(self.effects.outs)
        self.outs_before = self.halves.sum_before(self.outs)
        self.bases_before, self.bases_after = self._run_bases()

    def table(self, rosters: Rosters) -> pa.Table:
        codes = self.event.spread(self.effects.code)
        appearances = appearances_within(self.halves, ends_plate_appearance(codes))
        pitchers = self.context.pitchers(self.players, self.side == 1)
        return plays_table(
            self.games,
            self.halves,
            game_id=self.game_ids.select(self.game).to_arrow(),
            inning=self.inning,
            bat_home=self.side == 1,
            batter_id=self.batter.to_arrow(),
            event=self.event.to_arrow(),
            event_code=codes,
            bunt=self.event.spread(self.effects.bunt),
            sac_hit=self.event.spread(self.effects.sac_hit),
            outs_before=self.outs_before,
            bases_before=self.bases_before,
            outs_on_play=self.outs,
            runs_on_play=self.event.spread(self.effects.runs),
            bases_after=self.bases_after,
            pitcher_id=pitchers.to_arrow(),
            pitches=self.pitches,
            **self.context.game_columns(),
            **self.context.hands(self.batter, pitchers, rosters, appearances),
            **count_columns(self.counts),
        )

    def first_problem_by_game(self) -> dict[int, tuple[int, str]]:
        """Return the line and reason of each game's first fault, which causes any later ones."""
        problems: dict[int, tuple[int, str]] = {}
        for lines, why in self._faults():
            games, firsts = np.unique(self.context.game_at(lines), return_index=True)
            for game, first in zip(games.tolist(), firsts, strict=True):
                if game not in problems or lines[first] < problems[game][0]:
                    problems[game] = int(lines[first]), why if isinstance(why, str) else why[first]
        return dict(sorted(problems.items()))

    def repeated_games(self, left_out: set[int]) -> list[int]:
        ids = self.game_ids.to_arrow().to_pylist()
        first_copies: dict[str, int] = {}
        games = [game for game in self.game[self.games.first].tolist() if game not in left_out]
        for game in games:
            first_copies.setdefault(ids[game], game)
        return sorted(set(games) - set(first_copies.values()))

    def rows_by_game_id(self, without: list[int]) -> np.ndarray:
        rank = self.game_ids.spread(pc.rank(self.game_ids.values).to_numpy())
        rows = np.flatnonzero(~np.isin(self.game, without))
        return rows[np.argsort(rank[self.game[rows]], kind="stable")]

    def _run_bases(self) -> tuple[np.ndarray, np.ndarray]:
        """Step through all half-innings at once: their first plays, their second, and so on."""
        before = np.zeros(len(self.lines) + 1, np.int32)
        after = np.zeros(len(self.lines), np.int32)
        base = self.placed.field(2).numbers()
        # A runner is placed for the next play, if the game has one.
        next_play = np.searchsorted(self.lines, self.placed.lines)
        applies = np.append(self.game, -2)[next_play] == self.context.game_at(self.placed.lines)
        applies &= np.isin(base, (1, 2, 3))
        np.bitwise_or.at(before, next_play[applies], 1 << base[applies] - 1)
        rows = self.halves.first
        for _ in range(_MAX_PLAYS_IN_HALF_INNING):
            after[rows] = self.effects.bases_after[self.event.places[rows], before[rows]]
            rows = rows[~self.halves.is_last[rows]] + 1
            before[rows] |= after[rows - 1]
        self.overlong = rows
        return before[:-1], after

    def _faults(self) -> _Faults:
        lines, event, effects = self.lines, self.event, self.effects
        outs_after = self.outs_before + self.outs
        yield self.strays, "this is no kind of Retrosheet record"
        yield lines[self.game < 0], "the play comes before any game's id"
        yield self.placed.lines[~np.isin(self.placed.field(2).numbers(), (1, 2, 3))], "no such base"
        yield lines[(self.inning < 1) | ~np.isin(self.side, (0, 1))], "no such inning or side"
        unread = event.spread(effects.fault != "")
        yield lines[unread], effects.fault[event.places[unread]]
        yield lines[self.overlong], "the half-inning has too many plays"
        yield lines[self.outs_before >= 3], "the side is already out"
        yield lines[outs_after > 3], "the play makes more than three outs"
        absent = event.spread(effects.needs) & ~self.bases_before
        yield lines[absent > 0], "the play moves a runner from an empty base"
        jumbled = effects.is_jumbled[event.places, self.bases_before] & (outs_after < 3)
        yield lines[jumbled], "the play leaves two runners on one base, or one past another"
        new_half = self.halves.is_first & ~self.games.is_first
        yield lines[new_half & (np.roll(outs_after, 1) < 3)], "the last half-inning lacks an out"
        # The home side sometimes bats first, so only the alternation is checked.
        due = self.games.sum_before(self.halves.is_first) + self.halves.is_first - 1
        same_side = new_half & (self.side == np.roll(self.side, 1))
        yield lines[(self.inning != due // 2 + 1) | same_side], "the inning is out of sequence"


def _league(files: Sequence[EventFile]) -> str | None:
    """Name the league from the last letter of the files' names, as in `.EVA` and `.EVN`."""
    letters = {file.name[-1].upper() if is_event_file(file.name) else "" for file in files}
    if not letters <= _LEAGUES.keys():
        return None
    return "Major League Baseball" if len(letters) > 1 else _LEAGUES[letters.pop()]


def _names(players: Records) -> dict[str, str]:
    ids = players.field(1)
    names = players.field(2, np.unique(ids.places, return_index=True)[1])
    return dict(zip(ids.values.to_pylist(), names.to_arrow().to_pylist(), strict=True))
