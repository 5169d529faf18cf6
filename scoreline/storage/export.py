"""Copies the current tables out as one self-contained file each."""

import codecs
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from scoreline.errors import InputError, StoreError
from scoreline.storage.commits import Commit, Scope
from scoreline.storage.schemas import TABLES, table_named
from scoreline.storage.schemas.declaration import Table
from scoreline.storage.schemas.matches import SOURCE_MATCHES
from scoreline.storage.store import Store, parquet_options, preferred

FileFormat = Literal["parquet", "csv"]

# Spreadsheets run a cell that starts like this, even one in quotes.
FORMULA_START = "^([\\s\u3000]*[=+\\-@＝＋－＠]|[\t\r])"


class TablePart(NamedTuple):
    """One current commit's share of a table."""

    commit: Commit
    is_default: bool


def export_files(
    store: Store, folder: Path, file_format: FileFormat = "parquet", tables: Iterable[str] = ()
) -> dict[Path, int]:
    """Write every model's current run, one season at a time, and return the rows by file."""
    parts, paths = current_parts(store, tables_to_export(tables)), {}
    for table in parts:
        path = folder / f"{table.name}.{file_format}"
        # A table that has been emptied must not leave its last export looking current.
        if _is_export_of(table, path) or (parts[table] and not path.exists()):
            paths[table] = path
        elif parts[table]:
            raise InputError(
                f"{path} is in the way, and is not an earlier export; "
                "move it, or choose another folder with --to"
            )

    written = {}
    for table, path in paths.items():
        rows = (load_part(store, part, table.name) for part in parts[table])
        written[path] = _replace(path, file_format, table.arrow_schema, rows)
    return written


def tables_to_export(names: Iterable[str]) -> list[Table]:
    """Return the named tables, or with no names, all but ingest's working copy of its sources."""
    declared = [table_named(name) for name in names]
    declared = declared or [table for table in TABLES.values() if table is not SOURCE_MATCHES]
    # Retrosheet's notice goes wherever its data does.
    if any(table.kind == "baseball" for table in declared):
        declared.append(table_named("baseball_sources"))
    return list(dict.fromkeys(declared))


def current_parts(store: Store, tables: list[Table]) -> dict[Table, list[TablePart]]:
    """List each table's parts from one reading of the commits, so that the tables agree."""
    kinds = {table.kind for table in tables}
    heads = [head for kind in kinds for head in store.heads(kind)]
    # A store whose every season was withdrawn still empties its export.
    if not heads and not any(store.record_keys(Scope(kind).folder) for kind in kinds):
        raise InputError(f"{store.location} has nothing to export; run: scoreline nightly")
    parts = {}
    for table in tables:
        commits = [head for head in heads if table.name in head.tables]
        # A model that used to be the default must not be counted beside its successor.
        chosen = {commit.key for commit in preferred(commits) if commit.is_default}
        parts[table] = [TablePart(commit, commit.key in chosen) for commit in commits]
    return parts


def load_part(store: Store, part: TablePart, table: str) -> pa.Table:
    rows = store.load_arrow(part.commit, table)
    if part.commit.kind != "fits":
        return rows
    position = rows.schema.get_field_index("is_default")
    return rows.set_column(position, rows.field(position), pa.repeat(part.is_default, len(rows)))


def _is_export_of(table: Table, path: Path) -> bool:
    """Return whether the file has the table's columns, apart from any that were added since."""
    try:
        if path.suffix == ".parquet":
            names = set(pq.read_schema(path).names)
        else:
            with path.open(encoding="utf-8-sig") as file:
                names = {name.strip('"') for name in file.readline().strip().split(",")}
    except (OSError, ValueError):
        return False
    required = {column.name for column in table.columns if not column.nullable}
    return required <= names <= set(table.arrow_schema.names)


def _replace(
    path: Path, file_format: FileFormat, schema: pa.Schema, parts: Iterable[pa.Table]
) -> int:
    """Write the file whole or not at all, and return its number of rows."""
    partial, count = path.with_name(f".{uuid.uuid4().hex}.partial"), 0
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file, _writer(file, file_format, schema) as writer:
                for rows in parts:
                    writer.write_table(_without_formulas(rows) if file_format == "csv" else rows)
                    count += len(rows)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from error
    return count


def _writer(
    file: BinaryIO, file_format: FileFormat, schema: pa.Schema
) -> pq.ParquetWriter | csv.CSVWriter:
    if file_format == "parquet":
        return pq.ParquetWriter(file, schema, **parquet_options(schema))
    # Excel reads UTF-8 only after a byte-order mark.
    file.write(codecs.BOM_UTF8)
    return csv.CSVWriter(file, schema)


def _without_formulas(rows: pa.Table) -> pa.Table:
    """Put an apostrophe before each text that a spreadsheet would run."""
    for position, field in enumerate(rows.schema):
        if pa.types.is_string(field.type):
            texts = rows[position].combine_chunks().dictionary_encode()
            safe = pc.replace_substring_regex(texts.dictionary, FORMULA_START, r"'\1")
            rows = rows.set_column(position, field, safe.take(texts.indices))
    return rows
