"""Commands that run a Prefect flow. Arguments are checked before the slow server starts."""

from scoreline.cli.options import (
    CompetitionArgument,
    JsonOption,
    ModelOption,
    SeasonsOption,
    StoreOption,
    opened,
)
from scoreline.flows.server import run_flow


def nightly(*competitions: str, model: ModelOption = None, store: StoreOption = None) -> None:
    """Scrape the current seasons, refit what changed, and publish.

    Example: scoreline nightly j1 premier-league

    Parameters
    ----------
    competitions
        Default: SCORELINE_FOLLOW, which is j1 and six-nations.
    """
    fits = run_flow("nightly", list(competitions), model, store=store)
    from scoreline.cli.summaries import print_fits

    print_fits(fits)


def backfill(
    competition: CompetitionArgument,
    /,
    *,
    seasons: SeasonsOption,
    model: ModelOption = None,
    store: StoreOption = None,
) -> None:
    """Scrape and refit past seasons, oldest first. It resumes where it stopped.

    Example: scoreline backfill j1 --seasons 2015..2018 --model home-edge
    """
    from scoreline.cli.summaries import print_fits
    from scoreline.models import model_named

    _, chosen = opened(competition, store)
    chosen.seasons(seasons)
    if model:
        model_named(model, chosen.sport)
    print_fits(run_flow("backfill", competition, seasons, model, store=store))


def backtest(
    competition: str,
    /,
    *,
    seasons: SeasonsOption,
    model: list[str] | None = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Refit every Monday on earlier matches only, and score each week's forecasts.

    Example: scoreline backtest j1 --seasons 2019..2025 --model market --model dynamic

    Parameters
    ----------
    competition
        One whose matches are stored, with the seasons before these.
    model
        Default: the competition's. Repeat it to compare others with the first.
    """
    from scoreline.cli.output import print_json, records
    from scoreline.cli.summaries import print_backtest
    from scoreline.fitting.backtest import backtest_scope, stored_backtests
    from scoreline.forecast.scoring import compare

    settings, chosen = opened(competition, store)
    wanted, models = backtest_scope(settings, chosen, seasons, model)
    run_flow("backtest", competition, seasons, models, store=store)
    comparison = compare(stored_backtests(settings, chosen, wanted, models))
    if as_json:
        print_json(records(comparison))
    else:
        print_backtest(f"{chosen.title} {seasons}", comparison)


COMMANDS = [nightly, backfill, backtest]
