import datetime as dt
import json
from pathlib import Path

import pytest

from scoreline.storage.store import Store
from tests.support.leagues import TEAMS, invented_results
from tests.support.pipeline import stored_files
from tests.support.site import Reply

pytestmark = pytest.mark.xdist_group("prefect")


def statuses(run, status):
    found = json.loads(run("status", "--json", status=status).out)
    assert found["stale"] == bool(status)
    return {each["name"]: each for each in found["competitions"]}


def test_nightly_and_backfill_race_as_first_runs(first_runs):
    store = Store(first_runs.store)
    assert not first_runs.survivors
    assert store.read("forecasts").groupby("season").size().to_dict() == {"2019": 30, "2020": 30}
    assert {head.sequence for head in store.heads("matches")} == {1}
    # Each season was fitted once. Any later commit only reconstructs how the chances moved.
    for head in store.heads("fits"):
        assert head.details.run.run_id == store.record(head.scope.record_key(1)).run_id
    assert all("Report: " in output for output in first_runs.outputs)


def test_a_first_night_fetches_history_and_a_quiet_one_adds_nothing(run, leagues, api):
    hostile = "[x](javascript:1)|<b>"
    leagues.add("woods", teams=(hostile, *TEAMS[1:]))
    first = run("nightly", "woods")
    store, recorded = Store(leagues.store), api.last_run()
    assert set(store.read("matches")["season"]) == {"2019", "2020"}
    assert Path(first.err.rpartition("Report: ")[2].strip()).is_file()
    api.wait_for_tasks(recorded, ["scrape woods 2019", "fit woods 2020 with classic"])

    artifacts = {each["key"]: each["data"] for each in api.of_run(recorded, "artifacts")}
    assert f"{store.read('diagnostics')['max_rhat'].item():.3f}" in artifacts["woods-diagnostics"]
    fixtures = artifacts["woods-next-fixtures"]
    assert fixtures.count("| 2020-") == 15
    assert r"\[x\](javascript\:1)\|\<b\>" in fixtures

    before, checked = stored_files(store), statuses(run, 0)["woods"]["checked_at"]
    leagues.site.requests.clear()
    assert "unchanged" in run("nightly", "woods").out
    assert stored_files(store) == before
    assert len(leagues.site.requests) == 1
    assert not api.of_run(api.last_run(), "artifacts")
    assert statuses(run, 0)["woods"]["checked_at"] > checked


def test_failures_spare_the_others_and_the_last_good_forecasts(run, leagues, api):
    page = invented_results(2020, played=20).to_csv(index=False).encode()
    faults = {
        "slow": (Reply(page, delay=3), "timed out"),
        "busy": (Reply(status=429), "HTTP 429"),
        "broken": (Reply(status=500), "HTTP 500"),
        "closed": (b"<html><body>Down for maintenance</body></html>", "no matches on the page"),
        "short": (Reply(page, cut_at=200), "cut short"),
        "huge": (bytes(33 * 2**20), "limit of 32 MB"),
    }
    names = [*faults, "forgetful", "sound"]
    for name in names:
        leagues.add(name, calendar='seasons = "2020"')
    run("nightly", "busy", "forgetful", "sound")
    store = Store(leagues.store)
    good = store.read("forecasts", "busy"), store.read("matches", "forgetful")

    leagues.site.pages |= {leagues.path(name): reply for name, (reply, _) in faults.items()}
    leagues.show("forgetful", played=10)
    leagues.show("sound", played=20)
    impatient = leagues.env | {"SCORELINE_REQUEST_TIMEOUT": "2", "SCORELINE_REQUEST_RETRIES": "0"}
    failed = run("nightly", "mistyped", *names, env=impatient, status=1)
    assert failed.err.splitlines()[-1].startswith("error: mistyped: there is no competition")
    assert api.last_run()["state_type"] == "FAILED"
    assert "Report: " in failed.err
    assert store.read("forecasts", "sound")["in_sample"].sum() == 20
    assert store.read("forecasts", "busy").equals(good[0])
    assert store.read("matches", "forgetful").equals(good[1])

    found = statuses(run, 1)
    assert {name for name in found if found[name]["stale"]} == {*faults, "forgetful"}
    for name, (_, reason) in faults.items():
        assert reason in found[name]["problems"][0]
    assert "--accept" in found["forgetful"]["problems"][0]
    assert "busy is stale: nightly failed" in run("status", status=1).out
    run("status", "sound")

    # The three ways out: a later success, an accepted correction, and giving a league up.
    leagues.show("busy", played=15)
    run("backfill", "busy", "--seasons", "2020")
    run("ingest", "forgetful", "--accept")
    assert "results have changed since the last fit" in run("status", "forgetful", status=1).out
    run("fit", "forgetful", "--season", "2020")
    run("status", "--forget", *set(faults) - {"busy"})
    assert set(statuses(run, 0)) == {"busy", "forgetful", "sound"}


def test_only_a_season_with_news_to_come_grows_stale(run, leagues, tmp_path):
    leagues.add("playing", calendar='seasons = "2020"')
    leagues.add("finished", played=None, calendar='seasons = "2020"')
    invented_results(2020, played=15).to_csv(tmp_path / "own.csv", index=False)
    run("ingest", "own", "--sport", "football", "--from", tmp_path / "own.csv")
    run("nightly", "playing", "finished", "own", "--model", "classic")
    assert not Store(leagues.store).read("forecasts", "own").empty

    run("status", "finished", "own", "--max-age-hours", 0)
    late = run("status", "playing", "--max-age-hours", 0, status=1)
    assert "nightly has not run since" in late.out
    never = run("status", env=leagues.env | {"SCORELINE_FOLLOW": "playing,j2"}, status=1)
    assert "j2 is stale: nothing is stored" in never.out


def test_a_season_whose_fixtures_are_not_out_is_no_failure(run, leagues):
    today = dt.date.today()
    if (today.month, today.day) == (12, 31):
        pytest.skip("no season of this year is still to start")
    last = today.year - 1
    leagues.add("woods", calendar=f'seasons = "{last}..", starts = "12-31"')
    leagues.show("woods", last)
    run("nightly", "woods")
    found = statuses(run, 0)["woods"]
    assert found["season"] == str(last)
    assert found["notices"][0].startswith(f"Going on without woods {today.year}")


def test_missing_odds_are_shown_asked_for_again_and_stop_nothing(run, leagues):
    leagues.add("woods")
    path = leagues.competitions / "woods.toml"
    odds = '[[sources]]\nkind = "football-data"\nrole = "odds"\npath = "/odds.csv"\n'
    path.write_text(path.read_text() + odds)
    run("ingest", "woods", "--season", "2019")
    leagues.site.pages[leagues.path("woods", 2019)] = Reply(status=403)

    run("nightly", "woods", "--model", "market", status=1)
    found = statuses(run, 1)["woods"]
    assert (found["season"], found["model"]) == ("2020", "market")
    assert ["woods 2019" in problem for problem in found["problems"]] == [True]
    assert "No new odds" in "\n".join(found["notices"])

    priced = invented_results(2020, played=15)[:3].assign(PSCH=2.1, PSCD=3.4, PSCA=3.6)
    priced.columns = ["Season", "Date", "Home", "Away", "HG", "AG", *priced.columns[6:]]
    leagues.site.pages["/odds.csv"] = priced.to_csv(index=False).encode()
    # These commands share a process, where the first is served the attempt that was made for 2019.
    for _ in range(2):
        run("ingest", "woods", "--season", "2020")
    assert "Results with no closing odds" in "\n".join(statuses(run, 1)["woods"]["notices"])
