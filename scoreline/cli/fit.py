"""The command that fits stored matches, with no Prefect server."""

import datetime as dt

from scoreline.cli.options import (
    CompetitionArgument,
    ModelOption,
    SeasonOption,
    StoreOption,
    opened,
)
from scoreline.cli.output import say
from scoreline.stan.convergence import measuring_apart


@measuring_apart()
def fit(
    competition: CompetitionArgument,
    /,
    *,
    season: SeasonOption = None,
    model: ModelOption = None,
    as_of: dt.date | None = None,
    store: StoreOption = None,
) -> None:
    """Fit stored matches and publish draws, ratings, matrices and projections.

    Example: scoreline fit j1 --season 2018 --model home-edge

    Parameters
    ----------
    as_of
        Use only results from before this day (YYYY-MM-DD).
    """
    from scoreline.cli.summaries import print_fits
    from scoreline.competitions.stored import latest_commit, one_season
    from scoreline.fitting.history import History
    from scoreline.fitting.refit import fit as fit_step
    from scoreline.fitting.refit import seasons_that_follow
    from scoreline.operations.mending import mend_matches
    from scoreline.storage.store import Store

    settings, chosen = opened(competition, store)
    stored = Store(settings.store)
    if chosen.declared.ratings.is_pool and (pooled := History(settings, chosen).seasons):
        season = one_season(chosen, season) if season else pooled[-1]
    else:
        season = latest_commit(stored, "matches", chosen, season).season
    mend_matches(settings, chosen, season)
    fitted = fit_step(settings, chosen, season, model, as_of)
    later = [] if as_of else seasons_that_follow(settings, chosen, season, model)
    refitted = [fit_step(settings, chosen, each, model) for each in later]
    print_fits([fitted, *(each for each in refitted if each.changed)])
    if not fitted.current:
        folder = stored.run_location(fitted.run_id)
        say(f"A run with later results stays current. This one is in {folder}")


COMMANDS = [fit]
