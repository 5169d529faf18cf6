"""Runs a compiled program through cmdstanpy and reads back the variables asked for."""

import logging
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from cmdstanpy import CmdStanModel

from scoreline.errors import StanError
from scoreline.stan.interface import Draws
from scoreline.stan.processes import stoppable

CHAINS = 4
_TIME_LIMIT_SECONDS = 900

# The gate reports on convergence; cmdstanpy would also warn of attempts that are then retried.
# A filter outlasts Prefect's set-up of logging, which enables every logger.
logging.getLogger("cmdstanpy").addFilter(lambda _: False)


def run_chains(
    program: Path, data: Mapping[str, Any], variables: Sequence[str] | None, **options: Any
) -> Draws:
    """Return the draws of `variables`, or of all, sampler columns such as `divergent__` included.

    The `options` go to cmdstanpy's `sample`.
    """
    options = {"chains": CHAINS, "parallel_chains": CHAINS, "sig_figs": 6, **options}
    try:
        with stoppable(program.resolve()), tempfile.TemporaryDirectory("-stan") as folder:
            fit = _model(program).sample(
                data,
                output_dir=folder,
                show_progress=False,
                refresh=10**6,
                timeout=_TIME_LIMIT_SECONDS,
                **options,
            )
            by_chain = {
                name: values.reshape(fit.chains, fit.num_draws_sampling, *values.shape[1:])
                for name, values in fit.stan_variables().items()
            }
            by_chain |= {name: values.T for name, values in fit.method_variables().items()}
    except (RuntimeError, ValueError, OSError) as error:
        reason = " ".join(str(error).partition("Command and output files")[0].split())
        raise StanError(f"Stan could not sample: {reason[:400]}") from error
    return {name: np.ascontiguousarray(by_chain[name]) for name in variables or by_chain}


@cache
def _model(program: Path) -> CmdStanModel:
    return CmdStanModel(exe_file=program)
