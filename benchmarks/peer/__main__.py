"""Times `dynamic` and `market` beside the same models in PyMC, and checks that the two agree.

    python -m benchmarks.peer PYTHON [MODEL]

PYTHON is an interpreter that has pymc, nutpie and pyarrow. Both sides fit the Premier League of
2024-25 at the end of February, from the same posterior of the season before, with their compiled
code cached. scoreline starts from its own guess at the posterior, and nutpie tunes itself. ESS is
per CPU second of Stan's processes or of `nutpie.sample`, warm-up and retries included, and both
sides ask for as many draws. The peer is handed its data ready made, and plays no seasons.
"""

import os
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from cmdstanpy import write_stan_json

from benchmarks.measure import SCORELINE, command, process, scratch
from scoreline.cli.output import print_table
from scoreline.competitions.stored import open_competition
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.sampling import sample_posterior
from scoreline.models.base import Posterior
from scoreline.settings import load_settings
from scoreline.stan import sampler
from tests.support.shared_data import SHARED_DATA

LEAGUE, SEASON, SEEDS = "premier-league", "2024-25", range(1, 10)
# The default sources give results alone. football-data.co.uk adds shots and odds.
_COLUMNS = {"dynamic": ["Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG"], "market": slice(None)}
# Without odds, the non-centred form mixes best. With them, the steps are nearly known.
_FORMS = {"dynamic": ["non-centred"], "market": ["non-centred", "centred"]}
_SCRIPT = Path(__file__).with_name("pymc_football.py")


def store(folder: Path, model: str, until: str) -> None:
    for season in ("2324", "2425"):
        rows = pd.read_csv(SHARED_DATA / f"football-data/E0/{season}.csv", dtype=str)
        is_ahead = pd.to_datetime(rows["Date"], dayfirst=True) >= until
        rows.loc[is_ahead, "FTHG":] = None
        rows.loc[:, _COLUMNS[model]].to_csv(path := folder / f"{season}.csv", index=False)
        command("ingest", LEAGUE, "--from", path)


def store_a_new_round(folder: Path, model: str) -> None:
    """Leave in the store a published fit, and then one more round of results."""
    store(folder, model, "2025-02-25")
    command("fit", LEAGUE)
    store(folder, model, "2025-03-01")


def our_seconds(folder: Path, model: str, seed: int) -> float:
    """Time a fit in a store of this seed's own, since some seeds need a second attempt."""
    own = {"SCORELINE_STORE": f"{folder}/store-{seed}", "SCORELINE_SEED": str(seed)}
    with mock.patch.dict(os.environ, own):
        store_a_new_round(folder, model)
        return process(*SCORELINE, "fit", LEAGUE, watched=False).seconds


def our_sampling(folder: Path, seed: int) -> tuple[Posterior, int, list[float]]:
    """Return a posterior, the draws in a chain, and the figures that the peer prints.

    The peer's inputs are left in `folder`.
    """
    settings = load_settings()
    planned = plan_fit(History(settings, open_competition(settings, LEAGUE)), SEASON)
    seeded = sampler.StanSampler(settings.model_copy(update={"seed": seed}))
    with (
        mock.patch.object(sampler, "StanSampler", return_value=seeded),
        mock.patch.object(sampler, "run_chains", wraps=sampler.run_chains) as chains,
    ):
        before = sum(os.times()[2:4])
        posterior = sample_posterior(planned)
    cpu_seconds = sum(os.times()[2:4]) - before
    first_attempt, found = chains.call_args_list[0], posterior.diagnostics
    write_stan_json(str(folder / "data.json"), first_attempt.args[1])
    sides = {side: posterior.positions(planned.data.matches[side]) for side in ("home", "away")}
    pd.DataFrame(sides).to_parquet(folder / "fixtures.parquet")
    rates = found.min_ess_bulk / cpu_seconds, found.min_ess_tail / cpu_seconds
    figures = [*rates, found.min_ess_bulk, found.divergences]
    return posterior, first_attempt.kwargs["iter_sampling"], figures


def check_agreement(posterior: Posterior, folder: Path) -> None:
    gaps, ratios = [], []
    for name, theirs in np.load(folder / "draws.npz").items():
        both = theirs, np.atleast_3d(posterior.draws[name])
        errors = [array_stats.mcse(each, chain_axis=0, draw_axis=1) for each in both]
        gaps += [*np.subtract(*(each.mean(axis=(0, 1)) for each in both)) / np.hypot(*errors)]
        ratios += [*np.divide(*(each.std(axis=(0, 1)) for each in both))]
    worst = np.abs(gaps).max()
    print(
        f"{len(gaps)} means differ by at most {worst:.1f} Monte Carlo errors, "
        f"and the ratios of sds run from {min(ratios):.2f} to {max(ratios):.2f}."
    )
    if worst > 4.5:
        sys.exit("The posteriors differ: has football.stan changed since the peer was written?")


def compare(peer: str, folder: Path, model: str) -> None:
    store_a_new_round(folder, model)
    figures = defaultdict(list)
    # The sides take turns, since a shared machine's speed drifts.
    for seed in SEEDS:
        seconds = our_seconds(folder, model, seed)
        posterior, draws, ours = our_sampling(folder, seed)
        figures["scoreline"].append([seconds, *ours])
        for form in _FORMS[model]:
            peer_command = peer, _SCRIPT, folder, form, draws, seed
            if seed == SEEDS[0]:
                # This run fills the peer's cache of compiled code, so it is not timed.
                process(*peer_command, watched=False)
                check_agreement(posterior, folder)
            run = process(*peer_command, watched=False)
            figures[f"PyMC, {form}"].append([run.seconds, *map(float, run.output.split())])
    medians = {side: np.median(runs, axis=0) for side, runs in figures.items()}
    rows = [
        (side, f"{seconds:.2f}", *(f"{each:.0f}" for each in rest))
        for side, (seconds, *rest) in medians.items()
    ]
    headers = ["", "Seconds to a forecast", "Bulk ESS per CPU s", "Tail", "ESS", "Divergences"]
    print_table(model, headers, rows)


if __name__ == "__main__":
    for name in sys.argv[2:] or _COLUMNS:
        with scratch() as (scratch_folder, _):
            # With that site on, `market` would be the default even where no odds are stored.
            del os.environ["SCORELINE_FOOTBALL_DATA_URL"]
            compare(sys.argv[1], scratch_folder, name)
