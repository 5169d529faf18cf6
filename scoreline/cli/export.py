"""The command that copies the current tables out of a store."""

import re
from pathlib import Path
from typing import Literal

from scoreline.cli.options import StoreOption
from scoreline.cli.output import print_table
from scoreline.errors import InputError


def export(
    *,
    to: str | None = None,
    format: Literal["parquet", "csv"] = "parquet",
    table: list[str] | None = None,
    store: StoreOption = None,
) -> None:
    """Copy every model's current run to files or to a database.

    Example: scoreline export --to tables --format csv --table forecasts

    Parameters
    ----------
    to
        A folder, postgresql://USER@HOST/DATABASE or sqlite:///PATH. By default, SCORELINE_EXPORT.
    format
        The kind of file to write in a folder. CSV files open in Excel.
    table
        Only this table. Repeat it for several.
    """
    from scoreline.settings import load_settings
    from scoreline.storage.database import export_database
    from scoreline.storage.export import export_files
    from scoreline.storage.store import Store

    settings = load_settings(store)
    source, names = Store(settings.store), table or ()
    # A mistyped URL must not become a folder that is named after its password.
    if to and not re.search(r"://|^(postgres|sqlite)[\w+]*:|:.*@|password=", to):
        written = export_files(source, Path(to).expanduser(), format, names)
        print_table("Exported", ["File", "Rows"], [(path, f"{n:,}") for path, n in written.items()])
    elif url := to or (settings.export and settings.export.get_secret_value()):
        sent = export_database(source, url, names)
        print_table("Exported", ["Table", "Rows sent"], [(k, f"{n:,}") for k, n in sent.items()])
    else:
        raise InputError("give a folder or a database with --to, or set SCORELINE_EXPORT")


COMMANDS = [export]
