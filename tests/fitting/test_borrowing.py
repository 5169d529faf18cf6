"""A tournament that takes its ratings from another competition."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

from scoreline.errors import InputError
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.refit import fit, fit_jobs
from scoreline.fitting.sampling import posterior_of
from tests.support.leagues import TEAMS, invented_results
from tests.support.pipeline import put, stored_files


def declare(settings, name, ratings):
    settings.competitions.mkdir(exist_ok=True)
    (settings.competitions / f"{name}.toml").write_text(f'sport = "football"\n[ratings]\n{ratings}')


@pytest.fixture
def cup(settings):
    declare(settings, "cup", 'borrowed_from = "woods"')
    ties = invented_results(2020, played=0, teams=TEAMS[:4])[:4]
    return put(
        settings,
        ties.assign(date=pd.Timestamp("2020-06-06") + pd.to_timedelta([0, 0, 7, 7], "D")),
        name="cup",
    )


def home_log_rate(posterior):
    return (posterior.draws["intercept"] + posterior.draws["home"]).mean()


def attack(store, competition):
    ratings = store.read("ratings", competition, "2020").query("parameter == 'attack'")
    return ratings.set_index("team")["mean"]


def test_a_change_in_the_lender_refits_it_and_then_the_borrower(settings, store, cup):
    put(settings, invented_results(2019), invented_results(2020, played=21))
    fit(settings, cup, "2020")
    assert np.allclose(attack(store, "cup"), attack(store, "woods")[list(TEAMS[:4])], atol=1e-6)
    assert not fit(settings, cup, "2020").changed

    put(settings, invented_results(2019), invented_results(2020))
    jobs = fit_jobs(settings, cup, ["2020"])
    assert [(job.competition.name, job.season, len(needs)) for job, needs in jobs.items()] == [
        ("woods", "2020", 0),
        ("cup", "2020", 1),
    ]


def test_a_cut_off_reaches_the_lender_and_writes_nothing(settings, store, cup):
    results, cutoff = invented_results(2020), dt.date(2020, 4, 1)
    put(settings, results)
    before = stored_files(store)
    first = posterior_of(plan_fit(History(settings, cup, "classic"), "2020", cutoff))
    assert stored_files(store) == before
    results.loc[15:, "home_score"] += 3
    put(settings, results, accept=True)
    second = posterior_of(plan_fit(History(settings, cup, "classic"), "2020", cutoff))
    whole = posterior_of(plan_fit(History(settings, cup, "classic"), "2020"))
    assert np.array_equal(first.draws["home"], second.draws["home"])
    assert home_log_rate(whole) > home_log_rate(first) + 0.3


def test_a_lender_that_is_missing_or_lacks_a_team_is_named(settings, cup):
    declare(settings, "woods", "")
    with pytest.raises(InputError, match="takes its ratings from woods"):
        fit(settings, cup, "2020")
    put(settings, invented_results(2020, teams=TEAMS[2:]))
    with pytest.raises(InputError, match="no rating for Ash, Birch"):
        fit(settings, cup, "2020")


def test_two_competitions_cannot_borrow_from_each_other(settings, cup):
    declare(settings, "woods", 'borrowed_from = "cup"')
    with pytest.raises(InputError, match="cup and woods take their ratings from one another"):
        fit(settings, cup, "2020")


def test_a_team_that_rests_keeps_its_rating_and_old_seasons_are_left_out(settings, store):
    declare(settings, "woods", 'first_season = "2019"\nabsent_seasons = 1')
    seasons = (
        invented_results(2018),
        invented_results(2019),
        invented_results(2020, teams=TEAMS[2:]),
    )
    fit(settings, put(settings, *seasons), "2020")
    assert list(attack(store, "woods").index) == list(TEAMS)
    assert set(store.read("ratings")["season"]) == {"2019", "2020"}


def test_an_optional_lender_is_used_only_while_it_is_stored_and_up_to_date(settings):
    declare(settings, "cup", 'borrowed_from = "woods"\noptional = true')
    cup = put(settings, invented_results(2020, played=12), name="cup")

    def borrows(model=None):
        return plan_fit(History(settings, cup, model), "2020").lender is not None

    assert not borrows()
    put(settings, invented_results(2020, played=9))
    assert not borrows()
    put(settings, invented_results(2020, played=12))
    assert borrows()
    assert not borrows("classic")
