"""Finds the season and the run that a question is about."""

import datetime as dt
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from scoreline.competitions.competition import Competition
from scoreline.competitions.season_names import season_order
from scoreline.competitions.stored import latest_commit
from scoreline.errors import InputError
from scoreline.fitting.posteriors import stored_posterior
from scoreline.models import model_name
from scoreline.models.base import Posterior
from scoreline.settings import Settings
from scoreline.storage.commits import Commit
from scoreline.storage.store import Store

if TYPE_CHECKING:
    from scoreline.fitting.planned_fit import PlannedFit


def latest_fit(
    store: Store, competition: Competition, season: str | None, model: str | None
) -> Commit:
    """Return a published fit, where `model` may also be the path of a user's Stan file."""
    return latest_commit(store, "draws", competition, season, model and model_name(model))


def season_on(store: Store, competition: Competition, day: dt.date | None) -> str | None:
    """Return the first stored season with a result on or after `day`, or None for the latest."""
    if day is None:
        return None
    heads = store.heads("matches", competition.name)
    later = [head.season for head in heads if (head.details.last_result or dt.date.min) >= day]
    return min(later, key=season_order, default=None)


def run_heading(fit: Commit) -> dict[str, Any]:
    """Return what an answer says about the published run that it came from."""
    run = fit.details.run
    scope = {"competition": fit.competition, "season": fit.season, "model": fit.model}
    return scope | {"as_of": str(run.as_of), "run_id": run.run_id}


class RunRatings(NamedTuple):
    """A run's ratings, whether they are published or are computed for one question."""

    teams: list[str]
    run: dict[str, Any]
    # This may have to run Stan, so it is called only once the teams are known to be there.
    posterior: Callable[[], Posterior]


def published_ratings(store: Store, fit: Commit) -> RunRatings:
    teams = store.load(fit, "ratings", ["team"])["team"].dropna().unique().tolist()
    return RunRatings(teams, run_heading(fit), partial(stored_posterior, store, fit))


def planned_fit(
    settings: Settings,
    competition: Competition,
    season: str | None,
    model: str | None,
    day: dt.date | None,
) -> "PlannedFit":
    """Plan a fit of the results before `day`. With no `season`, it is a pool's latest."""
    # Only a question that needs a new fit pays for importing the code that makes one.
    from scoreline.fitting.history import History
    from scoreline.fitting.plan import plan_fit

    history = History(settings, competition, model)
    if not (season := season or history.latest_season(day or dt.date.max)):
        raise InputError(
            f"{history.store.location} has none of the leagues or cups of {competition.name}"
            f"{f' before {day}' if day else ''}; run: scoreline nightly {competition.name}"
        )
    return plan_fit(history, season, day)


def computed_ratings(planned: "PlannedFit", as_of: dt.date | None = None) -> RunRatings:
    """Return the ratings that a plan gives. They are not stored, so their run has no id."""
    from scoreline.fitting.sampling import posterior_of

    history, day = planned.history, str(as_of or planned.as_of)
    scope = {"competition": history.competition.name, "season": planned.season}
    run = scope | {"model": history.model.name, "as_of": day, "run_id": None}
    return RunRatings(list(planned.data.teams), run, partial(posterior_of, planned))
