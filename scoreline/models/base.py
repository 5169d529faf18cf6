"""What a model is given, and what it gives back."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from scoreline.errors import InputError
from scoreline.stan.interface import Diagnostics, Draws, Sampler
from scoreline.stan.programs import StanProgram

# JSON values that a season's fit hands to the next season's.
State = dict[str, Any]


class Prior(NamedTuple):
    """A normal prior. For a scale, these are its median and the sd of its logarithm."""

    mean: float
    sd: float


class Pairings(NamedTuple):
    """Matches to simulate, between teams given by their positions in a posterior."""

    # The shape is (match,), or (simulated season, match) where the teams differ between seasons.
    home: np.ndarray
    away: np.ndarray
    # These have the shape (match,). A date that is not known is NaT.
    neutral: np.ndarray
    date: np.ndarray
    # This is the share of normal time to play, such as a third for football's extra time.
    length: float = 1.0


class Division(NamedTuple):
    """A league's place in a pool of clubs."""

    # A club belongs to one league at most, and a guest in its play-offs is not a member.
    members: tuple[str, ...]
    country: str | None
    # The league at the top of its pyramid has the tier 1, whether or not it is stored.
    top_division: str
    tier: int
    # This is the day on which the league's fit holds.
    as_of: dt.date


@dataclass(frozen=True)
class TrainingData:
    """All that a fit may know. Frames have the columns of `matches`."""

    # The season's whole schedule. Matches past the cut-off are `scheduled`, with no score or odds.
    matches: pd.DataFrame
    teams: tuple[str, ...]
    # The day after the last result in any of these frames.
    as_of: dt.date
    # For a chained model: the state of the latest earlier season's fit.
    previous: State | None = None
    # The latest earlier season that has results.
    earlier: pd.DataFrame | None = None
    # For a model that uses neighbours: last season in the divisions below and above.
    below: pd.DataFrame | None = None
    above: pd.DataFrame | None = None
    # This is how many league matches a team plays, where the competition's format says.
    matches_per_team: float | None = None
    # These are the competition's own priors, which take the place of the model's.
    priors: Mapping[str, Prior] = field(default_factory=dict)
    # For a pool of clubs, these are its leagues' own fits by name. Its `matches` are then cup
    # ties, with a `competition` column, and `countries` has their clubs' where they are known.
    leagues: Mapping[str, "Posterior"] = field(default_factory=dict)
    divisions: Mapping[str, Division] = field(default_factory=dict)
    countries: Mapping[str, str] = field(default_factory=dict)
    # This asks the model to fill in `Posterior.log_lik`.
    with_log_lik: bool = False

    @property
    def played(self) -> pd.DataFrame:
        return self.matches[self.matches["status"] == "played"]


@dataclass(frozen=True)
class Posterior:
    teams: tuple[str, ...]
    # The published parameters, of shape (chain, draw) or (chain, draw, team).
    draws: Draws
    diagnostics: Diagnostics
    state: State = field(default_factory=dict)
    # Ratings through the season: `date, parameter, team, mean, median, q05, q95`.
    history: pd.DataFrame | None = None
    # On request, this holds each played match's log likelihood, by (chain, draw, match).
    log_lik: np.ndarray | None = None
    # This is the day on which the draws hold. The pipeline fills it in once a model has fitted.
    as_of: dt.date | None = None

    def pooled(self, parameter: str) -> np.ndarray:
        """Return a parameter's draws with the chains end to end."""
        values = self.draws[parameter]
        return values.reshape(-1, *values.shape[2:])

    def thinned(self, most: int, rng: np.random.Generator) -> "Posterior":
        """Return at most `most` of the draws, in random order, as one chain."""
        chosen = rng.permutation(len(self.pooled("attack")))[:most]
        return replace(self, draws={name: self.pooled(name)[None, chosen] for name in self.draws})

    def of_teams(self, teams: tuple[str, ...]) -> "Posterior":
        """Return the draws of these teams, and of the parameters that all share."""
        kept, history = self.positions(pd.Series(teams)), self.history
        draws = {name: v[..., kept] if v.ndim == 3 else v for name, v in self.draws.items()}
        if history is not None:
            history = history[history["team"].isin(teams) | history["team"].isna()]
        return replace(self, teams=teams, draws=draws, history=history)

    def positions(self, teams: pd.Series) -> np.ndarray:
        positions = pd.Index(self.teams).get_indexer(teams)
        if (positions < 0).any():
            raise InputError(f"{np.asarray(teams)[positions < 0][0]} is not in this fit")
        return positions

    def pairings(self, fixtures: pd.DataFrame) -> Pairings:
        home, away = self.positions(fixtures["home"]), self.positions(fixtures["away"])
        return Pairings(home, away, fixtures["neutral"].to_numpy(bool), fixtures["date"].to_numpy())


class SimulatedScores(NamedTuple):
    """Small integers of shape (simulated season, fixture)."""

    home: np.ndarray
    away: np.ndarray
    home_tries: np.ndarray | None = None
    away_tries: np.ndarray | None = None


Simulator = Callable[[Pairings], SimulatedScores]


class Model(ABC):
    """A Stan program, with the Python that gives it data and forecasts from its draws.

    Forecasts use only a posterior's `teams`, `draws` and `as_of`. The `fixtures` to be forecast
    have `home, away, neutral, date`, and may have `status` and the scores.
    """

    name: str
    program: Path | StanProgram
    # Raise it whenever the Python side changes a result, so that stored fits are redone.
    version: ClassVar[int]
    sports: ClassVar[tuple[str, ...]] = ("football", "rugby")
    # In a chained model, each season starts from the last one's `state`.
    chained: ClassVar[bool] = False
    # `nightly` fetches this many earlier seasons into an empty store.
    history_seasons: ClassVar[int] = 1
    uses_odds: bool = False
    uses_neighbours: ClassVar[bool] = False
    # A model that joins leagues fits a pool of clubs, and no other competition.
    joins_leagues: ClassVar[bool] = False
    # A competition's TOML may replace any of these by name.
    priors: ClassVar[Mapping[str, Prior]] = {}

    def __str__(self) -> str:
        return self.name

    @abstractmethod
    def fit(self, training: TrainingData, sample: Sampler) -> Posterior:
        """Learn from matches whose status is `played`."""

    @abstractmethod
    def matrices(self, posterior: Posterior, fixtures: pd.DataFrame) -> np.ndarray:
        """Return probabilities by (fixture, home score, away score), averaged over the draws.

        The grid is square, leaves out under 1e-6, and holds any score in `fixtures`.
        """

    @abstractmethod
    def simulator(self, posterior: Posterior, seasons: int, rng: np.random.Generator) -> Simulator:
        """Return a function that plays matches in each of `seasons` simulated seasons.

        A simulated season keeps one posterior draw through every call, so a team that is strong
        in its league is as strong in its play-offs.
        """
