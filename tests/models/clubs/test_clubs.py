"""The clubs model, with real Stan, on leagues and cups whose true strengths are known."""

import datetime as dt
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scoreline.models.base import Division, Prior
from scoreline.models.clubs.groups import OTHER_COUNTRIES, GroupTree
from scoreline.models.clubs.leagues import LeagueRatings
from scoreline.models.clubs.model import Clubs
from scoreline.models.clubs.season import PoolSeason
from tests.support.clubs import HOME, INTERCEPT, cup_ties, fit_pool, pool_data, strength

GAPS = {"north": 0.0, "south": -0.45, "east": 0.2}


def league(name, gap, clubs=10):
    return {f"{name} {n}": gap + own for n, own in enumerate(np.linspace(0.25, -0.25, clubs))}


def random_pairs(clubs, count, seed=0):
    rng = np.random.default_rng(seed)
    return [tuple(rng.choice(list(clubs), 2, replace=False).tolist()) for _ in range(count)]


LEAGUES = {name: league(name, gap) for name, gap in GAPS.items()}
OUTSIDERS = {"Giant": 0.1, "Isle 1": -0.7, "Isle 2": -0.6, "Isle 3": -0.8}
TRUTH = {club: value for clubs in (*LEAGUES.values(), OUTSIDERS) for club, value in clubs.items()}
COUNTRIES = {club: "ISL" if "Isle" in club else "BIG" for club in [*OUTSIDERS, "Isle 4"]}


@pytest.fixture(scope="module")
def first_season():
    ties = cup_ties(TRUTH, random_pairs(TRUTH, 500))
    return fit_pool(LEAGUES, ties, countries=COUNTRIES, with_log_lik=True)


def test_cup_ties_reveal_the_gaps_between_leagues(first_season):
    assert first_season.diagnostics.attempts == 1
    for name in ("south", "east"):
        gaps = first_season.pooled(f"gap_{name}")
        assert gaps.std() < 0.06
        assert abs(gaps.mean() - GAPS[name]) < 3 * gaps.std()
    rated = np.array([strength(first_season, club).mean() for club in TRUTH])
    assert np.std(rated - list(TRUTH.values())) < 0.07


def test_the_log_likelihood_is_that_of_the_forecasts(first_season):
    ties = cup_ties(TRUTH, random_pairs(TRUTH, 500))
    matrices = Clubs().matrices(first_season, ties)
    forecast = matrices[np.arange(500), ties["home_score"], ties["away_score"]]
    averaged = np.exp(first_season.log_lik).mean(axis=(0, 1))
    assert np.abs(np.log(forecast / averaged)).mean() < 0.03


def test_gaps_and_absent_clubs_are_remembered_and_a_new_club_is_like_its_country(first_season):
    state = json.loads(json.dumps(first_season.state))
    rested = fit_pool(LEAGUES, year=2021, previous=state)
    coming = cup_ties(
        TRUTH | {"Isle 4": 0, "Nobody": 0}, [("Giant", "Isle 4"), ("Nobody", "Giant")]
    )
    coming = coming.assign(status="scheduled")
    later = fit_pool(LEAGUES, coming, 2022, previous=rested.state, countries=COUNTRIES)

    before, after = first_season.pooled("gap_south"), later.pooled("gap_south")
    assert after.mean() == pytest.approx(before.mean(), abs=0.02)
    assert 1.2 * before.std() < after.std() < 0.1
    giant, isle, nobody = (
        strength(later, club) - strength(later, "north 4") for club in ("Giant", "Isle 4", "Nobody")
    )
    assert giant.mean() > -0.25 > -0.45 > isle.mean()
    assert giant.std() < isle.std() < nobody.std()


def test_clubs_that_change_division_tie_the_two_together():
    upper, lower = league("upper", 0), league("lower", -0.45)
    priors = {"move_share": Prior(1, 0.01)}
    first = fit_pool({"upper": upper, "lower": lower}, pyramid=True, priors=priors)
    # With no ties and no movers, the prior is all that there is.
    step = Clubs.priors["division_step"].mean
    assert first.pooled("gap_lower").mean() == pytest.approx(-step, abs=0.015)
    assert first.pooled("home").mean() == pytest.approx(HOME, abs=0.01)
    assert first.pooled("intercept").mean() == pytest.approx(INTERCEPT, abs=0.01)

    for n in range(3):
        upper[f"lower {n}"], lower[f"upper {9 - n}"] = (
            lower.pop(f"lower {n}"),
            upper.pop(f"upper {9 - n}"),
        )
    divisions = {"upper": upper, "lower": lower}
    second = fit_pool(divisions, year=2021, pyramid=True, priors=priors, previous=first.state)
    true_gap = np.mean(list(lower.values())) - np.mean(list(upper.values()))
    assert second.pooled("gap_lower").mean() == pytest.approx(true_gap, abs=0.05)
    assert second.pooled("gap_lower").std() < first.pooled("gap_lower").std() / 2


def test_with_no_league_stored_clubs_that_enter_later_are_rated_higher():
    clubs = dict.fromkeys(map(str, range(24)), 0.0)
    early = cup_ties(clubs, [(str(n), str(n + 8)) for n in range(8)], stage="Preliminary")
    late = cup_ties(clubs, [(str(n), str(n + 16)) for n in range(8)], stage="Proper", month=4)
    ties = pd.concat([early, late], ignore_index=True).assign(status="scheduled")
    fitted = fit_pool({}, ties, countries=dict.fromkeys(clubs, "AAA"))
    lead = strength(fitted, "20") - strength(fitted, "3")
    assert lead.mean() == pytest.approx(Clubs.priors["division_step"].mean, abs=0.04)
    assert lead.std() > 0.2


@pytest.mark.parametrize(
    ("countries", "tops", "country", "group"),
    [
        (["AAA", "AAA"], "aa", "AAA", "below: b"),
        (["AAA", "AAA"], "aa", "BBB", "country: BBB"),
        (["AAA", "AAA"], "aa", None, OTHER_COUNTRIES),
        ([None, None], "aa", None, "below: b"),
        ([None, None], "ab", None, OTHER_COUNTRIES),
    ],
)
def test_an_outsider_ranks_below_its_own_country_s_leagues(countries, tops, country, group):
    divisions = {
        name: Division((), own, top, 1 + (top != name), dt.date.min)
        for name, own, top in zip("ab", countries, tops, strict=True)
    }
    assert GroupTree([], divisions).of_country(country) == group


def test_a_tie_is_learnt_from_in_normal_time_and_with_the_ratings_of_its_day():
    ties = cup_ties(TRUTH, [("north 0", "south 0")]).assign(
        home_score=3,
        away_score=1,
        home_normal_time_score=1,
        away_normal_time_score=1,
        extra_time=True,
    )
    training = pool_data(LEAGUES, ties)
    rows = [
        (day, side, "north 0", mean)
        for day, mean in ((dt.date(2020, 2, 20), 0.1), (dt.date(2020, 3, 11), 0.3))
        for side in ("attack", "defence")
    ]
    history = pd.DataFrame(rows, columns=["date", "parameter", "team", "mean"])
    leagues = {**training.leagues, "north": replace(training.leagues["north"], history=history)}
    data = PoolSeason(replace(training, leagues=leagues)).stan_data()
    assert (data["home_score"], data["away_score"], data["duration"]) == (1, 1, 1)
    assert data["edge_then"] == pytest.approx([-0.1])


def test_a_league_that_is_stored_no_further_grows_uncertain():
    training = pool_data(LEAGUES)
    fresh, stale = (
        LeagueRatings(replace(training, as_of=day)).clubs["strength_sd"]
        for day in (training.as_of, dt.date(2023, 6, 1))
    )
    assert (fresh < 0.04).all()
    assert (stale > 0.15).all()
