"""The exact distribution of a game's final score, from two lineups."""

from dataclasses import dataclass, field

import numpy as np

from scoreline.baseball.advancement import OUTCOMES, Rule, RuleName, rule_named
from scoreline.baseball.chain import Chain, unroll
from scoreline.baseball.hitters import Hitters, credit_for
from scoreline.baseball.home_advantage import HOME_WIN_RATE, tilt_for
from scoreline.baseball.states import INNINGS, LINEUP_SIZE, MAX_RUNS_ON_PLAY, OVER, STATES
from scoreline.errors import InputError

_NEGLIGIBLE = 1e-12
# Lineups that can hardly score are called level after this inning.
_LONGEST_GAME = 300
_SECOND_BASE = 0b010
_RUNS_ON_PLAY = range(MAX_RUNS_ON_PLAY + 1)


@dataclass(frozen=True)
class GameRules:
    """What differs between leagues, and whether the home side has its usual advantage."""

    innings: int = INNINGS
    # A game that is level after this inning is a tie. With None, it is played to a finish.
    last_inning: int | None = None
    # Whether extra innings start with a runner on second.
    automatic_runner: bool = False
    home_advantage: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.innings <= INNINGS:
            raise InputError(f"a game is scheduled for 1 to {INNINGS} innings")
        if self.last_inning is not None and not self.innings <= self.last_inning <= _LONGEST_GAME:
            raise InputError(f"the last inning must be from {self.innings} to {_LONGEST_GAME}")


@dataclass(frozen=True)
class GameForecast:
    """The chance of every final score, and what follows from it."""

    p_home_win: float
    p_away_win: float
    p_tie: float
    p_extra_innings: float
    # These are the expected runs.
    home_runs: float
    away_runs: float
    advance: RuleName
    rules: GameRules
    pooled: bool
    credit: str | None
    # The probabilities by (home score, away score).
    matrix: np.ndarray = field(repr=False)


class _HalfInning:
    """A chain over who is batting and the base-out state, unrolled by the runs scored so far."""

    def __init__(
        self, probabilities: np.ndarray, rule: Rule, weights: np.ndarray | float, bases: int
    ) -> None:
        """`weights` multiply the odds of each move, and the inning starts with `bases` occupied."""
        batting = rule.p_batting[:, None, None] * rule.batting * weights
        running = rule.running * weights
        scale = 1 / (probabilities @ batting.sum((2, 3)) + running.sum((1, 2)))[..., None, None]
        home_run = list(OUTCOMES).index("HR")
        home_runs = probabilities[:, home_run, None, None, None] * batting[home_run] * scale

        # This is indexed by runs, batter, state, next batter and next state.
        moves = np.zeros((len(_RUNS_ON_PLAY), LINEUP_SIZE, STATES, LINEUP_SIZE, STATES + 1))
        for batter, outcomes in enumerate(probabilities):
            at_bat = np.tensordot(outcomes, batting, 1) * scale[batter]
            moves[:, batter, :, (batter + 1) % LINEUP_SIZE] = at_bat.transpose(2, 0, 1)
            moves[:, batter, :, batter] = (running * scale[batter]).transpose(2, 0, 1)
        size = LINEUP_SIZE * STATES
        onward = moves[..., :OVER].reshape(-1, size, size)
        closing = moves[..., OVER].reshape(-1, size, LINEUP_SIZE)

        # These are the chances of each `[runs, leadoff batter, next inning's leadoff batter]`.
        visits, self.endings = unroll(onward, closing, slice(bases, None, STATES), _NEGLIGIBLE)
        # These are the expected plays by `[runs so far, leadoff batter, runs on the play]`.
        self._plays = visits @ moves.sum((3, 4)).reshape(-1, size).T
        self._home_runs = visits @ home_runs.sum(2).reshape(size, -1)

    def game_endings(self, deficit: int) -> np.ndarray:
        """Return the chance that the game ends with so many runs, as `[leadoff batter, runs]`.

        The side bats last and trails by `deficit`. Play stops at the winning run, unless it comes
        on a home run, when all runs count. What is left of the probability is a tie.
        """
        chances = np.zeros((LINEUP_SIZE, deficit + MAX_RUNS_ON_PLAY + 1))
        losses = self.endings[:deficit].sum(2).T
        chances[:, : losses.shape[1]] = losses
        for before in range(max(deficit - MAX_RUNS_ON_PLAY, 0), min(deficit + 1, len(self._plays))):
            for runs in _RUNS_ON_PLAY[deficit - before + 1 :]:
                home_runs = self._home_runs[before, :, runs]
                chances[:, before + runs] += home_runs
                chances[:, deficit + 1] += self._plays[before, :, runs] - home_runs
        return chances


def forecast_game(
    home: Hitters, away: Hitters, advance: RuleName, rules: GameRules
) -> GameForecast:
    rule, extra_bases = rule_named(advance), _SECOND_BASE * rules.automatic_runner
    tilts: np.ndarray | float = 0.0
    if rules.home_advantage:
        average = Chain(rule.moves(np.vstack([home.probabilities, away.probabilities]).mean(0)))
        tilts = tilt_for(average, HOME_WIN_RATE, extra_bases) * average.run_values

    def halves(bases: int) -> tuple[_HalfInning, _HalfInning]:
        top = _HalfInning(away.probabilities, rule, np.exp(-tilts), bases)
        return top, _HalfInning(home.probabilities, rule, np.exp(tilts), bases)

    regular = halves(0)
    matrix, p_extra = _final_scores(regular, halves(extra_bases) if extra_bases else regular, rules)
    runs = np.arange(len(matrix))
    return GameForecast(
        p_home_win=float(np.tril(matrix, -1).sum()),
        p_away_win=float(np.triu(matrix, 1).sum()),
        p_tie=float(matrix.trace()),
        p_extra_innings=p_extra,
        home_runs=float(matrix.sum(1) @ runs),
        away_runs=float(matrix.sum(0) @ runs),
        advance=advance,
        rules=rules,
        pooled=home.is_pooled or away.is_pooled,
        credit=credit_for(advance, home, away),
        matrix=matrix,
    )


def _final_scores(
    regular: tuple[_HalfInning, _HalfInning],
    extra: tuple[_HalfInning, _HalfInning],
    rules: GameRules,
) -> tuple[np.ndarray, float]:
    """Return the matrix of final scores, and the chance of extra innings."""
    away, home = _innings(regular[0], rules.innings), _innings(regular[1], rules.innings - 1)
    size = max(len(away), len(home)) + len(extra[0].endings) + MAX_RUNS_ON_PLAY + 1
    away, home = (np.pad(side, ((0, size - len(side)), (0, 0))) for side in (away, home))
    # The home side does not bat in the last inning if it leads already.
    matrix = np.tril(np.outer(home.sum(1), away.sum(1)), -1)

    # `level` holds the games that are tied, by score, the visitors' leadoff and the home side's.
    level = np.zeros((size, LINEUP_SIZE, LINEUP_SIZE))
    for deficit in range(size):
        trailing = away[deficit:, :, None] * home[: size - deficit, None, :]
        _add_endings(matrix, trailing.sum(1), regular[1], deficit)
        if deficit < len(regular[1].endings):
            level[deficit:] += trailing @ regular[1].endings[deficit]

    top, bottom = extra
    extra_innings = range(rules.innings, rules.last_inning or _LONGEST_GAME)
    p_extra = float(level.sum()) if extra_innings else 0.0
    # Every extra inning is played alike, so the games that reach each can be ended together.
    started = np.zeros_like(level)
    for _ in extra_innings:
        started, level, before = started + level, np.zeros_like(level), level
        for runs, (first, second) in enumerate(zip(top.endings, bottom.endings, strict=False)):
            level[runs:] += first.T @ before[: size - runs] @ second
        if level.sum() < _NEGLIGIBLE:
            level[:] = 0
            break
    for runs, first in enumerate(top.endings):
        _add_endings(matrix, first.sum(1) @ started[: size - runs], bottom, runs)
    matrix += np.diag(level.sum((1, 2)))
    used = np.flatnonzero(matrix.sum(0) + matrix.sum(1) > _NEGLIGIBLE)[-1] + 1
    return matrix[:used, :used].clip(0), p_extra


def _innings(half: _HalfInning, count: int) -> np.ndarray:
    """Return the chance of each `[runs, next leadoff batter]` after `count` full innings."""
    chances = np.eye(LINEUP_SIZE)[:1]
    for _ in range(count):
        before, chances = chances, np.zeros((len(chances) + len(half.endings), LINEUP_SIZE))
        for runs, ending in enumerate(half.endings):
            chances[runs : runs + len(before)] += before @ ending
        chances = chances[: np.flatnonzero(chances.sum(1) > _NEGLIGIBLE)[-1] + 1]
    return chances


def _add_endings(matrix: np.ndarray, trailing: np.ndarray, half: _HalfInning, deficit: int) -> None:
    """Add the games that end in this half, from `[home score, home leadoff]` at a `deficit`."""
    for runs, chances in enumerate((trailing @ half.game_endings(deficit)).T):
        scores = np.arange(min(len(chances), len(matrix) - runs))
        matrix[scores + runs, scores + deficit] += chances[scores]
