"""Finds ratings that put several leagues' clubs on one scale, computing any that are not stored."""

import datetime as dt
from collections.abc import Iterator

from scoreline.competitions.catalogue import competition_names
from scoreline.competitions.competition import Competition
from scoreline.competitions.season_names import season_order
from scoreline.competitions.stored import one_season, open_competition
from scoreline.models import model_name
from scoreline.queries.runs import RunRatings, computed_ratings, planned_fit, published_ratings
from scoreline.settings import Settings
from scoreline.storage.store import Store


def pools_around(settings: Settings, member: Competition) -> list[Competition]:
    """Return the pools that join a league or cup to another that is stored, the smallest first."""
    others = {head.competition for head in Store(settings.store).heads("matches")} - {member.name}
    pools = []
    for name in set(competition_names(settings.competitions)) - others:
        pool = open_competition(settings, name)
        ratings = pool.declared.ratings
        if (
            ratings.is_pool
            and member.name in ratings.competitions
            and others & {*ratings.competitions}
        ):
            pools.append(pool)
    return sorted(pools, key=lambda pool: (len(pool.declared.ratings.competitions), pool.name))


def pool_ratings(
    settings: Settings,
    pool: Competition,
    season: str | None = None,
    model: str | None = None,
    date: dt.date | None = None,
    not_before: dt.date = dt.date.min,
) -> Iterator[RunRatings]:
    """Yield the published ratings, and then those that the stored matches give. Nothing is written.

    Published ratings are left out if they are older than `not_before`, or know results from `date`.
    """
    store, season = Store(settings.store), season and one_season(pool, season)
    if fits := store.current("draws", pool.name, season, model and model_name(model)):
        fit = max(fits, key=lambda fit: season_order(fit.season))
        if not_before <= fit.details.run.as_of <= (date or dt.date.max):
            yield published_ratings(store, fit)
    yield computed_ratings(planned_fit(settings, pool, season, model, date))
