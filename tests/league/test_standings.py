from itertools import groupby, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoreline.competitions.rules import DEFAULT_RULES, Deduction, TableRules
from scoreline.errors import NoTable
from tests.support.tables import match, season, standings

FOOTBALL, RUGBY = DEFAULT_RULES["football"], DEFAULT_RULES["rugby"]
HEAD_TO_HEAD = ("points", "head_to_head_points", "head_to_head_difference", "difference", "scored")


def column(name, rules, *matches):
    return standings(season(*matches), rules).set_index("team")[name].to_dict()


def test_only_results_of_league_matches_count():
    table = standings(
        season(
            "Ash 2-1 Elm",
            "Elm 1-1 Oak",
            match("Oak 3-0 Ash", status="awarded"),
            match("Elm 9-0 Ash", playoff=True),
            match("Elm v Fir", status="cancelled"),
            "Fir v Ash",
        ),
        FOOTBALL,
    )
    shown = ["team", "rank", "played", "won", "drawn", "lost", "scored", "conceded", "points"]
    assert table[shown].to_numpy().tolist() == [
        ["Oak", 1, 2, 1, 1, 0, 4, 1, 4],
        ["Ash", 2, 2, 1, 0, 1, 2, 4, 3],
        ["Elm", 3, 2, 0, 1, 1, 2, 3, 1],
        ["Fir", 4, 0, 0, 0, 0, 0, 0, 0],
    ]
    assert table["group"].isna().all()


def test_teams_that_nothing_parts_share_a_rank():
    ranks = column("rank", FOOTBALL, "Ash 1-0 Oak", "Elm 1-0 Oak")
    assert ranks == {"Ash": 1, "Elm": 1, "Oak": 3}


def test_head_to_head_can_wait_for_the_return_match():
    first_half = "Ash 1-0 Elm", "Elm 5-0 Oak"
    at_once = TableRules(order=HEAD_TO_HEAD)
    waiting = TableRules(order=HEAD_TO_HEAD, head_to_head_when_complete=True)
    assert column("rank", at_once, *first_half)["Ash"] == 1
    assert column("rank", waiting, *first_half)["Elm"] == 1
    assert column("rank", waiting, *first_half, "Elm 0-0 Ash")["Ash"] == 1


def test_a_decider_comes_before_goal_difference():
    rules = TableRules(order=("points", "decider", "difference"), decider_winners=("Ash",))
    assert column("rank", rules, "Ash 1-0 Oak", "Elm 4-0 Oak")["Ash"] == 1


def test_points_per_game_can_outrank_points():
    rules = TableRules(order=("points_per_game",))
    assert column("rank", rules, "Ash 1-0 Oak", "Elm 4-0 Oak", "Elm 0-0 Oak")["Ash"] == 1


def test_deductions_add_up_and_a_misspelt_team_is_not_ignored():
    docked = tuple(Deduction(team="Ash", points=points, reason="Debts.") for points in (1, 4))
    rules = TableRules(deductions=docked)
    assert column("points", rules, "Ash 1-0 Elm") == {"Elm": 0, "Ash": -2}
    with pytest.raises(NoTable, match="deducted from Ash"):
        standings(season("Oak 1-0 Elm"), rules)


def test_shootouts_and_extra_time_earn_their_own_points():
    rules = TableRules(extra_time_win=2, shootout_win=1)
    table = standings(
        season(
            match("Ash 1-0 Oak", extra_time=False),
            match("Elm 2-1 Oak", extra_time=True),
            match("Oak 1-1 Fir", shootout=(3, 4)),
        ),
        rules,
    )
    assert table["team"].tolist() == ["Ash", "Elm", "Fir", "Oak"]
    assert table["points"].tolist() == [3, 2, 1, 0]
    assert table["scored"].tolist() == [1, 2, 1, 2]
    assert table["drawn"].sum() == 0


@pytest.mark.parametrize(
    ("rules", "result", "points"),
    [
        (RUGBY, match("Ash 27-20 Elm", tries=(3, 4)), [4, 2]),
        (RUGBY, match("Ash 28-20 Elm", tries=(4, 2)), [5, 0]),
        (RUGBY, match("Ash 20-20 Elm", tries=(4, 2)), [3, 2]),
        (RUGBY, match("Ash 21-19 Elm"), [4, 1]),
        (RUGBY, match("Ash 40-3 Elm", tries=(6, None)), [5, 0]),
        (TableRules(win=4, try_lead_bonus=3), match("Ash 30-10 Elm", tries=(4, 2)), [4, 0]),
        (TableRules(win=4, try_lead_bonus=3), match("Ash 40-10 Elm", tries=(5, None)), [5, 0]),
    ],
)
def test_bonus_points(rules, result, points):
    assert list(column("points", rules, result).values()) == points


def test_a_grand_slam_needs_the_whole_season():
    rules = TableRules(grand_slam=3, season_matches=3)
    assert column("points", rules, "Ash 1-0 Elm")["Ash"] == 3
    assert column("points", rules, "Ash 1-0 Elm", "Ash v Oak", "Elm v Oak")["Ash"] == 3
    assert column("points", rules, "Ash 1-0 Elm", "Ash 1-0 Oak", "Elm v Oak")["Ash"] == 9


@pytest.mark.parametrize(
    ("rules", "result", "reason"),
    [
        (TableRules(extra_time_win=2), "Ash 2-1 Elm", "extra time.*Ash v Elm"),
        (TableRules(shootout_win=2), "Ash 1-1 Elm", "shoot-out"),
        (RUGBY, "Ash 20-3 Elm", "tries"),
        (TableRules(try_lead_bonus=3), match("Ash 30-10 Elm", tries=(4, None)), "tries"),
        (TableRules(order=("points", "tries")), "Ash 9-9 Elm", "tries decide"),
        (TableRules(groups={"East": ("Ash",)}), "Ash 1-0 Elm", "Elm in no group"),
        (TableRules(no_table="byes are not modelled"), "Ash 1-0 Elm", "byes"),
        (FOOTBALL, match("Ash 1-0 Elm", playoff=True), "no league matches"),
    ],
)
def test_no_table_rather_than_a_wrong_one(rules, result, reason):
    with pytest.raises(NoTable, match=reason):
        standings(season(result), rules)


def test_stages_are_groups_only_when_they_share_no_team():
    east = match("Ash 1-0 Elm", stage="East")
    table = standings(season(east, match("Fir 0-5 Oak", stage="West")), FOOTBALL)
    assert table[["group", "team", "rank"]].to_numpy().tolist() == [
        ["East", "Ash", 1],
        ["East", "Elm", 2],
        ["West", "Oak", 1],
        ["West", "Fir", 2],
    ]
    assert column("played", FOOTBALL, east, match("Elm 0-0 Ash", stage="2nd"))["Ash"] == 2


def record(team, results, among=None):
    """Points, difference and goals."""
    scores = [(a, b) for home, away, a, b in results if home == team and away in (among or away)]
    scores += [(b, a) for home, away, a, b in results if away == team and home in (among or home)]
    points = sum(3 * (a > b) + (a == b) for a, b in scores)
    return points, sum(a - b for a, b in scores), sum(a for a, _ in scores)


def runs(teams, key):
    return [list(run) for _, run in groupby(sorted(teams, key=key, reverse=True), key)]


def by_the_book(level, results, again):
    """Orders teams that are level on points, one comparison at a time."""
    if not again:
        return runs(level, lambda t: record(t, results, level)[:2] + record(t, results)[1:])
    for measure in 0, 1:
        parts = runs(level, lambda team, at=measure: record(team, results, level)[at])
        if len(parts) > 1:
            return [run for part in parts for run in by_the_book(part, results, again)]
    return runs(level, lambda team: record(team, results)[1:])


@pytest.mark.parametrize("again", [False, True])
@given(st.randoms(use_true_random=True))
def test_head_to_head_agrees_with_the_rule_book(again, random):
    results = [(*pair, *random.choices((0, 1, 2), k=2)) for pair in permutations("ABCDEFG", 2)]
    # Deductions put every team level, so that ties of all sizes come up.
    docked = tuple(Deduction(team=t, points=record(t, results)[0], reason="") for t in "ABCDEFG")
    rules = TableRules(order=HEAD_TO_HEAD, head_to_head_again=again, deductions=docked)
    expected = {}
    for run in by_the_book(list("ABCDEFG"), results, again):
        expected |= dict.fromkeys(run, len(expected) + 1)
    assert column("rank", rules, *(f"{h} {a}-{b} {v}" for h, v, a, b in results)) == expected


def test_the_sources_own_table_settles_bonus_points_that_tries_leave_open():
    def points(**stated):
        rules = RUGBY.model_copy(update={"stated_points": stated})
        return column("points", rules, "Ash 30-10 Elm", "Elm 25-22 Oak")

    assert points(Ash=(1, 5), Elm=(2, 4), Oak=(1, 2)) == {"Ash": 5, "Elm": 4, "Oak": 2}
    # More than its matches allow, a row from before the last match, and no row.
    for doubtful in {"Elm": (2, 6)}, {"Elm": (1, 4)}, {}:
        with pytest.raises(NoTable, match="the tries"):
            points(Ash=(1, 5), Oak=(1, 2), **doubtful)
