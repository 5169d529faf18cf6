import datetime as dt
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from scoreline.baseball import pipeline as baseball
from scoreline.baseball.inputs import read_inputs
from scoreline.fitting.backtest import plan_backtest, run_batch
from scoreline.fitting.refit import fit
from scoreline.operations.demo import store_demo_matches
from scoreline.report.build import build_report
from scoreline.settings import Settings
from scoreline.storage.store import Store
from tests.report.leagues import COMPETITIONS, LATE, TEAMS, TODAY, glen, woods
from tests.support.baseball import season_zip
from tests.support.clock import at
from tests.support.leagues import invented_results
from tests.support.pipeline import put

# Woods plays three matches each Saturday from 6 March 2021, and these are the Sundays after.
NIGHTS = ("2021-03-07", "2021-03-14", "2021-03-21", "2021-03-28")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Both editions of a report on every kind of competition, and woods' pages night by night.

    In woods 2021, matches 0-2 have backtested forecasts, 3-11 published ones; the rest are ahead.
    """
    folder = tmp_path_factory.mktemp("private-folder")
    settings = Settings(store=str(folder / "store"), competitions=folder / "competitions")
    settings.competitions.mkdir()
    for name, text in COMPETITIONS.items():
        (settings.competitions / f"{name}.toml").write_text(text)

    nights = []
    for rounds, night in enumerate(NIGHTS, 1):
        results = woods(2021, played=3 * rounds)
        if night != NIGHTS[-1]:
            results.loc[LATE, ["home_score", "away_score"]] = pd.NA
        with at(night):
            competition = put(settings, woods(2020), results)
            fit(settings, competition, "2021")
            site = Path(build_report(settings).index).parent
        nights.append(shutil.copytree(site, folder / night))
    with at(f"{TODAY} 06:00"):
        for batch in plan_backtest(settings, competition, "2021"):
            run_batch(settings, competition, batch)
        fit(settings, competition, "2020", "home-edge")

    fit(settings, put(settings, glen(), name="glen"), "2020")
    so_far = invented_results(2020, played=12).dropna()
    fit(settings, put(settings, so_far, name="sunday"), "2020")
    (six_nations, season), _ = store_demo_matches(settings)
    fit(settings, six_nations, season, cutoff=dt.date(2017, 1, 1))
    _publish_baseball(settings, folder)

    build_report(settings, today=TODAY)
    build_report(settings.model_copy(update={"language": "ja"}), folder / "ja", TODAY)
    return SimpleNamespace(
        settings=settings,
        store=Store(settings.store),
        root=site,
        japanese=folder / "ja",
        nights=nights,
        pages=sorted(site.rglob("*.html")),
        teams=TEAMS,
    )


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    # The default of five seconds is too short for a busy machine.
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def _publish_baseball(settings, folder):
    baseball.publish_example(settings)
    for year in (2021, 2023):
        (path := folder / f"{year}eve.zip").write_bytes(season_zip(year))
        for dataset in read_inputs(settings, [str(path)], ()):
            baseball.publish_dataset(settings, dataset)
