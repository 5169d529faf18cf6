"""Every published table, by name."""

from scoreline.errors import InputError
from scoreline.storage.schemas import baseball, fits, matches, standings
from scoreline.storage.schemas.declaration import Table

TABLES: dict[str, Table] = {
    table.name: table
    for module in (matches, standings, fits, baseball)
    for table in vars(module).values()
    if isinstance(table, Table)
}


def table_named(name: str) -> Table:
    if name not in TABLES:
        raise InputError(f"there is no table {name!r}; the tables are {', '.join(TABLES)}")
    return TABLES[name]
