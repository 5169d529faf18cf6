"""The half-inning as an absorbing Markov chain."""

from functools import cached_property

import numpy as np

from scoreline.baseball.states import MAX_RUNS_ON_PLAY, OVER, STATES

_NEGLIGIBLE = 1e-9
_RUNS = np.arange(MAX_RUNS_ON_PLAY + 1)


def unroll(
    onward: np.ndarray, closing: np.ndarray, starts: slice, negligible: float
) -> tuple[np.ndarray, np.ndarray]:
    """Follow a half-inning from each of `starts`, one more run at a time, until it is over.

    `onward` and `closing` give the plays that go on and that end it, as `[runs, before, after]`.
    The result is the visits to each state and the chance of each ending, as `[runs, start, ...]`.
    """
    scoreless = np.linalg.inv(np.eye(len(onward[0])) - onward[0])
    visits = [scoreless[starts]]
    endings = [visits[0] @ closing[0]]
    while np.sum(endings, axis=(0, 2)).min() < 1 - negligible:
        scoring = _RUNS[1 : len(visits) + 1]
        visits.append(sum(visits[-runs] @ onward[runs] for runs in scoring) @ scoreless)
        endings.append(sum(visits[-1 - runs] @ closing[runs] for runs in (0, *scoring)))
    return np.array(visits), np.array(endings)


class Chain:
    """A half-inning in which `moves[before, after, runs]` is the chance of each next play."""

    def __init__(self, moves: np.ndarray) -> None:
        self.moves = moves
        self.next_play_runs = moves.sum(1) @ _RUNS
        self._system = np.eye(STATES) - moves[:, :OVER].sum(2)
        self.expectancy = np.linalg.solve(self._system, self.next_play_runs)

    @cached_property
    def visits(self) -> np.ndarray:
        """The expected number of plays from each state in the inning, as `[start, state]`."""
        return np.linalg.inv(self._system)

    @cached_property
    def run_values(self) -> np.ndarray:
        """The runs that each move adds to the inning's expected runs."""
        after = np.append(self.expectancy, 0)
        return _RUNS + after[:, None] - self.expectancy[:, None, None]

    @property
    def visits_by_runs(self) -> np.ndarray:
        """The visits split by the runs scored since the start, as `[runs, start, state]`."""
        return self._paths[0]

    @property
    def distribution(self) -> np.ndarray:
        """The chance of each number of runs to the end of the inning, as `[state, runs]`."""
        return self._paths[1]

    @property
    def p_score(self) -> np.ndarray:
        return np.clip(1 - self.distribution[:, 0], 0, 1)

    @cached_property
    def _paths(self) -> tuple[np.ndarray, np.ndarray]:
        moves = np.moveaxis(self.moves, 2, 0)
        visits, endings = unroll(moves[..., :OVER], moves[..., OVER:], slice(None), _NEGLIGIBLE)
        return visits, np.maximum(endings[..., 0].T, 0)
