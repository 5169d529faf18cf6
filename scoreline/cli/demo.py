"""The command that a new user runs first."""

import os
import shlex
from typing import Annotated

from cyclopts import Parameter

from scoreline.cli.output import say
from scoreline.flows.server import run_flow

_FIXTURES_SHOWN = 15


def demo(
    *,
    store: Annotated[
        str | None, Parameter(help="Default: SCORELINE_STORE, or ./scoreline-demo.")
    ] = None,
) -> None:
    """Run the whole pipeline on built-in data, without scraping anything.

    It forecasts the 2017 Six Nations from 2016's real results, then half a season of a simulated
    football league with its play-offs and a what-if, then baseball run expectancy. The first run
    installs and compiles Stan.

    Example: scoreline demo
    """
    from scoreline.operations.setup import compiling
    from scoreline.settings import load_settings

    location = store or os.environ.get("SCORELINE_STORE") or "scoreline-demo"
    # The compiler takes longer than all the rest, so it starts before Prefect does.
    with compiling(load_settings().cache, "football", "rugby"):
        run = run_flow("demo", store=location)

    from scoreline.cli.baseball import show
    from scoreline.cli.standings import print_standings
    from scoreline.cli.summaries import print_forecasts
    from scoreline.competitions.stored import open_competition
    from scoreline.queries.listings import coming_fixtures
    from scoreline.queries.table import answer_table
    from scoreline.queries.what_if import computed_table
    from scoreline.storage.store import Store

    opened = Store(location)
    for fitted in run.fits:
        competition = open_competition(run.settings, fitted.competition)
        ahead = coming_fixtures(opened, competition).rows.head(_FIXTURES_SHOWN)
        print_forecasts(f"{competition.title} {fitted.season}: next fixtures", ahead)
        print_standings(competition.title, answer_table(opened, competition))
    supposed = f"{ahead['home'][0]} 0-3 {ahead['away'][0]}"
    print_standings(
        f"What if: {competition.title}",
        computed_table(run.settings, competition, supposed=[supposed]),
    )
    show(*run.baseball)
    say(f"Report: {run.report}", soft_wrap=True)
    where = f"--store {shlex.quote(opened.location)}"
    say(f"Try: scoreline predict six-nations wales england {where}", soft_wrap=True)


COMMANDS = [demo]
