"""The questions that people ask of one fitted league, through the command line."""

import json
import re
import shutil

import pandas as pd
import pytest

from scoreline.cli import main
from scoreline.cli.output import console
from scoreline.storage.store import Store
from tests.support.leagues import invented_results
from tests.support.pipeline import stored_files

pytestmark = pytest.mark.xdist_group("questions")

RULES = 'sport = "football"\ndefault_model = "classic"\nrules = [{ zones.europe = [1, 2] }]\n'
RESULTS = invented_results(2020, played=21)
LAST, NEXT = RESULTS.iloc[20], RESULTS.iloc[21]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    (folder / "woods.toml").write_text(RULES)
    prices = pd.DataFrame({"AvgH": [2.5], "AvgD": [3.25], "AvgA": [2.75]}, [21])
    RESULTS.join(prices).to_csv(folder / "results.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        use(patch, folder)
        assert main(["ingest", "woods", "--from", "results.csv"]) == main(["fit", "woods"]) == 0
    return folder


def use(monkeypatch, folder):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("SCORELINE_STORE", str(folder / "store"))
    monkeypatch.setenv("SCORELINE_COMPETITIONS", str(folder))


@pytest.fixture
def ask(fitted, tmp_path, monkeypatch, capsys):
    """Runs a command on a copy of the store, and gives its JSON, its text or its error."""
    use(monkeypatch, shutil.copytree(fitted, tmp_path, dirs_exist_ok=True))
    monkeypatch.setattr(console, "width", 200)

    def run(command, *arguments):
        status = main([command, "woods", *map(str, arguments)])
        out, error = capsys.readouterr()
        return error if status else json.loads(out) if "--json" in arguments else out

    return run


def by_team(answer):
    return {row["team"]: row for row in answer["table"]}


def test_the_table_has_each_teams_record_and_chances(ask):
    rows = ask("table", "--json")["table"]
    assert sum(row["chances"]["europe"] for row in rows) == pytest.approx(2)
    assert [row["chances"]["title"] for row in rows] == [row["p_title"] for row in rows]
    assert "# Team P W D L For Against Diff. Pts Proj. Title Europe" in " ".join(
        ask("table").split()
    )


def test_a_supposed_result_gives_the_chance_that_importance_foretold(ask, tmp_path):
    store = Store(tmp_path / "store")
    files, before = stored_files(store), by_team(ask("table", "--json"))
    answer = ask("table", "--if", f"{NEXT.home.lower()} 1–1 {NEXT.away}", "--json")
    assert answer["note"] == f"Supposing {NEXT.home} 1-1 {NEXT.away}. Ratings are held fixed."
    after = by_team(answer)
    assert after[NEXT.away]["points"] == before[NEXT.away]["points"] + 1
    match_id = ask("predict", NEXT.home, NEXT.away, "--json")["match_id"]
    foretold = store.read("importance").loc[lambda rows: rows["match_id"] == match_id]
    assert len(foretold) > 1
    for row in foretold.itertuples():
        assert after[row.team]["chances"][row.outcome] == pytest.approx(row.if_draw, abs=0.04)
    assert stored_files(store) == files


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([f"{LAST.home} 1-0 {LAST.away}"], "is not still to be played"),
        ([f"{NEXT.home} 1-0 {NEXT.away}"] * 2, "is not still to be played"),
        ([f"{NEXT.home} beat {NEXT.away}"], "is not a result like"),
        ([f"{NEXT.home} 1-0 Willow"], "no team is called 'Willow'"),
        ([f"{NEXT.home} 100-0 {NEXT.away}"], "too high"),
    ],
)
def test_a_supposed_result_for_no_fixture_is_refused(ask, results, message):
    assert message in ask("table", *(word for text in results for word in ("--if", text)))


def test_an_earlier_day_is_computed_and_not_stored(ask, tmp_path):
    files = stored_files(Store(tmp_path / "store"))
    answer = ask("table", "--as-of", LAST.date.date(), "--json")
    assert {row["played"] for row in answer["table"]} == {6}
    assert sum(row["chances"]["title"] for row in answer["table"]) == pytest.approx(1)
    past = ask("predict", LAST.home, LAST.away, "--date", LAST.date.date(), "--json")
    assert (past["as_of"], past["played"]["home_score"]) == (answer["as_of"], LAST.home_score)
    assert past["p_home"] != pytest.approx(ask("predict", LAST.home, LAST.away, "--json")["p_home"])
    assert stored_files(Store(tmp_path / "store")) == files


def test_a_rematch_is_not_hindsight(ask):
    answer = ask("predict", LAST.home, LAST.away, "--json")
    assert (answer["match_id"], answer["in_sample"]) == (None, False)
    shown = ask("predict", LAST.home, LAST.away)
    assert f"{LAST.date:%Y-%m-%d} ended {LAST.home_score}-{LAST.away_score}" in shown
    assert "published before" not in shown


def test_a_price_is_shown_beside_the_fair_odds(ask):
    fair = 1 / ask("predict", NEXT.home, NEXT.away, "--json")["p_draw"]
    assert f" {fair:.2f} 3.25 " in " ".join(ask("predict", NEXT.home, NEXT.away).split())


def test_fixtures_come_soonest_first_and_ratings_strongest_first(ask):
    dates = [row["date"] for row in ask("fixtures", "--json")["fixtures"]]
    assert dates == RESULTS["date"][21:].dt.strftime("%Y-%m-%d").tolist()
    assert len(ask("fixtures", "--days", 7, "--json")["fixtures"]) == 3
    assert ask("fixtures", "--team", "elm").count("Elm") == 3
    strengths = [row["strength"] for row in ask("ratings", "--json")["ratings"]]
    assert len(strengths) == 6
    assert strengths == sorted(strengths, reverse=True)


def test_no_old_projection_stands_beside_a_new_deduction(ask, tmp_path):
    before = by_team(ask("table", "--json"))["Ash"]
    deduction = 'deductions = [{ season = "2020", team = "Ash", points = 12, reason = "Debts." }]'
    (tmp_path / "woods.toml").write_text(RULES + deduction)
    ask("ingest", "--from", "results.csv")
    answer = ask("table", "--json")
    ash = by_team(answer)["Ash"]
    assert (ash["points"], ash["chances"]) == (before["points"] - 12, {})
    assert "run: scoreline fit woods" in answer["note"]


def test_no_old_projection_stands_beside_a_corrected_result(ask):
    corrected = RESULTS.copy()
    corrected.loc[0, ["home_score", "away_score"]] = (
        (0, 5) if RESULTS["home_score"][0] > RESULTS["away_score"][0] else (5, 0)
    )
    corrected.to_csv("results.csv", index=False)
    ask("ingest", "--from", "results.csv")
    assert "Proj." not in ask("table")


def test_undecided_ties_are_shown_with_their_likeliest_teams(ask, tmp_path):
    final = 'stages = [{ kind = "knockout", name = "final", ties = [[1, 2]] }]'
    (tmp_path / "woods.toml").write_text(RULES + final)
    shown = ask("table", "--if", f"{NEXT.home} 1-0 {NEXT.away}")
    assert re.search(r"Final +\[place 1\] \w+ \S+% +v +\[place 2\] \w+ \S+%", shown)


def test_days_leave_out_undated_fixtures_and_say_so(ask):
    RESULTS[:21].to_csv("results.csv", index=False)
    ask("remove", "--season", 2020)
    ask("ingest", "--from", "results.csv", "--meetings", 2)
    assert "has no fit for woods; run: scoreline fit woods" in ask("fixtures")
    ask("fit")
    assert "9 fixtures have no date" in ask("fixtures", "--days", 7)


def test_a_pool_of_clubs_has_ratings_in_place_of_a_table(tmp_path, monkeypatch, capsys):
    use(monkeypatch, tmp_path)
    assert main(["table", "english-clubs"]) == 1
    assert "scoreline ratings english-clubs" in capsys.readouterr().err
