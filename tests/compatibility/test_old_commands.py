"""Every command in version 0.1.0's manual runs, in the manual's order, on one store."""

import datetime as dt
import json
import re
import shlex
import signal
from contextlib import closing

import pytest

from scoreline.storage.store import Store
from tests.support import baseball, jleague_pages
from tests.support.cluster import dask_cluster
from tests.support.console import Console
from tests.support.leagues import invented_results
from tests.support.old_store import COMMANDS, examples
from tests.support.operations import Api
from tests.support.processes import free_ports, python, scoreline
from tests.support.wikipedia_pages import Row, rugby_page, scorers

pytestmark = pytest.mark.slow

MOMENT = "2025-09-02 06:00"
JAPANESE_CLUBS = {"j1": ("川崎Ｆ", "浦和", "鹿島", "広島"), "j2": ("山形", "甲府", "水戸", "熊本")}
ENGLISH_CLUBS = ("Arsenal", "Chelsea", "Everton", "Fulham")
NATIONS = ("Ireland", "France", "England", "Scotland", "Wales", "Italy")
# Each command must print what the longest of these that it starts with says.
PRINTED = {
    "nightly j1": r"j1 +2025 +dynamic .* published\s+premier-league +2025-26 .* published",
    "nightly": r"six-nations +2025 +rugby .* published",
    "predict": r"Kawasaki Frontale v Urawa Red Diamonds",
    "table": r"Arsenal +5 ",
    "backfill": r"(?s)j1 +2015 +dynamic.*j1 +2025 +dynamic",
    "ingest": r"2024 +30 +30 +stored",
    "fit": r"my-league +2024 +dynamic .* published",
    "baseball": r"Run expectancy, 2024",
    "baseball --seasons": r"Run expectancy, 2010-2015",
    "baseball --from 2023": r"Run expectancy, 2023",
    "baseball --from savant": r"Run expectancy, 2025",
    "baseball --from kbo": r"Run expectancy, kbo-2024",
    "baseball --probabilities": r"0 +0.356 +0.622",
    "lineup": r"The best order gains",
    "status": r"premier-league +2025-26 .* current",
    "backtest": r"dynamic +8[0-4] +0\.\d{4}",
    "export": r"tables/forecasts\.",
    "report": r"index\.html",
}


def short_season(year, teams, start):
    """Yield the rounds, dates and results of a season that lasts a week, to keep refits few."""
    results = invented_results(year, teams=teams)
    for number, match in enumerate(results.itertuples()):
        round_number = 2 * number // len(teams)
        date = start + dt.timedelta(round_number)
        yield (
            round_number + 1,
            date,
            match.home,
            match.away,
            int(match.home_score),
            int(match.away_score),
        )


def serve_sites(pages):
    for year in range(2015, 2026):
        for division, clubs in JAPANESE_CLUBS.items():
            rows = [
                jleague_pages.row(str(year), division.upper(), number, date, home, f"{h}-{a}", away)
                for number, date, home, away, h, a in short_season(
                    year, clubs, dt.date(year, 8, 25)
                )
            ]
            pages[jleague_pages.page_path(year, division)] = jleague_pages.render(rows)
    for year in (2024, 2025):
        # Today the last round of 2025-26 is still to come.
        matches = [
            {"round": f"Matchday {number}", "date": str(date), "team1": home, "team2": away}
            | {"score": {"ft": [h, a]} if str(date) < MOMENT[:10] else {}}
            for number, date, home, away, h, a in short_season(
                year, ENGLISH_CLUBS, dt.date(year, 8, 28)
            )
        ]
        season = f"{year}-{year - 1999}"
        listing = json.dumps({"name": f"English Premier League {season}", "matches": matches})
        pages[f"/openfootball/football.json/master/{season}/en.1.json"] = listing.encode()
        # Each goal becomes a converted try, beside two penalties.
        rows = [
            Row(
                home,
                away,
                f"{7 * h + 6}–{7 * a + 6}",
                date,
                "",
                "",
                scorers(h, h, 2),
                scorers(a, a, 2),
            )
            for _, date, home, away, h, a in short_season(year, NATIONS, dt.date(year, 2, 1))
        ]
        title = f"{year} Six Nations Championship"
        pages[f"/wiki/{title.replace(' ', '_')}"] = rugby_page(title, rows[:15])
    for year in (*range(2010, 2016), 2024):
        pages[f"/events/{year}eve.zip"] = baseball.season_zip(year)


def save_files(folder):
    invented_results(2024).to_excel(folder / "results.xlsx", index=False)
    (folder / "2023eve.zip").write_bytes(baseball.season_zip(2023))
    plays = baseball.read_text(baseball.three_event_games(4)).plays
    (folder / "savant_data.csv").write_text("\n".join(baseball.pitch_lines(plays, 2025)))
    for name in ("hitters.csv", "kbo_hitters.csv"):
        (folder / name).write_text(baseball.HITTERS)


def test_every_command_runs(site, tmp_path):
    serve_sites(site.pages)
    save_files(tmp_path)
    env = site.environment | {
        "SCORELINE_FOOTBALL_DATA_URL": "",
        "SCORELINE_STORE": str(tmp_path / "store"),
        "SCORELINE_FOLLOW": "j1,premier-league,six-nations",
        "PREFECT_HOME": str(tmp_path / "prefect"),
    }

    def run(console, command, env=env):
        printed = console.run(*shlex.split(command), env=env, moment=MOMENT).out
        assert re.search(PRINTED[max(filter(command.startswith, PRINTED), key=len)], printed), (
            printed
        )

    with closing(Console(env, cwd=tmp_path)) as console:
        for command in COMMANDS:
            if not command.startswith(("serve", "backtest")):
                run(console, command)

    (backtest,) = (command for command in COMMANDS if command.startswith("backtest"))
    # A command that another test ran in this process has turned Prefect's console log off.
    logging = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "INFO"}
    with dask_cluster({tmp_path: env | logging}) as (address, (worker,)):
        on_dask = env | {"SCORELINE_DASK_SCHEDULER": address}
        with closing(Console(on_dask, cwd=tmp_path)) as console:
            run(console, backtest, on_dask)
        assert "Task run" in worker.output

    # `serve` runs until it is stopped, and takes the manual's run of a deployment meanwhile.
    (port,) = free_ports(1)
    api = Api(f"http://127.0.0.1:{port}/api")
    (trigger,) = re.findall(r"prefect deployment run .*", "".join(examples("console")))
    with scoreline("serve", "--port", str(port), env=env, cwd=tmp_path) as serve:
        serve.wait_for(
            lambda: f":{port}" in serve.output and ("backfill", "backfill") in api.deployments()
        )
        with python(
            "-m", *trigger.split(), "--watch", env=env | {"PREFECT_API_URL": api.url}
        ) as watching:
            watching.finish()
        serve.process.send_signal(signal.SIGTERM)
        serve.finish()
    assert Store(tmp_path / "store").read("ratings", "j2")["season"].nunique() == 7
