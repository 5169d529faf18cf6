"""Fits to invented leagues find the scales and ratings that made them."""

import numpy as np
import pytest

from scoreline.models.base import Prior
from scoreline.models.football.corrections import CORRECTIONS, CorrectedScores
from scoreline.models.football.market import Market
from scoreline.models.football.priors import PRIORS
from tests.support.football import SHOTS, InventedLeague, fit, known_until


def after_seasons(league, seasons, model=None, without=SHOTS):
    state = None
    for _ in range(seasons):
        posterior = fit(league.season().drop(columns=without), model, previous=state)
        state = posterior.state
    return posterior


def assert_recovered(posterior, league, scales):
    """The truth must be plausible, and the default, where it is wrong, must not be."""
    for name in scales:
        low, high = np.quantile(posterior.pooled(name), [0.005, 0.995])
        assert low < league.truth[name] < high, name
        assert league.truth[name] == PRIORS[name].mean or not low < PRIORS[name].mean < high, name


def standard_errors(posterior, league):
    truth = league.ratings()
    draws = np.hstack([posterior.pooled(name) for name in ("attack", "defence")])
    return (draws.mean(0) - np.append(truth["attack"], truth["defence"])) / draws.std(0)


def test_a_changeable_amateur_league_from_goals_alone():
    changeable = {"strength_drift": 0.05, "strength_jump": 0.25}
    league = InventedLeague(1, 16, goals=2.2, **changeable, founder_sd=0.5)
    posterior = after_seasons(league, 7)
    assert_recovered(posterior, league, changeable)
    assert 0.6 < standard_errors(posterior, league).std() < 1.4


def test_a_steady_league_from_its_odds():
    steady = {
        "strength_drift": 0.008,
        "odds_noise": 0.025,
        "totals_noise": 0.025,
    }
    unusual = {"urgency": 0.3, "slow_start": 0.12, "late_goals": -0.05}
    league = InventedLeague(2, 16, **steady, **unusual)
    posterior = after_seasons(league, 2, Market())
    # The invented errors are normal, and Student's t fits those with a scale that is 8% smaller.
    league.truth |= {name: 0.92 * steady[name] for name in ("odds_noise", "totals_noise")}
    assert_recovered(posterior, league, [*steady, *unusual])
    assert 0.6 < standard_errors(posterior, league).std() < 1.4


def test_shots_sharpen_the_ratings():
    league = InventedLeague(3, 16)
    matches = known_until(league.season(weeks=10), 80)
    with_shots, without = fit(matches), fit(matches.drop(columns=SHOTS))
    widths = [p.pooled("attack").std(axis=0).mean() for p in (with_shots, without)]
    assert widths[0] < 0.92 * widths[1]
    assert np.abs(standard_errors(with_shots, league)).max() < 3.5
    assert "chance_noise" in with_shots.draws
    assert "chance_noise" not in without.draws


def test_a_competition_s_own_prior_is_used():
    matches = known_until(InventedLeague(4, 6).season(), 0)
    draws = fit(
        matches, priors={"home": Prior(0.6, 0.02), "strength_drift": Prior(0.05, 0.1)}
    ).draws
    assert [draws["home"].mean(), draws["home"].std()] == pytest.approx([0.6, 0.02], abs=0.003)
    drift = np.log(draws["strength_drift"] / 0.05)
    assert [drift.mean(), drift.std()] == pytest.approx([0, 0.1], abs=0.015)


def test_a_southern_league_s_summer_is_found_from_goals_that_beat_the_odds():
    league = InventedLeague(6, 20, goals=2, summer_goals=-0.2)
    assert after_seasons(league, 3, Market()).pooled("summer_goals").mean() < -0.05


def test_a_league_far_from_the_priors_passes_the_gate_on_a_second_guess():
    league = InventedLeague(14, 14, goals=4, founder_sd=0.45, strength_drift=0.03)
    diagnostics = fit(known_until(league.season().drop(columns=SHOTS), 7)).diagnostics
    assert diagnostics.attempts == 2
    assert diagnostics.min_ess_bulk > 1500


def test_the_score_corrections_follow_the_scores():
    matches = InventedLeague(5, 16).season().drop(columns=SHOTS)
    vague = dict.fromkeys(CORRECTIONS, Prior(0, 1))
    poisson = fit(matches, priors=vague)
    for name in vague:
        assert abs(poisson.pooled(name).mean()) < 2.5 * poisson.pooled(name).std() < 0.5
    # Turning each 2-0 into 1-1 keeps the goals, and adds to the first two patterns.
    two_nil = matches.eval("home_score + away_score == 2")
    matches.loc[two_nil, ["home_score", "away_score"]] = 1
    tighter = fit(matches, priors=vague)
    for name in CORRECTIONS[:2]:
        assert tighter.pooled(name).mean() > poisson.pooled(name).mean() + 0.2


def test_stan_recovers_the_corrections_with_which_python_draws_scores():
    matches = InventedLeague(7, 50).season()[["date", "home", "away", "status", "neutral"]]
    truth = np.array([0.2, -0.15, 0.08])
    scores = CorrectedScores(truth, np.random.default_rng(0))
    rates = scores.shifted(np.repeat([[1.7], [1.3]], len(matches), axis=1))
    matches[["home_score", "away_score"]] = scores.draw(rates).T
    posterior = fit(matches, priors=dict.fromkeys(CORRECTIONS, Prior(0, 1)))
    for name, value in zip(CORRECTIONS, truth, strict=True):
        draws = posterior.pooled(name)
        assert abs(draws.mean() - value) < 2.5 * draws.std() < abs(value), name
