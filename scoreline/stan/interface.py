"""What a sampler is asked for and gives back. Importing this does not load cmdstanpy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from scoreline.stan.programs import StanProgram

# Arrays of shape (chain, draw, ...), by name.
Draws = dict[str, np.ndarray]


@dataclass(frozen=True)
class SamplerSettings:
    """The sampler's first attempt. Retries raise it."""

    warmup: int = 200
    draws: int = 1000
    adapt_delta: float = 0.8
    # Further arguments for cmdstanpy's `sample`, such as `inits` or `step_size`.
    options: Mapping[str, Any] = field(default_factory=dict)
    # From the draws of a first attempt that missed, this gives better data and settings to retry.
    second_guess: "Callable[[Draws], tuple[Mapping[str, Any], SamplerSettings]] | None" = None


@dataclass(frozen=True)
class Diagnostics:
    max_rhat: float
    min_ess_bulk: float
    min_ess_tail: float
    divergences: int
    seconds: float
    seed: int
    attempts: int
    draws: int


class Sampler(Protocol):
    def __call__(
        self,
        program: Path | StanProgram,
        data: Mapping[str, Any],
        variables: Sequence[str] | None,
        sampler_settings: SamplerSettings,
        derive: Callable[[Draws], Draws] | None = None,
    ) -> tuple[Draws, Diagnostics]:
        """Return gated draws of the Stan `variables`, or of what `derive` makes of them.

        With `variables` as None, `derive` chooses from all of the program's.
        """
