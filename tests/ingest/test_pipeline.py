import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from scoreline.competitions.catalogue import load_competition
from scoreline.errors import FetchError, InputError
from scoreline.ingest.pipeline import ingest, store_matches
from scoreline.sources.records import MatchRecord, ParsedSource, StatedStanding
from tests.support.jleague_pages import page_path, render, row, season_page
from tests.support.site import Reply

ODDS_PATH = "/new/JPN.csv"
ODDS = (
    b"Country,League,Season,Date,Time,Home,Away,HG,AG,PSCH,PSCD,PSCA\n"
    b"Japan,J1 League,2017,01/03/2017,05:00,Urawa Reds,Kashima Antlers,0,0,5,4,3\n"
    b"Japan, J1 League,2018,03/03/2018,05:00,Urawa Reds,Kashima Antlers,0,5,2,3,4\n"
)


def page(year=2018, scores=("2-1", "1-1"), newcomer="柏"):
    pairs = [("浦和", "鹿島"), ("鹿島", newcomer)]
    return render(
        row(str(year), "Ｊ１", n + 1, dt.date(year, 3, 1 + 7 * n), home, score, away)
        for n, ((home, away), score) in enumerate(zip(pairs, scores, strict=False))
    )


@pytest.fixture
def run(site):
    def run(name, season=None, *sources, sport=None, **options):
        competition = load_competition(name, site.settings.competitions, sport)
        return ingest(
            site.settings, competition, season, sources=list(map(str, sources)), **options
        )

    site.pages |= {page_path(2018, "j1"): page(), ODDS_PATH: ODDS}
    return run


def test_a_scrape_stores_the_leagues_results_with_odds_joined(run, store):
    (ingested,) = run("j1", "2018")
    assert (ingested.matches, ingested.played, ingested.changed) == (2, 2, True)
    first = store.read("matches").iloc[0]
    assert (first.home, first.home_score, first.odds_home) == ("Urawa Red Diamonds", 2, 2)
    assert (first.date, first.kickoff) == (
        pd.Timestamp("2018-03-01"),
        pd.Timestamp("2018-03-01 05:00Z"),
    )
    assert store.read("standings")["points"].tolist() == [3, 1, 1]
    assert "浦和" in " ".join(store.read("teams")["name_ja"])
    assert all(store.files.read(f"raw/{name}.gz") for name in store.read("sources")["sha256"])
    details = store.heads("matches")[0].details
    assert (details.sport, details.priced, str(details.last_result)) == (
        "football",
        1,
        "2018-03-08",
    )


@pytest.mark.parametrize("noise", [b"", b"<!-- served in 0.3 s -->"])
def test_an_unchanged_scrape_writes_nothing(run, site, store, noise):
    (first,) = run("j1", "2018")
    files = store.files.stats("")
    site.pages[page_path(2018, "j1")] += noise
    (again,) = run("j1", "2018")
    assert (again.changed, again.notices, store.files.stats("")) == (False, first.notices, files)


def test_changed_rules_change_the_table(run, site, store):
    site.settings.competitions.mkdir()
    site.pages["/mine.csv"] = b"date,home,away,score\n2018-03-01,A,B,1-0"
    source = f'sport = "football"\nsources = [{{kind = "url", location = "{site.url}/mine.csv"}}]\n'
    for win in (3, 2):
        (site.settings.competitions / "mine.toml").write_text(f"{source}rules = [{{win = {win}}}]")
        assert run("mine", "2018")[0].changed
        assert store.read("standings")["points"].tolist() == [win, 0]


@pytest.mark.parametrize(
    ("reply", "kind", "reason"),
    [
        (Reply(status=500), FetchError, "HTTP 500"),
        (b"<html>Down for maintenance</html>", InputError, "expected the J.League results"),
        (page(2017), InputError, "expected the season 2018, but its matches are from 2017"),
        (page(scores=("88-1", "77-0")), InputError, "from 0 to 50"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_scrape_never_replaces_good_data(run, site, store, reply, kind, reason):
    run("j1", "2018")
    good = store.heads("matches")
    site.pages[page_path(2018, "j1")] = reply
    with pytest.raises(kind, match=reason):
        run("j1", "2018")
    assert store.heads("matches") == good


def test_a_real_correction_can_be_accepted(run, site):
    run("j1", "2018")
    site.pages[page_path(2018, "j1")] = page(scores=("2-1", "中止"))
    assert run("j1", "2018", accept=True)[0].played == 1


@pytest.mark.parametrize("reply", [Reply(status=503), b"<html>Busy</html>"])
def test_odds_that_are_down_are_a_notice_and_stored_odds_stay(run, site, store, reply):
    run("j1", "2018")
    site.pages |= {ODDS_PATH: reply, page_path(2018, "j1"): page(scores=("3-1", "1-1"))}
    run("j1", "2018")
    assert run("j1", "2018")[0].notices[0].startswith("No new odds")
    assert store.read("matches").loc[0, ["home_score", "odds_home"]].tolist() == [3, 2]


@pytest.mark.parametrize("reply", [ODDS, Reply(status=404)], ids=["up", "down"])
def test_seasons_share_one_request_for_odds_and_the_next_run_asks_again(run, site, reply):
    site.pages |= {ODDS_PATH: reply, page_path(2017, "j1"): page(2017)}
    for expected in (1, 2):
        run("j1", "2017")
        run("j1", "2018")
        run("j1", "2018", odds=False)
        assert [request.path for request in site.requests].count(ODDS_PATH) == expected


def test_stored_odds_stay_when_their_site_is_turned_off(run, site, store):
    run("j1", "2018")
    site.settings = site.settings.model_copy(update={"football_data_url": None})
    site.pages[page_path(2018, "j1")] = page(scores=("2-1", "1-1"), newcomer="鳥栖")
    site.requests.clear()
    assert not any("odds:" in notice[:12] for notice in run("j1", "2018", accept=True)[0].notices)
    assert [request.path for request in site.requests].count(ODDS_PATH) == 0
    assert store.read("matches")["odds_home"].tolist()[0] == 2


def test_an_unknown_team_is_kept_and_reported(run, site, store):
    site.pages[page_path(2018, "j1")] = page(newcomer="月面ＦＣ")
    assert run("j1", "2018")[0].played == 2
    assert "月面FC" in store.read("notices").set_index("kind").loc["new_team", "message"]


def test_racing_writers_all_get_their_matches_in(run, store, tmp_path):
    paths = [tmp_path / f"{n}.csv" for n in range(4)]
    for n, path in enumerate(paths):
        path.write_text(f"date,home,away,score\n2024-03-{n + 10},A,T{n},1-0")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: run("mine", None, path, sport="football"), paths))
    assert store.read("matches")["away"].tolist() == ["T0", "T1", "T2", "T3"]


def test_one_bad_file_stores_nothing_of_the_others(run, store, tmp_path):
    (tmp_path / "good.csv").write_text("date,home,away,score\n2023-03-01,A,B,1-0")
    (tmp_path / "bad.csv").write_text("date,home,away,score\n2024-03-01,A,A,1-0")
    with pytest.raises(InputError, match=r"bad\.csv"):
        run("mine", None, tmp_path / "good.csv", tmp_path / "bad.csv", sport="football")
    assert store.heads("matches") == []


def test_names_and_seasons_stay_as_they_were_first_stored(settings, store):
    competition = load_competition("mine", settings.competitions, "football")
    autumn = MatchRecord("Köln", "B", "played", 1, 0, date=dt.date(2023, 9, 1))
    spring = MatchRecord("B", "KOLN", "played", 1, 0, date=dt.date(2024, 3, 1))
    for records in ([autumn], [spring]):
        store_matches(settings, competition, ParsedSource(records))
    assert store.read("teams")[["season", "team"]].to_numpy().tolist() == [
        ["2023", "B"],
        ["2023", "Köln"],
    ]


def test_j1_goals_and_odds(run, site, store, shared_data):
    site.pages[ODDS_PATH] = (shared_data / "football-data/JPN.csv").read_bytes()
    for year in range(2014, 2019):
        site.pages[page_path(year, "j1")] = season_page(shared_data, year, "j1")
        assert run("j1", str(year))[0].notices == []
    matches = store.read("matches")
    goals = (matches["home_score"] + matches["away_score"]).groupby(matches["season"]).sum()
    assert goals.tolist()[1:] == [820, 805, 793, 813]
    assert len(matches) == matches["odds_home"].count() == matches["match_id"].nunique() == 5 * 306


@pytest.mark.parametrize(
    ("name", "season", "matches", "playoffs"),
    [
        ("j1", "2026-special", 200, 20),
        ("j2-j3", "2026-special", 400, 40),
        ("j1", "2026-27", 380, 0),
    ],
)
def test_the_seasons_of_2026(run, site, store, shared_data, name, season, matches, playoffs):
    site.pages[page_path(season, name)] = season_page(shared_data, season, name)
    assert run(name, season)[0].matches == matches
    assert store.read("matches")["playoff"].sum() == playoffs


def test_the_odds_file_alone_and_beside_the_leagues_own(run, store, shared_data):
    odds, own = shared_data / "football-data/JPN.csv", shared_data / "jleague/results/2018.csv"
    run("j1", "2018", own)
    before = store.read("matches", season="2018")
    assert len(run("j1", None, odds)) == 14
    after = store.read("matches", season="2018")
    prices = ["odds_home", "odds_draw", "odds_away"]
    pd.testing.assert_frame_equal(after.drop(columns=prices), before.drop(columns=prices))
    assert after["odds_home"].count() == 306
    assert store.read("matches")["playoff"].sum() == 17 - 3
    assert set(store.read("standings")["played"]) == {34, 38}


def test_real_fixtures_keep_their_ids_when_played(run, store, shared_data):
    assert run("j1", None, shared_data / "jleague/midseason/2021_J1.csv")[0].played == 370
    before = store.read("matches").set_index("match_id")[["home", "away"]]
    assert run("j1", None, shared_data / "jleague/results/2021.csv")[0].played == 380
    after = store.read("matches").set_index("match_id")
    pd.testing.assert_frame_equal(after[["home", "away"]].sort_index(), before.sort_index())
    assert (after["status"] == "awarded").sum() == 1


def test_extra_time_gives_a_table_only_where_the_source_records_it(run, site, store, shared_data):
    site.pages[page_path(2002, "j1")] = season_page(shared_data, 2002, "j1")
    run("j1", "2002")
    assert store.read("notices")["kind"].tolist() == ["no_table"]
    run("j1", "2002", shared_data / "jleague/results/2002.csv")
    run("j1", "2002")
    assert store.read("standings").loc[0, ["team", "points"]].tolist() == ["Júbilo Iwata", 71]


def test_real_pages_of_single_rounds_add_up(run, shared_data):
    pages = sorted((shared_data / "jleague/pages").glob("*_j1.html"))
    assert [run("j1", None, path)[0].matches for path in pages] == [8, 16, 24]


@pytest.mark.parametrize(("name", "matches"), [("premier-league", 380), ("mine", 349)])
def test_only_a_declared_format_adds_fixtures_to_a_file_of_results(run, shared_data, name, matches):
    (ingested,) = run(name, None, shared_data / "football-data/E0/2526.csv", sport="football")
    assert (ingested.season, ingested.played, ingested.matches) == ("2025-26", 349, matches)


def test_another_leagues_file_is_refused(run, shared_data):
    with pytest.raises(InputError, match="expected Premier League, but its matches are from E1"):
        run("premier-league", None, shared_data / "football-data/E1/2425.csv")


def test_a_page_that_disagrees_with_its_own_table(run, store, shared_data):
    run("premier-league", None, *(shared_data / "wikipedia/football").glob("1992-93*"))
    assert "disagreement" in set(store.read("notices")["kind"])


def test_two_rugby_files_agree_on_the_six_nations(run, store, shared_data):
    run("six-nations", "2022", shared_data / "rugby/six_nations.csv")
    (ingested,) = run("six-nations", "2022", shared_data / "rugby/internationals.csv")
    assert ingested.matches == 15
    assert store.read("standings")["points"].tolist() == [25, 21, 10, 10, 7, 4]


def test_a_rugby_pages_own_table_settles_its_bonus_points(run, store, shared_data):
    pages = shared_data / "wikipedia/rugby"
    run("super-rugby", None, pages / "2019_Super_Rugby_season.html")
    run("super-rugby", None, pages / "List_of_2019_Super_Rugby_matches.html")
    crusaders = store.read("standings").set_index("team").loc["Crusaders"]
    assert crusaders[["bonus", "points"]].tolist() == [8, 58]


def test_totals_that_differ_from_the_pages_are_reported(settings):
    competition = load_competition("mine", settings.competitions, "football")
    table = [StatedStanding("Ash", 1, 2, 1), StatedStanding("Elm", 1, 1, 3)]
    parsed = ParsedSource([MatchRecord("Ash", "Elm", "played", 2, 1)], table)
    (notice,) = store_matches(settings, competition, parsed, "1980")[0].notices
    assert notice.endswith("table: Elm 1-2 in 1 matches against 1-3 in 1.")


def test_points_that_differ_from_the_pages_are_reported(settings, store):
    competition = load_competition("mine", settings.competitions, "football")
    table = [StatedStanding("Ash", 1, 1, 0, 2), StatedStanding("Elm", 1, 0, 1, 0)]
    parsed = ParsedSource([MatchRecord("Ash", "Elm", "played", 1, 0)], table)
    (ingested,) = store_matches(settings, competition, parsed, "1980")
    assert ingested.notices == ["The points differ from the page's own table: Ash 3 against 2."]


@pytest.mark.parametrize(
    ("pairs", "teams", "slips"),
    [
        (["Ash FC,Elm", "Elm,Ash F.C.", "Ash,Elm"], {"Ash FC", "Elm"}, 0),
        (["Ash FC,Elm", "Ash,Ash FC"], {"Ash", "Ash FC", "Elm"}, 0),
        (["Riverside,Elm"] * 3 + ["Elm,Riversde"], {"Riverside", "Riversde", "Elm"}, 1),
    ],
)
def test_spellings_of_unlisted_teams(run, store, tmp_path, pairs, teams, slips):
    rows = [f"2024-03-1{day},{pair},1-0" for day, pair in enumerate(pairs)]
    (path := tmp_path / "mine.csv").write_text("\n".join(["date,home,away,score", *rows]))
    (ingested,) = run("mine", None, path, sport="football")
    assert set(store.read("teams")["team"]) == teams
    assert sum("misspelt" in notice for notice in ingested.notices) == slips


def test_a_scrape_of_the_internationals_joins_the_shootouts(run, site, store):
    folder = "/martj42/international_results/master"
    heading = b"date,home_team,away_team,winner,first_shooter\n"
    site.pages[f"{folder}/results.csv"] = (
        b"date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
        b"2024-07-05,Portugal,France,0,0,UEFA Euro,Hamburg,Germany,TRUE\n"
    )
    for shootouts, winner, notices in [
        (heading + b"2024-07-01,Portugal,Slovenia,Portugal,\n", None, 0),
        (heading + b"2024-07-05,Portugal,France,France,France\n", "away", 0),
        (Reply(status=503), "away", 1),
        (b"<html>Busy</html>", "away", 1),
    ]:
        site.pages[f"{folder}/shootouts.csv"] = shootouts
        (ingested,) = run("international", "2024")
        assert store.read_arrow("matches")["shootout_winner"].to_pylist() == [winner]
        assert sum("No new shoot-outs" in notice for notice in ingested.notices) == notices


def test_a_declared_url_may_be_a_page_with_a_table(league, site):
    site.pages["/results"] = (
        b"<html><table><tr><th>Date<th>Home<th>Score<th>Away"
        b"<tr><td>2024-03-01<td>Ash<td>2-1<td>Elm</table></html>"
    )
    source = f'{{kind = "url", location = "{site.url}/results"}}'
    league.save(f'sport = "football"\nsources = [{source}]', "mine.toml")
    ingest(site.settings, league.competition, "2024")
    assert league.results() == ["2024-03-01 Ash 2-1 Elm"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('leagues = ["North"]', 'leagues = ["North", "South"]'),
        ('leagues = ["*"]\nlisted_teams_only = true', 'leagues = ["*"]'),
    ],
)
def test_an_unchanged_source_is_read_again_when_other_rows_are_wanted(league, before, after):
    feed = "league,date,home,away,score\nNorth,2024-03-01,Ash,Elm,1-0\nSouth,2024-03-02,Fir,Oak,2-0"
    teams = "\nteams = {Ash = {}, Elm = {}}"
    assert league.declare(before + teams, feeds=["feed.csv"]).scrape(feed).played == 1
    assert league.declare(after + teams, feeds=["feed.csv"]).scrape(feed).played == 2


def test_an_unchanged_source_is_read_again_in_another_date_order(league):
    feed = "date,home,away,score\n03/04/2024,Ash,Elm,1-0"
    league.declare(feeds=["feed.csv"]).scrape(feed, date_order="month")
    league.scrape(feed, date_order="day")
    assert league.results() == ["2024-04-03 Ash 1-0 Elm"]
