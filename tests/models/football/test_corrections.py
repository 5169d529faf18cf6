import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoreline.forecast.matrices import poisson_matrices
from scoreline.models.football.corrections import CorrectedScores, MatrixCorrector

CORRECTIONS = np.array([0.2, 0.05, 0.03])


def plain(home, away, fixtures=1):
    return poisson_matrices(np.full((fixtures, 1), home), np.full((fixtures, 1), away))


@given(st.floats(0.1, 30), st.floats(0.1, 30))
def test_corrections_keep_the_expected_goals(home, away):
    (matrix,) = MatrixCorrector(plain(home, away)).corrected(CORRECTIONS)
    goals = np.arange(len(matrix))
    assert matrix.min() >= 0
    assert matrix.sum() == pytest.approx(1)
    assert [goals @ matrix.sum(1), goals @ matrix.sum(0)] == pytest.approx([home, away], rel=0.01)


def test_weights_fall_on_the_stated_scores():
    before = plain(1.5, 1.1)
    (lift,) = np.log(MatrixCorrector(before).corrected(CORRECTIONS) / before)
    # These contrasts cancel whatever is linear in the goals.
    assert lift[2, 2] + lift[4, 4] - lift[2, 4] - lift[4, 2] == pytest.approx(2 * 0.2)
    assert lift[0, 0] + lift[1, 1] - lift[0, 1] - lift[1, 0] == pytest.approx(4 * 0.05)
    assert lift[0, 3] + lift[0, 5] - 2 * lift[0, 4] == pytest.approx(-0.03)


def test_simulated_scores_follow_the_matrix():
    corrector, count = MatrixCorrector(plain(1.7, 0.9)), 400_000
    corrected = CorrectedScores(CORRECTIONS, np.random.default_rng(1))
    scores = corrected.draw(corrected.shifted(np.repeat([[1.7], [0.9]], count, axis=1)))
    (matrix,) = corrector.corrected(CORRECTIONS)
    seen = np.zeros_like(matrix)
    np.add.at(seen, tuple(scores), 1 / count)
    assert seen == pytest.approx(matrix, abs=0.002)
