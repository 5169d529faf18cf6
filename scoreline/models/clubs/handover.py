"""What one season of a pool leaves for the next."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from scoreline.models.base import Prior, State

# After this many seasons, next to nothing is left of a club's own strength.
_REMEMBERED_SEASONS = 12


class ClubRating(NamedTuple):
    """A club's strength is `strength + slope * gap`, give or take `sd`, where `gap` is its group's.

    A country that turns out better than was thought then takes its absent clubs with it.
    """

    group: str
    strength: float
    slope: float
    sd: float
    seasons_ago: int = 0


class LeaguePlace(NamedTuple):
    league: str
    strength: float
    sd: float


# JSON keeps the values of these fields as plain lists.
_ROWS = {"clubs": ClubRating, "places": LeaguePlace, "priors": Prior}


@dataclass(frozen=True)
class PoolHandover:
    """A summary of a pool's posterior. Its fields are the model's `State`."""

    groups: list[str] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    gap_covariance: list[list[float]] = field(default_factory=list)
    clubs: dict[str, ClubRating] = field(default_factory=dict)
    # These are the ratings within leagues, which next season's are compared with.
    places: dict[str, LeaguePlace] = field(default_factory=dict)
    priors: dict[str, Prior] = field(default_factory=dict)
    # This is the ordinal of the fit's date.
    day: int | None = None

    def to_state(self) -> State:
        fields = vars(self)
        return fields | {name: {k: list(v) for k, v in fields[name].items()} for name in _ROWS}

    @classmethod
    def from_state(cls, state: State | None) -> Self:
        if not state:
            return cls()
        rows: State = {n: {k: row(*v) for k, v in state[n].items()} for n, row in _ROWS.items()}
        return cls(**(state | rows))

    def aged_clubs(self, breaks: int) -> dict[str, ClubRating]:
        """Return the ratings that are still remembered after this many seasons."""
        return {
            club: rating._replace(seasons_ago=rating.seasons_ago + breaks)
            for club, rating in self.clubs.items()
            if rating.seasons_ago + breaks <= _REMEMBERED_SEASONS
        }


def club_ratings(groups: list[str], strengths: np.ndarray, gaps: np.ndarray) -> list[ClubRating]:
    """Regress the (draw, club) strengths on the gaps of the clubs' own groups."""
    spread = gaps - gaps.mean(axis=0)
    slopes = (spread * strengths).mean(axis=0) / spread.var(axis=0)
    rest = strengths - slopes * gaps
    rows = np.transpose([rest.mean(axis=0), slopes, rest.std(axis=0)]).round(6).tolist()
    return [ClubRating(group, *row) for group, row in zip(groups, rows, strict=True)]
