"""Commits a fit's tables, as the current run or beside it."""

from typing import Any

import pandas as pd

from scoreline.fingerprint import fingerprint
from scoreline.fitting.growing_tables import HISTORIES, updated_histories
from scoreline.fitting.past_runs import PastRuns
from scoreline.fitting.planned_fit import PlannedFit
from scoreline.fitting.season_tables import SeasonTables
from scoreline.statuses import AHEAD
from scoreline.storage.commits import Change, FitCommit, Rows
from scoreline.storage.details import FitDetails, FitRun
from scoreline.storage.schemas.fits import FORECAST_COLUMNS

# Raise it when the tables made from a posterior change, so that stored runs are redone.
_OUTPUT_VERSION = 2
_EARLY_RUNS_REMEMBERED = 20


def current_commit(planned: PlannedFit) -> FitCommit | None:
    """Return the season's current commit, if it holds this very fit."""
    history = planned.history
    head = history.store.head(history.scope(planned.season))
    return head if head and _holds(head, planned) else None


def published_run_id(planned: PlannedFit, head: FitCommit | None) -> str | None:
    """Return the id of an equal run, unless publishing it again would change anything."""
    if head and _holds(head, planned):
        return head.details.run.run_id
    return head.details.early_runs.get(_run_fingerprint(planned)) if head and planned.cut else None


def publish_run(planned: PlannedFit, outputs: SeasonTables) -> FitCommit | None:
    """Commit a run, and return the commit unless a racing writer published the same run first."""
    history, as_of, digest = planned.history, planned.as_of, _run_fingerprint(planned)
    common: dict[str, Any] = {"constants": {"as_of": as_of}, "is_default": history.is_default}

    def decide(head: FitCommit | None, run_id: str) -> Change | None:
        if published_run_id(planned, head):
            return None
        is_pool = history.ratings.is_pool
        histories = {} if is_pool else _histories(planned, outputs, head, run_id)
        details = head.details if head else FitDetails()
        run = FitRun(
            run_id=run_id,
            as_of=as_of,
            cut=planned.cut,
            matches_sequence=0 if is_pool else history.commit(planned.season).sequence,
            no_projection=outputs.no_projection,
            rules=history.rules_fingerprint(planned.season),
        )
        if head is None or run.displaces(details.current):
            details = details.model_copy(update={"current": run})
            return Change(outputs.tables | histories, digest, details, **common)
        early = [*details.early_runs.items(), (digest, run_id)][-_EARLY_RUNS_REMEMBERED:]
        details = details.model_copy(update={"early_runs": dict(early)})
        kept = set(head.tables) - set(HISTORIES)
        return Change(histories, head.fingerprint, details, kept, outputs.tables, **common)

    return history.store.update(history.scope(planned.season), decide)


def _holds(head: FitCommit, planned: PlannedFit) -> bool:
    store = planned.history.store
    if head.fingerprint != _run_fingerprint(planned) or store.damaged(head):
        return False
    # Readers compare today's matches with those that the run saw, so these must be whole too.
    seen, matches = head.details.run.matches_sequence, planned.history.commits.get(planned.season)
    if matches is None or seen == matches.sequence:
        return True
    return not store.damaged(store.record(matches.scope.record_key(seen)))


def _run_fingerprint(planned: PlannedFit) -> str:
    history = planned.history
    rules = history.rules_fingerprint(planned.season)
    return fingerprint(planned.fingerprint, rules, history.is_default, planned.cut, _OUTPUT_VERSION)


def _histories(
    planned: PlannedFit, outputs: SeasonTables, head: FitCommit | None, run_id: str
) -> dict[str, Rows]:
    history, as_of = planned.history, pd.Timestamp(planned.as_of)
    past = PastRuns(history.store, history.scope(planned.season), head)
    forecasts = outputs.tables["forecasts"]
    ahead = forecasts.loc[forecasts["status"].isin(AHEAD), FORECAST_COLUMNS]
    tables = updated_histories(
        past,
        run_id,
        ahead.assign(backtested=planned.cut, as_of=as_of),
        outputs.tables["scorelines"],
        {
            name: rows.assign(as_of=as_of, reconstructed=planned.cut)
            for name, rows in outputs.histories.items()
        },
        history.competition.timezone,
    )
    if len(backtests := past.rows("backtests")):
        tables["backtests"] = backtests
    return tables
