"""Times the fits of all nations, and World Cups: `python -m benchmarks.international_speed`."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.measure import Cost, command, python, scratch
from scoreline.cli.output import print_table
from tests.support.shared_data import SHARED_DATA

_EVE = "2026-06-10"
_SETUP = f"""
import datetime, numpy
from scoreline.competitions.stored import open_competition
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.sampling import posterior_of
from scoreline.league.projections import project
from scoreline.settings import load_settings
settings = load_settings()
history = History(settings, open_competition(settings, "world-cup"))
planned = plan_fit(history, "2026", datetime.date.fromisoformat("{_EVE}"))
arguments = planned.data.matches, history.rules("2026"), history.model, posterior_of(planned)
"""
_WORK = "project(*arguments, numpy.random.default_rng(0), 100_000, with_importance=False)"


def costs(folder: Path) -> Iterator[tuple[str, Cost]]:
    whole, earlier = SHARED_DATA / "international/results.csv", folder / "results.csv"
    pd.read_csv(whole, dtype=str)[:-1].to_csv(earlier, index=False)
    # Without it, the shoot-outs of every year would be news to the second ingest.
    shutil.copy(whole.with_name("shootouts.csv"), folder)
    yield "ingest the whole file", command("ingest", "international", "--from", earlier)
    yield "the first fit, of every year", command("fit", "international")
    command("ingest", "international", "--from", whole)
    yield "a refit after one more result", command("fit", "international")
    cup = SHARED_DATA / "international/wc2026/worldcup.json"
    command("ingest", "world-cup", "--season", 2026, "--from", cup)
    table = ("table", "world-cup", "--season", 2026, "--as-of", _EVE)
    yield f"table world-cup --as-of {_EVE}", command(*table)
    yield "100,000 World Cups", python(_WORK, _SETUP)


def main() -> None:
    with scratch() as (folder, _):
        rows = [(name, f"{c.seconds:.1f}", f"{c.megabytes:.0f}") for name, c in costs(folder)]
    print_table("National teams", ["", "Seconds", "MB"], rows)


if __name__ == "__main__":
    main()
