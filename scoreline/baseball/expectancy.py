"""Run expectancy with its uncertainty, from plays or from frequencies."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import gammaincinv

from scoreline.baseball.advancement import Rule, rule_named
from scoreline.baseball.chain import Chain
from scoreline.baseball.plays import PlayArrays
from scoreline.baseball.states import BASES, MOVES_SHAPE, OUTS, OVER, STATES
from scoreline.errors import InputError

# A state with fewer plays is made up to this many from the built-in rates. The rarest state has
# 140 in a 60-game season.
ENOUGH_PLAYS = 50
# An interval allows for one more play of this many runs, which a small sample may not have shown.
_UNSEEN_RUNS = 2.0
_TAIL = 0.025


@dataclass(frozen=True)
class RunExpectancy:
    chain: Chain
    # Plays by move, and by state and runs to the end of the inning.
    counts: np.ndarray
    runs_seen: np.ndarray
    # The `run_expectancy` table.
    table: pd.DataFrame

    @property
    def values(self) -> np.ndarray:
        """The empirical table, or the chain's where plays are few, and 0 for a third out."""
        is_enough = self.table["n"] >= ENOUGH_PLAYS
        return np.append(np.where(is_enough, self.table["empirical"], self.table["markov"]), 0)


def from_plays(plays: pa.Table) -> RunExpectancy:
    played = PlayArrays.of(plays)
    if not len(played.before):
        raise InputError("run expectancy needs a completed half-inning before the ninth")
    by_outcome = played.moves_by_outcome()
    counts = by_outcome.sum(0)
    n = counts.sum((1, 2))
    lacking = np.maximum(ENOUGH_PLAYS - n, 0)
    filled = counts + lacking[:, None, None] * _typical_moves(by_outcome)
    chain = Chain(filled / (n + lacking)[:, None, None])

    # The delta method: each state's row is a multinomial sample, weighted by how often it is met.
    sizes = np.maximum(n, 1)
    row_variance = (chain.moves * chain.run_values**2).sum((1, 2)) / sizes
    markov_low, markov_high = _interval(
        chain.expectancy, chain.visits**2 @ row_variance, _UNSEEN_RUNS / sizes
    )

    width = played.runs_to_end.max() + 1
    cells = played.before * width + played.runs_to_end
    runs_seen = np.bincount(cells, minlength=STATES * width).reshape(STATES, width)
    seen = np.where(n > 0, n, np.nan)
    mean = runs_seen @ np.arange(width) / seen
    low, high = mean_interval(mean, _clustered_squares(played, mean), seen)
    table = _table(chain).assign(
        n=n,
        empirical=mean,
        empirical_low=low,
        empirical_high=high,
        markov_low=markov_low,
        markov_high=markov_high,
        borrowed=lacking / (n + lacking),
        p_score_empirical=1 - runs_seen[:, 0] / seen,
    )
    return RunExpectancy(chain, counts, runs_seen, table)


def from_frequencies(probabilities: np.ndarray, rule: Rule, sample: float | None) -> RunExpectancy:
    """Solve the chain, with intervals if the `sample` of plate appearances is known."""
    chain = Chain(rule.moves(probabilities))
    table = _table(chain).assign(n=0, borrowed=0.0)
    if sample:
        gradient = outcome_values(chain, rule) @ chain.visits.T
        variance = probabilities @ (gradient - probabilities @ gradient) ** 2 / sample
        low, high = _interval(chain.expectancy, variance, gradient.max(0) / sample)
        table = table.assign(markov_low=low, markov_high=high)
    return RunExpectancy(chain, np.zeros(MOVES_SHAPE, int), np.zeros((STATES, 0), int), table)


def outcome_values(chain: Chain, rule: Rule) -> np.ndarray:
    """Return run values by outcome and state, times the chance that the batter acts next."""
    return (rule.batting * chain.run_values).sum((2, 3)) * rule.p_batting


def mean_interval(
    mean: np.ndarray, squares: np.ndarray, n: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a 95% interval for the mean runs of `n` plays, given their squared errors' sum."""
    return _interval(mean, squares / n**2, _UNSEEN_RUNS / n)


def transitions(estimate: RunExpectancy) -> pd.DataFrame:
    def as_28_states(moves: np.ndarray) -> np.ndarray:
        # The last four states are a third out with 0 to 3 runs on the play.
        return np.hstack([moves[:, :OVER].sum(2), moves[:, OVER, :4]])

    absorbing = np.eye(28)[STATES:]
    counts = np.vstack([as_28_states(estimate.counts), np.zeros(absorbing.shape, int)])
    matrix = np.vstack([as_28_states(estimate.chain.moves), absorbing])
    before, after = np.indices(matrix.shape).reshape(2, -1)
    columns = {"count": counts.ravel(), "probability": matrix.ravel()}
    return pd.DataFrame({"from_state": before, "to_state": after, **columns})


def run_distribution(estimate: RunExpectancy) -> pd.DataFrame:
    columns = {"probability": estimate.chain.distribution, "count": estimate.runs_seen}
    width = max(values.shape[1] for values in columns.values())
    state, runs = np.indices((STATES, width)).reshape(2, -1)
    padded = {
        name: np.pad(values, ((0, 0), (0, width - values.shape[1]))).ravel()
        for name, values in columns.items()
    }
    return pd.DataFrame({"outs": OUTS[state], "bases": BASES[state], "runs": runs, **padded})


def _table(chain: Chain) -> pd.DataFrame:
    table = pd.DataFrame({"outs": OUTS, "bases": BASES, "markov": chain.expectancy})
    return table.assign(next_play_runs=chain.next_play_runs, p_score=chain.p_score)


def _typical_moves(by_outcome: np.ndarray) -> np.ndarray:
    """Return the learnt rule's moves at the sample's frequencies, with one more of each outcome."""
    totals = by_outcome[:-1].sum((1, 2, 3)) + 1
    return rule_named("learnt").moves(totals / totals.sum())


def _clustered_squares(played: PlayArrays, mean: np.ndarray) -> np.ndarray:
    """Return each state's sum of squared errors, clustered by half-inning."""
    is_over = played.after == OVER
    cells, cell_of_play = np.unique(
        (np.cumsum(is_over) - is_over) * STATES + played.before, return_inverse=True
    )
    errors = np.bincount(cell_of_play, played.runs_to_end - mean[played.before])
    return np.bincount(cells % STATES, errors**2, STATES)


def _interval(
    mean: np.ndarray, variance: np.ndarray, surprise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return Fay and Feuer's gamma interval, which stays wide when no run was seen."""

    def quantile(mean: np.ndarray, level: float) -> np.ndarray:
        mean = np.maximum(mean, 1e-12)
        scale = (variance + surprise**2) / mean
        return gammaincinv(mean / scale, level) * scale

    return quantile(mean, _TAIL), quantile(mean + surprise, 1 - _TAIL)
