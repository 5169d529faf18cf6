"""Fits a season with rugby.stan, starting from the season before."""

import datetime as dt
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scoreline.models.base import Model, Posterior, Simulator, TrainingData
from scoreline.models.guided import guided_fit
from scoreline.models.ratings import ratings
from scoreline.models.rugby.guide import RugbyGuide
from scoreline.models.rugby.handover import Handover
from scoreline.models.rugby.knots import Knots
from scoreline.models.rugby.matrices import matrices
from scoreline.models.rugby.priors import FORM_YEARS, PRIORS
from scoreline.models.rugby.results import RugbyResults
from scoreline.models.rugby.simulation import RugbySimulation
from scoreline.stan.interface import Draws, Sampler

_MOVING = ("attack", "defence", "intercept")


class Rugby(Model):
    name = "rugby"
    program = Path(__file__).with_name("rugby.stan")
    version = 4
    sports = ("rugby",)
    chained = True
    history_seasons = 6
    priors = PRIORS

    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        teams, previous = training.teams, training.previous
        before = Handover.from_state(previous) if previous else Handover.first(training.priors)
        knots = Knots.of(training, before.began)
        results = RugbyResults.of(training.played, teams)
        data = results.stan_data() | knots.stan_data() | before.stan_data(teams, knots)
        data["form_years"] = FORM_YEARS
        guide = RugbyGuide(results, data, before.covariance(teams))
        fitted, _ = guided_fit(
            sample,
            self.program,
            training,
            data,
            guide,
            lambda raw: _centred(raw, data["returners"]),
        )

        draws = dict(fitted.draws)
        absent_strength = draws.pop("absent_strength")
        moving = [{name: draws[name][..., k] for name in _MOVING} for k in range(data["knots"])]
        history = pd.concat(
            ratings(replace(fitted, draws=at_knot)).assign(date=dt.date.fromordinal(day))
            for day, at_knot in zip(knots.days.round().astype(int), moving, strict=True)
        )
        posterior = replace(fitted, draws=draws | moving[-1])
        today = {name: posterior.pooled(name) for name in posterior.draws}
        today["absent_strength"] = np.concatenate(absent_strength)
        state = before.after(teams, knots, today).to_state()
        return replace(posterior, state=state, history=history.reset_index(drop=True))

    def matrices(self, posterior: Posterior, fixtures: pd.DataFrame) -> np.ndarray:
        return matrices(posterior, fixtures)

    def simulator(self, posterior: Posterior, seasons: int, rng: np.random.Generator) -> Simulator:
        return RugbySimulation(posterior, seasons, rng)


def _centred(draws: Draws, returners: int) -> Draws:
    """Measure ratings from the average of the season's teams. Knots stay on the last axis."""
    centre = draws["strength"].mean(axis=2, keepdims=True)
    strength = draws["strength"] - centre
    pace, form = (draws[k] - draws[k].mean(axis=2, keepdims=True) for k in ("pace", "form"))
    remembered = draws.get("last_strength", form[..., :0])
    return {
        "attack": strength + pace[..., None],
        "defence": strength - pace[..., None],
        "form": form,
        **{name: draws[name] for name in PRIORS},
        "absent_strength": remembered[..., returners:] - centre[..., -1],
    }
