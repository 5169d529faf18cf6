import numpy as np
import pytest

from scoreline.baseball.advancement import rule_named
from scoreline.baseball.api import best_lineup, compare_lineups
from scoreline.baseball.hitters import HitterReader
from scoreline.baseball.lineup import best_nine
from scoreline.baseball.orders import expected_runs, rank_orders
from scoreline.errors import InputError
from tests.support.baseball import HITTER_COUNTS, HITTERS


def runs_by_one_big_chain(hitters, rule):
    """Over (place in the order, state), an inning at a time: nothing shared with `orders`."""
    stay, end, runs = np.zeros((9, 24, 9, 24)), np.zeros((9, 24, 9)), np.zeros((9, 24))
    for place, outcomes in enumerate(hitters):
        batting = rule.moves(outcomes) - rule.running
        following = (place + 1) % 9
        stay[place, :, following] = batting[:, :24].sum(2)
        stay[place, :, place] = rule.running[:, :24].sum(2)
        end[place, :, following] = batting[:, 24].sum(1)
        end[place, :, place] = rule.running[:, 24].sum(1)
        runs[place] = rule.moves(outcomes).sum(1) @ np.arange(5)
    visits = np.linalg.inv(np.eye(216) - stay.reshape(216, 216))[::24]
    inning, leadoff = visits @ runs.ravel(), visits @ end.reshape(216, 9)
    return sum(np.linalg.matrix_power(leadoff, k)[0] @ inning for k in range(9))


@pytest.mark.parametrize(
    ("totals", "rule"),
    [(HITTER_COUNTS, "learnt"), (np.vstack([np.eye(8)[[6, 6, 7]], np.eye(8)[:6]]), "simple")],
)
def test_every_order_is_ranked_with_its_exact_runs(totals, rule):
    hitters, rule = totals / totals.sum(1, keepdims=True), rule_named(rule)
    ranked = rank_orders(hitters, rule)
    assert len(np.unique(ranked.orders @ 9 ** np.arange(9))) == 362_880
    assert (np.diff(ranked.runs) <= 0).all()
    for rank in np.linspace(0, 362_879, 12).astype(int):
        expected = runs_by_one_big_chain(hitters[ranked.orders[rank]], rule)
        assert ranked.runs[rank] == pytest.approx(expected, abs=1e-7)
        assert expected_runs(hitters, rule, ranked.orders[[rank]]) == pytest.approx(expected)


def test_the_braves(shared_data):
    found = best_lineup(shared_data / "baseball/braves_lineup.csv", advance="simple", raw=True)
    assert (found.best.rows, round(found.best.runs, 6)) == ([6, 5, 2, 0, 7, 1, 3, 8, 4], 5.428712)
    assert (found.worst.rows, round(found.worst.runs, 6)) == ([8, 7, 6, 4, 1, 3, 0, 5, 2], 4.997895)
    assert round(found.listed.runs, 6) == 5.257667


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HITTERS.replace("Ito", "Total"), "lists 8"),
        (HITTERS.replace("35,1,33", "35,1,"), "row 4: HR is empty"),
        (HITTERS.replace("12,2,0,0,3,0,45,50", "0,0,0,0,0,0,0,0"), "Ito has no plate appearances"),
        ("1B,outs\n" + "9,0\n" * 9, "must be outs"),
    ],
)
def test_refusals(tmp_path, text, reason):
    (tmp_path / "lineup.csv").write_text(text)
    with pytest.raises(InputError, match=reason):
        best_lineup(tmp_path / "lineup.csv", raw=True)


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "roster.csv").write_text(HITTERS + "Jin,2,0,0,1,0,0,0,1\nKim,20,4,0,0,5,0,200,400")
    return tmp_path / "roster.csv"


def test_three_for_four_is_an_ordinary_hitter_unless_raw(roster):
    with_cruz, with_jin = range(1, 10), [1, 2, "Jin", *range(4, 10)]
    assert -0.5 < compare_lineups(roster, with_cruz, with_jin).gain < 0
    assert compare_lineups(roster, with_cruz, with_jin, raw=True).gain > 1


def test_probabilities_stay_as_typed_and_a_missing_column_stays_zero(settings):
    typed = {"": [["1B", "HR", "SO"], *[["0.3", "0.03", "0.67"]] * 9]}
    hitters = HitterReader(settings).read(typed)
    assert hitters.probabilities[0] == pytest.approx([0.3, 0, 0, 0.03, 0, 0, 0.67, 0])
    assert not hitters.is_pooled
    counts = {"": [["1B", "HR", "outs"], ["0", "0", "0"], *[["3", "0", "1"]] * 8]}
    league = {"": [["1B", "HR", "outs"], ["30", "3", "67"]]}
    unseen = HitterReader(settings, league_totals=league).read(counts).probabilities[0]
    assert unseen[:6] == pytest.approx([0.3, 0, 0, 0.03, 0, 0])


def test_the_best_nine_of_a_roster(roster):
    found = best_lineup(roster)
    assert (found.bench, found.exhaustive, found.listed.rank) == (["Ito", "Kim"], False, None)
    again = compare_lineups(roster, range(1, 10), found.best.order)
    assert (again.second.runs, again.gain) == pytest.approx((found.best.runs, found.gain))
    with pytest.raises(InputError, match="at most 12"):
        best_nine(np.ones((13, 8)) / 8, rule_named("simple"), exhaustive=True)


@pytest.mark.parametrize(
    ("picks", "reason"),
    [
        ("1,2,3", "9 different"),
        ("1,1,2,3,4,5,6,7,8", "each once"),
        ("12", "fits 0"),
        ("i", "fits 5"),
    ],
)
def test_an_order_must_name_nine_hitters(roster, picks, reason):
    with pytest.raises(InputError, match=reason):
        compare_lineups(roster, range(1, 10), picks)
