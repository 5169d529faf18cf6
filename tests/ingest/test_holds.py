"""A source that is scraped night after night, with nobody watching."""

import datetime as dt

import pytest

from scoreline.errors import HeldBackError, InputError
from scoreline.ingest.pipeline import ingest
from tests.support.own_league import Row, edited, listed, round_robin, week

ROWS = round_robin()
TODAY = dt.date.today()
# In this season the first eight matches have been played, and the last is a month away.
LIVE = round_robin(start=TODAY - dt.timedelta(weeks=7))
SEASON = f"{LIVE[0].date.year}"


def so_far(played, rows=ROWS):
    return rows[:played] + edited(rows[played:], score="")


@pytest.fixture
def feed(league):
    return league.declare(teams=4, feeds=["feed.csv"])


@pytest.mark.parametrize("changed", [{"score": "4-4"}, {"score": ""}], ids=["score", "unplayed"])
def test_a_small_change_is_taken_when_the_next_reading_repeats_it(feed, changed):
    feed.scrape(so_far(6))
    page = edited(ROWS[:3], **changed) + so_far(7)[3:]
    assert "held back until it is confirmed" in feed.scrape(page).notices[0]
    assert feed.results() == listed(ROWS[:7])
    assert "Results were corrected" in feed.scrape(page).notices[0]
    assert (listed(feed.rows()), feed.read("notices")) == (listed(page), [])


def test_a_change_that_is_reverted_is_never_published(feed):
    feed.scrape(so_far(6))
    for score in ("9-0", "8-0", ROWS[0].score, "8-0"):
        feed.scrape([ROWS[0]._replace(score=score), *so_far(6)[1:]])
        assert feed.results() == listed(ROWS[:6])


@pytest.mark.parametrize(
    "page", [so_far(9)[4:], edited(ROWS[:4], score="7-7") + so_far(9)[4:]], ids=["lost", "changed"]
)
def test_a_large_change_waits_for_accept_while_news_goes_on_arriving(feed, page):
    feed.scrape(so_far(8))
    for _ in range(2):
        with pytest.raises(HeldBackError, match="--accept makes these 4 changes"):
            feed.scrape(page)
    assert feed.results() == listed(ROWS[:9])
    feed.scrape(page, accept=True)
    assert listed(feed.rows()) == listed(page)


def test_a_page_that_is_cut_short_keeps_its_fixtures_too(feed):
    feed.scrape(so_far(8))
    with pytest.raises(HeldBackError):
        feed.scrape(ROWS[:2])
    assert listed(feed.rows()) == listed(so_far(8))
    assert feed.scrape(so_far(9)).notices == []


@pytest.mark.parametrize("date", [LIVE[11].date, None], ids=["dated", "in a grid"])
def test_a_result_for_next_month_is_never_published_and_its_revert_blocks_nothing(feed, date):
    feed.scrape(so_far(6, LIVE), season=SEASON)
    for _ in range(2):
        false = LIVE[11]._replace(date=date, score="30-0")
        assert feed.scrape([*so_far(7, LIVE)[:11], false], season=SEASON).played == 7
        assert len(feed.rows()) == 12
    assert feed.scrape(so_far(8, LIVE), season=SEASON).notices == []
    assert feed.results() == listed(LIVE[:8])


def test_a_freak_score_with_no_date_waits_a_reading(feed):
    grid = edited(ROWS, date=None)
    feed.scrape(grid[:6])
    page = [*grid[:7], grid[7]._replace(score="30-0")]
    assert [feed.scrape(page).played for _ in range(2)] == [7, 8]


def test_an_undated_result_waits_while_another_source_dates_it_next_month(league, monkeypatch):
    league.declare(teams=4, feeds=["grid.csv", "dates.csv"])
    league.save(edited(LIVE, score=""), "dates.csv")
    grid = edited([*LIVE[:8], LIVE[11]], date=None)
    assert "not due until" in league.scrape(grid, "grid.csv", SEASON).notices[0]
    assert listed(league.rows()) == listed(so_far(8, LIVE))
    monkeypatch.setattr(
        "scoreline.competitions.competition.Competition.today",
        lambda _: TODAY + dt.timedelta(days=3),
    )
    league.scrape(grid, "grid.csv", SEASON)
    assert league.results() == listed([*LIVE[:8], grid[-1]])


@pytest.mark.parametrize("at", [2, 6, 9], ids=["old result", "new result", "fixture"])
@pytest.mark.parametrize("teams", [4, None])
def test_a_misspelt_row_waits_and_the_rest_is_published(league, at, teams):
    league.declare(teams=teams, feeds=["feed.csv"]).scrape(so_far(6))
    page = so_far(8)
    page[at] = page[at]._replace(home=page[at].home + "e")
    for _ in range(2 if teams else 1):
        ingested = league.scrape(page)
        assert (ingested.matches, ingested.played) == (12, 7 if at == 6 else 8)
        assert len(league.read("teams")) == 4
    assert league.scrape(so_far(8)).notices == []
    assert listed(league.rows()) == listed(so_far(8))


def test_a_misspelt_row_waits_in_a_source_that_lists_no_fixtures(feed):
    feed.scrape(ROWS[:6])
    ingested = feed.scrape([*ROWS[:6], ROWS[6]._replace(home="Kole"), ROWS[7]])
    assert (ingested.matches, ingested.played) == (12, 7)
    assert feed.scrape(ROWS[:8]).played == 8


def test_a_source_that_is_down_stops_no_other_and_keeps_its_rows(league):
    league.declare(feeds=["one.csv", "two.csv"]).save(ROWS[:4], "one.csv")
    league.scrape(ROWS[4:8], "two.csv")
    (league.folder / "one.csv").unlink()
    ingested = league.scrape(ROWS[4:], "two.csv")
    assert ingested.played == 12
    assert ingested.notices[0].startswith("No new matches from one source: cannot read")
    with pytest.raises(InputError, match="cannot read"):
        league.scrape("", "two.csv")


def test_a_source_whose_results_are_overruled_may_change_them_freely(league):
    league.declare(feeds=["one.csv", "two.csv"]).save(ROWS, "one.csv")
    league.scrape(edited(ROWS[:5], score="7-7") + ROWS[5:], "two.csv")
    assert league.scrape(ROWS, "two.csv").notices == []


def test_urls_that_differ_in_a_query_are_two_sources_and_no_key_is_stored(league, site):
    paths = [f"/spreadsheets/d/SECRETKEY/export?page={n}" for n in (1, 2)]
    rows = round_robin(cycles=2)
    for path, part in zip(paths, (rows[:12], rows[12:]), strict=True):
        site.pages[path] = league.folder.joinpath(league.save(part, "page.csv")).read_bytes()
    sources = ", ".join(f'{{kind = "url", location = "{site.url}{path}"}}' for path in paths)
    league.save(f'sport = "football"\nsources = [{sources}]', "mine.toml")
    assert ingest(league.settings, league.competition, "2024")[0].played == 24
    stored = [league.read(name) for name in ("matches", "sources", "source_matches")]
    records = [path.read_text() for path in (league.folder / "store").rglob("*.json")]
    assert "SECRETKEY" not in str([stored, records])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (Row(week(20), "Ashby", "ashby", "1-0"), "cannot play itself"),
        (Row(week(20), "Ashby", "Brook", "99-0"), "from 0 to 50"),
        (Row(week(20), "A" * 101, "Brook", "1-0"), "not a name"),
        (Row(TODAY + dt.timedelta(days=9), "Ashby", "Brook", "1-0"), "held back"),
    ],
)
def test_one_impossible_row_is_reported_and_stops_no_other(league, bad, reason):
    ingested = league.give([*ROWS, bad])
    assert reason in ingested.notices[0]
    assert league.results() == listed(ROWS)
