import pickle
import shutil
import sys
from pathlib import Path

import arviz_stats
import numpy as np
import pandas as pd
import pytest
from scipy.stats import poisson

import scoreline
from scoreline.errors import InputError, StanError
from scoreline.fitting.backtest import plan_backtest, run_batch
from scoreline.fitting.history import History
from scoreline.fitting.refit import fit, fit_jobs, fit_season
from scoreline.models import model_named
from scoreline.models.user.data import stan_data
from scoreline.stan.programs import program_source
from tests.support.leagues import TEAMS, evidence_of, invented_results
from tests.support.pipeline import declare, put

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def program(tmp_path):
    return Path(shutil.copy(EXAMPLES / "second.stan", tmp_path))


def test_a_stan_file_is_published_under_its_stem_and_outlives_the_file(settings, store, program):
    league = put(settings, invented_results(2020, played=24))
    (job,) = fit_jobs(settings, league, ["2020"], str(program))
    program.unlink()
    # A Dask worker is sent the job, and has no copy of the file.
    assert fit_season(settings, pickle.loads(pickle.dumps(job))).model == "second"

    draws = store.read("draws", model="second").set_index(["parameter", "team"])["value"]
    assert set(draws.index.levels[0]) == {"attack", "defence", "home", "intercept", "league_home"}
    value = draws.sort_index(kind="stable").loc
    log_rate = sum(
        sign * value[[key]].to_numpy()
        for sign, key in [(1, ("attack", "Ash")), (-1, ("defence", "Oak")), (1, ("home", "Ash"))]
    )
    expected = np.exp(log_rate + value["intercept"].to_numpy()).mean()
    forecast = scoreline.load_fit("woods", model="second", store=store).forecast("Ash", "Oak")
    assert forecast.expected_home == pytest.approx(expected, rel=1e-4)
    assert store.read("diagnostics", model="second")["max_rhat"].item() <= 1.01


def test_a_competition_names_its_own_default_and_backtests_it(settings, store, program):
    declare(settings, 'default_model = "../second.stan"')
    league = put(settings, invented_results(2019), invented_results(2020, played=6))
    assert fit(settings, league, "2020").model == "second"
    (batch,) = plan_backtest(settings, league, "2020", "second")
    assert run_batch(settings, league, batch) == 2
    assert store.read("backtests")["is_default"].all()


def test_an_edit_to_the_file_or_to_what_it_includes_is_a_new_model(settings, tmp_path):
    league = put(settings, invented_results(2020))
    (tmp_path / "mine.stan").write_text("#include prior.stan\n")
    texts = []
    for text in ("// one", "// two"):
        (tmp_path / "prior.stan").write_text(text)
        texts.append(History(settings, league, str(tmp_path / "mine.stan")).program_text.strip())
    assert texts == ["// one", "// two"]


def test_a_program_that_does_not_compile_gets_stans_message(tmp_path):
    (tmp_path / "typo.stan").write_text("parameters { real home; }\nmodel { hom ~ normal(0, 1); }")
    with pytest.raises(StanError, match=r"(?s)typo\.stan', line 2.*hom\b.* not in scope"):
        scoreline.fit(invented_results(2020), tmp_path / "typo.stan")


@pytest.mark.parametrize(("name", "shape"), [("defence", None), ("attack", (5,)), ("home", (2,))])
def test_an_output_that_is_missing_or_misshapen_is_named(program, name, shape):
    shapes = {"intercept": (), "home": (), "attack": (6,), "defence": (6,), name: shape}
    draws = {key: np.zeros((4, 9, *each)) for key, each in shapes.items() if each is not None}
    with pytest.raises(InputError, match=f"must give `{name}`"):
        model_named(str(program)).fit(evidence_of(invented_results(2020)), lambda *a: a[-1](draws))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("classic.stan", "rename the file"),
        ("my model.stan", "rename"),
        ("gone.stan", "cannot read"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, name, reason):
    with pytest.raises(InputError, match=reason):
        model_named(str(tmp_path / name))


def test_the_manual_lists_the_whole_data_set():
    matches = evidence_of(invented_results(2020)).matches
    data = stan_data(matches, pd.Index(TEAMS), matches["date"].max().date())
    page = (EXAMPLES.parent / "your-own-model.md").read_text()
    assert [name for name in data if f"`{name}`" not in page] == []
    assert (data["home_team"].min(), data["home_team"].max()) == (1, len(TEAMS))
    assert (data["days_ago"].min(), data["days_ago"].max()) == (0, 63)
    assert not data["has_shots"].any()


def test_another_package_registers_a_model(tmp_path, monkeypatch):
    (tmp_path / "extra.py").write_text(
        "from scoreline.models.classic.model import Classic\nclass Extra(Classic): pass"
    )
    (info := tmp_path / "extra-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[scoreline.models]\nextra = extra:Extra\n")
    monkeypatch.syspath_prepend(tmp_path)
    fitted = scoreline.fit(invented_results(2020), "extra")
    assert fitted.model == "extra"
    assert fitted.forecast("Ash", "Oak").p_home > 0.5
    del sys.modules["extra"]


def test_a_prior_of_the_sport_s_model_does_not_stop_another_default(settings):
    declare(settings, 'default_model = "classic"\npriors = { summer_goals = [-0.02, 0.03] }')
    assert fit(settings, put(settings, invented_results(2020)), "2020").model == "classic"


def test_a_model_s_own_prior_does_not_need_the_default_model_s_file(settings):
    declare(settings, 'default_model = "elsewhere.stan"\npriors = { home = [0.3, 0.1] }')
    league = put(settings, invented_results(2020))
    assert fit(settings, league, "2020", "dynamic").model == "dynamic"


def test_a_prior_that_no_model_has_is_refused(settings):
    declare(settings, "[priors]\nhomme = [0.3, 0.1]")
    with pytest.raises(InputError, match="has no prior 'homme'"):
        fit(settings, put(settings, invented_results(2020)), "2020")


def test_arviz_is_given_the_log_likelihood_on_request():
    results = invented_results(2020)
    fitted = scoreline.fit(results, "classic", log_lik=True)
    tree, draws = fitted.to_arviz(), fitted.to_xarray().isel(chain=2, draw=7)
    home, away = (draws.sel(team=results[side].to_numpy(str)) for side in ("home", "away"))
    home_rate = (
        float(draws["intercept"] + draws["home"]) + home["attack"].values - away["defence"].values
    )
    away_rate = float(draws["intercept"]) + away["attack"].values - home["defence"].values
    scores = results[["home_score", "away_score"]].to_numpy(int).T
    total = poisson.logpmf(scores, np.exp([home_rate, away_rate])).sum()
    assert float(tree["log_likelihood"]["score"][2, 7].sum()) == pytest.approx(total, rel=1e-5)
    assert -4 < arviz_stats.loo(tree).elpd / len(results) < -2


def test_an_edited_copy_of_a_built_in_model_is_chained_and_forecast_as_it_is(
    settings, store, tmp_path
):
    dynamic = model_named("dynamic")
    (tmp_path / "mine.stan").write_text("// extends: dynamic\n" + program_source(dynamic.program))
    mine = model_named(str(tmp_path / "mine.stan"))
    assert (mine.name, mine.chained, mine.priors) == ("mine", True, dynamic.priors)
    # The text differs only by a comment, so the compiled original saves a minute here.
    mine.program = dynamic.program
    league = put(settings, invented_results(2019), invented_results(2020, played=9))
    for model in (mine, dynamic):
        fit(settings, league, "2020", model)
    ours, theirs = (scoreline.load_fit("woods", model=m, store=store) for m in ("mine", "dynamic"))
    assert np.array_equal(ours.matrix("Ash", "Oak"), theirs.matrix("Ash", "Oak"))
