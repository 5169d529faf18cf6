"""Runs a user's edited copy of a built-in Stan program with that model's own Python."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scoreline.errors import StanError
from scoreline.models.base import Model, Posterior, Simulator, TrainingData
from scoreline.stan.interface import Diagnostics, Draws, Sampler, SamplerSettings
from scoreline.stan.programs import StanProgram


class Variant(Model):
    """A model that differs from a built-in one only in its name and its Stan program."""

    def __init__(self, name: str, program: StanProgram, original: Model) -> None:
        self._original = original
        traits = {trait: getattr(original, trait) for trait in Model.__annotations__}
        vars(self).update(traits, name=name, program=program)

    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        def sample_with_fallback(
            program: Path | StanProgram,
            data: Mapping[str, Any],
            variables: Sequence[str] | None,
            sampler_settings: SamplerSettings,
            derive: Callable[[Draws], Draws] | None = None,
        ) -> tuple[Draws, Diagnostics]:
            try:
                return sample(program, data, variables, sampler_settings, derive)
            except StanError:
                # The original's metric does not fit a program with other parameters.
                return sample(program, data, variables, SamplerSettings(500, 1000, 0.9), derive)

        edited = copy.copy(self._original)
        edited.program = self.program
        posterior = edited.fit(training, sample_with_fallback)
        return replace(posterior, state={**posterior.state, "forecast_as": self._original.name})

    def matrices(self, posterior: Posterior, fixtures: pd.DataFrame) -> np.ndarray:
        return self._original.matrices(posterior, fixtures)

    def simulator(self, posterior: Posterior, seasons: int, rng: np.random.Generator) -> Simulator:
        return self._original.simulator(posterior, seasons, rng)
