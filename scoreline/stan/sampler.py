"""Samples a program until it passes the gate, or fails with the reason."""

import itertools
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scoreline.errors import ConvergenceError
from scoreline.settings import Settings
from scoreline.stan.build import executable
from scoreline.stan.chains import run_chains
from scoreline.stan.gate import needs_only_more_draws, shortcomings, worst_convergence
from scoreline.stan.interface import Diagnostics, Draws, SamplerSettings
from scoreline.stan.programs import StanProgram, program_source

log = logging.getLogger(__name__)


class StanSampler:
    def __init__(self, settings: Settings) -> None:
        self.cache = settings.cache
        self.seed = settings.seed

    def __call__(
        self,
        program: Path | StanProgram,
        data: Mapping[str, Any],
        variables: Sequence[str] | None,
        sampler_settings: SamplerSettings,
        derive: Callable[[Draws], Draws] | None = None,
    ) -> tuple[Draws, Diagnostics]:
        compiled = executable(program.stem, program_source(program), self.cache)
        started = time.perf_counter()

        def run(level: SamplerSettings, seed: int) -> Draws:
            return run_chains(
                compiled,
                data,
                None if variables is None else [*variables, "divergent__"],
                seed=seed,
                iter_warmup=level.warmup,
                iter_sampling=level.draws,
                adapt_delta=level.adapt_delta if level.options.get("adapt_engaged", True) else None,
                **level.options,
            )

        def judged(sampled: Draws, attempt: int) -> tuple[Draws, Diagnostics]:
            draws = dict(sampled)
            divergent = draws.pop("divergent__")
            # A log likelihood is asked for to compare models, and is never published.
            ungated = {name: draws.pop(name) for name in ["log_lik"] if name in draws}
            published = derive(draws) if derive else draws
            diagnostics = Diagnostics(
                *worst_convergence(published),
                divergences=int(divergent.sum()),
                seconds=time.perf_counter() - started,
                seed=self.seed,
                attempts=attempt,
                draws=divergent.size,
            )
            return published | ungated, diagnostics

        attempts, levels = itertools.count(1), escalating(sampler_settings)
        while levels:
            level = levels.pop(0)
            sampled = run(level, self.seed)
            draws, diagnostics = judged(sampled, next(attempts))
            if needs_only_more_draws(diagnostics):
                more = run(level, self.seed + 1)
                longer = {name: np.hstack([sampled[name], more[name]]) for name in sampled}
                draws, diagnostics = judged(longer, next(attempts))
            if not (reasons := ", ".join(shortcomings(diagnostics))):
                return draws, diagnostics
            log.info(
                "Attempt %d of %s missed the gate: %s", diagnostics.attempts, program.stem, reasons
            )
            if level.second_guess:
                better_data, better_settings = level.second_guess(sampled)
                data, levels = {**data, **better_data}, escalating(better_settings)[1:]
        raise ConvergenceError(
            f"{program.stem} did not converge in {diagnostics.attempts} attempts: {reasons}"
        )


def escalating(first: SamplerSettings) -> list[SamplerSettings]:
    """Return the attempts. Retries draw more, step more carefully, and let Stan tune itself."""
    attempts = [first]
    # A model that brings its own metric seldom misses by much, and tuning afresh is slow.
    if {"inv_metric", "metric"} & first.options.keys():
        deeper = {**first.options, "max_treedepth": first.options.get("max_treedepth", 10) + 1}
        careful = max(first.adapt_delta, 0.9)
        attempts.append(SamplerSettings(first.warmup, 2 * first.draws, careful, deeper))
    start = {name: first.options[name] for name in {"inits", "inv_metric"} & first.options.keys()}
    # A short warm-up can tune a diagonal metric, and would spoil a dense one.
    if np.ndim(start.get("inv_metric", [])) == 2:
        start["inv_metric"] = np.diag(start["inv_metric"])
    return attempts + [
        SamplerSettings(
            warmup=max(first.warmup, warmup),
            draws=first.draws * factor,
            adapt_delta=1 - (1 - first.adapt_delta) / caution,
            options=start,
        )
        for warmup, factor, caution in ((400, 2, 2), (1000, 4, 20))
    ]
