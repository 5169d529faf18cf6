"""Pools of clubs in a store: what they are fitted from, and the questions that they answer."""

import datetime as dt

import pandas as pd
import pytest

from scoreline.cli.pairing import print_pairing
from scoreline.competitions.stored import open_competition
from scoreline.errors import InputError
from scoreline.fitting.backtest import plan_backtest, run_batch
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.refit import fit, fit_jobs
from scoreline.queries.listings import team_ratings
from scoreline.queries.pairing import answer_pairing
from tests.support.leagues import TEAMS, invented_results
from tests.support.pipeline import put, stored_files

HILLS = ("Ben", "Crag", "Down", "Fell", "Knoll", "Tor")
DECLARATIONS = {
    "woods": 'country = "AAA"',
    "hills": 'country = "AAA"\nabove = "woods"',
    "lakes": "",
    "land": 'default_model = "clubs"\nratings = { leagues = ["woods", "hills"], cups = ["cup"] }',
    "water": 'default_model = "clubs"\nratings = { leagues = ["lakes"], cups = ["regatta"] }',
    "cup": 'country = "AAA"\nratings = { borrowed_from = "land" }',
    "regatta": 'ratings = { borrowed_from = "water" }',
}


def ties(homes, aways, days):
    dates = pd.to_datetime(days)
    return pd.DataFrame({"season": "2020", "date": dates, "home": homes, "away": aways}).assign(
        home_score=2, away_score=0
    )


@pytest.fixture
def named(settings):
    """Two divisions with a cup, and a league with a cup of its own. It opens any by name."""
    settings.competitions.mkdir()
    for name, text in DECLARATIONS.items():
        (settings.competitions / f"{name}.toml").write_text(f'sport = "football"\n{text}')
    put(settings, invented_results(2020))
    put(settings, invented_results(2020, teams=HILLS, played=24), name="hills")
    put(settings, invented_results(2020, teams=("Loch", "Mere", "Pond", "Tarn")), name="lakes")
    days = ["2020-04-01", "2020-04-01", "2020-04-15"]
    put(settings, ties(["Ash", "Ben", "Ash"], ["Tor", "Village", "Ben"], days), name="cup")
    put(settings, ties(["Loch"], ["Tarn"], days[:1]), name="regatta")
    return lambda name: open_competition(settings, name)


def test_a_changed_league_refits_the_cups_that_lean_on_it_and_nothing_else(settings, named):
    for cup in ("cup", "regatta"):
        fit(settings, named(cup), "2020")
    put(settings, invented_results(2020, teams=HILLS), name="hills")
    jobs = fit_jobs(settings, named("cup"), ["2020"])
    assert [job.competition.name for job in jobs] == ["hills", "land", "cup"]
    assert not fit(settings, named("regatta"), "2020").changed


def test_a_backtest_cuts_every_lender_off_on_the_same_day(settings, store, named):
    def weeks():
        (batch,) = plan_backtest(settings, named("cup"), "2020")
        return batch

    monday = dt.date(2020, 4, 13)
    pool = plan_fit(History(settings, named("cup")), "2020", monday).lender
    for planned in (pool, *pool.leagues.values()):
        played = planned.data.matches.query("status == 'played'")
        assert monday - dt.timedelta(14) < played["date"].max().date() < monday
    assert pool.data.countries["Village"] == "AAA"
    assert [division.tier for division in pool.data.divisions.values()] == [1, 2]

    before, results = weeks(), invented_results(2020)
    results.loc[results["date"] >= pd.Timestamp(monday), "home_score"] += 1
    put(settings, results, accept=True)
    assert weeks().fingerprints == before.fingerprints
    assert run_batch(settings, named("cup"), before._replace(mondays=[monday]), False) == 1
    assert store.read("backtests", "cup")["p_home"].item() > 0.4


def test_a_league_that_begins_before_the_pool_s_season_is_not_taken_a_year_early(settings):
    for year in (2017, 2018):
        results = invented_results(year).assign(season=f"{year}-{year - 1999}")
        results["date"] += pd.Timedelta(weeks=22)
        put(settings, results, name="austrian-bundesliga")
    history = History(settings, open_competition(settings, "european-clubs"))
    assert plan_fit(history, "2017-18").leagues["austrian-bundesliga"].season == "2017-18"


def test_clubs_of_two_leagues_are_forecast_and_ranked_with_no_pool_fitted(
    settings, store, named, capsys
):
    fit(settings, named("woods"), "2020")
    before = stored_files(store)
    answer = answer_pairing(settings, named("woods"), "ash", "knoll")
    assert (answer.run["competition"], answer.prediction.away) == ("land", "Knoll")
    assert answer.prediction.p_home > 0.6
    print_pairing("Land", answer, None, None)
    assert "Fair odds" in capsys.readouterr().out
    ranking = team_ratings(settings, named("land")).rows.set_index("team")["strength"]
    assert set(ranking.index) == {*TEAMS, *HILLS, "Village"}
    assert ranking[list(TEAMS)].mean() > ranking[list(HILLS)].mean() > ranking["Village"]
    assert stored_files(store) == before
    with pytest.raises(InputError, match="no team is called 'loch'"):
        answer_pairing(settings, named("woods"), "ash", "loch")


def test_a_published_pool_is_used_unless_it_is_behind_the_league_or_past_the_day(settings, named):
    def run(**more):
        return answer_pairing(settings, named("hills"), "ben", "oak", **more).run

    published = fit(settings, named("land"), "2020").run_id
    assert run()["run_id"] == published
    assert run(date=dt.date(2020, 4, 1))["as_of"] == "2020-03-29"
    results = invented_results(2020, teams=HILLS)
    results.loc[24:, "date"] += pd.Timedelta(weeks=4)
    fit(settings, put(settings, results, name="hills"), "2020")
    assert run()["as_of"] == str(results["date"].max().date() + dt.timedelta(1))
