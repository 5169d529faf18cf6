"""The Python interface. Nothing here needs a Prefect server."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from scoreline.competitions.catalogue import load_competition
from scoreline.competitions.competition import Competition
from scoreline.competitions.stored import open_competition
from scoreline.errors import InputError
from scoreline.fitting.history import History
from scoreline.fitting.plan import plan_fit
from scoreline.fitting.posteriors import stored_posterior
from scoreline.fitting.prediction import Prediction, predict_pairing
from scoreline.fitting.sampling import sample_posterior
from scoreline.ingest.pipeline import store_frame
from scoreline.models import stored_model
from scoreline.models.base import Posterior
from scoreline.models.ratings import ratings
from scoreline.queries.runs import latest_fit
from scoreline.queries.table import TableAnswer, answer_table
from scoreline.queries.what_if import computed_table
from scoreline.settings import Settings, load_settings
from scoreline.stan.interface import Diagnostics
from scoreline.storage.store import Store

if TYPE_CHECKING:
    import xarray


@dataclass(frozen=True)
class Fit:
    """A posterior that has passed the convergence gate."""

    competition: Competition
    season: str
    model: str
    posterior: Posterior = field(repr=False)

    @property
    def diagnostics(self) -> Diagnostics:
        return self.posterior.diagnostics

    @cached_property
    def ratings(self) -> pd.DataFrame:
        return ratings(self.posterior)

    def forecast(
        self, home: str, away: str, neutral: bool = False, date: dt.date | None = None
    ) -> Prediction:
        """Forecast two teams, given by any name or part of one. Strengths drift until `date`."""
        home, away = (self.competition.teams.find(t, self.posterior.teams) for t in (home, away))
        model, sport = stored_model(self.model, self.posterior), self.competition.sport
        return predict_pairing(model, self.posterior, sport, home, away, neutral, _day(date))

    def matrix(self, home: str, away: str, neutral: bool = False) -> np.ndarray:
        """Return the probabilities by (home score, away score)."""
        return self.forecast(home, away, neutral).matrix

    def to_xarray(self) -> "xarray.Dataset":
        """Return the draws by chain, draw and team. This needs xarray, which ArviZ brings."""
        import xarray

        dimensions = ("chain", "draw", "team")
        chains, draws, _ = self.posterior.draws["attack"].shape
        return xarray.Dataset(
            {name: (dimensions[: v.ndim], v) for name, v in self.posterior.draws.items()},
            {"chain": range(chains), "draw": range(draws), "team": list(self.posterior.teams)},
        )

    def to_arviz(self) -> "xarray.DataTree":
        """Return the draws as ArviZ's groups, with the log likelihood if it was asked for."""
        import xarray

        groups = {"posterior": self.to_xarray()}
        if (log_lik := self.posterior.log_lik) is not None:
            chains, draws, matches = map(range, log_lik.shape)
            coordinates = {"chain": chains, "draw": draws, "match": matches}
            groups["log_likelihood"] = xarray.Dataset(
                {"score": (list(coordinates), log_lik)}, coordinates
            )
        return xarray.DataTree.from_dict(groups)


def open_store(location: str | Path | None = None) -> Store:
    """Open a folder or an `s3://` URL: by default `SCORELINE_STORE`, or the per-user store."""
    return Store(load_settings(location).store)


def load_fit(
    competition: str,
    season: str | None = None,
    model: str | None = None,
    store: str | Path | Store | None = None,
) -> Fit:
    """Return a published fit: by default the latest season's, with the default model."""
    settings, chosen = _open(competition, store)
    opened = Store(settings.store)
    commit = latest_fit(opened, chosen, season and str(season), model)
    return Fit(chosen, commit.season, commit.model or "", stored_posterior(opened, commit))


def table(
    competition: str,
    season: str | None = None,
    model: str | None = None,
    store: str | Path | Store | None = None,
    *,
    as_of: dt.date | str | None = None,
    supposing: Sequence[str] | str = (),
) -> TableAnswer:
    """Return a season's table and chances, today or before the day `as_of`. Nothing is stored.

    `supposing` takes results such as `"Arsenal 0-1 Chelsea"`, which leave the ratings as they are.
    """
    settings, chosen = _open(competition, store)
    season = season and str(season)
    supposed = [supposing] if isinstance(supposing, str) else supposing
    if as_of or supposed:
        return computed_table(settings, chosen, season, model, _day(as_of), supposed)
    return answer_table(Store(settings.store), chosen, season, model)


def _open(competition: str, store: str | Path | Store | None) -> tuple[Settings, Competition]:
    settings = load_settings(store.location if isinstance(store, Store) else store)
    return settings, open_competition(settings, competition)


def _day(date: dt.date | str | None) -> dt.date | None:
    """Read a day in ISO form only, since 04/03 is March to some users and April to others."""
    try:
        return dt.datetime.fromisoformat(str(date)).date() if date else None
    except ValueError:
        raise InputError(f"{date!r} is not a day in the form YYYY-MM-DD") from None


def fit(
    matches: pd.DataFrame,
    model: str | Path | None = None,
    sport: str = "football",
    date_order: str | None = None,
    log_lik: bool = False,
) -> Fit:
    """Fit the last season in `matches`, learning from the earlier ones. Nothing is stored.

    Columns are recognised as in a file: home, away, the scores, and perhaps date and season.
    `model` is a name or the path of a Stan file. `log_lik` keeps what ArviZ needs for `loo`.
    """
    with TemporaryDirectory(prefix="scoreline-") as folder:
        settings = load_settings(folder)
        competition = load_competition("matches", settings.competitions, sport)
        season = store_frame(settings, competition, matches, date_order)[-1].season
        history = History(settings, competition, str(model) if model else None)
        posterior = sample_posterior(plan_fit(history, season), log_lik)
    return Fit(competition, season, history.model.name, posterior)
