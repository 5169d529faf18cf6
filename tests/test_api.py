import arviz_stats
import numpy as np
import pandas as pd
import pytest

import scoreline
from scoreline.fitting.refit import fit
from tests.support.leagues import TEAMS, invented_results
from tests.support.pipeline import put


def test_a_frame_fitted_in_memory_equals_the_same_file_fitted_in_a_store(settings):
    seasons = invented_results(2019), invented_results(2020, played=15)
    fit(settings, put(settings, *seasons), "2020")
    stored = scoreline.load_fit("woods", store=settings.store)
    direct = scoreline.fit(pd.concat(seasons))
    assert (direct.model, direct.season) == (stored.model, stored.season) == ("dynamic", "2020")
    assert np.allclose(direct.ratings["mean"], stored.ratings["mean"], atol=1e-6)
    assert np.allclose(direct.matrix("ash", "oak"), stored.matrix("Ash", "Oak"), atol=1e-6)
    assert len(scoreline.open_store(settings.store).read("forecasts", "woods", "2020")) == 30


def test_arviz_reads_the_draws_and_agrees_with_the_gate():
    fitted = scoreline.fit(invented_results(2020), "classic")
    draws = fitted.to_xarray()
    assert draws["attack"].sel(team="Ash").shape == (4, 1000)
    assert list(draws["team"]) == list(TEAMS)
    worst = arviz_stats.rhat(draws).to_dataarray().max()
    assert float(worst) == pytest.approx(fitted.diagnostics.max_rhat, abs=1e-4)


def test_a_frame_without_scores_is_refused_by_name():
    with pytest.raises(scoreline.ScorelineError, match=r"(?i)home"):
        scoreline.fit(pd.DataFrame({"a": [1], "b": [2]}))


@pytest.mark.parametrize("day", ["04/03/2020", "yesterday"])
def test_a_day_that_is_not_in_iso_form_is_refused(settings, day):
    put(settings, invented_results(2020))

    with pytest.raises(scoreline.ScorelineError, match="YYYY-MM-DD"):
        scoreline.table("woods", model="classic", store=settings.store, as_of=day)
