"""The coming matches with their chances, and the teams by strength."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoreline.competitions.competition import Competition
from scoreline.errors import InputError
from scoreline.fitting.cutoffs import teams_of
from scoreline.queries.pools import pool_ratings
from scoreline.queries.runs import latest_fit, published_ratings, run_heading
from scoreline.settings import Settings
from scoreline.statuses import AHEAD
from scoreline.storage.commits import Scope
from scoreline.storage.schemas.fits import FORECAST_COLUMNS
from scoreline.storage.store import Store

_MOST_DAYS = 3660


class RunRows(NamedTuple):
    run: dict[str, Any]
    rows: pd.DataFrame
    # This counts the fixtures that have no date, which a limit on days leaves out.
    undated: int = 0


def coming_fixtures(
    store: Store,
    competition: Competition,
    season: str | None = None,
    model: str | None = None,
    team: str | None = None,
    days: int | None = None,
) -> RunRows:
    """Return the forecasts of matches still to play, soonest first, and undated ones last.

    `days` counts from today, or from the fit's own day where all its fixtures are in the past.
    """
    if days is not None and not 1 <= days <= _MOST_DAYS:
        raise InputError(f"--days must be from 1 to {_MOST_DAYS}")
    fit = latest_fit(store, competition, season, model)
    forecasts = store.load(fit, "forecasts")
    matches = store.load(store.head(Scope("matches", competition.name, fit.season)), "matches")
    # The matches may have been read again since the fit, with new dates and results.
    if not fit.details.run.cut:
        matches = matches[matches["status"].isin(AHEAD)]
    schedule = matches[["match_id", "date", "kickoff", "stage", "round", "home", "away", "neutral"]]
    ahead = forecasts.loc[forecasts["status"].isin(AHEAD), [*FORECAST_COLUMNS, "status"]]
    rows = schedule.merge(ahead.drop(columns="date"), on=["match_id", "home", "away"])
    if team:
        team = competition.teams.find(team, teams_of(forecasts))
        rows = rows[(rows["home"] == team) | (rows["away"] == team)]
    undated = int(rows["date"].isna().sum())
    if days:
        start = pd.Timestamp(competition.today())
        if not (schedule["date"] >= start).any() or fit.details.run.cut:
            start = pd.Timestamp(fit.details.run.as_of)
        rows = rows[rows["date"].between(start, start + pd.Timedelta(days=days))]
    order = ["date", "kickoff", "round", "home", "away"]
    return RunRows(run_heading(fit), rows.sort_values(order, ignore_index=True), undated)


def team_ratings(
    settings: Settings,
    competition: Competition,
    season: str | None = None,
    model: str | None = None,
) -> RunRows:
    """Return the teams by strength, which is attack plus defence, with its 90% interval."""
    if competition.declared.ratings.is_pool:
        ratings = next(pool_ratings(settings, competition, season, model))
    else:
        store = Store(settings.store)
        ratings = published_ratings(store, latest_fit(store, competition, season, model))
    posterior = ratings.posterior()
    attack, defence = posterior.pooled("attack"), posterior.pooled("defence")
    q05, q95 = np.quantile(attack + defence, [0.05, 0.95], axis=0)
    rows = pd.DataFrame({"team": posterior.teams, "strength": (attack + defence).mean(axis=0)})
    rows = rows.assign(q05=q05, q95=q95, attack=attack.mean(axis=0), defence=defence.mean(axis=0))
    rows = rows.sort_values("strength", ascending=False, ignore_index=True)
    rows.insert(0, "rank", rows.index + 1)
    return RunRows(ratings.run, rows)
