"""What a team has to play for."""

import numpy as np
import pandas as pd
import pytest

from scoreline.competitions.catalogue import load_competition
from scoreline.fitting.cutoffs import teams_of
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.models.football.results import season_results
from scoreline.models.football.stakes import stakes
from tests.support.football import InventedLeague, known_until
from tests.support.pipeline import declare, put


@pytest.fixture(scope="module")
def matches():
    return InventedLeague(1).season()


def results_of(matches):
    return season_results(matches, teams_of(matches), use_odds=False)


def test_a_last_day_worked_by_hand():
    # The lines of ten teams lie under first, second, third and eighth.
    points = np.array([[60, 60, 48, 40, 35, 30, 26, 12, 10, 0]], float)
    found = stakes(points, np.ones_like(points))[0]
    on_the_line = 3 / (1.7 * 1.5**0.5)
    assert found[:2] == pytest.approx(on_the_line)
    assert found[7:9] == pytest.approx(on_the_line * np.exp(-0.5 / (1.7**2 * 1.5)))
    assert found[[4, 5, 6, 9]].max() < 0.001


def test_stakes_differ_little_until_late_and_vanish_at_the_end(matches):
    season = results_of(matches)
    edges = np.abs(season.stan_data["stake_edge"])
    assert not edges[matches["round"] == 1].any()
    assert edges[matches["round"] < 9].max() < 0.2 < 0.5 < edges[matches["round"] > 19].max()
    assert not season.present_stakes.any()


def test_a_stake_is_known_before_its_week(matches):
    whole, early = results_of(matches), results_of(known_until(matches, 120))
    edges = whole.stan_data["stake_edge"]
    assert edges[:120] == pytest.approx(early.stan_data["stake_edge"])
    assert edges[120:126] == pytest.approx(early.present_stakes[whole.sides[120:126]] @ [1, -1])


@pytest.mark.parametrize("played", [120, 134])
def test_play_offs_and_their_guests_change_no_stake(matches, played):
    league = matches.assign(playoff=False)
    final = league[-2:].assign(playoff=True, away=["Visitor A", "Visitor B"])
    alone = results_of(known_until(league, played))
    joined = results_of(known_until(pd.concat([league, final], ignore_index=True), played))
    assert joined.present_stakes.tolist() == [*alone.present_stakes, 0, 0]
    in_play_offs = [0] * (played - len(alone.goals))
    assert joined.stan_data["stake_edge"].tolist() == [
        *alone.stan_data["stake_edge"],
        *in_play_offs,
    ]


def test_a_short_list_of_fixtures_is_not_the_end_of_the_season(matches):
    known = known_until(matches, 48)
    assert results_of(known[:54]).present_stakes == pytest.approx(results_of(known).present_stakes)


@pytest.mark.parametrize(
    ("name", "season", "length"),
    [("scottish-premiership", "2023-24", 38), ("mls", "2024", 34), ("j1", "2025", 38)],
)
def test_a_format_gives_the_length_of_its_season(tmp_path, name, season, length):
    assert load_competition(name, tmp_path).rules(season).matches_per_team(0) == length


def test_a_declared_format_puts_the_end_after_the_listed_rounds(settings, matches):
    declare(settings, 'stages = [{ kind = "league", teams = 12, meetings = 3 }]')
    league = put(settings, matches[["date", "home", "away", "home_score", "away_score"]])
    training = plan_fit(History(settings, league), "2001").data
    assert training.matches_per_team == 33
    season = season_results(matches, training.teams, use_odds=False, declared_length=33)
    assert season.final_week == results_of(matches).final_week + 11
    assert season.stan_data["late"].max() < 0.02
