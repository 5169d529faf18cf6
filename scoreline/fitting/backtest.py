"""Weekly walk-forward scoring: each Monday, refit on earlier matches and forecast the week."""

import datetime as dt
import logging
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from scoreline.competitions.competition import Competition
from scoreline.errors import ConvergenceError, InputError, TooFewResultsError
from scoreline.fingerprint import fingerprint
from scoreline.fitting.fixture_tables import checked_matrices, headline_forecasts, scoreline_table
from scoreline.fitting.growing_tables import updated_histories
from scoreline.fitting.history import History
from scoreline.fitting.past_runs import PastRuns
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.planned_fit import PlannedFit
from scoreline.fitting.refit import FitJob
from scoreline.fitting.sampling import sample_posterior
from scoreline.fitting.season_tables import projected_histories
from scoreline.forecast.scoring import baselines, exact_scores, outcome_counts, result_scores
from scoreline.models import model_name
from scoreline.models.base import Model, Posterior
from scoreline.settings import Settings
from scoreline.statuses import DECIDED
from scoreline.storage.commits import Change, FitCommit, Scope
from scoreline.storage.details import FitDetails
from scoreline.storage.schemas.fits import FORECAST_COLUMNS
from scoreline.storage.store import Store

log = logging.getLogger(__name__)

# Enough that commits cost little, and few enough that an interruption loses seconds.
_WEEKS_PER_BATCH = 6
# A point on a chart of chances needs fewer than a published table does.
_SIMULATED_SEASONS = 2500
_FIXTURE = ["match_id", "date", "home", "away", "neutral"]
_OUTCOME = ["status", "home_score", "away_score"]


class Week(NamedTuple):
    monday: dt.date
    planned: PlannedFit
    # These are the week's matches with their outcomes and baselines, which the fit never sees.
    outcomes: pd.DataFrame
    fingerprint: str


class ScoredWeek(NamedTuple):
    rows: pd.DataFrame
    scorelines: pa.Table
    # These are the week's rows of `chances` and `projection_history`.
    chances: dict[str, pd.DataFrame]


class Batch(NamedTuple):
    """Weeks of one season that any worker can refit."""

    season: str
    model: Model
    mondays: list[dt.date]
    # These are of all the season's weeks, and stored rows with any other are out of date.
    fingerprints: frozenset[str]

    @property
    def label(self) -> str:
        return f"weeks {self.mondays[0]} to {self.mondays[-1]}" if self.mondays else "no new weeks"


def backtest_scope(
    settings: Settings, competition: Competition, seasons: str, models: list[str] | None
) -> tuple[list[str], list[str]]:
    """Return the seasons and the models, once it is certain that they can be scored."""
    histories = [History(settings, competition, model) for model in models or [""]]
    wanted = competition.seasons(seasons)
    if not (stored := [season for season in wanted if season in histories[0].commits]):
        raise InputError(
            f"no matches are stored for {competition.name} {seasons}; "
            f"run: scoreline backfill {competition.name} --seasons {seasons}"
        )
    if absent := [season for season in wanted if season not in stored and competition.has_calendar]:
        log.warning("Not stored, so not scored: %s", ", ".join(absent))
    return stored, list(
        {model_name(each): each for each in models or [histories[0].model.name]}.values()
    )


def lacks_earlier_chances(settings: Settings, job: FitJob) -> bool:
    """Return whether a season in progress has chances for one day only."""
    store = Store(settings.store)
    head = store.head(Scope("fits", job.competition.name, job.season, job.model.name))
    known = store.load(head, "forecasts", ["in_sample"])["in_sample"]
    days = store.load(head, "chances", ["as_of"])["as_of"].nunique()
    return days == 1 and known.any() and not known.all()


def plan_backtest(
    settings: Settings, competition: Competition, season: str, model: str | Model | None = None
) -> list[Batch]:
    """Return the season's weeks that are not stored yet, or whose inputs have changed."""
    history = History(settings, competition, model)
    weeks = _weeks(history, season)
    head = history.store.head(history.scope(season))
    stored = set(history.store.load(head, "backtests", ["fingerprint"])["fingerprint"])
    valid = frozenset(week.fingerprint for week in weeks)
    todo = [week.monday for week in weeks if week.fingerprint not in stored]
    parts = [todo[i : i + _WEEKS_PER_BATCH] for i in range(0, len(todo), _WEEKS_PER_BATCH)]
    if not parts and stored - valid:
        parts = [[]]
    return [Batch(season, history.model, part, valid) for part in parts]


def run_batch(
    settings: Settings, competition: Competition, batch: Batch, with_chances: bool = True
) -> int:
    """Refit and publish the batch's weeks, and return how many were scored."""
    history = History(settings, competition, batch.model)
    scored = []
    for week in _weeks(history, batch.season, batch.mondays):
        try:
            scored.append(_score_week(week, with_chances))
        except TooFewResultsError as reason:
            log.warning("The week of %s is not scored: %s", week.monday, reason)
    cells = [each.scorelines for each in scored]
    scorelines = pa.concat_tables(cells) if cells else pa.table({})
    chances = {
        name: pd.concat(each.chances[name] for each in scored if name in each.chances)
        for name in {name for each in scored for name in each.chances}
    }

    def decide(head: FitCommit | None, run_id: str) -> Change:
        past = PastRuns(history.store, history.scope(batch.season), head)
        stored = past.rows("backtests")
        new = pd.concat(each.rows for each in scored) if scored else stored[:0]
        still_valid = stored["fingerprint"].isin(batch.fingerprints - set(new["fingerprint"]))
        rows = pd.concat([stored[still_valid], new.assign(run_id=run_id)])
        ahead = new[[*FORECAST_COLUMNS, "as_of"]].assign(backtested=True)
        tables = updated_histories(past, run_id, ahead, scorelines, chances, competition.timezone)
        return Change(
            tables | {"backtests": rows.sort_values(["date", "match_id"])},
            head.fingerprint if head else "",
            head.details if head else FitDetails(),
            kept=head.tables if head else (),
            is_default=history.is_default,
        )

    history.store.update(history.scope(batch.season), decide)
    log.info("Scored %s with %s, %s", competition.name, batch.model, batch.label)
    return len(scored)


def stored_backtests(
    settings: Settings, competition: Competition, seasons: list[str], models: list[str]
) -> pd.DataFrame:
    """Return the scores with the models in the order given, as the first is the reference."""
    store = Store(settings.store)
    rows = pd.concat(
        store.read("backtests", competition.name, model=model_name(model)) for model in models
    )
    rows = rows[rows["season"].isin(seasons)]
    if rows.empty:
        raise InputError(
            f"{competition.name} has nothing to score in those seasons: a backtest needs dated "
            "results, and earlier results to learn from"
        )
    return rows


def _weeks(history: History, season: str, only: list[dt.date] | None = None) -> list[Week]:
    results = history.matches(season).loc[lambda rows: rows["status"].isin(DECIDED)]
    if undated := results["date"].isna().sum():
        log.info("%s has %d undated results, which cannot be scored by week", season, undated)
    seasons = [history.matches(earlier) for earlier in history.earlier_seasons(season)]
    columns = ["date", "home_score", "away_score"]
    played = pd.concat(m.loc[m["status"] == "played", columns] for m in [*seasons, results])
    weeks = []
    for period, matches in results.groupby(results["date"].dt.to_period("W-SUN")):
        monday = period.start_time.date()
        if only is not None and monday not in only:
            continue
        counts = outcome_counts(played[played["date"] < period.start_time])
        planned = plan_fit(history, season, monday)
        outcomes = matches[[*_FIXTURE, *_OUTCOME]]
        outcomes = outcomes.join(baselines(matches, counts))
        digest = fingerprint(planned.fingerprint, outcomes)
        weeks.append(Week(monday, planned, outcomes, digest))
    return weeks


def _score_week(week: Week, with_chances: bool) -> ScoredWeek:
    try:
        posterior = sample_posterior(week.planned)
    except ConvergenceError as error:
        raise ConvergenceError(f"week of {week.monday}: {error}") from None
    model, outcomes = week.planned.history.model, week.outcomes
    fixtures = outcomes[_FIXTURE]
    matrices = checked_matrices(model, posterior, fixtures)
    rows = headline_forecasts(matrices, fixtures)
    rows = rows.join(outcomes.drop(columns=_FIXTURE))
    # Only the score of the result may see it: a rout needs a wider grid than the forecast did.
    if np.max(outcomes[["home_score", "away_score"]].to_numpy(int)) >= matrices.shape[1]:
        matrices = checked_matrices(model, posterior, outcomes)
    as_of = pd.Timestamp(week.planned.data.as_of)
    rows = rows.join([result_scores(rows), exact_scores(matrices, outcomes)]).assign(
        as_of=as_of,
        week=pd.Timestamp(week.monday),
        fingerprint=week.fingerprint,
    )
    chances = _chances(week.planned, posterior) if with_chances else {}
    stamped = {name: each.assign(as_of=as_of, reconstructed=True) for name, each in chances.items()}
    return ScoredWeek(rows, scoreline_table(matrices, outcomes), stamped)


def _chances(planned: PlannedFit, posterior: Posterior) -> dict[str, pd.DataFrame]:
    history = planned.history
    rules, rng = history.rules(planned.season), np.random.default_rng(history.settings.seed)
    return projected_histories(
        history.model, posterior, planned.data.matches, rules, rng, _SIMULATED_SEASONS
    )
