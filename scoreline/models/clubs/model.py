"""Clubs of many leagues, and of none, rated on one scale."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from scoreline.models.base import Posterior, TrainingData
from scoreline.models.clubs.guide import ClubsGuide
from scoreline.models.clubs.priors import PRIORS
from scoreline.models.clubs.season import PoolSeason
from scoreline.models.football.model import Dynamic
from scoreline.models.guided import guided_fit
from scoreline.stan.interface import Draws, Sampler


class Clubs(Dynamic):
    """Joins the leagues' fits through cup ties, and forecasts as a league's model does."""

    name = "clubs"
    program = Path(__file__).with_name("clubs.stan")
    version = 2
    uses_neighbours = False
    joins_leagues = True
    priors = PRIORS

    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        season = PoolSeason(training)
        data = season.stan_data()
        guide = ClubsGuide(data, season.priors)
        order = season.clubs.get_indexer(training.teams)

        def published(draws: Draws) -> Draws:
            gaps = draws["gap"][..., season.groups.numbers(training.leagues) - 1]
            return {
                **{name: draws[name][..., order] for name in ("attack", "defence")},
                **{name: draws[name] for name in ("intercept", "home", *PRIORS)},
                # Only differences between gaps mean anything, so the first league's is made zero.
                **{
                    f"gap_{name.replace('-', '_')}": gaps[..., position] - gaps[..., 0]
                    for position, name in enumerate(training.leagues)
                },
            }

        posterior, draws = guided_fit(sample, self.program, training, data, guide, published)
        # Forecasts let the ratings drift until each match, as fast as the leagues' do.
        drifts = {n: np.full_like(draws["home"], sd) for n, sd in season.leagues.drifts.items()}
        return replace(
            posterior, draws=posterior.draws | drifts, state=season.end(draws).to_state()
        )
