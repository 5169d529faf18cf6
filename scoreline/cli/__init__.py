"""The `scoreline` command. Commands import what they need late, so that help is instant."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from cyclopts import App, CycloptsError, Parameter

import scoreline.tasks  # noqa: F401 (sets NumPy's and Prefect's defaults before either loads)
from scoreline.cli.output import one_line, show_progress
from scoreline.errors import ScorelineError, StanError
from scoreline.stan.processes import allow_stan, stop_stan

# Each lists its commands in `COMMANDS`, and the help shows them in this order.
_MODULES = ("demo", "flows", "baseball", "ingest", "fit", "export", "queries", "operate", "report")


def _version() -> str:
    from importlib.metadata import version

    return version("scoreline")


def build_app() -> App:
    app = App(
        name="scoreline",
        help="Bayesian sports forecasts, from results pages to Parquet. Start with: scoreline demo",
        default_parameter=Parameter(negative=()),
        help_format="plaintext",
        version=_version,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    modules = [import_module(f"{__name__}.{name}") for name in _MODULES]
    for position, command in enumerate(each for module in modules for each in module.COMMANDS):
        app.command(command, sort_key=position)
    return app


def main(arguments: list[str] | None = None) -> int:
    # Prefect's own log, tracebacks included, goes to its UI and not the terminal.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    # Names are in any script, whatever the locale of a cron job or a service.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    show_progress()
    # Searching the libraries' objects for garbage, above all at exit, takes a fifth of a query.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        with _stopping_on_signals():
            return build_app()(arguments, print_error=False, exit_on_error=False) or 0
    except CycloptsError as error:
        return _fail(error, 2)
    except ScorelineError as error:
        return _fail(error, 1)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if os.environ.get("SCORELINE_DEBUG"):
            raise
        return _fail(f"{type(error).__name__}: {error} (SCORELINE_DEBUG=1 shows where)", 1)


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    def interrupt(*_: object) -> None:
        stop_stan()
        raise KeyboardInterrupt

    allow_stan()
    # A signal that is ignored, as under nohup, stays ignored.
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _fail(reason: object, status: int) -> int:
    # Stan's own message points at the fault from the line below it.
    lines = str(reason).splitlines() if isinstance(reason, StanError) else [reason]
    print("error:", "\n".join(map(one_line, lines)), file=sys.stderr)
    return status
