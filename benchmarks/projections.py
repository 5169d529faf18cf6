"""Times simulated seasons and what-ifs: `python -m benchmarks.projections`.

The Championship has the most matches of the built-in leagues, and play-offs. Its last saved
season is fitted before a ball is kicked and again at half way, with the default model.
"""

import datetime as dt
from collections.abc import Iterator

from benchmarks.measure import Cost, command, python, scratch
from scoreline import open_store
from scoreline.cli.output import print_table
from tests.support.shared_data import SHARED_DATA

SEASON = "2024-25"
LEAGUES = {"premier-league": "E0", "championship": "E1", "scottish-premiership": "SC0"}
DAYS = {"at the start": dt.date(2024, 8, 1), "at half way": dt.date(2025, 1, 1)}

_SETUP = """
import datetime, numpy, scoreline
from scoreline.fitting.cutoffs import matches_as_of
from scoreline.league.projections import project
from scoreline.models import model_named
fit = scoreline.load_fit({name!r}, {season!r})
stored = scoreline.open_store().read("matches", {name!r}, {season!r})
matches = matches_as_of(stored, False, {day!r}).matches
rules, model = fit.competition.rules({season!r}), model_named(fit.model)
"""
_WORK = "project(matches, rules, model, fit.posterior, numpy.random.default_rng(0))"


def costs(name: str, code: str) -> Iterator[tuple[str, Cost]]:
    for short in "2324", "2425":
        command("ingest", name, "--from", SHARED_DATA / f"football-data/{code}/{short}.csv")
    for when, day in DAYS.items():
        command("fit", name, "--season", SEASON, "--as-of", day)
        setup = _SETUP.format(name=name, season=SEASON, day=day)
        yield f"20,000 seasons with importance, {when}", python(_WORK, setup)
    last = open_store().read("forecasts", name, SEASON).iloc[-1]
    yield "table --if", command("table", name, "--if", f"{last.home} 0-1 {last.away}", repeats=5)


def main() -> None:
    with scratch():
        rows = [
            (name, work, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")
            for name, code in LEAGUES.items()
            for work, cost in costs(name, code)
        ]
    print_table(SEASON, ["League", "", "Seconds", "MB"], rows, left=(0, 1))


if __name__ == "__main__":
    main()
