"""How every flow begins and ends: one failure lets the rest go on, and still fails the run."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field

from prefect.settings import PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED, temporary_settings

from scoreline.baseball.pipeline import Published
from scoreline.errors import ScorelineError, StoreError
from scoreline.fitting.refit import Fitted
from scoreline.settings import Settings
from scoreline.stan.processes import allow_stan, stop_stan
from scoreline.storage.heartbeats import StepOutcome, mark_finished, mark_running, now
from scoreline.storage.store import Store

log = logging.getLogger(__name__)


@dataclass
class Run:
    """One run of a flow: what it has published, and how each of its steps went."""

    # These give the store's full path, which means the same in any worker's folder.
    settings: Settings
    fits: list[Fitted] = field(default_factory=list)
    baseball: list[Published] = field(default_factory=list)
    report: str | None = None
    outcomes: dict[str, list[StepOutcome]] = field(default_factory=dict)

    @contextmanager
    def step(self, subject: str, step: str, season: str | None = None) -> Iterator[StepOutcome]:
        """Note how the block went, and let the run go on if it fails."""
        outcome = StepOutcome(step=step, season=season)
        try:
            yield outcome
        except Exception as error:
            outcome.error = _logged(subject, season, error)
        outcome.at = now()
        self.outcomes.setdefault(subject, []).append(outcome)

    def record_failure(self, subject: str, step: str, season: str | None, error: Exception) -> None:
        outcome = StepOutcome(step=step, season=season, error=_logged(subject, season, error))
        self.outcomes.setdefault(subject, []).append(outcome)


@contextmanager
def supervised(flow: str, settings: Settings, subjects: Sequence[str]) -> Iterator[Run]:
    """Record a run under the names `subjects`, which `scoreline status` shows."""
    store = Store(settings.store)
    run = Run(settings.model_copy(update={"store": store.location}))
    for subject in subjects:
        mark_running(store, subject, flow)
    allow_stan()
    try:
        with _for_dask_workers() if settings.dask_scheduler else nullcontext():
            yield run
    except BaseException as error:
        stop_stan()
        for subject in subjects:
            outcomes = [
                *run.outcomes.get(subject, []),
                StepOutcome(step=flow, error=_reason(error)),
            ]
            with suppress(StoreError):
                mark_finished(store, subject, flow, outcomes)
        raise
    for subject in [*subjects, *{"report", "export"} & run.outcomes.keys()]:
        with run.step(subject, "status"):
            mark_finished(store, subject, flow, run.outcomes.get(subject, []))
    _raise_if_any_failed(run)


def _for_dask_workers() -> AbstractContextManager[object]:
    """Let Dask workers that cannot reach Prefect's server work without being seen by it."""
    return temporary_settings({PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False})


def _logged(subject: str, season: str | None, error: Exception) -> str:
    label, reason = " ".join(filter(None, [subject, season])), _reason(error)
    message = reason if reason.startswith(label) else f"{label}: {reason}"
    log.error("Failed: %s", message)
    return message


def _reason(error: BaseException) -> str:
    if not isinstance(error, Exception):
        return "it was interrupted"
    return str(error) if isinstance(error, ScorelineError) else f"{type(error).__name__}: {error}"


def _raise_if_any_failed(run: Run) -> None:
    errors = [[each.error for each in steps if each.error] for steps in run.outcomes.values()]
    if firsts := [each[0] for each in errors if each]:
        others = sum(map(len, errors)) - len(firsts)
        raise ScorelineError("; ".join(firsts) + (f"; and {others} more" if others else ""))
