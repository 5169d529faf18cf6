"""What Stan is told of time, chances, odds and extra time. No sampling is needed."""

import numpy as np
import pandas as pd
import pytest

from scoreline.fitting.cutoffs import teams_of
from scoreline.models.football.chances import STATISTICS, chance_balance
from scoreline.models.football.periods import into_periods, weeks_of_play
from scoreline.models.football.results import season_results
from tests.support.football import (
    ODDS,
    OVER_UNDER,
    SHOTS,
    InventedLeague,
    known_until,
    over_under_odds,
    poisson_odds,
)


@pytest.fixture(scope="module")
def matches():
    return InventedLeague(1).season()


def data_of(matches, use_odds=False):
    return season_results(matches, teams_of(matches), use_odds=use_odds).stan_data


def weeks_of(matches):
    return weeks_of_play(matches["date"].to_numpy(), matches["round"].to_numpy(float), 12)


def test_an_undated_result_goes_with_its_round_or_else_in_the_middle(matches):
    some = matches.assign(date=matches["date"].mask(matches.index % 6 == 0))
    for frame in (some, matches.assign(date=pd.NaT)):
        assert weeks_of(frame)[0].tolist() == (matches["round"] - 1).tolist()
    weeks, elapsed = weeks_of(matches.assign(date=pd.NaT, round=np.nan))
    assert (set(weeks), elapsed) == ({11}, 22)


def test_a_mistyped_year_leaves_the_other_weeks_in_order(matches):
    dates = matches["date"].mask(matches.index == 0, pd.Timestamp(1901, 3, 9))
    assert weeks_of(matches.assign(date=dates))[0].tolist() == [0, *(matches["round"][1:] + 51)]


def test_periods_drift_as_the_averages_of_a_random_walk_do():
    periods = into_periods(np.arange(30), 29, (5, 16))
    assert np.bincount(periods.of_match).tolist() == [14, 11, 5]
    walks = np.random.default_rng(1).normal(size=(30, 50_000)).cumsum(axis=0)
    averages = np.array([walks[periods.of_match == period].mean(axis=0) for period in range(3)])
    steps = np.diff([walks[0], *averages, walks[-1]], axis=0)
    assert periods.gaps == pytest.approx(steps.var(axis=1), rel=0.03)
    assert periods.within[0] == pytest.approx((walks[:14] - averages[0]).var(), rel=0.03)


def test_the_final_week_is_the_same_however_much_is_played_listed_or_dated(matches):
    def late(frame):
        return data_of(frame)["late"][:108]

    wanted = np.exp((matches["round"].to_numpy()[:108] - 22) / 2.5)
    ahead = known_until(matches, 108)
    undated = ahead.assign(date=ahead["date"].where(ahead["status"] == "played"))
    a_month_on = matches["date"].max() + pd.Timedelta(weeks=4)
    put_off = matches.assign(date=matches["date"].mask(matches.index == 120, a_month_on))
    final = matches[-1:].assign(date=a_month_on, playoff=True)
    with_final = pd.concat([matches.assign(playoff=False), final])
    for frame in (matches, ahead, ahead[:108], ahead[:114], undated, put_off, with_final):
        assert late(frame) == pytest.approx(wanted)
    assert data_of(with_final)["late"][-1] == 0


def test_results_on_one_date_or_none_are_not_all_in_the_final_week(matches):
    for date in (pd.NaT, matches["date"].max()):
        assert not data_of(matches.assign(date=date, round=None))["late"].any()


def test_surprises_add_up_to_the_goals_by_which_each_team_beat_the_odds(matches):
    even = dict(zip(ODDS, poisson_odds(1.3, 1.3), strict=True))
    even |= dict(zip(OVER_UNDER, over_under_odds(2.6), strict=True))
    draws = matches.drop(columns=SHOTS).assign(**even, home_score=1, away_score=1)
    draws.loc[40, "home_score"] = 4
    data, teams = data_of(draws, use_odds=True), np.array(teams_of(draws))
    hosts, guests = (teams == draws.loc[40, side] for side in ("home", "away"))

    def summed(name):
        steps = [data[f"{name}_surprise_{when}"] for when in ("before", "between", "after")]
        return np.column_stack(steps).sum(axis=1)

    assert summed("margin") == pytest.approx(3 * hosts - 3 * guests, abs=1e-3)
    assert summed("total") == pytest.approx(3 * (hosts | guests) - 6 / 12, abs=1e-3)


def test_awarded_matches_are_not_learnt_from(matches):
    awarded = pd.concat([matches, matches[:1].assign(status="awarded", home_score=9)])
    assert data_of(awarded)["home_score"].tolist() == matches["home_score"].tolist()


def test_extra_time_is_taken_off_or_else_allowed_for(matches):
    data = data_of(
        matches[:3].assign(
            home_score=3,
            away_score=1,
            extra_time=pd.array([None, True, True], "boolean"),
            home_normal_time_score=[None, 1, None],
            away_normal_time_score=[None, 1, None],
        )
    )
    assert data["home_score"].tolist() == [3, 1, 3]
    assert data["duration"] == pytest.approx([1, 1, 4 / 3])


@pytest.mark.parametrize("statistic", STATISTICS)
def test_any_one_statistic_is_evidence_in_whatever_units(matches, statistic):
    def readings(scale):
        counts = {f"{s}_{statistic}": scale * matches[f"{s}_shots"] for s in ("home", "away")}
        return data_of(matches.drop(columns=["home_shots", "away_shots"]).assign(**counts))

    assert readings(1)["chance_supremacy"] == pytest.approx(readings(0.1)["chance_supremacy"])
    shot_margins = matches["home_shots"] - matches["away_shots"]
    assert np.corrcoef(readings(1)["chance_supremacy"], shot_margins)[0, 1] > 0.85


def test_a_match_is_read_from_the_statistics_that_it_has():
    counts = np.full((5, len(STATISTICS), 2), np.nan)
    counts[:4, 0] = [15, 5], [5, 15], [0, 0], [9, np.nan]
    counts[1, 2] = 5, 5
    supremacy, tempo = chance_balance(counts)
    assert supremacy[:2] == pytest.approx([0.5 / 0.55, -0.25 / (0.5 * 0.55 + 0.28 * 0.53)])
    assert tempo[:2] == pytest.approx(0)
    assert np.isnan([supremacy[2:], tempo[2:]]).all()


def test_a_match_counts_by_its_odds_or_else_by_its_chances(matches):
    some = matches.assign(**matches[ODDS][:100])
    data = data_of(some, use_odds=True)
    assert data["odds_match"].tolist() == data["totals_match"].tolist() == list(range(1, 101))
    assert data["chance_match"].tolist() == list(range(101, 133))


def test_the_tempo_comes_from_the_over_under_odds_where_a_season_has_them(matches):
    dearer = matches.assign(odds_over=matches["odds_under"], odds_under=matches["odds_over"])
    bare = matches.drop(columns=OVER_UNDER)
    usual, swapped, from_draw = (data_of(m, True)["odds_tempo"] for m in (matches, dearer, bare))
    assert np.corrcoef(usual, swapped)[0, 1] < -0.5 < 0.8 < np.corrcoef(usual, from_draw)[0, 1]
