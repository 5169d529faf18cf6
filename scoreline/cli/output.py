"""Prints results to standard output, and progress to standard error."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table

if TYPE_CHECKING:
    import pandas as pd

# Names come from pages and files, so they are never markup. Piped output is never wrapped.
console = Console(
    markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000
)

_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def one_line(text: object) -> str:
    """Return the text as one line that cannot drive the terminal."""
    return str(text).translate(_CONTROL_CHARACTERS)


def say(text: object, **options: Any) -> None:
    console.print(one_line(text), **options)


def print_table(
    title: str, headers: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)
) -> None:
    """Print a table whose columns align right, apart from those whose positions are in `left`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        table.add_column(one_line(header), justify="left" if position in left else "right")
    for row in rows:
        table.add_row(*map(one_line, row))
    say(title, style="bold")
    console.print(table)
    console.print()


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, default=str, allow_nan=False))


def records(frame: "pd.DataFrame") -> list[dict[str, object]]:
    """Return the rows for JSON, with null for what is missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


class _OneLineFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return one_line(record.getMessage())


def show_progress() -> None:
    """Print a line for each finished piece of work, on a terminal or in a log file alike."""
    logger = logging.getLogger("scoreline")
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLineFormatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
