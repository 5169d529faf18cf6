from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from scoreline.competitions.rules import DEFAULT_RULES, Deduction, TableRules
from scoreline.errors import NoTable
from scoreline.league import simulation
from scoreline.league.match_points import match_points
from scoreline.storage.schemas import TABLES
from scoreline.storage.schemas.declaration import MODEL_OUTPUT
from tests.support.tables import always, coin_flips, match, season, standings
from tests.support.tables import projected as project

FOOTBALL, RUGBY = DEFAULT_RULES["football"], DEFAULT_RULES["rugby"]


def projected(matches, rules, *rest):
    return project(matches, rules.model_copy(update={"all_fixtures_listed": True}), *rest)


def summary(*arguments):
    return projected(*arguments).projection_history.set_index("team")


def test_chances_match_a_hand_calculation(monkeypatch):
    monkeypatch.setattr(simulation, "_MATCHES_PER_BATCH", 30_000)
    rules = TableRules(relegation=(-1, -1))
    elm = summary(["Ash 1-0 Elm", "Elm v Ash"], rules, coin_flips).loc["Elm"]
    # Elm must win, one time in four, and then nothing parts the two.
    assert elm["p_title"] == pytest.approx(1 / 8, abs=0.005)
    assert elm["p_relegation"] == pytest.approx(1 - elm["p_title"])
    assert elm["expected_points"] == pytest.approx(3 / 4 + 2 / 4, abs=0.03)
    assert elm[["p_promotion", "p_playoffs", "p_grand_slam"]].isna().all()


@pytest.mark.parametrize("again", [False, True])
def test_simulated_seasons_are_ranked_as_real_ones(again):
    rules = TableRules(
        order=("points", "head_to_head_points", "head_to_head_away_scored", "difference"),
        head_to_head_again=again,
        head_to_head_when_complete=True,
        deductions=(Deduction(team="B", points=1, reason="Debts."),),
    )
    pairs = list(permutations("ABCDE", 2))
    played = [f"{home} 1-1 {away}" for home, away in pairs[::2]]
    scores = np.random.default_rng(2).integers(2, size=(2, 40, 10))
    expected = Counter()
    for goals in zip(*scores, strict=True):
        rest = [f"{h} {a}-{b} {v}" for (h, v), a, b in zip(pairs[1::2], *goals, strict=True)]
        ranks = standings(season(*played, *rest), rules).set_index("team")["rank"]
        for team, rank in ranks.items():
            sharing = (ranks == rank).sum()
            expected.update({(team, rank + step): 1 / sharing / 40 for step in range(sharing)})

    fixtures = [f"{home} v {away}" for home, away in pairs[1::2]]
    ranks = projected(played + fixtures, rules, always(*scores), 40).projections
    assert len(ranks) == 25
    for row in ranks.itertuples():
        assert row.probability == pytest.approx(expected[row.team, row.rank])


def test_a_finished_season_is_not_simulated():
    matches = ["Ash 1-0 Elm", match("Elm v Ash", status="cancelled")]
    table = summary([*matches, match("Elm v Ash", playoff=True)], TableRules(playoffs=(2, 2)), None)
    assert table["p_title"].to_dict() == {"Ash": 1, "Elm": 0}


def test_first_place_is_no_title_where_undeclared_play_offs_follow():
    table = summary(["Ash 1-0 Elm", match("Elm v Ash", playoff=True)], FOOTBALL, None)
    assert table["p_title"].isna().all()


def test_a_postponed_match_is_still_to_be_played():
    table = summary([match("Elm v Ash", status="postponed")], FOOTBALL, always(0, 1))
    assert table["expected_points"].to_dict() == {"Ash": 3, "Elm": 0}


def test_a_grand_slam_and_bonus_points_follow_simulated_tries():
    rules = RUGBY.model_copy(update={"grand_slam": 3})
    table = summary(["Ash 9-3 Elm", "Ash v Oak", "Oak v Elm"], rules, always(28, 21, 4, 3))
    assert table["expected_points"].to_dict() == {"Ash": 12, "Oak": 6, "Elm": 2}
    assert table["p_grand_slam"].tolist() == [1, 0, 0]


def test_groups_have_their_own_places_and_shootouts_are_even():
    rules = TableRules(shootout_win=2, shootout_loss=1, playoffs=(1, 1), relegation=(-1, -1))
    matches = [match("Ash v Elm", stage="East"), match("Fir 1-0 Oak", stage="West")]
    projection = projected(matches, rules, always(1, 1))
    table = projection.projection_history.set_index("team")
    assert table["p_title"].isna().all()
    assert table.loc["Ash", "p_playoffs"] == pytest.approx(0.5, abs=0.015)
    assert table.loc["Ash", "expected_points"] == pytest.approx(1.5, abs=0.015)
    assert table.loc["Oak", "p_relegation"] == 1
    assert set(projection.projections["rank"]) == {1, 2}


def test_frames_have_the_published_columns():
    projection = projected(["Ash v Elm"], FOOTBALL, coin_flips, 10)
    frames = {
        "projections": projection.projections,
        "projection_history": projection.projection_history,
    }
    frames |= {name: getattr(projection, name) for name in ("chances", "importance", "tie_chances")}
    for name, rows in frames.items():
        published = TABLES[name].arrow_schema.names[len(MODEL_OUTPUT) :]
        assert list(rows) == [column for column in published if column != "reconstructed"]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (RUGBY, "tries"),
        (TableRules(extra_time_win=2), "extra time"),
        (TableRules(season_matches=380), "380 fixtures"),
    ],
)
def test_no_projection_rather_than_a_wrong_one(rules, reason):
    with pytest.raises(NoTable, match=reason):
        projected(["Ash v Elm"], rules, coin_flips)


def test_points_for_forecast_scores():
    scored, conceded = np.array([[20, 10, 10, 10], [10, 10, 17, 18]])
    tries = np.array([4, 0, 2, 2])
    assert match_points(RUGBY, scored, conceded, tries, tries).tolist() == [5, 2, 1, 0]
    shootouts = TableRules(shootout_win=2, shootout_loss=1)
    assert match_points(shootouts, scored, conceded).tolist() == [3, 1.5, 0, 0]
