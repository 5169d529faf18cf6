"""Computes a table that is not stored: on an earlier day, or after supposed results."""

import datetime as dt
from collections.abc import Sequence

import numpy as np

from scoreline.competitions.competition import Competition
from scoreline.competitions.stored import latest_commit, table_rules
from scoreline.errors import NoTable
from scoreline.fitting.cutoffs import matches_as_of
from scoreline.league.projections import SEASONS, project
from scoreline.models import stored_model
from scoreline.queries.runs import (
    computed_ratings,
    latest_fit,
    planned_fit,
    published_ratings,
    season_on,
)
from scoreline.queries.supposed import with_supposed
from scoreline.queries.table import TableAnswer, real_tables, table_answer
from scoreline.settings import Settings
from scoreline.storage.store import Store


def computed_table(
    settings: Settings,
    competition: Competition,
    season: str | None = None,
    model: str | None = None,
    as_of: dt.date | None = None,
    supposed: Sequence[str] = (),
) -> TableAnswer:
    """Return the table and its chances before the day `as_of`, after any `supposed` results.

    Supposed results change the table but not the ratings. Nothing is written to the store.
    """
    store = Store(settings.store)
    season = season or season_on(store, competition, as_of)
    commit = latest_commit(store, "matches", competition, season)
    season, rules = commit.season, table_rules(competition, commit)
    if as_of is None and store.current("draws", competition.name, season):
        fit = latest_fit(store, competition, season, model)
        ratings, matches = published_ratings(store, fit), store.load(commit, "matches")
        if fit.details.run.cut:
            matches = matches_as_of(matches, False, fit.details.run.as_of, False).matches
    else:
        planned = planned_fit(settings, competition, season, model, as_of)
        ratings = computed_ratings(planned, as_of)
        matches = planned.data.matches

    matches, results = with_supposed(matches, supposed, competition, rules)
    tables = real_tables(matches, rules)
    note = f"Supposing {'; '.join(results)}. Ratings are held fixed." if results else ""
    if "standings" in tables and tables["standings"]["note"].notna().any():
        return table_answer(season, tables, note=note or None)
    run, posterior = ratings.run, ratings.posterior()
    forecaster = stored_model(run["model"], posterior)
    rng = np.random.default_rng(settings.seed)
    # Someone is waiting for a what-if, and half the seasons still give a chance to half a point.
    seasons = SEASONS // 2 if supposed else SEASONS
    try:
        projection = project(
            matches, rules, forecaster, posterior, rng, seasons, with_importance=False
        )
    except NoTable as reason:
        return table_answer(season, tables, run, f"{note} No projection: {reason}".strip())
    return table_answer(season, tables | projection.tables, run, note or None)
