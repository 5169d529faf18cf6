"""Times one nightly run over every built-in competition, after the last week of March 2025.

    python -m benchmarks.world [FOLDER] [--dask]

A loopback site serves every source, football-data.co.uk included. Real results are put in each
site's format where there is no saved copy. FOLDER keeps the store of the Tuesday before, which
takes some minutes to build. `--dask` repeats the night on two workers, and compares the tables.
"""

import argparse
import datetime as dt
import os
import shelve
import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import Cost, process, scratch
from benchmarks.world.pages import page
from scoreline.cli.output import print_table
from scoreline.competitions.catalogue import competition_names, load_competition
from scoreline.competitions.competition import Competition
from scoreline.settings import load_settings
from scoreline.sources.sites import location_of
from scoreline.storage.store import Store
from tests.support.cluster import dask_cluster
from tests.support.site import Site

TUESDAY, MONDAY = dt.date(2025, 3, 25), dt.date(2025, 3, 31)
# One was played only in 2026, and the other is the demo's, which has no source.
_LEFT_OUT = {"j2-j3", "simulated-league"}
# A night's fits do not grow with the seasons behind them, so the set-up fits few of those.
_FIRST_SEASONS = {"international": "2022", "rugby-international": "2023"}
# A source is known by its address, so a store that is kept needs the same one each time.
_PORT = 18045
_COMPARED = ("matches", "ratings", "forecasts", "scorelines", "markets", "chances", "importance")
_ON_DAY = "import sys, time_machine; time_machine.travel('{day} 04:00+00:00').start()\n"
_SCORELINE = "from scoreline.cli import main; sys.exit(main())"
# A first night would also backtest each season so far, which no later night does.
_NO_BACKTESTS = """
from scoreline.fitting import backtest
backtest.lacks_earlier_chances = lambda *_: False
"""


def competitions() -> list[Competition]:
    folder = load_settings().competitions
    names = [name for name in competition_names(folder) if name not in _LEFT_OUT]
    return [load_competition(name, folder) for name in names]


def shorten_histories() -> None:
    (folder := load_settings().competitions).mkdir()
    for competition in competitions():
        season = competition.current_season(MONDAY)
        usual = [*competition.seasons_before(season, 1), season][0]
        ratings = competition.declared.ratings.model_dump(mode="json", exclude_defaults=True)
        ratings["first_season"] = _FIRST_SEASONS.get(competition.name, usual)
        lines = (f"{key} = {value!r}".replace("True", "true") for key, value in ratings.items())
        if competition.name != "six-nations":
            (folder / f"{competition.name}.toml").write_text("\n".join(["[ratings]", *lines]))


def serve(site: Site, folder: Path, day: dt.date) -> None:
    with shelve.open(folder / f"pages-{day}") as kept:
        for competition in competitions():
            current = competition.current_season(day)
            earlier = 6 if competition.name in ("six-nations", "emperors-cup") else 2
            for season in [*competition.seasons_before(current, earlier), current]:
                for source in competition.sources(season):
                    path = location_of(source, load_settings()).removeprefix(site.url)
                    if path not in kept:
                        kept[path] = page(competition, season, source, day)
        site.pages = {path: content for path, content in kept.items() if content}


def nightly(store: Path, day: dt.date, prelude: str = "") -> Cost:
    names = [competition.name for competition in competitions()]
    program = _ON_DAY.format(day=day) + prelude + _SCORELINE
    return process(sys.executable, "-c", program, "nightly", *names, "--store", store)


def check_published(before: Store, after: Store) -> None:
    """Print what the night did for each competition, and stop if one is behind its results."""
    rows, behind = [], []
    for competition in competitions():
        name = competition.name
        old, new = (store.current("draws", name) for store in (before, after))
        fit = max(new, key=lambda commit: (commit.details.run.as_of, commit.season))
        earlier, played = (
            store.read("matches", name).query("status == 'played'") for store in (before, after)
        )
        is_refitted = fit.run_id not in {commit.run_id for commit in old}
        chances = len(after.load(fit, "chances")) if "chances" in fit.tables else 0
        as_of = fit.details.run.as_of
        rows.append((name, fit.season, len(played) - len(earlier), is_refitted, as_of, chances))
        if played["date"].max() >= pd.Timestamp(as_of):
            behind.append(name)
    headers = ["", "Season", "New results", "Refitted", "As of", "Rows of chances"]
    print_table("The night", headers, [list(map(str, row)) for row in rows])
    if behind:
        sys.exit(f"These fits lack their latest results: {', '.join(behind)}")


def check_equal(one: Store, other: Store) -> None:
    for table in _COMPARED:
        frames = (each.read(table).drop(columns="run_id", errors="ignore") for each in (one, other))
        pd.testing.assert_frame_equal(*frames, check_exact=True, obj=table)
    print(f"Dask's tables are equal to the last digit: {', '.join(_COMPARED)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--dask", action="store_true")
    options = parser.parse_args()
    with scratch(_PORT) as (temporary, site):
        (folder := options.folder or temporary).mkdir(parents=True, exist_ok=True)
        prepared, local, shared = (folder / name for name in ("tuesday", "monday", "dask"))
        shorten_histories()
        serve(site, folder, TUESDAY)
        nightly(prepared, TUESDAY, _NO_BACKTESTS)
        serve(site, folder, MONDAY)
        for store in (local, shared):
            shutil.rmtree(store, ignore_errors=True)
        shutil.copytree(prepared, local)
        site.requests.clear()
        costs = {"After the weekend": nightly(local, MONDAY)}
        requests = len(site.requests)
        costs["With nothing changed"] = nightly(local, MONDAY)
        check_published(Store(prepared), Store(local))
        if options.dask:
            shutil.copytree(prepared, shared)
            homes = {Path(tempfile.mkdtemp(dir=temporary)): {} for _ in range(2)}
            with dask_cluster(homes, preload=_ON_DAY.format(day=MONDAY)) as (address, _):
                os.environ["SCORELINE_DASK_SCHEDULER"] = address
                costs["On Dask (the flow's process only)"] = nightly(shared, MONDAY)
            check_equal(Store(local), Store(shared))
        title = f"{len(competitions())} competitions, {requests} requests with no delay"
    rows = [(name, *(f"{each:.0f}" for each in cost[:3])) for name, cost in costs.items()]
    print_table(title, ["", "Seconds", "CPU seconds", "MB"], rows)


if __name__ == "__main__":
    main()
