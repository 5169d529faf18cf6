"""Commands for whoever keeps the pipeline running."""

from dataclasses import asdict

from scoreline.cli.options import JsonOption, StoreOption
from scoreline.cli.output import print_json, print_table, say
from scoreline.errors import InputError


def status(
    *names: str,
    max_age_hours: float = 30,
    overdue_days: float = 7,
    forget: bool = False,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> int:
    """Show what is current, what is stale and why. Exits with 0 only if nothing is stale.

    Example: scoreline status j1 --json

    Parameters
    ----------
    names
        Competitions, or baseball. Default: all in the store.
    max_age_hours
        How long ago nightly may have last run.
    overdue_days
        How long after a fixture its result may still be missing.
    forget
        Drop the recorded runs and failures of NAMES, when you no longer follow them.
    """
    from scoreline.operations import status as step
    from scoreline.settings import load_settings

    settings = load_settings(store)
    if forget:
        if not names:
            raise InputError("--forget needs the name of a competition")
        step.forget(settings, names)
        return 0
    found = step.status(settings, max_age_hours, names, overdue_days)
    is_stale = any(each.problems for each in found)
    if as_json:
        rows = [{"stale": bool(each.problems), **asdict(each)} for each in found]
        print_json({"stale": is_stale, "competitions": rows})
        return int(is_stale)
    print_table(
        "Status",
        ["Name", "Season", "Model", "As of", "Last run (UTC)", ""],
        [
            (
                *(value or "" for value in (each.name, each.season, each.model, each.as_of)),
                (each.checked_at or "")[:16].replace("T", " "),
                each.state + ", running" * each.running,
            )
            for each in found
        ],
        left=range(6),
    )
    lines = [f"{each.name} is stale: {problem}" for each in found for problem in each.problems]
    lines += [f"{each.name}: {notice}" for each in found for notice in each.notices]
    for line in lines:
        say(line, soft_wrap=True)
    return int(is_stale)


def prune(*, grace_days: float = 7, dry_run: bool = False, store: StoreOption = None) -> None:
    """Remove superseded draws and uncommitted files. Current runs and forecast history stay.

    Example: scoreline prune --grace-days 30

    Parameters
    ----------
    grace_days
        How long draws outlive their replacement. Uncommitted files always get an hour.
    dry_run
        Only say what would be removed.
    """
    from scoreline.operations.prune import prune as step
    from scoreline.settings import load_settings

    step(load_settings(store), grace_days, dry_run)


def serve(*, port: int = 4200, store: StoreOption = None) -> None:
    """Run the schedules on this machine, with Prefect's UI on loopback, until Ctrl-C.

    It follows the competitions in SCORELINE_FOLLOW.

    Example: scoreline serve --port 4300

    Parameters
    ----------
    port
        The port of the UI and its API.
    """
    from scoreline.flows.serve import serve_schedules
    from scoreline.settings import load_settings

    serve_schedules(load_settings(store), port)


def setup() -> None:
    """Install Stan and compile every model, for an image or a CI cache.

    Otherwise the first fit with each model does so. It is kept in SCORELINE_CACHE.

    Example: scoreline setup
    """
    from scoreline.operations.setup import compile_every_program
    from scoreline.settings import load_settings

    cache = load_settings().cache
    say(f"{len(compile_every_program(cache))} Stan programs are ready in {cache}")


COMMANDS = [status, prune, serve, setup]
