"""Win expectancy and leverage between two average sides, worked back from the last inning.

Arrays run over the batting side's lead, on a grid wide enough that its edges do not matter.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from scoreline.baseball.chain import Chain
from scoreline.baseball.home_advantage import (
    HOME_WIN_RATE,
    pooled_home_win_rate,
    sides,
    tie_break,
    tilt_for,
)
from scoreline.baseball.plays import Stretches, games_of, home_results
from scoreline.baseball.states import BASES, INNINGS, MAX_RUNS_ON_PLAY, OUTS, STATES, state_of

WIDEST_LEAD = 15
# Innings 1 to 9 and then any extra inning; the top, then the bottom.
_HALVES = [(inning, bottom) for inning in range(1, INNINGS + 2) for bottom in (False, True)]


class WinExpectancy:
    """The home side's chance at every moment of a game."""

    def __init__(
        self, chain: Chain, extra_innings_bases: int = 0, home_win_rate: float = HOME_WIN_RATE
    ) -> None:
        """`extra_innings_bases` is the mask that extra innings start with: 2 in MLB since 2020."""
        self._away, self._home = sides(chain, tilt_for(chain, home_win_rate, extra_innings_bases))
        self._extra_innings_bases = extra_innings_bases
        self._game = _Game(self._away, self._home, extra_innings_bases)

    @classmethod
    def of_plays(cls, chain: Chain, plays: pa.Table) -> "WinExpectancy":
        """Take the rule for extra innings, and the home side's record, from `plays`."""
        inning, home, bases, scheduled = (
            plays[name].to_numpy()
            for name in ("inning", "bat_home", "bases_before", "scheduled_innings")
        )
        is_extra_start = Stretches(inning, home).is_first & (inning > scheduled)
        usual_bases = int(np.bincount(bases[is_extra_start], minlength=1).argmax())
        return cls(chain, usual_bases, pooled_home_win_rate(home_results(plays)))

    def table(self) -> pd.DataFrame:
        game = self._game
        swings = [game.swing(half) for half in range(len(_HALVES))]
        plays = game.expected_plays()
        average = np.sum(np.multiply(plays, swings)) / np.sum(plays)
        parts = []
        for (inning, bottom), win, swing in zip(_HALVES, game.wins, swings, strict=True):
            shown = np.flatnonzero((abs(game.leads) <= WIDEST_LEAD) & game.is_live(inning, bottom))
            lead, state = np.repeat(shown, STATES), np.tile(np.arange(STATES), len(shown))
            columns = {
                "inning": inning,
                "bat_home": bottom,
                "home_lead": game.leads[lead] * (1 if bottom else -1),
                "outs": OUTS[state],
                "bases": BASES[state],
                "p_home_win": win[state, lead] if bottom else 1 - win[state, lead],
                "leverage": swing[state, lead] / average if average > 1e-12 else 0.0,
            }
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts).sort_values(list(columns)[:5], ignore_index=True)

    def with_wpa(self, plays: pa.Table) -> pa.Table:
        """Add the home side's chance before each play, and the change that the play made."""

        def column(name: str) -> np.ndarray:
            return plays[name].to_numpy()

        games, bat_home, leads = games_of(plays), column("bat_home"), self._game.leads
        # A seven-inning game is a nine-inning one that starts in the third.
        inning = np.minimum(column("inning") + INNINGS - column("scheduled_innings"), INNINGS + 1)
        home_bats_first = bat_home[games.first][games.of_row]
        half = 2 * (inning - 1) + (bat_home != home_bats_first)
        home_lead = column("home_score_before") - column("away_score_before")
        lead = np.where(bat_home, home_lead, -home_lead).clip(leads[0], leads[-1]) - leads[0]
        moment = half, state_of(column("outs_before"), column("bases_before")), lead
        chance = self._game.wins[moment]
        if home_bats_first.any():
            swapped = _Game(self._home, self._away, self._extra_innings_bases)
            chance = np.where(home_bats_first, swapped.wins[moment], chance)
        before = np.where(bat_home, chance, 1 - chance)
        after = np.roll(before, -1)
        after[games.last] = home_results(plays)
        plays = plays.append_column("p_home_win", pa.array(before))
        return plays.append_column("wpa", pa.array(after - before))


class _Game:
    """A game between the side that bats first and the side that bats second."""

    def __init__(self, first: Chain, second: Chain, extra_innings_bases: int) -> None:
        self.chains = first, second
        self.width = max(chain.distribution.shape[1] for chain in self.chains)
        self.runs = [self._widened(chain.distribution) for chain in self.chains]
        self.runs = [runs / runs.sum(1, keepdims=True) for runs in self.runs]
        reach = WIDEST_LEAD + self.width
        self.leads = np.arange(-reach, reach + 1)
        self.starts = [extra_innings_bases * (inning > INNINGS) for inning, _ in _HALVES]
        self.extra_runs = [runs[extra_innings_bases] for runs in self.runs]
        # The batting side's chance, as `[half, state, lead]`. State 24 is the half's end.
        self.wins = self._win_chances()

    def is_live(self, inning: int, bottom: bool) -> np.ndarray:
        """Return the leads at which play goes on: a lead in the bottom of the ninth ends it."""
        return (self.leads <= 0) | (inning < INNINGS or not bottom)

    def swing(self, half: int) -> np.ndarray:
        """Return the expected size of the change that the next play makes, as `[state, lead]`."""
        after = self._after_runs(self.wins[half], MAX_RUNS_ON_PLAY + 1)
        change = abs(after - self.wins[half, :STATES, None, None])
        return np.einsum("sar,sarl->sl", self.chains[half % 2].moves, change)

    def expected_plays(self) -> list[np.ndarray]:
        """Return for each half how many plays an average game has there, as `[state, lead]`."""
        level = self.leads == 0
        arrivals, plays = level.astype(float), []
        for (inning, bottom), start in zip(_HALVES, self.starts, strict=True):
            if inning > INNINGS and not bottom:
                arrivals = arrivals * level / max(1 - np.dot(*self.extra_runs), 1e-9)
            # Row k holds the leads once k runs are in.
            scored = np.array([np.roll(arrivals, runs) for runs in range(self.width)])
            visits = self._widened(self.chains[bottom].visits_by_runs[:, start].T) @ scored
            plays.append(visits * self.is_live(inning, bottom))
            arrivals = (self.runs[bottom][start] @ scored)[::-1]
        return plays

    def _win_chances(self) -> np.ndarray:
        wins: list[np.ndarray] = []
        for half, (inning, bottom) in reversed(list(enumerate(_HALVES))):
            if bottom and inning >= INNINGS:
                at_end = np.where(self.leads == 0, tie_break(*self.extra_runs), self.leads > 0)
            else:
                at_end = 1 - wins[0][self.starts[half + 1], ::-1]
            during = self.runs[bottom] @ self._after_runs(at_end, self.width)
            wins.insert(0, np.vstack([during, at_end]))
        return np.clip(wins, 0, 1)

    def _widened(self, by_runs: np.ndarray) -> np.ndarray:
        return np.pad(by_runs, ((0, 0), (0, self.width - by_runs.shape[1])))

    def _after_runs(self, by_lead: np.ndarray, count: int) -> np.ndarray:
        """Add an axis before the last: the value once 0, 1, 2 or more runs have scored."""
        places = np.arange(count)[:, None] + np.arange(len(self.leads))
        return by_lead.take(places, axis=-1, mode="clip")
