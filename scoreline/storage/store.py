"""Publishes and reads tables. Files never change, and a commit record is written last."""

import datetime as dt
import json
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from scoreline.errors import StoreError
from scoreline.storage.commits import (
    BaseballCommit,
    Change,
    Commit,
    FitCommit,
    MatchesCommit,
    Scope,
    commit_from,
    new_run_id,
    run_key,
)
from scoreline.storage.files import open_files
from scoreline.storage.schemas import table_named
from scoreline.storage.schemas.declaration import Kind
from scoreline.storage.sql import duckdb_script

# Format 2 has columns and commit fields that 1 lacks. They read as empty, so no data is rewritten.
FORMAT_VERSION = 2
ALL_MODELS = "all"
_FORMAT_KEY = "scoreline.json"
_SCRIPTS = ("current.sql", "live.sql")
# A run's draws take about as long to encode as all its other tables.
_ENCODERS = 2
_COMMIT_ATTEMPTS = 50
_RECORD = re.compile(r"/\d{8}\.json$")
# A writer that sleeps longer between its files and its commit starts again, so `prune` is safe.
LONGEST_WRITE_SECONDS = 1800

T = TypeVar("T")
R = TypeVar("R")


class Store:
    """A folder or an `s3://` URL. Opening one writes nothing."""

    def __init__(self, location: str | Path) -> None:
        self.files = open_files(str(location))
        self.location = self.files.location
        version = self.read_json(_FORMAT_KEY, lambda marker: int(marker["format"]))
        self.exists = version is not None
        self._version, self._is_initialised = version, False
        if version is not None and version > FORMAT_VERSION:
            raise StoreError(
                f"the store {self.location} has format {version} and this scoreline "
                f"reads up to format {FORMAT_VERSION}; upgrade scoreline"
            )

    def read(
        self,
        table: str,
        competition: str | None = None,
        season: str | None = None,
        model: str | None = None,
    ) -> pd.DataFrame:
        """Return a table's current rows, from the default model, a named one, or "all"."""
        return table_named(table).to_frame(self.read_arrow(table, competition, season, model))

    def read_arrow(
        self,
        table: str,
        competition: str | None = None,
        season: str | None = None,
        model: str | None = None,
    ) -> pa.Table:
        return self._joined(self.current(table, competition, season, model), table)

    def current(
        self,
        table: str,
        competition: str | None = None,
        season: str | None = None,
        model: str | None = None,
    ) -> list[Commit]:
        """Return the commits behind `read`. Load several tables from one to see a single run."""
        kind = table_named(table).kind
        commits = [head for head in self.heads(kind, competition, season) if table in head.tables]
        if kind != "fits" or model == ALL_MODELS:
            return commits
        if model is not None:
            return [commit for commit in commits if commit.model == model]
        return preferred(commits)

    @overload
    def heads(
        self, kind: Literal["matches"], competition: str | None = None, season: str | None = None
    ) -> list[MatchesCommit]: ...
    @overload
    def heads(
        self, kind: Literal["fits"], competition: str | None = None, season: str | None = None
    ) -> list[FitCommit]: ...
    @overload
    def heads(
        self, kind: Literal["baseball"], competition: str | None = None, season: str | None = None
    ) -> list[BaseballCommit]: ...
    def heads(
        self, kind: Kind, competition: str | None = None, season: str | None = None
    ) -> list[Any]:
        """Return the current commit of every scope that matches."""
        season = None if season is None else str(season)
        folder = Scope(kind, competition, season if competition else None).folder
        latest = {key.rpartition("/")[0]: key for key in self.record_keys(folder)}
        commits = filter(_unless_withdrawn, self.each(self.record, latest.values()))
        return [commit for commit in commits if season is None or commit.season == season]

    def head(self, scope: Scope) -> Commit | None:
        """Return the scope's current commit, or None if it has none or was withdrawn."""
        return _unless_withdrawn(self._last_record(scope))

    def _last_record(self, scope: Scope) -> Commit | None:
        keys = self.record_keys(scope.folder)
        return self.record(keys[-1]) if keys else None

    def record_keys(self, folder: str) -> list[str]:
        return sorted(filter(_RECORD.search, self.files.keys(folder)))

    def record(self, key: str) -> Commit:
        if (commit := self.read_json(key, commit_from)) is None:
            raise StoreError(f"{self.location}/{key} is missing; restore it")
        return commit

    def each(self, request: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Apply `request` to each item, several at a time if the store is across a network."""
        if self.files.concurrency == 1:
            return list(map(request, items))
        with ThreadPoolExecutor(self.files.concurrency) as threads:
            return list(threads.map(request, items))

    def load(
        self, commit: Commit | None, table: str, columns: list[str] | None = None
    ) -> pd.DataFrame:
        """Return one table as of `commit`, with no rows if the commit does not have it."""
        return table_named(table).to_frame(self.load_arrow(commit, table, columns))

    def load_all(self, commits: Iterable[Commit | None], table: str) -> pd.DataFrame:
        """Return one table's rows from each of `commits` in turn."""
        return table_named(table).to_frame(self._joined(commits, table))

    def _joined(self, commits: Iterable[Commit | None], table: str) -> pa.Table:
        parts = self.each(lambda commit: self.load_arrow(commit, table), commits)
        return pa.concat_tables(parts or [self.load_arrow(None, table)])

    def load_arrow(
        self, commit: Commit | None, table: str, columns: list[str] | None = None
    ) -> pa.Table:
        schema = table_named(table).arrow_schema
        if commit is None or table not in commit.tables:
            return schema.empty_table().select(columns or schema.names)
        key = commit.tables[table]
        if (content := self.files.read(key)) is None:
            raise StoreError(f"{self.location}/{key} is missing: it was pruned or deleted")
        try:
            rows = pq.ParquetFile(pa.BufferReader(content)).read(columns, use_threads=False)
        except (pa.ArrowException, OSError) as error:
            raise StoreError(f"{self.location}/{key} is damaged; restore it") from error
        # A file has none of the columns that were declared after it was written.
        for name in columns or schema.names:
            if name not in rows.schema.names:
                field = schema.field(name)
                rows = rows.append_column(field, pa.nulls(len(rows), field.type))
        return rows.select(columns or schema.names)

    def damaged(self, commit: Commit) -> list[str]:
        """Return the commit's tables whose files are missing, cut short or overwritten.

        Only each file's end is read, so damage further inside shows when the table is loaded.
        """
        whole = self.each(self._has_footer, commit.tables.values())
        return [table for table, is_whole in zip(commit.tables, whole, strict=True) if not is_whole]

    def _has_footer(self, key: str) -> bool:
        # A Parquet file ends with its footer, the footer's length in four bytes, and `PAR1`.
        end = self.files.tail(key, 8)
        footer = self.files.tail(key, 8 + int.from_bytes(end[:4], "little"))
        try:
            pq.read_metadata(pa.BufferReader(footer))
        except (pa.ArrowException, OSError):
            return False
        return True

    def run_location(self, run_id: str) -> str:
        return f"{self.location}/runs/{run_id}"

    def update(
        self, scope: Scope, decide: Callable[[Commit | None, str], Change | None]
    ) -> Commit | None:
        """Commit what `decide(current commit, run id)` returns, or nothing if it returns None.

        When another writer commits first, `decide` is asked again, so neither's work is lost.
        """
        for _ in range(_COMMIT_ATTEMPTS):
            parent, run_id = self._last_record(scope), new_run_id()
            if (change := decide(_unless_withdrawn(parent), run_id)) is None:
                return None
            deadline = time.time() + LONGEST_WRITE_SECONDS
            commit = self._write_run(scope, parent, run_id, change)
            if time.time() < deadline and self.files.create(commit.key, commit.to_json()):
                return commit
        raise StoreError(f"other writers kept committing to {scope.folder}; try again")

    def withdraw(self, scope: Scope) -> bool:
        """Leave the scope with nothing current, and return whether it had anything."""
        emptied = self.update(scope, lambda head, _: Change({}, "", head.details) if head else None)
        return emptied is not None

    def initialise(self) -> None:
        """Create the store, or bring its scripts and format up to date. Call before any write."""
        if self._is_initialised:
            return
        marker = json.dumps({"format": FORMAT_VERSION}).encode()
        # The first write is conditional, so a server that cannot do that is refused at once.
        write = self.files.replace if self.exists else self.files.create
        for name in _SCRIPTS:
            if self.files.read(name) != (script := duckdb_script(name, FORMAT_VERSION)):
                write(name, script)
        # The marker goes last, since the old format's script refuses the new number.
        if self._version != FORMAT_VERSION:
            write(_FORMAT_KEY, marker)
        self.exists = self._is_initialised = True

    def _write_run(
        self, scope: Scope, parent: Commit | None, run_id: str, change: Change
    ) -> Commit:
        constants = {
            **scope._asdict(),
            "run_id": run_id,
            "is_default": change.is_default,
            **change.constants,
        }
        checked = {
            run_key(run_id, name): table_named(name).to_arrow(rows, **constants)
            for name, rows in {**change.aside, **change.tables}.items()
        }
        with ThreadPoolExecutor(_ENCODERS) as threads:
            encoded = dict(zip(checked, threads.map(_parquet_bytes, checked.values()), strict=True))
        self.initialise()
        try:
            self.each(lambda key: self.files.replace(key, encoded[key]), checked)
        except StoreError:
            # On a full disk, the space is needed to record the failure.
            with suppress(StoreError):
                self.each(self.files.delete, checked)
            raise
        inherited = parent.tables if parent else {}
        files = {name: key for name, key in inherited.items() if name in change.kept}
        files |= {name: run_key(run_id, name) for name in change.tables}
        return Commit(
            **scope._asdict(),
            sequence=parent.sequence + 1 if parent else 1,
            run_id=run_id,
            committed_at=dt.datetime.now(dt.UTC).isoformat(timespec="microseconds"),
            fingerprint=change.fingerprint,
            is_default=change.is_default,
            files=list(files.values()),
            written=list(checked),
            details=change.details,
        )

    def read_json(self, key: str, build: Callable[[Any], R]) -> R | None:
        content = self.files.read(key)
        try:
            return None if content is None else build(json.loads(content))
        except (ValueError, TypeError, KeyError) as error:
            raise StoreError(f"{self.location}/{key} is damaged; restore it") from error


def _unless_withdrawn(commit: Commit | None) -> Commit | None:
    return commit if commit and (commit.files or commit.written) else None


def preferred(commits: list[Commit]) -> list[Commit]:
    """Pick each season's default model or, until that is fitted, its latest other model."""
    ranked = sorted(commits, key=lambda commit: (commit.is_default, commit.committed_at))
    chosen = {(commit.competition, commit.season): commit for commit in ranked}
    return sorted(chosen.values(), key=lambda commit: commit.key)


def parquet_options(schema: pa.Schema) -> dict[str, Any]:
    # Dictionaries only slow down columns of unique floats.
    repetitive = [field.name for field in schema if not pa.types.is_floating(field.type)]
    return {"compression": "zstd", "use_dictionary": repetitive}


def _parquet_bytes(rows: pa.Table) -> bytes:
    buffer = pa.BufferOutputStream()
    pq.write_table(rows, buffer, **parquet_options(rows.schema))
    return buffer.getvalue().to_pybytes()
