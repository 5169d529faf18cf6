"""`nightly` through the Premier League of 2024-25, with every kind of fault put into its feed."""

import io
from pathlib import Path

import pandas as pd
import pytest

from scoreline.storage.store import Store
from tests.support.site import Reply

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("prefect")]

SEASON = "2024-25"
FEED = "/mmz4281/2425/E0.csv"
OVERLAY = """
sources = [{ seasons = "2023-24..", kind = "football-data", path = "/mmz4281/{short}/E0.csv" }]
"""


class Replay:
    def __init__(self, console, leagues, folder):
        self.console, self.leagues, self.store = console, leagues, Store(leagues.store)
        self.file = leagues.competitions / "premier-league.toml"
        self.file.write_text(OVERLAY)
        leagues.site.pages["/mmz4281/2324/E0.csv"] = (folder / "2324.csv").read_bytes()
        self.real = pd.read_csv(folder / "2425.csv", dtype=str, encoding="utf-8-sig")
        self.days = pd.to_datetime(self.real["Date"], dayfirst=True)

    def before(self, day):
        return self.real[self.days < day].copy()

    def command(self, day, *words, status=0):
        env = self.leagues.env
        return self.console.run(*words, env=env, status=status, moment=f"{day} 04:30")

    def night(self, day, feed=None):
        if not isinstance(feed, Reply):
            rows = self.before(day) if feed is None else feed
            rows.to_csv(feed := io.BytesIO(), index=False)
            feed = feed.getvalue()
        self.leagues.site.pages[FEED] = feed
        return self.command(day, "nightly", "premier-league")

    def read(self, table):
        return self.store.read(table, "premier-league", SEASON)

    def assert_fitted(self, results):
        forecasts = self.read("forecasts")
        assert (len(forecasts), forecasts["home"].nunique()) == (380, 20)
        assert forecasts["in_sample"].sum() == results


def test_a_real_season_with_every_fault_ends_right(console, leagues, shared_data):
    replay = Replay(console, leagues, shared_data / "football-data" / "E0")
    real = replay.real

    # Play has begun, and the site answers 300 for a file that is not out yet.
    replay.night("2024-08-18", Reply(status=300))
    assert set(replay.store.read("forecasts")["season"]) == {"2023-24"}
    replay.night("2024-08-22")
    replay.assert_fitted(10)
    replay.command("2024-08-22", "status")

    # A result for next month, a misspelt team and a score that is no score all wait.
    feed = replay.before("2024-09-03")
    feed.loc[25, "HomeTeam"] = feed.loc[25, "HomeTeam"][:-1] + "x"
    feed.loc[26, "FTHG"] = "abandoned"
    feed = pd.concat([feed, real.loc[[75]].assign(FTHG="30", FTAG="0")])
    replay.night("2024-09-03", feed)
    replay.assert_fitted(28)
    replay.night("2024-09-04")
    replay.assert_fitted(30)

    # A wrong score is published, since nothing gives it away. Its repair is taken when repeated.
    feed = replay.before("2024-09-17")
    feed.loc[33, "FTHG"] = "9"
    replay.night("2024-09-17", feed)
    (tainted,) = set(replay.read("forecasts")["run_id"])
    replay.night("2024-09-18")
    replay.night("2024-09-24")
    replay.assert_fitted(50)

    # One result comes three weeks late, and then the feed stalls.
    replay.night("2024-10-08", replay.before("2024-10-08").drop(52))
    replay.assert_fitted(69)
    replay.night("2024-10-22")
    replay.night("2024-12-01", replay.before("2024-10-22"))
    assert "results are overdue" in replay.command("2024-12-01", "status", status=1).out

    # Points are deducted and a current file is cut short, and the next night mends both.
    deduction = '{ season = "2024-25", team = "Everton", points = 12, reason = "A test." }'
    replay.file.write_text(f"{OVERLAY}deductions = [{deduction}]")
    (head,) = replay.store.current("forecasts", "premier-league", SEASON)
    Path(replay.store.location, head.tables["markets"]).write_bytes(b"PAR1")
    said = replay.command("2024-12-02", "status", status=1).out
    assert "rules have changed" in said and "damaged" in said
    replay.night("2024-12-03")
    replay.command("2024-12-03", "status")
    replay.file.write_text(OVERLAY)

    replay.night("2025-03-18")
    title = replay.read("chances").query("outcome == 'title' and as_of == as_of.max()")
    assert not title.set_index("team").loc["Liverpool", "settled"]
    replay.night("2025-05-27")
    replay.command("2025-05-27", "status")

    replay.assert_fitted(380)
    assert replay.read("matches")[["home_score", "away_score"]].sum().sum() == 1115
    table = replay.read("standings").set_index("rank")
    assert set(table["state"]) == {"final"}
    assert table.loc[[1, 2, 20], "points"].tolist() == [84, 74, 12]
    prematch, chances = replay.read("prematch"), replay.read("chances")
    assert len(prematch) == 380
    assert (prematch["as_of"] <= prematch["date"]).all()
    # Only the first round had been played before any forecast of this season was published.
    assert prematch["before_kickoff"].sum() == 370
    assert tainted not in {*prematch["run_id"], *chances["run_id"]}
    final = chances.query("as_of == as_of.max() and probability == 1 and settled")
    assert final.query("outcome == 'title'")["team"].tolist() == ["Liverpool"]
    assert len(final.query("outcome == 'relegation'")) == 3
