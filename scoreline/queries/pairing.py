"""The forecast for two teams: their next fixture, or a match on any day."""

import datetime as dt
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from scoreline.competitions.competition import Competition
from scoreline.competitions.stored import open_competition
from scoreline.errors import InputError
from scoreline.fitting.prediction import Prediction, predict_pairing
from scoreline.forecast.matrices import matrices_by_match
from scoreline.models import stored_model
from scoreline.queries.pools import pool_ratings, pools_around
from scoreline.queries.runs import (
    RunRatings,
    computed_ratings,
    latest_fit,
    planned_fit,
    published_ratings,
    run_heading,
    season_on,
)
from scoreline.settings import Settings
from scoreline.statuses import AHEAD, DECIDED
from scoreline.storage.commits import Commit, Scope
from scoreline.storage.schemas import table_named
from scoreline.storage.store import Store

_SELECTION = ["market", "selection", "line"]
_PRICE = [*_SELECTION, "odds", "closing", "seen_at"]


def _no_prices() -> pd.DataFrame:
    return table_named("prices").arrow_schema.empty_table().select(_PRICE).to_pandas()


@dataclass(frozen=True)
class PairingAnswer:
    prediction: Prediction
    run: dict[str, Any]
    date: dt.date | None = None
    # This is None where the two sides have no such fixture.
    match_id: str | None = None
    # This is their meeting on `date`, or else their last at that ground, if it has been played.
    played: dict[str, Any] | None = None
    # These are the bookmakers' latest `market, selection, line, odds, closing, seen_at`.
    prices: pd.DataFrame = field(default_factory=_no_prices, repr=False)


def answer_pairing(
    settings: Settings,
    competition: Competition,
    home: str,
    away: str,
    season: str | None = None,
    model: str | None = None,
    neutral: bool = False,
    date: dt.date | None = None,
) -> PairingAnswer:
    """Forecast the pair's next fixture at that ground, or a match on `date`, or else a new one.

    No answer is hindsight: a day before the stored fit's cut-off gets a new fit of earlier results.
    """
    if competition.declared.ratings.is_pool:
        choices = pool_ratings(settings, competition, season, model, date)
        return _pooled(competition, choices, home, away, neutral, date)
    store = Store(settings.store)
    fit = latest_fit(store, competition, season or season_on(store, competition, date), model)
    ratings = published_ratings(store, fit)
    teams = ratings.teams
    try:
        home, away = (competition.teams.find(name, teams) for name in (home, away))
    except InputError:
        # A name that this competition knows keeps its meaning among the many teams of another.
        with suppress(InputError):
            home = competition.teams.find(home, teams)
        with suppress(InputError):
            away = competition.teams.find(away, teams)
        if wider := _among_others(settings, competition, fit, home, away, season, neutral, date):
            return wider
        raise

    commit = store.head(Scope("matches", competition.name, fit.season))
    meetings = _meetings(store.load(fit, "forecasts"), home, away, neutral, date)
    played = _meetings(store.load(commit, "matches"), home, away, neutral, date)
    played = played[played["status"].isin(DECIDED)].sort_values("date", kind="stable")
    if len(ahead := meetings[meetings["status"].isin(AHEAD)]):
        answer = _stored(store, fit, competition, ahead.head(1))
    elif date and date < fit.details.run.as_of:
        neutral = neutral or bool(played["neutral"].any())
        # A default model may be a user's Stan file, which its published name would not find.
        model = model or (None if fit.is_default else fit.model)
        earlier = computed_ratings(
            planned_fit(settings, competition, fit.season, model, date), date
        )
        answer = _forecast(earlier, competition.sport, (home, away), neutral, date)
        answer = replace(answer, match_id=next(iter(played["match_id"]), None))
    else:
        answer = _forecast(ratings, competition.sport, (home, away), neutral, date)
    if answer.match_id:
        played = played[played["match_id"] == answer.match_id]
    prices = store.load(commit, "prices")
    prices = prices[prices["match_id"] == answer.match_id].sort_values(["closing", "seen_at"])
    prices = prices.drop_duplicates(_SELECTION, keep="last")
    return replace(
        answer,
        played=_result(store, fit, played.tail(1)) if len(played) else None,
        prices=prices[_PRICE],
    )


def _among_others(
    settings: Settings,
    competition: Competition,
    fit: Commit,
    home: str,
    away: str,
    season: str | None,
    neutral: bool,
    date: dt.date | None,
) -> PairingAnswer | None:
    """Answer from the competitions that rate this one's teams beside others, if any has both."""
    if lender := competition.declared.ratings.borrowed_from:
        with suppress(InputError):
            wider = open_competition(settings, lender)
            lent = season and wider.season_of(competition.season_start(fit.season))
            return answer_pairing(settings, wider, home, away, lent, neutral=neutral, date=date)
    for pool in pools_around(settings, competition):
        pooled = season and pool.season_of(competition.season_start(fit.season))
        # A pool that was fitted before this competition's latest results is fitted again.
        ratings = pool_ratings(settings, pool, pooled, date=date, not_before=fit.details.run.as_of)
        with suppress(InputError):
            return _pooled(pool, ratings, home, away, neutral, date)
    return None


def _pooled(
    pool: Competition,
    choices: Iterable[RunRatings],
    home: str,
    away: str,
    neutral: bool,
    date: dt.date | None,
) -> PairingAnswer:
    """Forecast from the first of a pool's ratings that has both teams."""
    for ratings in choices:
        try:
            home, away = (pool.teams.find(name, ratings.teams) for name in (home, away))
        except InputError as error:
            refusal = error
            continue
        return _forecast(ratings, pool.sport, (home, away), neutral, date)
    raise refusal


def _meetings(
    matches: pd.DataFrame, home: str, away: str, neutral: bool, date: dt.date | None
) -> pd.DataFrame:
    chosen = (matches["home"] == home) & (matches["away"] == away)
    if date:
        chosen &= matches["date"] == pd.Timestamp(date)
    return matches[chosen & (matches["neutral"] | (not neutral))]


def _stored(
    store: Store, fit: Commit, competition: Competition, fixture: pd.DataFrame
) -> PairingAnswer:
    match_id, date = fixture[["match_id", "date"]].iloc[0]
    columns = ["match_id", "home_score", "away_score", "probability"]
    cells = store.load_arrow(fit, "scorelines", columns)
    matrix = matrices_by_match(cells.filter(pc.equal(cells["match_id"], match_id)))[match_id]
    forecast = Prediction.of(matrix, fixture, competition.sport)
    return PairingAnswer(
        forecast, run_heading(fit), None if pd.isna(date) else date.date(), match_id
    )


def _forecast(
    ratings: RunRatings, sport: str, teams: Iterable[str], neutral: bool, date: dt.date | None
) -> PairingAnswer:
    posterior, (home, away) = ratings.posterior(), teams
    model = stored_model(ratings.run["model"], posterior)
    forecast = predict_pairing(model, posterior, sport, home, away, neutral, date)
    return PairingAnswer(forecast, ratings.run, date)


def _result(store: Store, fit: Commit, match: pd.DataFrame) -> dict[str, Any]:
    """Return a played match's score, with the last forecast that knew nothing of it."""
    chances = ["match_id", "p_home", "p_draw", "p_away", "before_kickoff"]
    rows = match[["match_id", "date", "home_score", "away_score"]]
    row = rows.merge(store.load(fit, "prematch", chances), how="left").astype(object).iloc[0]
    result = row.where(row.notna(), None).to_dict()
    return result | {"date": result["date"] and result["date"].date()}
