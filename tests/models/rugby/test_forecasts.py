from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scoreline.models.base import Pairings
from scoreline.models.rugby import Rugby
from scoreline.models.rugby.scoring import LEAGUE_TERMS, Terms, log_odds, point_masses
from tests.support.rugby import schedule

MODEL = Rugby()


def fixture(home, away, date=None, neutral=False):
    rows = pd.DataFrame([{"home": home, "away": away, "neutral": neutral}])
    return rows.assign(date=pd.to_datetime([date]))


def pairing(home, away, date, length=1):
    return Pairings(home, away, np.array([True]), np.array([date], "datetime64[D]"), length)


def margin_moments(matrix):
    margins = np.subtract.outer(*[np.arange(len(matrix))] * 2)
    mean = (margins * matrix).sum()
    return mean, np.sqrt(((margins - mean) ** 2 * matrix).sum())


def margins(scores):
    return (scores.home - scores.away)[:, 0]


def test_matrices_equal_the_average_over_every_draw(posterior):
    draws, rng = {k: posterior.pooled(k) for k in posterior.draws}, np.random.default_rng(0)
    attack, defence = draws["attack"].T, draws["defence"].T
    home = attack[0] - defence[1] + draws["home"] / 2
    away = attack[1] - defence[0] - draws["home"] / 2
    match_effect, expected = rng.normal(0, draws["match_effect_sd"]), 0
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)
    for sign in (1, -1):
        for node, weight in zip(nodes, weights / weights.sum() / 2, strict=True):
            terms = Terms(
                edge=(home - away) / 2,
                tempo=draws["intercept"] + (home + away) / 2,
                looseness=node * draws["looseness_sd"],
                match_effect=sign * match_effect,
                **{name: draws[name] for name in ("home_kicks", *LEAGUE_TERMS)},
            )
            sides = point_masses(*log_odds(terms), draws["conversion"])
            expected += weight * sides[0].T @ sides[1] / len(home)
    (matrix,) = MODEL.matrices(replace(posterior, state={}), fixture("A", "B", posterior.as_of))
    assert 1 - 1e-6 < matrix.sum() <= 1
    assert np.abs(matrix - expected[: len(matrix), : len(matrix)]).sum() / 2 < 0.01
    assert np.tril(matrix, -1).sum() == pytest.approx(np.tril(expected, -1).sum(), abs=0.002)


def test_draws_without_form_or_scales_still_forecast(posterior):
    names = ("attack", "defence", "intercept", "kicking", "home", "home_kicks", "conversion")
    bare = replace(posterior, draws={name: posterior.draws[name] for name in names})
    (whole,), (found,) = (MODEL.matrices(each, fixture("A", "B")) for each in (posterior, bare))
    assert margin_moments(found) == pytest.approx(margin_moments(whole), abs=1)


def test_form_fades(posterior):
    strength = (posterior.draws["attack"] + posterior.draws["defence"]) / 2
    all_form = replace(posterior, draws=posterior.draws | {"form": strength})
    best, worst = np.take(posterior.teams, np.argsort(strength.mean(axis=(0, 1)))[[-1, 0]])
    fixtures = pd.concat(fixture(best, worst, day, True) for day in (posterior.as_of, "2030-01-01"))
    now, later = (margin_moments(matrix)[0] for matrix in MODEL.matrices(all_form, fixtures))
    assert now > 5
    assert later == pytest.approx(0, abs=0.1)


def test_neutral_ground_favours_nobody(posterior):
    (first,), (second,) = (
        MODEL.matrices(posterior, fixture(*pair, neutral=True)) for pair in ("AB", "BA")
    )
    assert margin_moments(first)[0] == pytest.approx(-margin_moments(second)[0], abs=0.05)


def test_no_fixtures(posterior):
    none = schedule()[:0]
    assert len(MODEL.matrices(posterior, none)) == 0
    play = MODEL.simulator(posterior, 5, np.random.default_rng(0))
    assert play(posterior.pairings(none)).home.shape == (5, 0)


def test_simulations_agree_with_the_matrices(posterior):
    fixtures = schedule("2010-08-01", days=2700)[:6]
    fixtures.loc[2, "date"] = pd.NaT
    play = MODEL.simulator(posterior, 100_000, np.random.default_rng(3))
    scores, matrices = play(posterior.pairings(fixtures)), MODEL.matrices(posterior, fixtures)
    for matrix, home, away in zip(matrices, scores.home.T, scores.away.T, strict=True):
        mean, sd = margin_moments(matrix)
        assert mean == pytest.approx((home - away).mean(), abs=0.25)
        # A matrix treats drift as normal, and a simulation gives each draw its own drift.
        assert sd == pytest.approx((home - away).std(), rel=0.025)
        shares = np.bincount(home, minlength=60)[:60] / len(home)
        assert shares == pytest.approx(matrix.sum(axis=1)[:60], abs=0.003)
    assert (5 * scores.home_tries <= scores.home).all()
    assert (5 * scores.away_tries <= scores.away).all()


def test_a_simulated_season_keeps_its_draw_and_its_drift_between_calls(posterior):
    known = {name: np.broadcast_to(v[:1, :1], v.shape) for name, v in posterior.draws.items()}
    known["strength_drift"] = np.full_like(known["home"], 0.2)
    certain = replace(posterior, draws=known)

    def correlation(fit, date):
        play = MODEL.simulator(fit, 50_000, np.random.default_rng(4))
        first, second = (play(pairing(np.array([0]), np.array([k]), date)) for k in (1, 2))
        return np.corrcoef(margins(first), margins(second))[0, 1]

    assert abs(correlation(certain, "2010-01-01")) < 0.015
    assert correlation(certain, "2011-08-01") > 0.04
    assert correlation(posterior, "2010-01-01") > 0.04


def test_each_simulated_season_may_have_its_own_pairing(posterior):
    home = np.arange(60_000)[:, None] % 3
    play = MODEL.simulator(posterior, len(home), np.random.default_rng(5))
    found = margins(play(pairing(home, home + 3, "2010-09-01")))
    fixtures = pd.concat(fixture(*pair, "2010-09-01", True) for pair in ("AD", "BE", "CF"))
    expected = [margin_moments(matrix)[0] for matrix in MODEL.matrices(posterior, fixtures)]
    assert found.reshape(-1, 3).mean(axis=0) == pytest.approx(expected, abs=0.4)


def test_extra_time_brings_its_share_of_the_points(posterior):
    play = MODEL.simulator(posterior, 50_000, np.random.default_rng(6))
    whole, extra = (play(pairing(np.array([0]), np.array([1]), "NaT", n)) for n in (1, 0.25))
    assert extra.home.mean() == pytest.approx(whole.home.mean() / 4, rel=0.03)
    assert not np.isin(extra.home, [1, 2, 4]).any()
