"""Scores `rugby-international` on World Rugby's list of matches, and times its first fit.

    python -m benchmarks.rugby_international [--short]

With `--short`, each weekly fit runs one short chain with no gate. Whole years are always gated.
"""

import sys
import tempfile
import time
from contextlib import nullcontext

import pandas as pd

from benchmarks.rugby import backtest, print_scores
from benchmarks.rugby_data import FIRST_HELD_OUT_YEAR, load
from benchmarks.short_chains import short_chains
from scoreline.fitting.refit import fit_jobs, fit_season

LAST_YEAR = 2026
WEEKLY_DRAWS = 200


def beside_six_nations(internationals: pd.DataFrame, six_nations: pd.DataFrame) -> pd.DataFrame:
    """Return both sets of forecasts of the Six Nations matches that both have scored."""
    keys = ["date", "home", "away"]
    shared = internationals.drop(columns=["competition", "match_id"]).merge(
        six_nations[[*keys, "competition", "match_id"]], on=keys
    )
    own = six_nations[six_nations["match_id"].isin(shared["match_id"])]
    return pd.concat([own.assign(model="six-nations"), shared.assign(model="rugby-international")])


def main(*flags: str) -> None:
    years = range(FIRST_HELD_OUT_YEAR, LAST_YEAR + 1)
    sampling = short_chains if "--short" in flags else nullcontext
    with tempfile.TemporaryDirectory() as folder:
        settings, competition = load(folder, "rugby-international")
        seconds = {}
        for job in fit_jobs(settings, competition, [str(LAST_YEAR)]):
            started = time.perf_counter()
            fit_season(settings, job)
            seconds[job.season] = round(time.perf_counter() - started, 1)
        print(f"A first fit took {sum(seconds.values()):.0f} s. By year: {seconds}", flush=True)

        with sampling(WEEKLY_DRAWS):
            internationals = backtest(settings, competition, years)
        print_scores(internationals)
        # In the same store, the Six Nations would borrow these ratings.
        six_nations = backtest(*load(f"{folder}/alone", "six-nations"), years)
        print_scores(beside_six_nations(internationals, six_nations))


if __name__ == "__main__":
    main(*sys.argv[1:])
