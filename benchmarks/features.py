"""Every feature, by command, flow and Python, at the usual size and at ten times it.

    python -m benchmarks.features [usual] [matches] [seasons]

The inputs are invented afresh. Flow rows leave out the start of Prefect's server and the report.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from benchmarks import invented
from benchmarks.invented import LAST
from benchmarks.measure import Cost, command, flow, python, scratch
from scoreline.competitions.catalogue import load_competition
from tests.support.baseball import league_games, zipped
from tests.support.shared_data import CHECKOUT

Costs = Iterator[tuple[str, Cost]]
PAIR = ("Club 001", "Club 002")


class Size(NamedTuple):
    # This multiplies the matches in a season.
    scale: int
    seasons: int

    def teams(self, usual: int) -> int:
        return 2 * int(usual * self.scale**0.5 / 2)


SIZES = {"usual": Size(1, 2), "matches": Size(10, 2), "seasons": Size(1, 20)}


def ingest(name: str, rows: pd.DataFrame, declared: str, *options: object) -> Cost:
    (folder := Path(os.environ["SCORELINE_COMPETITIONS"])).mkdir(exist_ok=True)
    (folder / f"{name}.toml").write_text(declared)
    rows.to_csv(folder / f"{name}.csv", index=False)
    return command("ingest", name, "--from", folder / f"{name}.csv", *options)


def question(*words: object) -> Cost:
    return command(*words, repeats=3)


def league(size: Size) -> Costs:
    rows = invented.league(invented.clubs("Club", size.teams(20)), size.seasons)
    declared = 'sport = "football"\ncountry = "AAA"\nrules = [{ relegation = [-3, -1] }]'
    declared += '\ndefault_model = "dynamic"'
    yield "ingest, with odds", ingest("big", invented.with_odds(rows), declared, "--meetings", 2)
    span = f"{LAST - size.seasons + 1}..{LAST}"
    yield "flow: backfill", flow("backfill", "big", span)
    yield "flow: nightly, unchanged", flow("nightly", ["big"])
    yield "flow: backtest, five weeks", flow("backtest", "big", str(LAST))
    yield "fit, unchanged", command("fit", "big")
    yield "fit --as-of", command("fit", "big", "--as-of", f"{LAST}-03-20")
    yield "fit --model classic", command("fit", "big", "--model", "classic")
    yield "fit --model market, every season", command("fit", "big", "--model", "market")
    own = CHECKOUT / "docs/examples/second.stan"
    command("fit", "big", "--model", own, "--season", LAST - 1)
    yield "fit --model my.stan, compiled", command("fit", "big", "--model", own)
    yield "predict", question("predict", "big", *PAIR)
    yield "predict --date", question("predict", "big", *PAIR, "--date", f"{LAST}-10-01")
    for name in ("table", "fixtures", "ratings"):
        yield name, question(name, "big")
    supposed = "{home} 0-1 {away}".format(**rows.iloc[-1])
    yield "table --if", question("table", "big", "--if", supposed)
    yield "table --as-of", command("table", "big", "--as-of", f"{LAST}-03-13")

    setup = "import os, pandas, scoreline.api"
    for table in ("forecasts", "prices"):
        yield f"Python: read {table}", python(f"scoreline.open_store().read({table!r})", setup)
    yield "Python: load_fit, matrix", python(f"scoreline.load_fit('big').matrix{PAIR}", setup)
    yield "Python: what if", python(f"scoreline.table('big', supposing={supposed!r})", setup)
    setup += "; rows = pandas.read_csv(os.environ['SCORELINE_COMPETITIONS'] + '/big.csv')"
    yield "Python: fit", python("scoreline.fit(rows, 'dynamic')", setup)


def whole_store(folder: Path) -> Costs:
    yield "status", question("status", "big", "--overdue-days", 50_000)
    yield "report", command("report", "--to", folder / "site")
    yield "report, unchanged", command("report", "--to", folder / "site")
    yield "report --language ja", command("report", "--to", folder / "ja", "--language", "ja")
    yield "export", command("export", "--to", folder / "tables")
    yield "export as CSV", command("export", "--to", folder / "csv", "--format", "csv")
    yield "export to SQLite", command("export", "--to", f"sqlite:///{folder}/tables.db")
    yield "prune", command("prune")


def cups(size: Size) -> Costs:
    upper, lower = (invented.clubs(name, size.teams(20)) for name in ("Club", "Town"))
    ingest("low", invented.league(lower, 1), 'sport = "football"\ncountry = "AAA"\nabove = "big"')
    ties, stages = invented.cup([*upper, *lower, *invented.clubs("Village", 56 * size.scale)])
    ingest("cup", ties, f'sport = "football"\n{stages}\nratings = {{ borrowed_from = "land" }}')
    Path(os.environ["SCORELINE_COMPETITIONS"], "land.toml").write_text(
        'sport = "football"\ndefault_model = "clubs"\n'
        f'ratings = {{ leagues = ["big", "low"], cups = ["cup"], first_season = "{LAST}" }}'
    )
    command("fit", "low")
    yield "fit, a pool of two leagues", command("fit", "land")
    yield "fit, a cup", command("fit", "cup")
    yield "table, a cup", question("table", "cup")
    yield "predict, across leagues", question("predict", "land", upper[0], lower[0])
    yield "remove", command("remove", "cup", "--season", LAST)


def nations(size: Size) -> Costs:
    world_cup = load_competition("world-cup", Path(os.environ["SCORELINE_COMPETITIONS"]))
    rows = invented.internationals(world_cup, 1000 * size.scale)
    yield "ingest, two years of nations", ingest("international", rows, "")
    yield "fit, two years of nations", command("fit", "international")
    yield "predict, nations", question("predict", "international", "Japan", "Nation 001")
    ingest("world-cup", invented.group_fixtures(world_cup), "")
    yield "fit, the World Cup", command("fit", "world-cup")
    yield "table, the World Cup", question("table", "world-cup")
    yield "table --if, the World Cup", question("table", "world-cup", "--if", "Brazil 0-1 Morocco")


def rugby(size: Size) -> Costs:
    rows = invented.league(invented.clubs("Club", size.teams(10)), 2, "rugby")
    ingest("oval", rows, 'sport = "rugby"')
    yield "fit, two seasons of rugby", command("fit", "oval")
    yield "predict, rugby", question("predict", "oval", *PAIR)


def baseball(folder: Path, size: Size) -> Costs:
    season, hitters = folder / "2023eve.zip", folder / "hitters.csv"
    games = league_games(2430 * size.scale).split("id,")[1:]
    files = {f"2023T{n:02d}.EVA": "id,".join(["", *games[n::30]]) for n in range(30)}
    season.write_bytes(zipped(files))
    yield "flow: baseball", flow("baseball", None, [str(season)])
    setup = "import scoreline.baseball.api"
    yield "Python: baseball_season", python(f"scoreline.baseball_season({str(season)!r})", setup)
    invented.hitters(9).to_csv(hitters, index=False)
    yield "game", question("game", hitters, hitters)
    yield "lineup", command("lineup", hitters)


def features(folder: Path, size: Size) -> Costs:
    yield "--help", question("--help")
    yield from league(size)
    yield from whole_store(folder)
    if size != SIZES["seasons"]:
        for costs in (cups(size), nations(size), rugby(size), baseball(folder, size)):
            yield from costs


def main(*sizes: str) -> None:
    for name in sizes or SIZES:
        print(f"\n{name if name == 'usual' else f'Ten times the {name}':<36} Seconds   CPU    MB")
        with scratch() as (folder, _):
            for work, cost in features(folder, SIZES[name]):
                figures = f"{cost.seconds:7.2f} {cost.cpu_seconds:5.1f} {cost.megabytes:5.0f}"
                print(f"{work:<36} {figures}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
