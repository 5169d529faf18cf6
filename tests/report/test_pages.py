"""What the pages say, against the store's own tables."""

import io
import re
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from scoreline.report.rendering import Templates
from scoreline.report.season_view import stored_competitions
from scoreline.storage.credits import RETROSHEET_NOTICE
from scoreline.storage.store import Store
from scoreline.wording import chance, percent
from tests.report.leagues import TODAY, read, texts
from tests.support.baseball import THREE_EVENT
from tests.support.leagues import invented_results
from tests.support.pipeline import put

pytestmark = pytest.mark.xdist_group("report")

WOODS = "competitions/woods/2021"


@pytest.fixture(scope="module")
def every_page(built):
    return {path: read(built.root, path) for path in built.pages}


def name_of(element):
    return element.select_one(".team").contents[0].strip()


def latest(built, table, competition="woods", season="2021"):
    rows = built.store.read(table, competition, season)
    return rows[rows["as_of"] == rows["as_of"].max()]


def test_no_link_is_broken_and_every_file_is_linked(built, every_page):
    reached = {path.resolve() for path in built.root.rglob("matches/*.js")}
    for path, page in every_page.items():
        for element in page.select("[href], [src]"):
            link = urlsplit(element.get("href") or element["src"])
            if link.path and link.scheme != "data":
                assert not link.scheme and not link.path.startswith("/")
                reached.add((path.parent / link.path).resolve())
    assert reached == {path.resolve() for path in built.root.rglob("*") if path.is_file()}


def test_every_page_leads_to_every_competition_and_says_when_it_was_built(every_page):
    for path, page in every_page.items():
        assert len(page.select(".competitions a")) == 6, path
        assert page.select_one("footer time")["datetime"] <= str(TODAY)


def test_a_file_is_credited_by_name_without_its_folder(built):
    assert "woods.csv" in texts(read(built.root, f"{WOODS}/checks.html"), ".address")
    assert not [page for page in built.pages if "private-folder" in page.read_text()]


@pytest.mark.parametrize(
    ("source", "is_link", "shown"),
    [
        ("https://en.wikipedia.org/wiki/2024_Six_Nations", True, "/wiki/2024_Six_Nations"),
        ("https://docs.example.org/spreadsheets/d/SECRET/export", False, "docs.example.org/…"),
        ("https://aki:SECRET@example.org/a.csv?key=SECRET", False, "//example.org/…"),
        ("javascript:alert(1)", False, "javascript:alert(1)"),
        ("file:///home/SECRET/My%20Club/%E7%B5%90%E6%9E%9C.csv", False, "結果.csv"),
        ("C:\\Users\\SECRET\\results.csv", False, "results.csv"),
    ],
)
def test_only_a_public_page_becomes_a_link(settings, source, is_link, shown):
    """The first release stored users' URLs whole, in sources and in notices."""
    put(settings, invented_results(2020))

    season = stored_competitions(Store(settings.store), TODAY)[0][0]
    message = "Row 3 of /home/SECRET/b.csv and https://example.org/SECRET?a=SECRET has 1/2/2020."
    values = {
        "page": "checks",
        "season": season,
        "sources": [season.rows("sources")[0] | {"source_url": source}],
        "notices": [{"message": message}],
        "diagnostics": None,
    }
    html = Templates(settings, TODAY, []).render("checks.html", "x.html", values)
    assert "SECRET" not in html and shown in html
    assert (f'href="{source}"' in html) == is_link
    assert "Row 3 of b.csv and https://example.org/…" in html and "has 1/2/2020." in html


def test_a_result_is_shown_with_the_forecast_from_before_it(built):
    page = read(built.root, f"{WOODS}/fixtures.html")
    shown = {unquote(urlsplit(a["href"]).fragment): a.parent for a in page.select("a.score")}
    prematch = built.store.read("prematch", "woods", "2021")
    assert len(shown) == len(prematch) == 30
    bases = []
    for row in prematch.itertuples():
        assert texts(shown[row.match_id], "em") == [percent(row.p_home), percent(row.p_away)]
        bases.append(shown[row.match_id].select_one(".split")["class"][1])
    assert bases == ["backtested"] * 3 + ["published"] * 9 + ["forecast"] * 18


def test_hindsight_is_labelled_on_every_match_that_has_nothing_better(built):
    page = read(built.root, "competitions/woods/2020/fixtures.html")
    assert texts(page, ".fixture .tag") == ["Hindsight"] * 30
    assert "published before" not in page.get_text()


def test_the_table_has_the_stored_projection_and_its_zones(built):
    page = read(built.root, f"{WOODS}/index.html")
    points = latest(built, "projection_history").set_index("team")["expected_points"]
    chances = latest(built, "chances").set_index(["team", "outcome"])
    ranks = built.store.read("projections", "woods", "2021").set_index(["team", "rank"])
    rows = page.select(".league tr:has(td)")
    assert sorted(map(name_of, rows)) == sorted(built.teams)
    for row in rows:
        own = chances.loc[name_of(row)].loc[["title", "relegation"], ["probability", "settled"]]
        assert texts(row, ".divide") == [f"{points[name_of(row)]:.1f}"]
        assert texts(row, ".chance") == [chance(*each) for each in own.to_numpy()]
    zoned = [bool(row.select(".zone")) for row in rows]
    assert zoned == [True, False, False, False, True, True]
    assert {"1: Title", "5–6: Relegated"} <= set(texts(page, ".key"))
    for row in page.select(".places tr:has(td)"):
        stored = ranks.loc[name_of(row), "probability"].reindex(range(1, 7), fill_value=0)
        shown = [int(text or 0) for text in texts(row, "td")]
        assert shown == pytest.approx((100 * stored).tolist(), abs=0.51)


def test_this_week_has_kick_off_ground_and_what_hangs_on_each_match(built):
    page = read(built.root, f"{WOODS}/index.html")
    (week,) = [each for each in page.select("section") if texts(each, "h2") == ["This week"]]
    assert texts(week, ".date") == ["Sat 3 Apr 2021"]
    assert texts(week, ".fixture p") == ["15:00 JST · The Den"] * 3
    importance = built.store.read("importance", "woods", "2021")
    for fixture in week.select(".fixture"):
        away = fixture.select(".team")[1].contents[0].strip()
        match_id = unquote(urlsplit(fixture.select_one(".score")["href"]).fragment)
        own = importance[(importance["match_id"] == match_id) & (importance["team"] == away)]
        row = own.loc[(own["if_home_win"] - own["if_away_win"]).abs().idxmax()]
        expected = (
            f"{percent(row.if_away_win)} with a win, {percent(row.if_home_win)} with a defeat"
        )
        assert texts(fixture, ".stake.away")[0].endswith(expected)


def test_a_teams_name_leads_to_its_matches_chances_and_strength(built):
    link = next(a for a in read(built.root, "index.html").select("a.team") if "Oak" in a.text)
    assert link["href"].startswith("competitions/")
    page = read(built.root, f"{WOODS}/team-oak.html")
    assert len(page.select(".fixture")) == 10
    assert all("oak" in each["data-teams"].split() for each in page.select(".fixture"))
    own = latest(built, "chances").query("team == 'Oak'")
    assert texts(page, ".leaders b") == list(map(chance, own["probability"], own["settled"]))
    years = {text[-4:] for text in texts(page.select(".chart")[-1], "tr:has(td) th")}
    assert years == {"2020", "2021"}


@pytest.mark.parametrize(("competition", "season"), [("woods", "2021"), ("six-nations", "2017")])
def test_strength_is_the_margin_that_the_model_expects(built, competition, season):
    """In a round robin of six, a team's mean margin is 6/5 of that against the average team."""
    page = read(built.root, f"competitions/{competition}/{season}/teams.html")
    rows = page.select(".ranking tr:has(td)")
    shown = {name_of(row): float(texts(row, "td")[0].replace("−", "-")) for row in rows}
    forecasts = built.store.read("forecasts", competition, season)
    lead = forecasts["expected_home"] - forecasts["expected_away"]
    lead -= lead.mean()
    margins = pd.concat([lead.set_axis(forecasts["home"]), -lead.set_axis(forecasts["away"])])
    expected = margins.groupby(level=0).mean() * 5 / 6
    assert shown == pytest.approx(expected.to_dict(), abs=0.15 * expected.abs().max())
    history = read(built.root, f"competitions/{competition}/history.html")
    assert texts(history, ".by-season td:last-child") == [texts(row, "td")[0] for row in rows]


def test_only_a_season_with_a_known_end_has_a_final_table_and_a_champion(built):
    page = read(built.root, "competitions/woods/2020/index.html")
    assert "Final table" in texts(page, "h2")
    assert name_of(page.select_one(".champion")) == name_of(page.select_one(".league tr:has(td)"))
    assert not page.select(".places, .league .chance")

    page = read(built.root, "competitions/sunday/2020/index.html")
    assert "Table so far" in texts(page, "h2")
    assert "--meetings" in texts(page, ".banner")[0]
    assert not page.select(".champion, .leaders, .places, .league .chance")


def test_a_split_and_a_bracket_are_drawn_as_what_they_are(built):
    page = read(built.root, "competitions/glen/2020/index.html")
    sections = [texts(each, ".section, .team") for each in page.select(".league tbody")]
    assert sections == [["Top six", "Ash", "Birch", "Cedar", "Elm"], ["Bottom six", "Fir", "Oak"]]
    assert "1–4: Semi-final" in texts(page, ".key")
    semi_finals, final = page.select(".stage")
    assert texts(semi_finals, ".team") == ["Ash", "Elm", "Birch", "Cedar"]
    assert texts(semi_finals, ".won .team") == ["Elm"]
    assert "Elm won 4–3 on penalties" in texts(semi_finals, ".tie p")[0]
    assert texts(final, ".side > .team") == ["Elm"]
    assert sorted(texts(final, ".candidate .team")) == ["Birch", "Cedar"]
    # The league is over, but nobody has won the final.
    assert not page.select(".champion")
    titles = {name_of(row): texts(row, ".chance")[0] for row in page.select(".league tr:has(td)")}
    assert titles["Ash"] == "0%" != titles["Elm"]


def test_markers_grow_with_home_advantage(built):
    page = read(built.root, "competitions/woods/2020/teams.html")
    radii = {each.title.text.strip(): float(each["r"]) for each in page.select(".wide circle")}
    ratings = built.store.read("ratings", "woods", "2020", "home-edge")
    by_home = ratings.query("parameter == 'home'").dropna().sort_values("mean")["team"]
    in_order = [radii[team] for team in by_home]
    assert in_order == sorted(in_order) and in_order[0] < in_order[-1]


def test_accuracy_is_given_in_plain_words_beside_its_baseline(built):
    page = read(built.root, "competitions/woods/accuracy.html")
    rows = built.store.read("backtests", "woods")
    result = np.sign(rows["home_score"] - rows["away_score"])
    errors = (rows["base_p_home"] - (result > 0)) ** 2 + (rows["base_p_away"] - (result < 0)) ** 2
    gain = 1 - rows["rps"].mean() / (errors.mean() / 2)
    guessing, bookmakers = texts(page, ".verdicts section")
    assert "Too soon to tell" in guessing
    assert (
        f"12 matches, our error was {abs(gain):.1%} {'smaller' if gain > 0 else 'larger'}"
        in guessing
    )
    assert "No bookmakers’ odds" in bookmakers
    assert texts(page, ".chosen > *")[1:3] == ["12", f"{rows['rps'].mean():.4f}"]
    # Only the nine that were stored before kick-off count as published.
    assert texts(page, "dd")[0] == "9"


def test_the_predictive_check_counts_the_real_scores(built):
    page = read(built.root, "competitions/woods/2020/checks.html")
    goals = built.store.read("matches", "woods", "2020")["home_score"]
    counts = list(map(int, texts(page.select_one(".rows"), "td > span")))
    assert counts[:4] == [(goals == count).sum() for count in range(4)]
    assert sum(counts) == 30


def test_every_chart_has_its_table(every_page):
    charts = [chart for page in every_page.values() for chart in page.select(".chart")]
    for chart in charts:
        table = chart.select_one("table")
        assert len(table.select("tr:has(td)")) == len(table["data-across"].split()) > 0
    assert len(charts) > 30


def test_a_download_stands_alone_and_has_the_stored_numbers(built):
    for path in built.root.rglob("*.svg"):
        assert ElementTree.parse(path).getroot().tag == "{http://www.w3.org/2000/svg}svg"
        assert not re.search(r"href|var\(", path.read_text()) and path.with_suffix(".csv").exists()
    text = (built.root / WOODS / "charts/title.csv").read_text()
    assert text == (built.root / "competitions/woods/charts/title.csv").read_text()
    numbers = pd.read_csv(io.StringIO(text), parse_dates=["as_of"])
    # A name that a spreadsheet would take for a formula is marked as text.
    assert f"'{built.teams[2]}" in set(numbers["team"])
    stored = built.store.read("chances", "woods", "2021").query("outcome == 'title'")
    assert numbers["probability"].tolist() == pytest.approx(
        stored["probability"].tolist(), abs=1e-6
    )


def test_the_state_grid_is_the_known_answer(built):
    grid = read(built.root, "baseball/seasons/three-event.html").select_one(".states")
    rows = {texts(row, "th")[0]: texts(row, "td") for row in grid.select("tr:has(td)")}
    for name, mask in {"Empty": 0, "3rd": 4, "1st, 2nd": 3, "Loaded": 7}.items():
        assert rows[name] == [f"{THREE_EVENT[8 * outs + mask]:.3f}" for outs in range(3)]


@pytest.mark.parametrize("path", ["index", "baseball/index", "baseball/seasons/2021"])
def test_retrosheets_notice_goes_with_its_data(built, path):
    assert RETROSHEET_NOTICE in texts(read(built.root, f"{path}.html"), "footer p")
