from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scoreline.models.base import Pairings
from scoreline.models.football.history import RATINGS
from scoreline.models.football.market import Market
from scoreline.models.football.model import Dynamic
from scoreline.models.ratings import ratings
from tests.support.football import ODDS, OVER_UNDER, SHOTS, InventedLeague, fit, known_until

MODEL = Dynamic()


def expected_goals(matrices):
    goals = np.arange(matrices.shape[1])
    return np.stack([matrices.sum(axis=2) @ goals, matrices.sum(axis=1) @ goals], axis=1)


def simulated(posterior, fixtures, seasons):
    play = MODEL.simulator(posterior, seasons, np.random.default_rng(1))
    return play(posterior.pairings(fixtures))


def with_only(posterior, names):
    return replace(posterior, draws={name: posterior.draws[name] for name in names})


def means(posterior):
    return ratings(with_only(posterior, RATINGS))["mean"].to_numpy()


@pytest.fixture(scope="module")
def seasons():
    league = InventedLeague(3)
    return league.season(), league.season()


@pytest.fixture(scope="module")
def first(seasons):
    return fit(seasons[0], with_log_lik=True)


@pytest.fixture(scope="module")
def midway(seasons, first):
    """The state is dropped, as forecasts must not need it."""
    matches = known_until(seasons[1], 48)
    return replace(fit(matches, previous=first.state), state={}), matches


def test_the_guide_is_close_enough_for_successive_draws_to_fall_on_opposite_sides(seasons):
    earlier, later = (each.drop(columns=SHOTS) for each in seasons)
    checks = fit(known_until(later, 48), previous=fit(earlier).state).diagnostics
    assert checks.min_ess_bulk > 1.3 * checks.draws


def test_the_first_day_and_a_team_never_seen(seasons, first):
    fixtures = known_until(seasons[1], 0).replace("Team 00", "New")
    posterior = fit(fixtures, previous=first.state)
    goals = expected_goals(MODEL.matrices(posterior, fixtures))
    assert 2 < goals.sum(axis=1).mean() < 3.5
    attack = ratings(posterior).query("parameter == 'attack'").set_index("team")
    assert attack.loc["New", "mean"] < 0
    assert (attack["q95"] - attack["q05"]).idxmax() == "New"
    # The break is not counted again as drift before the first match.
    first_day = fixtures[:6], fixtures[:6].assign(status="played")
    assert np.array_equal(*(MODEL.matrices(posterior, each) for each in first_day))


def test_draws_with_only_ratings_and_corrections_still_forecast(midway):
    """Runs stored by the first release are like these."""
    posterior, matches = midway
    posterior = with_only(posterior, [*RATINGS, "close_finish", "low_score"])
    attack, defence = posterior.pooled("attack"), posterior.pooled("defence")
    level, home = posterior.pooled("intercept"), posterior.pooled("home")
    edges = np.stack([attack[:, 2] - defence[:, 5], attack[:, 5] - defence[:, 2]])
    fixtures = matches[-2:].assign(home="Team 02", away="Team 05", neutral=[False, True])
    wanted = [np.exp(level + edges + np.outer(share, home)) for share in ([1, 0], [0.5, 0.5])]
    found = expected_goals(MODEL.matrices(posterior, fixtures))
    assert found == pytest.approx(np.mean(wanted, axis=2), rel=0.003)


def test_the_side_with_more_at_stake_is_favoured(seasons):
    matches = known_until(seasons[0], 126)
    posterior = fit(matches)
    level = with_only(posterior, posterior.draws.keys() - {"stake"})
    found, plain = (expected_goals(MODEL.matrices(p, matches[126:])) for p in (posterior, level))
    home, away = (posterior.positions(matches[side][126:]) for side in ("home", "away"))
    stakes = posterior.pooled("stake")[0]
    gains = posterior.pooled("urgency").mean() * (stakes[home] - stakes[away])
    caution = 0.05 * (stakes[home] + stakes[away] - 2 * stakes.mean())
    assert np.abs(gains).max() > 0.05
    wanted = np.outer(gains, [1, -1]) - caution[:, None]
    assert np.log(found / plain) == pytest.approx(wanted, abs=0.01)


def test_a_season_opens_with_fewer_goals_and_closes_with_more_and_smaller_gaps(seasons, first):
    fixtures = known_until(seasons[1], 0)
    posterior = fit(fixtures, previous=first.state)
    plain = with_only(posterior, posterior.draws.keys() - {"season_week"})
    slow_start, late_goals = (posterior.pooled(n).mean() for n in ("slow_start", "late_goals"))

    def tempo_and_supremacy(some):
        found, usual = (np.log(expected_goals(MODEL.matrices(p, some))) for p in (posterior, plain))
        return (found - usual).mean(), found @ [0.5, -0.5], usual @ [0.5, -0.5]

    assert tempo_and_supremacy(fixtures[:6])[0] == pytest.approx(-slow_start, abs=0.004)
    tempo, levelled, usual = tempo_and_supremacy(fixtures[-6:].assign(neutral=True))
    assert tempo == pytest.approx(late_goals - slow_start * np.exp(-2.1), abs=0.012)
    assert levelled == pytest.approx(0.85 * usual, abs=0.005)
    a_year_on = fixtures[-6:].assign(date=fixtures["date"].max() + pd.Timedelta(weeks=52))
    assert tempo_and_supremacy(a_year_on)[0] == pytest.approx(0, abs=0.001)


def test_summer_adds_goals_and_winter_takes_them(midway):
    posterior, matches = midway
    plain = with_only(posterior, [*RATINGS, "close_finish", "low_score"])
    draws = plain.draws | {"summer_goals": np.full_like(plain.draws["home"], 0.1)}
    fixtures = matches[-3:].assign(date=pd.to_datetime(["2002-08-01", "2003-01-31", None]))
    found, usual = (MODEL.matrices(p, fixtures) for p in (replace(plain, draws=draws), plain))
    gains = np.log(expected_goals(found) / expected_goals(usual)).mean(axis=1)
    assert gains == pytest.approx([0.1, -0.1, 0], abs=0.002)


def test_a_forecast_does_not_depend_on_the_other_fixtures_asked_for(midway):
    posterior, matches = midway
    alone, among = MODEL.matrices(posterior, matches[60:61]), MODEL.matrices(posterior, matches)
    assert alone[0, :8, :8] == pytest.approx(among[60, :8, :8], abs=1e-6)


@pytest.mark.parametrize("dated", [True, False])
def test_simulated_seasons_agree_with_the_matrices(midway, dated):
    posterior, matches = midway
    fixtures = matches[48:] if dated else matches[48:].assign(date=pd.NaT)
    matrices = MODEL.matrices(posterior, fixtures)
    home, away, *_ = simulated(posterior, fixtures, 20_000)
    assert (home > away).mean(axis=0) == pytest.approx(np.tril(matrices, -1).sum((1, 2)), abs=0.015)
    assert (home == away).mean() == pytest.approx(np.trace(matrices, 0, 1, 2).mean(), abs=0.002)
    assert home.mean() == pytest.approx(expected_goals(matrices)[:, 0].mean(), abs=0.005)


def repeated(posterior, home, away, weeks=0, length=1.0):
    day = np.datetime64(posterior.as_of) + np.timedelta64(7 * weeks, "D")
    count = np.shape(home)[-1]
    return Pairings(home, away, np.zeros(count, bool), np.full(count, day), length)


def test_a_simulated_season_keeps_its_draw_and_drifts(midway):
    posterior, _ = midway
    play = MODEL.simulator(posterior, 4000, np.random.default_rng(1))

    def supremacy(home, weeks):
        scores = play(repeated(posterior, home, np.ones(300, int), weeks))
        return np.log(scores.home.mean(axis=1) / scores.away.mean(axis=1))

    fixed, by_season = np.zeros(300, int), np.zeros((4000, 300), int)
    assert np.corrcoef(supremacy(fixed, 0), supremacy(by_season, 0))[0, 1] > 0.8
    assert supremacy(fixed, 40).std() > 1.1 * supremacy(fixed, 0).std()


def test_each_simulated_season_can_have_its_own_pairing_and_extra_time(midway):
    posterior, matches = midway
    hosts = np.tile([[2], [7]], (10_000, 1))
    play = MODEL.simulator(posterior, len(hosts), np.random.default_rng(1))
    fixtures = matches[:2].assign(home=["Team 02", "Team 07"], away="Team 05")
    wanted = expected_goals(MODEL.matrices(posterior, fixtures))[:, 0]
    for length in (1, 1 / 3):
        scores = play(repeated(posterior, hosts, np.array([5]), length=length))
        assert scores.home.reshape(-1, 2).mean(axis=0) == pytest.approx(length * wanted, rel=0.05)


def test_no_fixtures(midway):
    posterior, matches = midway
    assert len(MODEL.matrices(posterior, matches[:0])) == 0
    assert simulated(posterior, matches[:0], 5).home.shape == (5, 0)


def test_the_history_has_each_period_and_ends_at_the_published_ratings(seasons, first):
    by_date = [rows["mean"].to_numpy() for _, rows in first.history.groupby("date")]
    assert len(by_date) == 4
    assert first.history["date"].max() == seasons[0]["date"].max().date()
    assert by_date[-1] == pytest.approx(means(first))
    assert by_date[-2] == pytest.approx(means(first), abs=0.01)


def test_the_log_likelihood_is_that_of_each_score(seasons, first):
    matches = seasons[0]
    cells = np.arange(len(matches)), matches["home_score"], matches["away_score"]
    # The latest matches were played at much the published ratings, but had stakes.
    wanted = np.log(MODEL.matrices(first, matches)[cells])
    found = np.log(np.exp(first.log_lik).mean(axis=(0, 1)))
    assert found.shape == wanted.shape
    assert np.abs(found - wanted)[-60:-24].mean() < 0.05


def test_an_undated_season_gives_much_the_same_ratings(seasons, first):
    undated = fit(seasons[0].assign(date=pd.NaT, round=None))
    assert means(undated) == pytest.approx(means(first), abs=0.08)


def test_only_market_reads_odds_and_only_those_of_played_matches(seasons, first):
    def means_of(matches, model):
        return means(fit(matches, model, previous=first.state)).tolist()

    matches = known_until(seasons[1], 24)
    priced, bare = matches.assign(**seasons[1][ODDS]), matches.drop(columns=ODDS + OVER_UNDER)
    with_odds, without = means_of(matches, Market()), means_of(bare, Market())
    assert means_of(priced, Market()) == with_odds != without == means_of(priced, MODEL)
