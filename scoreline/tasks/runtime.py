"""How every task is declared. Tasks take and return only values that pickle, for Dask."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from socket import gethostname
from typing import Any, ParamSpec, TypeVar

from prefect import Task, get_run_logger
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import MissingContextError
from prefect.states import State

from scoreline.errors import StoreError
from scoreline.settings import Settings, load_settings
from scoreline.storage.store import Store

P = ParamSpec("P")
R = TypeVar("R")


def step_task(run_name: str) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Declare a task whose first parameter is `settings`. `run_name` may use any parameter."""

    def declare(step: Any) -> Any:
        @wraps(step)
        def on_this_machine(settings: Settings, *args: Any, **kwargs: Any) -> Any:
            return step(_local(settings), *args, **kwargs)

        # The store's fingerprints decide what to redo; Prefect's cache cannot see Stan files.
        return Task(
            on_this_machine,
            task_run_name=run_name,
            cache_policy=NO_CACHE,
            persist_result=False,
            retries=1,
            retry_delay_seconds=1,
            retry_condition_fn=_is_store_error,
        )

    return declare


def _local(settings: Settings) -> Settings:
    """Return the settings with this machine's own cache, or fail if it cannot see the store."""
    if not Store(settings.store).exists:
        raise StoreError(f"{gethostname()} cannot see the store {settings.store}; use an s3:// URL")
    return settings.model_copy(update={"cache": load_settings().cache})


def _is_store_error(task: Any, task_run: Any, state: State) -> bool:
    """Return whether the store failed. Only that is retried, as requests and fits have retries."""
    return isinstance(state.data, StoreError)


class _RunLogHandler(logging.Handler):
    """Shows the steps' progress in the log of the run that they belong to."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(MissingContextError):
            get_run_logger().log(record.levelno, "%s", record.getMessage())


_logger = logging.getLogger("scoreline")
_logger.addHandler(_RunLogHandler())
_logger.setLevel(logging.INFO)
_logger.propagate = False
