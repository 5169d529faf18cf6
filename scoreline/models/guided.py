"""Sampling that starts from a model's own guess at the posterior's position and shape.

Such a sampler needs little warm-up. A poor guess slows it down or costs a retry, and changes no
answer.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from scoreline.models.base import Posterior, TrainingData
from scoreline.stan.interface import Draws, Sampler, SamplerSettings
from scoreline.stan.programs import StanProgram


class Guide(Protocol):
    """A guess at a posterior, as further data for the program and as the sampler's settings."""

    def stan_data(self) -> dict[str, Any]: ...

    def sampler_settings(self) -> SamplerSettings: ...


def fixed_metric(starts: Mapping[str, Any], variances: Any, warmup: int) -> dict[str, Any]:
    """Return the options of a warm-up that keeps this metric and tunes only the step size.

    The variances follow the order in which the program declares its parameters.
    """
    phases = {"adapt_init_phase": 0, "adapt_metric_window": 0, "adapt_step_size": warmup}
    return _guess(starts, variances, step_size=0.3) | phases


def fixed_step(starts: Mapping[str, Any], variances: Any, step_size: float) -> dict[str, Any]:
    """Return the options of a warm-up that tunes nothing."""
    return _guess(starts, variances, step_size) | {"adapt_engaged": False}


def _guess(starts: Mapping[str, Any], variances: Any, step_size: float) -> dict[str, Any]:
    return {"inits": starts, "inv_metric": np.array(variances), "step_size": step_size}


def guided_fit(
    sample: Sampler,
    program: Path | StanProgram,
    training: TrainingData,
    data: dict[str, Any],
    guide: Guide,
    publish: Callable[[Draws], Draws],
) -> tuple[Posterior, Draws]:
    """Return the posterior of what `publish` picks from Stan's draws, and then all those draws."""
    every_draw: Draws = {}

    def published(draws: Draws) -> Draws:
        every_draw.update(draws)
        return publish(draws)

    data = data | guide.stan_data() | {"with_log_lik": int(training.with_log_lik)}
    draws, diagnostics = sample(program, data, None, guide.sampler_settings(), published)
    log_lik = draws.pop("log_lik", None)
    posterior = Posterior(training.teams, draws, diagnostics, log_lik=log_lik, as_of=training.as_of)
    return posterior, every_draw
