"""How long parsing and storing take: `python -m benchmarks.ingest`."""

import csv
import datetime as dt
import io
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from pathlib import Path

import pandas as pd

from scoreline.cli.output import print_table
from scoreline.competitions.catalogue import load_competition
from scoreline.ingest.pipeline import ingest
from scoreline.settings import Settings
from scoreline.sources.layouts import parse_source
from tests.support.jleague_pages import load_site, season_page
from tests.support.shared_data import SHARED_DATA
from tests.support.site import SITE_SETTINGS, Site
from tests.support.wikipedia_pages import Row, article, cross_table, rugby_page, scorers

Timing = tuple[str, float, float]


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> Timing:
    """The least seconds on the clock, and of CPU."""
    clock, cpu = [], []
    for _ in range(repeats):
        started = time.perf_counter(), time.process_time()
        work()
        clock.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
    return name, min(clock), min(cpu)


def large_file(seasons: int = 100, teams: int = 24) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["date", "home", "away", "score"])
    for year in range(2025 - seasons, 2025):
        for n, (home, away) in enumerate(permutations(range(teams), 2)):
            day = dt.date(year, 2, 1) + dt.timedelta(days=n % 280)
            rows.writerow([f"{day:%d/%m/%Y}", f"Club {home}", f"Club {away}", f"{n % 4}-{n % 3}"])
    return text.getvalue().encode()


def wikipedia_pages() -> dict[str, bytes]:
    teams = [f"Club{number}" for number in range(24)]
    rows = [
        Row(home, away, "29–15", dt.date(2024, 5, 1) + dt.timedelta(day), "19:05 (UTC+12)", "Park")
        for day, (home, away) in enumerate(permutations(teams, 2))
    ]
    for row in rows:
        row.home_scorers, row.away_scorers = scorers(4, 3, 1), scorers(2, 1, 1)
    return {
        "cross table of 24 teams": article("2024 League", cross_table(teams, rows)),
        "a Rugbybox for each match": rugby_page("2024 League", rows, parsoid=True, per_round=12),
    }


def timings(folder: Path, site: Site) -> Iterator[Timing]:
    page = season_page(SHARED_DATA, 2023, "j2")
    odds = (SHARED_DATA / "football-data/JPN.csv").read_bytes()
    yield timed("Parse a J.League page of 462 matches", lambda: parse_source(page), 5)
    yield timed("  pandas.read_html, cells only", lambda: pd.read_html(io.BytesIO(page)), 5)
    yield timed("Parse JPN.csv, 4,523 matches", lambda: parse_source(odds), 5)
    for name, written in wikipedia_pages().items():
        yield timed(f"Parse Wikipedia: {name}", partial(parse_source, written), 3)

    urls = dict.fromkeys(SITE_SETTINGS, site.url)
    settings = Settings(store=str(folder / "store"), competitions=folder, request_delay=0, **urls)
    j1 = load_competition("j1", folder)

    def scrape() -> None:
        for season in j1.seasons("1993..2025"):
            ingest(settings, j1, season)

    yield timed("Scrape and store 33 J1 seasons, with odds", scrape)
    yield timed("  again, with nothing changed", scrape)

    path = folder / "large.csv"
    path.write_bytes(large_file())
    own = load_competition("own", folder, "football")
    yield timed(
        "Store a file of 55,200 matches", lambda: ingest(settings, own, sources=[str(path)])
    )
    nations = load_competition("international", folder)
    results = [str(SHARED_DATA / "international/results.csv")]
    for work in ("Store every international since 1872", "  again, with nothing changed"):
        yield timed(work, lambda: ingest(settings, nations, sources=results))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site() as site:
        found = timings(Path(folder), load_site(site, SHARED_DATA))
        rows = [(name, f"{clock:.3f}", f"{cpu:.3f}") for name, clock, cpu in found]
    print_table("Parsing and storing", ["", "Seconds", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
