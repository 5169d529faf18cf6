"""The report from disk, in headless Chromium."""

import datetime as dt
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from scoreline.wording import chance, percent
from tests.report.leagues import TODAY

pytestmark = pytest.mark.xdist_group("report")

WOODS = "competitions/woods/2021"
# These are one page of each kind.
_PAGES = [
    "index",
    *(f"{WOODS}/{page}" for page in ("index", "fixtures", "match", "teams", "team-oak", "checks")),
    *(f"competitions/woods/{page}" for page in ("history", "accuracy")),
    *(f"competitions/{season}/index" for season in ("glen/2020", "six-nations/2016")),
    *(f"baseball/{page}" for page in ("index", "seasons/2023")),
]
# Axe would otherwise fetch the style sheets again, which a page from disk may not.
_AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
_SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
_COLLISIONS = """() => [...document.querySelectorAll(".plot, .scatter, .ticks")].flatMap(chart => {
  const labels = [...chart.querySelectorAll("text, span")].filter(each => each.checkVisibility())
    .map(each => [each.textContent, each.getBoundingClientRect()]);
  const touch = (a, b) => a.left < b.right && b.left < a.right
    && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
  return labels.flatMap(([one, a], i) =>
    labels.slice(0, i).filter(([, b]) => touch(a, b)).map(([other]) => [one, other]));
})"""


@pytest.fixture
def page(browser, built):
    """Fails its test on any console message, dialog, or request that leaves the report."""
    page, problems = browser.new_page(offline=True, has_touch=True), []
    page.clock.set_fixed_time(dt.datetime.combine(TODAY, dt.time(12)))
    for event in ("console", "pageerror", "requestfailed"):
        page.on(event, lambda problem: problems.append(str(problem)))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    inside = built.root.as_uri(), built.japanese.as_uri()
    page.on("request", lambda sent: sent.url.startswith(inside) or problems.append(sent.url))
    yield page
    page.close()
    assert problems == []


def visit(page, root, name, fragment=""):
    page.goto((root / f"{name}.html").as_uri() + fragment)


def open_match(page, built, folder, match_id):
    visit(page, built.root, f"{folder}/fixtures", "#team=")
    page.click(f'a[href="match.html#{quote(match_id, safe=":")}"]')
    expect(page.locator("#match")).to_be_visible()


def figures(page, name):
    shown = page.locator(f'[data-list="{name}"] [data-item]').all_text_contents()
    return [0 if text == "<0.1" else float(text) / 100 for text in shown]


@pytest.mark.parametrize(
    ("edition", "width", "theme"), [("root", 390, "light"), ("japanese", 1280, "dark")]
)
def test_every_kind_of_page_fits_and_is_accessible(page, built, edition, width, theme):
    page.emulate_media(color_scheme=theme)
    problems = []
    for name in _PAGES:
        visit(page, getattr(built, edition), name)
        if name.endswith("match"):
            page.evaluate("location.hash = ids.at(-1)")
            expect(page.locator("#match")).to_be_visible()
        assert page.locator("img, script:not(#data, [src$='.js'])").count() == 0, name
        for each in (360, width):
            page.set_viewport_size({"width": each, "height": 800})
            assert page.evaluate(_SIDEWAYS) == 0, (name, each)
            assert page.evaluate(_COLLISIONS) == [], (name, each)
        found = Axe().run(page, options=_AXE_OPTIONS).response["violations"]
        problems += [(name, rule["id"], rule["nodes"][0]["html"]) for rule in found]
    assert problems == []


def test_a_phone_shows_the_heat_maps_figures_and_the_whole_record(page, built):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, built.root, f"{WOODS}/index")
    assert page.locator(".places .heat").first.inner_text().isdigit()
    visit(page, built.root, "competitions/six-nations/2016/index")
    headings = page.locator(".league thead th:visible").all_inner_texts()
    assert {"W", "D", "L", "Pts"} <= {text.strip() for text in headings}


def test_matches_are_filtered_by_team_and_by_month(page, built):
    visit(page, built.root, f"{WOODS}/fixtures")
    shown = page.locator(".fixture:visible")
    assert page.locator(".month:visible h2").all_inner_texts() == ["Apr 2021"]
    expect(shown).to_have_count(12)
    page.get_by_label("Team").select_option(label="Oak オーク")
    expect(shown).to_have_count(10)
    page.reload()
    expect(shown.filter(has_text="オーク")).to_have_count(10)
    # Each match is one stop for the tab key.
    assert shown.locator("a:not([tabindex='-1'])").count() == 10


def test_a_chart_is_read_by_pointer_touch_and_keyboard(page, built):
    visit(page, built.root, f"{WOODS}/index")
    chart = page.locator(".chart").first
    drawing, readout = chart.get_by_role("img").first, chart.locator(".readout")
    stored = built.store.read("chances", "woods", "2021").query("outcome == 'title'")
    first = stored[stored["as_of"] == stored["as_of"].min()].nlargest(1, "probability").iloc[0]
    drawing.hover(position={"x": 2, "y": 50})
    expect(readout.locator("strong")).to_have_text(f"{first.as_of.day} {first.as_of:%b %Y}")
    expect(readout).to_contain_text(chance(first.probability, first.settled))
    page.mouse.move(0, 0)
    expect(readout).to_be_empty()
    drawing.tap(position={"x": drawing.bounding_box()["width"] - 2, "y": 50})
    expect(readout.locator("strong")).to_have_text("28 Mar 2021")
    drawing.press("ArrowLeft")
    expect(readout.locator("strong")).to_have_text("21 Mar 2021")

    visit(page, built.root, "competitions/woods/history")
    page.get_by_role("combobox").select_option(label="Oak")
    drawing.press("Home")
    strength = page.locator(".by-season tr", has_text="Oak").locator("td").first.inner_text()
    expect(readout).to_have_text(f"2020Oak {strength.strip()}")


def test_menus_close_the_season_is_kept_and_the_content_can_be_skipped_to(page, built):
    visit(page, built.root, "competitions/woods/2020/teams")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    for menu in page.locator(".menu").all():
        menu.locator("summary").click()
        expect(menu.locator("a").first).to_be_visible()
        page.keyboard.press("Escape")
        expect(menu.locator("a").first).to_be_hidden()
    for tab in ("History", "Accuracy", "Matches"):
        page.locator("nav").get_by_text(tab).click()
        page.wait_for_load_state()
    assert page.url.endswith("woods/2020/fixtures.html")


def test_the_dark_theme_can_be_chosen_and_is_remembered(page, built):
    def paper():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    visit(page, built.root, "index")
    assert paper() == "rgb(255, 255, 255)"
    page.get_by_role("button", name="Dark theme").click()
    visit(page, built.root, f"{WOODS}/index")
    assert paper() == "rgb(18, 24, 31)"


def test_a_site_that_is_no_longer_built_says_so(page, built):
    for today, count in ((TODAY, 0), (dt.date(2022, 1, 2), 1)):
        page.clock.set_fixed_time(dt.datetime.combine(today, dt.time(12)))
        visit(page, built.root, f"{WOODS}/index")
        assert page.locator(".banner:visible", has_text="may be out of date").count() == count


def test_names_stay_text(page, built):
    visit(page, built.root, f"{WOODS}/teams")
    assert {"<script>", "鹿島アントラーズ"} <= {*page.locator(".wide .label").all_text_contents()}
    for row in built.store.read("matches", "woods", "2021")[:3].itertuples():
        open_match(page, built, WOODS, row.match_id)
        assert page.locator(".matchup .team span").all_text_contents() == [row.home, row.away]
    page.locator(".matchup .team").first.click()
    expect(page.locator(".team-name")).to_contain_text(row.home)


@pytest.mark.parametrize(("competition", "season"), [("woods", "2021"), ("six-nations", "2017")])
def test_a_fixture_shows_the_stored_forecast(page, built, competition, season):
    row = built.store.read("forecasts", competition, season).iloc[-1]
    open_match(page, built, f"competitions/{competition}/{season}", row.match_id)
    results = [row.p_home, row.p_draw, row.p_away]
    assert page.locator(".verdict b").all_text_contents() == list(map(percent, results))
    assert page.locator(".tag:visible, .real").count() == 0
    likeliest = page.locator('[data-text="likeliest_scores.0"]').text_content()
    assert likeliest == f"{row.likeliest_home}–{row.likeliest_away}"

    margins = figures(page, "margins")
    draw = len(margins) // 2
    sums = [sum(margins[:draw]), margins[draw], sum(margins[draw + 1 :])]
    assert sums == pytest.approx(results, abs=0.003)

    draws = built.store.read("draws", competition, season).groupby(["parameter", "team"])["value"]
    attack, defence = draws.get_group(("attack", row.home)), draws.get_group(("defence", row.away))
    exceeds = chance((attack.to_numpy() > defence.to_numpy()).mean(), settled=False)
    assert page.locator(".claim b").first.text_content() == exceeds


def test_a_played_match_shows_the_score_and_markets_forecast_beforehand(page, built):
    row = built.store.read("prematch", "woods", "2021").iloc[7]
    open_match(page, built, WOODS, row.match_id)
    assert page.locator(".verdict b").first.text_content() == percent(row.p_home)
    assert "published before the match" in page.locator(".matchup").inner_text()
    (labelled,) = page.locator("h2:has(.tag:visible)").all_inner_texts()
    assert labelled.startswith("Attack against defence")

    cells = built.store.read("prematch_scorelines", "woods", "2021").query(
        "match_id == @row.match_id"
    )
    real = cells.set_index(["home_score", "away_score"]).loc[(row.home_score, row.away_score)]
    assert page.locator(".scores .real").text_content() == f"{100 * real.probability:.1f}"
    markets = {
        "2.5": cells.query("home_score + away_score > 2")["probability"].sum(),
        "Clean sheet": cells.query("away_score == 0")["probability"].sum(),
        "Home −0.5": row.p_home,
    }
    for name, expected in markets.items():
        cell = page.locator(f'.markets th:text-is("{name}") + td')
        assert float(cell.text_content()) == pytest.approx(100 * expected, abs=0.06)


def test_a_match_with_no_earlier_forecast_is_hindsight_and_gives_its_shoot_out(page, built):
    row = built.store.read("matches", "glen").dropna(subset="home_shootout").iloc[0]
    open_match(page, built, "competitions/glen/2020", row.match_id)
    heading = page.locator(".matchup").inner_text()
    assert "Elm won 4–3 on penalties" in heading and "published before" not in heading
    assert page.locator("section:not(.matchup):visible h2:not(:has(.tag:visible))").count() == 0


def test_an_unknown_match_points_to_the_list(page, built):
    visit(page, built.root, f"{WOODS}/match", "#%E0%no-such-match")
    expect(page.locator("#no-match a")).to_be_visible()
    expect(page.locator("#match")).to_be_hidden()
