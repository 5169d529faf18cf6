"""The league points that each side can expect from a fixture."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd

from scoreline.competitions.rules import TableRules
from scoreline.errors import NoTable
from scoreline.league.match_points import match_points
from scoreline.models.base import SimulatedScores

Simulate = Callable[[pd.DataFrame, int, np.random.Generator], SimulatedScores]

_SIMULATED_MATCHES = 4000


def expected_points(
    matrices: np.ndarray,
    fixtures: pd.DataFrame,
    rules: TableRules,
    simulate: Simulate,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    """Return both sides' expected points: NaN in play-offs, or if the model cannot tell."""
    points = np.full((2, len(fixtures)), np.nan)
    without_tries = rules.model_copy(update={"try_bonus": 0, "try_lead_bonus": 0})
    with suppress(NoTable):
        scores = np.indices(matrices.shape[1:]).reshape(2, -1)
        by_score = match_points(without_tries, scores, scores[::-1])
        expected = by_score @ matrices.reshape(len(matrices), -1).T
        # A matrix says nothing of tries, so their bonus is simulated.
        if rules.try_bonus or rules.try_lead_bonus:
            played = simulate(fixtures, _SIMULATED_MATCHES, rng)
            scores, tries = np.array(played[:2]), np.array(played[2:])
            known = () if played.home_tries is None else (tries, tries[::-1])
            earned = match_points(rules, scores, scores[::-1], *known)
            expected += (earned - match_points(without_tries, scores, scores[::-1])).mean(axis=1)
        points = expected
    points[:, fixtures["playoff"].to_numpy(bool)] = np.nan
    return {"expected_points_home": points[0], "expected_points_away": points[1]}
