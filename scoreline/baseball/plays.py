"""The `plays` table, which every source of play-by-play fills in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from scoreline.baseball.advancement import OUTCOMES, outcome_indices
from scoreline.baseball.states import MOVES_SHAPE, ends_plate_appearance, state_of

# Later innings are cut short by walk-offs and played for one run.
LAST_COUNTED_INNING = 8


@dataclass(frozen=True)
class PlayByPlay:
    plays: pa.Table
    # Players' and teams' names by id.
    names: Mapping[str, str] = field(default_factory=dict)
    # What the reader left out or inferred, a sentence each.
    notes: tuple[str, ...] = ()
    league: str | None = None


class Stretches:
    """Stretches of consecutive rows that agree in every key, such as games or half-innings."""

    def __init__(self, *keys: np.ndarray) -> None:
        self.is_first = np.zeros(len(keys[0]), bool)
        self.is_first[:1] = True
        for key in keys:
            self.is_first[1:] |= key[1:] != key[:-1]
        self.is_last = np.roll(self.is_first, -1)
        self.first, self.last = np.flatnonzero(self.is_first), np.flatnonzero(self.is_last)
        self.of_row = np.cumsum(self.is_first) - 1

    def sum_before(self, values: np.ndarray) -> np.ndarray:
        """Return for each row the sum over the earlier rows of its stretch."""
        running = np.cumsum(values) - values
        return running - running[self.first][self.of_row]

    def at_end(self, values: np.ndarray) -> np.ndarray:
        """Return for each row the value in the last row of its stretch."""
        return values[self.last][self.of_row]


def plays_table(
    games: Stretches, halves: Stretches, trusted: np.ndarray | bool = True, **columns: Any
) -> pa.Table:
    """Add the columns that follow from those read. Plays that are not `trusted` never count."""
    runs, home = columns["runs_on_play"], columns["bat_home"]
    earlier = halves.sum_before(runs)
    completed = halves.at_end(columns["outs_before"] + columns["outs_on_play"]) == 3
    derived = {
        "event_num": games.sum_before(np.ones_like(runs)) + 1,
        "batter_event": ends_plate_appearance(columns["event_code"]),
        "away_score_before": games.sum_before(runs * ~home),
        "home_score_before": games.sum_before(runs * home),
        "runs_to_end": halves.at_end(earlier + runs) - earlier,
        "counted": completed & trusted & (columns["inning"] <= LAST_COUNTED_INNING),
    }
    return pa.table(derived | columns)


def games_of(plays: pa.Table) -> Stretches:
    return Stretches(np.cumsum(plays["event_num"].to_numpy() == 1))


def appearances_within(halves: Stretches, is_batter_event: np.ndarray) -> Stretches:
    """Group plays into plate appearances, counting one that a runner's third out cuts short."""
    return Stretches(halves.of_row, np.cumsum(is_batter_event) - is_batter_event)


def plate_appearances(plays: pa.Table) -> Stretches:
    halves = Stretches(games_of(plays).of_row, plays["bat_home"].to_numpy())
    return appearances_within(halves, plays["batter_event"].to_numpy())


def home_results(plays: pa.Table) -> np.ndarray:
    """Return for each game 1 if the home side won, 0 if it lost, and 0.5 for a tie."""
    runs = plays["runs_on_play"].to_numpy() * np.where(plays["bat_home"].to_numpy(), 1, -1)
    return (1 + np.sign(np.bincount(games_of(plays).of_row, runs))) / 2


class PlayArrays(NamedTuple):
    """Plays as the arrays that run values are computed from."""

    before: np.ndarray
    after: np.ndarray
    runs: np.ndarray
    runs_to_end: np.ndarray
    code: np.ndarray
    bunt: np.ndarray
    sac_hit: np.ndarray

    @classmethod
    def of(cls, plays: pa.Table, where: str | None = "counted") -> Self:
        """Select the plays for which the column `where` is true, or with None all of them."""
        rows = np.flatnonzero(plays[where].to_numpy()) if where else slice(None)

        def column(name: str) -> np.ndarray:
            return plays[name].to_numpy()[rows]

        outs = column("outs_before")
        return cls(
            state_of(outs, column("bases_before")),
            state_of(outs + column("outs_on_play"), column("bases_after")),
            *map(column, ("runs_on_play", "runs_to_end", "event_code", "bunt", "sac_hit")),
        )

    def moves_by_outcome(self) -> np.ndarray:
        """Count the plays that made each move, for each of OUTCOMES and then for running plays."""
        shape = (len(OUTCOMES) + 1, *MOVES_SHAPE)
        cells = (outcome_indices(self.code), self.before, self.after, self.runs)
        return np.bincount(np.ravel_multi_index(cells, shape), None, np.prod(shape)).reshape(shape)
