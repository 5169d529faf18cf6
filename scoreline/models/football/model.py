"""Football teams whose strengths move within and between seasons."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from scoreline.forecast.matrices import highest_score, poisson_matrices, poisson_scores
from scoreline.models.base import (
    Model,
    Pairings,
    Posterior,
    SimulatedScores,
    Simulator,
    TrainingData,
)
from scoreline.models.football.corrections import CORRECTIONS, CorrectedScores, MatrixCorrector
from scoreline.models.football.guide import FootballGuide
from scoreline.models.football.history import RATINGS, rating_history
from scoreline.models.football.opening import SeasonOpening
from scoreline.models.football.paths import RatingPaths
from scoreline.models.football.periods import calendar_weeks, days
from scoreline.models.football.priors import COEFFICIENTS, PRIORS, SCALES
from scoreline.models.football.results import SeasonResults, season_results
from scoreline.models.football.stakes import league_matches
from scoreline.models.guided import guided_fit
from scoreline.stan.interface import Draws, Sampler
from scoreline.statuses import AHEAD

_PUBLISHED = (*RATINGS, *CORRECTIONS, *COEFFICIENTS, *SCALES, "stake_caution", "late_levelling")
# A parameter is published only if the season has the evidence that it describes.
_DESCRIBES = {
    **dict.fromkeys(["style_sd", "chance_noise", "chance_home"], "with_chances"),
    **dict.fromkeys(["odds_noise", "strength_reaction"], "with_odds"),
    **dict.fromkeys(["totals_noise", "totals_bias", "pace_reaction"], "with_totals"),
}
_STYLES = ("strength_style", "pace_style")
# This many simulated scores at a time stay in the processor's cache.
_SCORES_PER_PASS = 2**16


class Dynamic(Model):
    name = "dynamic"
    program = Path(__file__).with_name("football.stan")
    version = 5
    sports = ("football",)
    chained = True
    history_seasons = 5
    uses_neighbours = True
    priors = PRIORS
    paths: ClassVar[type[RatingPaths]] = RatingPaths

    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        season = season_results(
            training.matches,
            training.teams,
            use_odds=self.uses_odds,
            declared_length=training.matches_per_team,
        )
        opening = SeasonOpening(training, season)
        data = season.stan_data | opening.stan_data()
        guide = FootballGuide(season, data, opening.priors)
        unused = [name for name, evidence in _DESCRIBES.items() if not data[evidence]]
        published = [name for name in _PUBLISHED if name not in unused]
        posterior, every_draw = guided_fit(
            sample, self.program, training, data, guide, lambda d: {n: d[n] for n in published}
        )
        carried = {name: every_draw[name] for name in _STYLES if name in every_draw}
        carried["scoring"] = every_draw["scoring_average"]
        known = _known_today(season, training, posterior.draws["attack"].shape)
        return replace(
            posterior,
            draws=posterior.draws | known,
            state=opening.season_end(posterior.draws | carried).to_state(),
            history=rating_history(posterior, every_draw, guide.step_effects, season),
        )

    def matrices(self, posterior: Posterior, fixtures: pd.DataFrame) -> np.ndarray:
        # The stream is fixed, so that a posterior always gives a fixture the same forecast.
        paths = self.paths(posterior, np.random.default_rng(0))
        pairings = posterior.pairings(fixtures)
        is_over = ~fixtures["status"].isin(AHEAD).to_numpy() if "status" in fixtures else False
        horizons = paths.horizons(pairings.date, is_over)
        parts = _in_passes(np.arange(paths.draws), len(horizons))
        home, away = np.hstack([paths.rates(pairings, horizons, part) for part in parts])
        independent = poisson_matrices(home.T, away.T, highest_score(fixtures))
        return MatrixCorrector(independent).corrected(_corrections(posterior))

    def simulator(self, posterior: Posterior, seasons: int, rng: np.random.Generator) -> Simulator:
        paths = self.paths(posterior.thinned(seasons, rng), rng)
        corrected = CorrectedScores(_corrections(posterior), rng)
        every_season = np.arange(seasons)

        def play(pairings: Pairings) -> SimulatedScores:
            # Where every season has the same teams, seasons that share a draw share their rates.
            is_fixed = pairings.home.ndim == pairings.away.ndim == 1
            rows = paths.draws if is_fixed else seasons
            horizons = paths.horizons(pairings.date)
            rates = paths.rates(pairings, horizons, np.arange(rows) % paths.draws)
            if pairings.length != 1:
                # The corrections describe only the scores of whole matches.
                home, away = rates.take(every_season % rows, axis=1)
                return SimulatedScores(*poisson_scores(home, away, rng))
            rates = corrected.shifted(rates)
            parts = _in_passes(every_season % rows, len(horizons))
            return SimulatedScores(*np.hstack([corrected.draw(rates.take(p, 1)) for p in parts]))

        return play


def _in_passes(draws: np.ndarray, matches: int) -> list[np.ndarray]:
    return np.array_split(draws, 1 + len(draws) * matches // _SCORES_PER_PASS)


def _known_today(season: SeasonResults, training: TrainingData, shape: tuple[int, ...]) -> Draws:
    """Return the facts that forecasts need beside the parameters, as draws that never vary."""
    matches = training.matches
    known = {"season_week": float(season.weeks_elapsed)}
    if season.present_week is not None:
        today = calendar_weeks(days(pd.Series([training.as_of])))[0]
        known["season_week"] += today - season.present_week
    is_under_way = (matches["status"].isin(AHEAD) & league_matches(matches)).any()
    if is_under_way and np.isfinite(season.final_week):
        known["final_week"] = season.final_week
    if not len(season.goals) and season.opening_week is not None:
        # The opening ratings already allow for the break, so they drift only from the first match.
        wait = matches["date"].min() - pd.Timestamp(training.as_of)
        known["weeks_to_opening"] = max(wait / pd.Timedelta(weeks=1), 0)
    return {
        "stake": np.broadcast_to(season.present_stakes, shape),
        **{name: np.full(shape[:2], value) for name, value in known.items()},
    }


def _corrections(posterior: Posterior) -> np.ndarray:
    """Return the corrections' means. Probabilities are all but linear in them, so these will do."""
    return np.array([np.mean(posterior.draws.get(name, 0), dtype=float) for name in CORRECTIONS])
