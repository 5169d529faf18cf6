"""One declaration of a table drives its Arrow types, its validation and its documentation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scoreline.errors import StoreError

TEXT = pa.string()
INTEGER = pa.int32()
REAL = pa.float64()
FLAG = pa.bool_()
DATE = pa.date32()
INSTANT = pa.timestamp("us", tz="UTC")
_NULLABLE = {INTEGER: pd.Int32Dtype(), FLAG: pd.BooleanDtype()}

# Tables of one kind are committed together.
Kind = Literal["matches", "fits", "baseball"]


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    meaning: str
    nullable: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    kind: Kind
    one_row_per: str
    columns: tuple[Column, ...]
    # A notice that must travel with the data; it goes into each file's metadata.
    credit: str | None = None

    @cached_property
    def arrow_schema(self) -> pa.Schema:
        fields = [pa.field(column.name, column.type, column.nullable) for column in self.columns]
        return pa.schema(fields, metadata={"credit": self.credit} if self.credit else None)

    def to_arrow(self, rows: pd.DataFrame | pa.Table, **constants: object) -> pa.Table:
        """Cast and check `rows`. Columns that they lack come from `constants`, or are null."""
        names = rows.column_names if isinstance(rows, pa.Table) else list(rows.columns)
        if undeclared := set(names) - set(self.arrow_schema.names):
            raise StoreError(f"{self.name} has no column {', '.join(sorted(undeclared))}")
        arrays = []
        for column in self.columns:
            if column.name in names and len(rows):
                values = rows[column.name]
                array = values if isinstance(rows, pa.Table) else pa.array(values, from_pandas=True)
                array = array.cast(column.type)
            else:
                array = _repeated(pa.scalar(constants.get(column.name), column.type), len(rows))
            self._check(column, array)
            arrays.append(array)
        return pa.Table.from_arrays(arrays, schema=self.arrow_schema)

    def to_frame(self, rows: pa.Table) -> pd.DataFrame:
        """Return a frame in which dates are datetime64, and nullable columns keep their type."""
        frame = rows.to_pandas(date_as_object=False)
        for column in self.columns:
            if column.nullable and column.type in _NULLABLE and column.name in frame:
                frame[column.name] = rows[column.name].to_pandas(types_mapper=_NULLABLE.get)
        return frame

    def _check(self, column: Column, array: pa.Array | pa.ChunkedArray) -> None:
        if array.null_count and not column.nullable:
            raise StoreError(f"{self.name}.{column.name} must not be empty")
        if pa.types.is_floating(column.type) and pc.any(pc.equal(pc.abs(array), np.inf)).as_py():
            raise StoreError(f"{self.name}.{column.name} must be finite")


def _repeated(value: pa.Scalar, count: int) -> pa.ChunkedArray:
    """Return a column whose chunks share their memory, since draws can have millions of rows."""
    chunk = pa.repeat(value, min(count, 2**16))
    return pa.chunked_array([chunk] * (count // 2**16 + 1))[:count]


COMPETITION = Column("competition", TEXT, "The competition's short name, such as `j1`")
SEASON = Column("season", TEXT, "Such as `2018` or `2026-27`")
MATCH_ID = Column("match_id", TEXT, "Stable from fixture to result, and across sources")
TEAM = Column("team", TEXT, "The team's one name across seasons and sources")
MODEL_OUTPUT = (
    COMPETITION,
    SEASON,
    Column("model", TEXT, "The model's name"),
    Column("is_default", FLAG, "Whether this is the competition's default model"),
    Column("as_of", DATE, "Exclusive cut-off on the data: the day after the last result used"),
    Column("run_id", TEXT, "The run that made the row"),
)


def season_table(name: str, one_row_per: str, *columns: Column) -> Table:
    """Declare a table that is committed with a season's matches."""
    return Table(name, "matches", one_row_per, (COMPETITION, SEASON, *columns))


def fit_table(name: str, one_row_per: str, *columns: Column) -> Table:
    """Declare a table that is committed with a model's fit."""
    return Table(name, "fits", one_row_per, (*MODEL_OUTPUT, *columns))
