"""Keeps a copy of the current tables in PostgreSQL or SQLite, for dashboards."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from scoreline.errors import StoreError
from scoreline.settings import Settings
from scoreline.storage.connections import Database, transaction
from scoreline.storage.export import TablePart, current_parts, load_part, tables_to_export
from scoreline.storage.schemas.declaration import Table
from scoreline.storage.sql import SQL_TYPES
from scoreline.storage.store import Store

log = logging.getLogger(__name__)

# This table lists the store's files that the database holds, so that none is sent twice.
LEDGER = "scoreline_exported"
_SCOPE_COLUMNS = ("competition", "season", "model")


class _Entry(NamedTuple):
    """A row of the ledger. One with only a table's name says that the table is ours."""

    table_name: str
    competition: str = ""
    season: str = ""
    model: str = ""
    version: str = ""


def export_if_set(settings: Settings) -> None:
    """Bring the database that `SCORELINE_EXPORT` names up to date, if there is one."""
    store = Store(settings.store)
    if settings.export and store.record_keys("commits"):
        sent = export_database(store, settings.export.get_secret_value())
        log.info("Exported %s changed rows to the database", f"{sum(sent.values()):,}")


def export_database(store: Store, url: str, tables: Iterable[str] = ()) -> dict[str, int]:
    """Make the database match the store in one transaction, and return the rows sent by table."""
    declared = tables_to_export(tables)
    with transaction(url) as database:
        columns = ", ".join(f"{name} TEXT NOT NULL" for name in _Entry._fields)
        database.run(f"CREATE TABLE IF NOT EXISTS {LEDGER} ({columns})")
        # The store is read only now, so an export that waited its turn cannot send older runs.
        parts = current_parts(store, declared)
        ledger = {_Entry(*row) for row in database.rows(f"SELECT * FROM {LEDGER}")}
        return {
            table.name: _update(database, store, table, parts[table], ledger) for table in declared
        }


def _update(
    database: Database, store: Store, table: Table, parts: list[TablePart], ledger: set[_Entry]
) -> int:
    owned = _Entry(table.name)
    existing = database.columns(table.name)
    if existing and owned not in ledger:
        raise StoreError(
            f"the database already has a table {table.name} that scoreline did not make, so "
            "nothing was exported; export to a database or schema of its own"
        )
    _declare(database, table, existing)
    held = {entry for entry in ledger if entry.table_name == table.name} if existing else set()
    wanted = {_entry(table, part): part for part in parts}
    if held == {owned, *wanted}:
        return 0
    scope = _scope_columns(table)
    for entry in held - {owned, *wanted}:
        database.delete(table.name, {name: getattr(entry, name) for name in scope})
    sent = 0
    for entry, part in wanted.items():
        if entry not in held:
            sent += database.append(table.name, load_part(store, part, table.name))
    database.delete(LEDGER, {"table_name": table.name})
    database.append(LEDGER, pa.Table.from_pylist([each._asdict() for each in (owned, *wanted)]))
    return sent


def _declare(database: Database, table: Table, existing: set[str]) -> None:
    """Create the table or add its new columns. It is never dropped, so users' views last."""
    missing = [
        f'"{column.name}" {SQL_TYPES[column.type]}'
        for column in table.columns
        if column.name not in existing
    ]
    if existing:
        for column in missing:
            database.run(f'ALTER TABLE "{table.name}" ADD COLUMN {column}')
    else:
        database.run(f'CREATE TABLE "{table.name}" ({", ".join(missing)})')
        scope = ", ".join(_scope_columns(table))
        database.run(f'CREATE INDEX "scoreline_{table.name}" ON "{table.name}" ({scope})')


def _scope_columns(table: Table) -> tuple[str, ...]:
    """Return the columns that tell which commit a row came from."""
    by_kind = {"matches": _SCOPE_COLUMNS[:2], "fits": _SCOPE_COLUMNS, "baseball": ("season",)}
    return by_kind[table.kind]


def _entry(table: Table, part: TablePart) -> _Entry:
    commit = part.commit
    version = commit.tables[table.name] + " default" * part.is_default
    return _Entry(table.name, commit.competition or "", commit.season, commit.model or "", version)
