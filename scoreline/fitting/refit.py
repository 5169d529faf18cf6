"""Finds the fits that are out of date, and fits and publishes them one season at a time."""

import datetime as dt
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from scoreline.competitions.competition import Competition
from scoreline.competitions.season_names import season_order
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.planned_fit import PlannedFit
from scoreline.fitting.posterior_tables import posterior_tables
from scoreline.fitting.publish import current_commit, publish_run, published_run_id
from scoreline.fitting.sampling import sample_posterior
from scoreline.fitting.season_tables import SeasonTables, season_tables
from scoreline.models.base import Model, Posterior
from scoreline.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fitted:
    competition: str
    season: str
    model: str
    as_of: dt.date
    run_id: str
    # This is false when an equal run was stored already.
    changed: bool
    # This is false when a run with later data stays current.
    current: bool


class FitJob:
    """One season of one competition, to be fitted with one model."""

    def __init__(self, competition: Competition, season: str, model: Model) -> None:
        self.competition, self.season, self.model = competition, season, model
        self._key = competition.name, season, model.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FitJob) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


def fit(
    settings: Settings,
    competition: Competition,
    season: str,
    model: str | Model | None = None,
    cutoff: dt.date | None = None,
) -> Fitted:
    """Fit a season on the results before `cutoff`, after the stale fits that it starts from."""
    *earlier, last = fit_jobs(settings, competition, [season], model, cutoff)
    for job in earlier:
        fit_season(settings, job)
    return fit_season(settings, last, cutoff)


def fit_jobs(
    settings: Settings,
    competition: Competition,
    seasons: Sequence[str],
    model: str | Model | None = None,
    cutoff: dt.date | None = None,
) -> dict[FitJob, list[FitJob]]:
    """Return the jobs for `seasons` and for the stale fits behind them, each with those it needs.

    A job always comes after the ones that it needs.
    """
    history = History(settings, competition, model)
    jobs: dict[FitJob, list[FitJob]] = {}

    @cache
    def add(planned: PlannedFit, is_wanted: bool = False) -> list[FitJob]:
        job = FitJob(planned.history.competition, planned.season, planned.history.model)
        if job in jobs:
            return [job]
        needs = list(dict.fromkeys(each for needed in planned.needs for each in add(needed)))
        if not is_wanted and (planned.cut or planned.is_interlude or current_commit(planned)):
            return needs
        jobs[job] = needs
        return [job]

    for season in seasons:
        add(plan_fit(history, season, cutoff), is_wanted=True)
    return jobs


def fit_season(settings: Settings, job: FitJob, cutoff: dt.date | None = None) -> Fitted:
    """Fit and publish one season, unless an equal run is stored."""
    competition, season = job.competition, job.season
    history = History(settings, competition, job.model)
    planned, published = plan_fit(history, season, cutoff), None
    if not published_run_id(planned, history.store.head(history.scope(season))):
        posterior = sample_posterior(planned)
        published = publish_run(planned, _outputs(planned, posterior))
        log.info("Fitted %s %s %s", competition.name, season, _how(planned, posterior))
    head = published or history.store.head(history.scope(season))
    assert head is not None
    run_id = published_run_id(planned, head) or head.run_id
    is_current = run_id == head.details.run.run_id
    return Fitted(
        competition.name,
        season,
        history.model.name,
        planned.as_of,
        run_id,
        bool(published),
        is_current,
    )


def _how(planned: PlannedFit, posterior: Posterior) -> str:
    if lender := planned.lender:
        return f"with the ratings of {lender.history.competition.name} {lender.season}"
    checks = posterior.diagnostics
    ess = min(checks.min_ess_bulk, checks.min_ess_tail)
    return (
        f"with {planned.history.model.name} in {checks.seconds:.1f} s: "
        f"R-hat {checks.max_rhat:.3f}, ESS {ess:.0f}"
    )


def _outputs(planned: PlannedFit, posterior: Posterior) -> SeasonTables:
    history = planned.history
    if history.ratings.is_pool:
        return SeasonTables(posterior_tables(posterior, planned.as_of), {}, "it has no table")
    data, rules = replace(planned.data, as_of=planned.as_of), history.rules(planned.season)
    rng = np.random.default_rng(history.settings.seed)
    return season_tables(history.model, posterior, data, history.competition.sport, rules, rng)


def seasons_that_follow(
    settings: Settings, competition: Competition, season: str, model: str | None = None
) -> list[str]:
    """Return the later seasons whose published fits may start from this one's, oldest first."""
    history = History(settings, competition, model)
    runs = history.store.current("draws", competition.name, model=history.model.name)
    whole = [run.season for run in runs if not run.details.run.cut]
    later = sorted((s for s in whole if season_order(s) > season_order(season)), key=season_order)
    return later if history.model.chained else later[:1]
