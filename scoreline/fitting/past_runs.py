"""Looks back over a season's runs: what each published, and whether it learnt a false result."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import pandas as pd
import pyarrow as pa

from scoreline.errors import StoreError
from scoreline.storage.commits import FitCommit, Scope, run_key
from scoreline.storage.details import FitRun
from scoreline.storage.store import Store

_STAMPED_BY_THE_STORE = ["competition", "season", "model", "is_default"]
_RESULT = ["match_id", "date", "first_seen", "home", "away", "status", "home_score", "away_score"]


class PastRuns:
    """The runs of one model on one season, up to `head`, beside the matches as they now stand."""

    def __init__(self, store: Store, scope: Scope, head: FitCommit | None) -> None:
        self.store, self.scope, self.head = store, scope, head
        self._matches_scope = Scope("matches", scope.competition, scope.season)
        # They are read afresh, in case an ingest has run since this fit began.
        self.matches = store.load(store.head(self._matches_scope), "matches")
        self._first_false: dict[int, pd.Timestamp] = {}

    def rows(self, table: str) -> pd.DataFrame:
        """Return a history's latest readable rows, without any that learnt a withdrawn result."""
        return next(self.versions(table))

    def versions(self, table: str) -> Iterator[pd.DataFrame]:
        """Yield a history as each commit had it, newest first, and last of all with no rows."""
        for commit in self._commits():
            with suppress(StoreError):
                rows = self.store.load(commit, table).drop(columns=_STAMPED_BY_THE_STORE)
                yield rows[~self._learnt_falsely(rows)] if self._is_suspect(commit) else rows
        yield self.store.load(None, table).drop(columns=_STAMPED_BY_THE_STORE)

    def listed_matches(self, table: str) -> set[str]:
        """Return the matches that have a row in the current commit, withdrawn or not."""
        with suppress(StoreError):
            return set(self.store.load(self.head, table, ["match_id"])["match_id"])
        return set()

    def scorelines(self, run_id: str, columns: list[str]) -> pa.Table:
        """Return a run's matrices. A backtest's run has none."""
        if self.head:
            with suppress(StoreError):
                own = replace(self.head, files=[run_key(run_id, "scorelines")])
                return self.store.load_arrow(own, "scorelines", columns)
        return self.store.load_arrow(None, "scorelines", columns)

    def _commits(self) -> Iterator[FitCommit]:
        for sequence in range(self.head.sequence if self.head else 0, 0, -1):
            yield self.store.record(self.scope.record_key(sequence))

    @cached_property
    def _runs(self) -> dict[str, FitRun]:
        runs = (commit.details.current for commit in self._commits())
        return {run.run_id: run for run in runs if run}

    def _is_suspect(self, commit: FitCommit) -> bool:
        run = commit.details.current
        return run is not None and pd.notna(self._first_false_day(run))

    def _learnt_falsely(self, rows: pd.DataFrame) -> pd.Series:
        # A backtest does not record which matches it saw, so it is judged by any run's.
        days = {run_id: self._first_false_day(run) for run_id, run in self._runs.items()}
        known = pd.Series(days, dtype="datetime64[ms]")
        first_false = known.reindex(rows["run_id"], fill_value=known.min()).to_numpy()
        return rows["as_of"] > first_false

    def _first_false_day(self, run: FitRun) -> pd.Timestamp:
        """Return the earliest day of a result that the run could see and that no longer stands."""
        sequence = run.matches_sequence
        if sequence not in self._first_false:
            self._first_false[sequence] = pd.NaT
            # Nothing can be said against a run whose matches are damaged.
            with suppress(StoreError):
                then = self.store.record(self._matches_scope.record_key(sequence))
                false = _withdrawn(self.store.load(then, "matches", _RESULT), self.matches)
                days = false["date"].fillna(false["first_seen"]).fillna(pd.Timestamp(1800, 1, 1))
                self._first_false[sequence] = days.min()
        return self._first_false[sequence]


def _withdrawn(then: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    """Return the results that are gone or changed. A new name, date or award changes none."""
    results = then[then["status"] == "played"]
    stands = results["match_id"].isin(now["match_id"][now["status"] == "awarded"])
    for same in ["match_id"], ["home", "away"], ["date", "home"], ["date", "away"]:
        key = [*same, "home_score", "away_score"]
        stands |= pd.MultiIndex.from_frame(results[key]).isin(pd.MultiIndex.from_frame(now[key]))
    return results[~stands]
