"""Small files as people really bring them, each from the file to the stored tables."""

from pathlib import Path

import pytest

from scoreline.competitions.catalogue import load_competition
from scoreline.errors import InputError
from scoreline.ingest.pipeline import ingest

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def read(settings, store):
    def read(file, name="x", season=None, sport="football", **options):
        competition = load_competition(name, CASES, sport)
        stored = ingest(settings, competition, season, sources=[str(CASES / file)], **options)
        read.notices = " ".join(notice for one in stored for notice in one.notices)
        return store.read_arrow("matches").to_pylist()

    return read


def outcome(match):
    score = f"{match['home_score']}-{match['away_score']}"
    return {"played": score, "awarded": f"awarded {score}"}.get(match["status"], match["status"])


def teams(matches):
    return {match[side] for match in matches for side in ("home", "away")}


@pytest.mark.parametrize(
    ("file", "options", "outcomes"),
    [
        ("points-as-goals.csv", {}, ["1-0", "2-2", "1-4", "0-0"]),
        ("shots-as-goals.csv", {}, ["1-0", "2-2"]),
        ("fthome.csv", {"name": "premier-league"}, ["1-0", "0-2"]),
        ("fbref-notes.csv", {}, ["1-0", "awarded 0-3", "cancelled", "postponed"]),
        ("pp-twice.csv", {}, ["1-1"]),
        ("many-leagues.csv", {"name": "premier-league"}, ["0-2"]),
        ("tiers.csv", {"leagues": ["SC3"]}, ["3-0", "0-2"]),
        ("league-cup-friendly.csv", {"leagues": ["league"]}, ["2-1", "0-0"]),
        ("renamed-league.csv", {"leagues": ["Serie A", "Serie A Betano"]}, ["2-1", "0-0", "1-3"]),
        ("transfermarkt.csv", {}, ["2-1"]),
        ("understat-flat.csv", {}, ["0-3"]),
        ("footystats.csv", {}, ["2-1", "scheduled"]),
        ("fixtures-with-prices.csv", {"name": "premier-league"}, ["scheduled"] * 2),
        ("two-in-a-day.csv", {}, ["2-1", "1-2", "0-1"]),
        ("to-be-announced.csv", {"sport": "rugby"}, ["33-29", "43-21"]),
        ("yahoo-jp.csv", {}, ["2-1", "cancelled"]),
        ("walkovers.csv", {}, ["2-1", "awarded 3-0", "0-0", "awarded 0-3"]),
        ("grid.csv", {"season": "2024"}, ["2-1", "0-0", "1-3", "2-2", *["scheduled"] * 2]),
        ("fxd-placeholders.csv", {}, ["5-1"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_scores_and_statuses(read, file, options, outcomes):
    assert sorted(map(outcome, read(file, **options))) == sorted(outcomes)


@pytest.mark.parametrize(
    ("file", "rows"),
    [("status-incomplete.csv", 6), ("kick-off-times.csv", 3), ("unfinished-scores.csv", 4)],
)
def test_only_a_finished_match_is_a_result(read, file, rows):
    statuses = [match["status"] for match in read(file)]
    assert (statuses.count("played"), len(statuses)) == (1, rows)


@pytest.mark.parametrize(
    ("file", "name", "reason"),
    [
        ("shootout-summed.csv", "x", "shoot-out"),
        ("tiers.csv", "x", "'SC0', 'SC3'.*--league"),
        ("league-cup-friendly.csv", "x", "'County Cup', 'Friendly', 'League'.*--league"),
        ("renamed-league.csv", "x", "'Serie A', 'Serie A Betano'.*--league"),
        ("mislabelled.csv", "x", "around 2018-08-17 are labelled as the season 2021"),
        ("wrong-year.csv", "premier-league", "around 2020-08-11 are labelled as the season 2017"),
    ],
)
def test_refusals_name_their_cause_and_store_nothing(read, store, file, name, reason):
    with pytest.raises(InputError, match=reason):
        read(file, name)
    assert store.heads("matches") == []


@pytest.mark.parametrize(
    ("file", "season"), [("season-code-1920.csv", "2019-20"), ("qualifying.csv", "2023-24")]
)
def test_seasons(read, file, season):
    assert {match["season"] for match in read(file)} == {season}


def test_a_result_repeated_on_another_date_is_held(read, store):
    assert len(read("duplicate-on-two-dates.csv", "trio")) == 6
    table = store.read("standings").set_index("team")[["scored", "conceded"]]
    assert table.loc[["Ashby", "Cole"]].to_numpy().tolist() == [[6, 1], [4, 7]]
    assert "Cole 0-2 Ashby on 2023-08-30 is held back" in read.notices


def test_in_any_other_file_two_results_in_a_day_are_held_until_accepted(read, tmp_path):
    own = tmp_path / "own.csv"
    own.write_text((CASES / "two-in-a-day.csv").read_text().replace("city", "venue"))
    assert list(map(outcome, read(own))) == ["0-1"]
    assert read.notices.count("on 1974-02-17 is held back") == 2
    assert list(map(outcome, read(own, accept=True))) == ["2-1", "1-2", "0-1"]


def test_rows_under_another_label_are_not_dropped_in_silence(read):
    assert len(read("division-relabelled.csv", "ligue-1")) == 1
    assert "left out (1 of 1)" in read.notices
    assert len(read("division-relabelled.csv", "ligue-1", leagues=["1", "F1"])) == 2


def test_playoffs_stay_out_of_the_table(read, store):
    assert [match["playoff"] for match in read("semi-finals.csv")] == [False] * 2 + [True] * 3
    assert set(store.read("standings")["played"]) == {2}


def test_a_country_code_is_the_teams_country_and_not_its_name(read, store):
    assert teams(read("fbref-cup.csv")) == {"Ashby", "Brook", "Cole"}
    assert store.read("teams")["country"].nunique() == 3


def test_places_in_a_draw_are_slots(read, store):
    read("fxd-placeholders.csv")
    assert store.read("slots")["home"].tolist() == ["1A", "Winner Match 39"]


@pytest.mark.parametrize("encoding", [None, "cp1254"])
def test_a_turkish_code_page(read, encoding):
    assert "Beşiktaş" in teams(read("turkish-1254.csv", encoding=encoding))


def test_other_spellings_of_listed_clubs(read):
    clubs = teams(read("club-spellings.csv", "serie-a"))
    assert {"Fiorentina", "Lazio", "Palermo", "Reggina"} <= clubs


def test_extra_time(read):
    assert [bool(match["extra_time"]) for match in read("aet-score.csv")] == [False, True]


@pytest.mark.parametrize(
    ("file", "sport", "points"),
    [("tries-only.csv", "rugby", [7, 5]), ("walkovers.csv", "football", [6, 4, 1, 0])],
)
def test_tables(read, store, file, sport, points):
    read(file, sport=sport)
    assert store.read("standings")["points"].tolist() == points


def test_a_cup_tie_does_not_replace_the_leagues_result(read):
    league = [m for m in read("cup-box-replaces-league.html", season="2023-24") if not m["playoff"]]
    assert [outcome(m) for m in league if (m["home"], m["away"]) == ("Ashby", "Brook")] == ["0-1"]
    assert len(league) == 12


@pytest.mark.parametrize(
    ("file", "sport", "count"),
    [("grid-blank-corner.html", "football", 12), ("bullet-results.html", "rugby", 4)],
)
def test_pages_are_read_whole(read, file, sport, count):
    assert len(read(file, season="2023-24", sport=sport)) == count


def test_the_shootouts_beside_the_internationals_decide_a_final(settings, store, tmp_path):
    (tmp_path / "cup.toml").write_text(
        'sport = "football"\nstages = [{ kind = "knockout", name = "final", newcomers = 2 }]'
    )
    heading = (CASES / "two-in-a-day.csv").read_text().splitlines()[0]
    (tmp_path / "results.csv").write_text(f"{heading}\n2024-07-04,A,B,1,1,Cup,Town,C,TRUE")
    (tmp_path / "shootouts.csv").write_text(
        "date,home_team,away_team,winner,first_shooter\n2023-07-04,A,B,A,\n2024-07-04,A,B,B,A"
    )
    ingest(settings, load_competition("cup", tmp_path), sources=[str(tmp_path / "results.csv")])
    assert store.read("matches")["shootout_winner"].tolist() == ["away"]
    assert store.read("ties")["winner"].tolist() == ["B"]
