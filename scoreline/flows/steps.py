"""The steps that several flows share: fitting in order, backtesting and publishing."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from graphlib import TopologicalSorter
from queue import Empty, SimpleQueue
from typing import TypeVar

from prefect.futures import PrefectFuture

from scoreline.errors import ScorelineError
from scoreline.fitting.backtest import plan_backtest
from scoreline.fitting.refit import FitJob, Fitted
from scoreline.flows.supervision import Run
from scoreline.storage.store import Store
from scoreline.tasks.artifacts import baseball_artifacts, fit_artifacts
from scoreline.tasks.matches import refit, score_weeks
from scoreline.tasks.upkeep import export, report

log = logging.getLogger(__name__)
R = TypeVar("R")


def fit_in_order(
    run: Run, jobs: Mapping[FitJob, list[FitJob]], wanted: Sequence[FitJob]
) -> dict[FitJob, Fitted]:
    """Start each job once those that it needs are done, and return the fits that were `wanted`.

    A failure stops only the jobs that need it.
    """
    order = TopologicalSorter(jobs)
    order.prepare()
    running: dict[PrefectFuture[Fitted], FitJob] = {}
    fitted: dict[FitJob, Fitted] = {}
    failed: set[FitJob] = set()
    while running := running | {refit.submit(run.settings, j): j for j in order.get_ready()}:
        future = _first_done(running)
        job = running.pop(future)
        with run.step(job.competition.name, "fit", job.season) as outcome:
            fitted[job] = future.result()
            order.done(job)
        if outcome.error:
            failed.add(job)
    for job in wanted:
        if job not in fitted and job not in failed:
            awaited = failed_behind(job, jobs, failed)
            cause = ScorelineError(f"it waits for {awaited.competition.name} {awaited.season}")
            run.record_failure(job.competition.name, "fit", job.season, cause)
    return {job: fitted[job] for job in wanted if job in fitted}


def failed_behind(job: FitJob, jobs: Mapping[FitJob, list[FitJob]], failed: set[FitJob]) -> FitJob:
    """Return a failed job that `job` needs, directly or through others."""
    needed = [job]
    for each in needed:
        needed += [other for other in jobs.get(each, ()) if other not in needed]
    return next(each for each in needed if each in failed)


def score_in_parallel(run: Run, seasons: Sequence[FitJob]) -> None:
    """Backtest the weeks of these seasons that are not stored yet."""
    running = []
    for job in seasons:
        with run.step(job.competition.name, "plan", job.season):
            for batch in plan_backtest(run.settings, job.competition, job.season, job.model):
                running.append((job, score_weeks.submit(run.settings, job.competition, batch)))
    for job, future in running:
        with run.step(job.competition.name, "backtest", job.season):
            result_of(future)


def result_of(future: PrefectFuture[R]) -> R:
    """Wait for a task's result in a way that heeds Ctrl-C at once."""
    return _first_done([future]).result()


def _first_done(futures: Iterable[PrefectFuture[R]]) -> PrefectFuture[R]:
    """Wait in short spells, since a signal that reaches another thread does not wake this one."""
    done: SimpleQueue[PrefectFuture[R]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    while True:
        with suppress(Empty):
            return done.get(timeout=0.05)


def publish(run: Run) -> None:
    """Bring the report up to date, and the database in SCORELINE_EXPORT if there is one."""
    publish_report(run)
    if run.settings.export:
        with run.step("export", "export"):
            export(run.settings)


def publish_report(run: Run) -> None:
    """Build the site, and show the run's fits in Prefect's UI."""
    store = Store(run.settings.store)
    if store.heads("matches") or store.heads("baseball"):
        with run.step("report", "report"):
            run.report = report(run.settings)
            log.info("Report: %s", run.report)
        with run.step("report", "artifacts"):
            fit_artifacts(store, run.fits)
            baseball_artifacts(run.baseball)
