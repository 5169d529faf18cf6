import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoreline.models.rugby.results import RugbyResults, in_normal_time, ways_to_score
from scoreline.models.rugby.scoring import MOST_POINTS, MOST_TRIES, point_masses
from tests.support.rugby import event_masses

log_odds = st.floats(-6, 3)


@given(log_odds, log_odds, log_odds)
def test_points_add_up_the_visits_and_the_breaks(tries, kicks, conversion):
    joint = event_masses(tries, kicks, conversion)
    points = np.tensordot([5, 2, 3], np.indices(joint.shape), 1)
    expected = np.bincount(points.ravel(), joint.ravel())[: MOST_POINTS + 1]
    masses = point_masses(*np.array([tries, kicks, conversion]))
    assert masses == pytest.approx(expected, abs=1e-13)
    assert not masses[[1, 2, 4]].any()


@pytest.mark.parametrize(
    ("points", "ways"),
    [
        (0, [[0, 0, 0]]),
        (10, [[1, 1, 1], [2, 0, 0]]),
        (15, [[0, 0, 5], [2, 1, 1], [3, 0, 0]]),
        (1, [[0, 0, 0]]),
        (2, [[0, 0, 1]]),
        (4, [[1, 0, 0]]),
        (999, [[MOST_TRIES, MOST_TRIES, 0]]),
    ],
)
def test_ways_to_score(points, ways):
    assert ways_to_score(points).tolist() == ways


def test_the_record_score_in_a_test_match_is_possible():
    assert MOST_POINTS > 164
    assert set(ways_to_score(164) @ [5, 2, 3]) == {164}


def test_events_count_only_where_they_are_whole_and_add_up():
    played = pd.DataFrame(
        {
            "home_score": [10, 10, 10],
            "home_tries": [2, 1, 2],
            "home_conversions": [0, None, 1],
            "home_kicks": [0, 1, 0],
            "away_score": [3, 3, 3],
        },
        dtype="Int64",
    ).assign(home="A", away="B", neutral=False)
    data = RugbyResults.of(played, ("A", "B")).stan_data()
    sides = np.split(data["side_order"], data["first_side"][1:-1] - 1)
    ways = np.split(data["way"], data["first_way"][1:-1] - 1)
    assert {tuple(alike): way.tolist() for alike, way in zip(sides, ways, strict=True)} == {
        (1,): [[2, 0, 0]],
        (2, 3): [[1, 1, 1], [2, 0, 0]],
        (4, 5, 6): [[0, 0, 1]],
    }


def test_extra_time_is_not_learnt_from():
    played = pd.DataFrame(
        {
            "home_score": [30, 30, 30, 30],
            "away_score": [23, 23, 23, 23],
            "home_normal_time_score": [None, None, None, 20],
            "away_normal_time_score": [None, None, None, 20],
        },
        dtype="Int64",
    ).assign(extra_time=pd.array([None, False, True, True], "boolean"))
    scores = in_normal_time(played)[["home_score", "away_score"]]
    assert scores.to_numpy().tolist() == [[30, 23], [30, 23], [23, 23], [20, 20]]
