"""Leagues of any size and shape pass the gate, and any results make valid data for Stan."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoreline.models.football.guide import FootballGuide
from scoreline.models.football.market import Market
from scoreline.models.football.model import Dynamic
from scoreline.models.football.opening import SeasonOpening
from scoreline.models.football.results import season_results
from tests.support.football import (
    ODDS,
    SHOTS,
    InventedLeague,
    fit,
    known_until,
    poisson_odds,
    training_data,
)

counts = st.one_of(st.integers(0, 4), st.integers(0, 40))
match = st.tuples(
    st.permutations("ABCDE").map(lambda teams: teams[:2]),
    st.tuples(counts, counts),
    st.tuples(st.none() | counts, counts),
    st.none() | st.tuples(st.floats(0.1, 6), st.floats(0.1, 6)),
    st.none() | st.dates(pd.Timestamp(2020, 1, 1).date(), pd.Timestamp(2021, 1, 1).date()),
    st.tuples(st.booleans(), st.booleans(), st.booleans()),
)


@given(st.lists(match, min_size=1, max_size=40))
def test_any_results_give_stan_a_proper_problem(rows):
    columns = ["home", "away", "home_score", "away_score", *SHOTS, *ODDS, "date"]
    matches = pd.DataFrame(
        [
            (*pair, *score, *shots, *(poisson_odds(*rates) if rates else [np.nan] * 3), day, *flags)
            for pair, score, shots, rates, day, flags in rows
        ],
        columns=[*columns, "neutral", "playoff", "extra_time"],
    )
    training = training_data(matches.assign(status="played", date=pd.to_datetime(matches["date"])))
    season = season_results(training.matches, training.teams, use_odds=True)
    opening = SeasonOpening(training, season)
    data = season.stan_data | opening.stan_data()
    guide = FootballGuide(season, data, opening.priors)
    assert all(np.isfinite(value).all() for value in (data | guide.stan_data()).values())
    assert (data["weeks_between"] > 0).all()
    assert (guide.sampler_settings().options["inv_metric"] > 0).all()


@pytest.mark.parametrize(
    ("teams", "played", "model"), [(2, 2, Market()), (4, 0, Market()), (70, 105, Dynamic())]
)
def test_leagues_of_any_size(teams, played, model):
    matches = known_until(InventedLeague(1, teams).season(weeks=7), played).drop(columns=SHOTS)
    posterior = fit(matches, model)
    assert posterior.diagnostics.attempts <= 2
    assert model.matrices(posterior, matches[-2:]).sum(axis=(1, 2)) == pytest.approx(1)


@pytest.mark.parametrize("goals", [0.3, 28])
def test_leagues_far_from_the_usual_scoring_level(goals):
    league = InventedLeague(5, 8, goals)
    intercept = fit(league.season().drop(columns=SHOTS)).pooled("intercept")
    assert abs(intercept.mean() - league.ratings()["intercept"]) < 2.5 * intercept.std() < 0.5


def test_a_freak_score_is_survived():
    matches = known_until(InventedLeague(3).season(), 12)
    matches.loc[0, ["home_score", "away_score"]] = 31, 0
    assert Dynamic().matrices(fit(matches), matches[:1])[0, 31, 0] > 0
