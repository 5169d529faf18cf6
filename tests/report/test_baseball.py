"""A baseball season with teams, parks and pitches, in headless Chromium."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from scoreline.baseball.inputs import read_inputs
from scoreline.baseball.pipeline import publish_dataset
from scoreline.report.build import build_report
from scoreline.settings import Settings
from scoreline.storage.store import Store
from tests.support.baseball import league_games, zipped

pytestmark = pytest.mark.xdist_group("report")

_AWKWARD = "<b>Bees</b> '&'"


@pytest.fixture(scope="module")
def season(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseball")
    settings = Settings(store=str(folder / "store"), competitions=folder / "competitions")
    files = {"2023.EVN": league_games(48), "TEAM2023": f"BBB,N,Brook,{_AWKWARD}"}
    (folder / "2023eve.zip").write_bytes(zipped(files))
    publish_dataset(settings, *read_inputs(settings, [str(folder / "2023eve.zip")]))
    path = Path(build_report(settings).index).parent / "baseball/seasons/2023.html"
    page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
    page.goto(path.as_uri())
    return page, Store(settings.store)


def cells(page, table, heading):
    return page.locator(f'{table} tr:has(th:text-is("{heading}")) td').all_inner_texts()


def test_the_page_names_its_league_fits_a_phone_and_is_accessible(season):
    page, _ = season
    assert page.inner_text("h1") == "National League"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    found = Axe().run(page, options={"preload": False}).response["violations"]
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []


def test_win_expectancy_follows_the_chosen_situation(season):
    page, store = season
    page.locator("#winning select").first.select_option(label="2nd")
    page.locator("#winning select").last.select_option(label="One out")
    moment = "inning == 9 and bat_home and outs == 1 and bases == 2 and home_lead == -1"
    (chance,) = store.read("win_expectancy").query(moment)["p_home_win"]
    row = cells(page, "#winning", "Bottom 9")
    assert row[3] == f"{chance:.0%}" and row[5:] == ["–"] * 4


def test_a_split_shows_its_own_24_states(season):
    page, store = season
    page.select_option("#splits select", label=f"Brook {_AWKWARD} · Teams in the field")
    states = store.read("split_run_expectancy").query(
        "split == 'fielding_team' and split_id == 'BBB'"
    )
    shown = page.locator("#splits .states td").all_inner_texts()
    assert shown[9:12] == [f"{value:.3f}" for value in states.query("bases == 4")["value"]]


def test_the_page_says_whether_to_bunt_and_what_a_ball_is_worth(season):
    page, store = season
    bunts = store.read("bunts").query("bases < 4")
    verdicts = page.locator(".bunts td.words").all_inner_texts()
    assert verdicts.count("Yes") == (bunts["run_value"] > 0).sum()
    assert verdicts.count("Only for one run") == len(bunts.query("run_value <= 0 < p_score_change"))
    strike = store.read("count_values")["strike_value"][0]
    assert cells(page, "#counts", "A strike adds")[0] == f"{strike:+.3f}".replace("-", "−")
