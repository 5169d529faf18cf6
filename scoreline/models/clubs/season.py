"""Arranges a pool's clubs, ties and movers as the data of `clubs.stan`."""

from typing import Any

import numpy as np
import pandas as pd

from scoreline.models.base import TrainingData
from scoreline.models.clubs.groups import OTHER_COUNTRIES, GroupTree
from scoreline.models.clubs.handover import ClubRating, LeaguePlace, PoolHandover, club_ratings
from scoreline.models.clubs.leagues import LeagueRatings
from scoreline.models.clubs.priors import PRIORS, SCALES
from scoreline.models.football.priors import PRIORS as LEAGUE_PRIORS
from scoreline.models.football.priors import carried_priors, summarised
from scoreline.models.match_data import match_data
from scoreline.stan.interface import Draws

_UNRATED = ClubRating(OTHER_COUNTRIES, 0, 0, 0, 1)


class PoolSeason:
    """One season of a pool: its data for Stan, and what it hands to the next season."""

    def __init__(self, training: TrainingData) -> None:
        self._training = training
        self._last = last = PoolHandover.from_state(training.previous)
        today = training.as_of.toordinal()
        self._breaks = max(round((today - (last.day or today)) / 365), 1)
        self._remembered = last.aged_clubs(self._breaks)
        self.priors = carried_priors(
            {**PRIORS, **training.priors}, last.priors, self._breaks, SCALES
        )

        self.leagues = LeagueRatings(training)
        self._played = training.played
        is_tied = self.leagues.clubs.index.isin([*self._played["home"], *self._played["away"]])
        self._tied_clubs = int(is_tied.sum())
        self._members = self.leagues.clubs.iloc[np.argsort(~is_tied, kind="stable")]
        self._outsiders = [club for club in training.teams if club not in self._members.index]
        # This is the order in which Stan numbers them.
        self.clubs = pd.Index([*self._outsiders, *self._members.index])

        self.groups = GroupTree(last.groups, training.divisions)
        countries = map(training.countries.get, self._outsiders)
        self._countries = [self.groups.of_country(country) for country in countries]
        self._entries = self.groups.of_entry(training.matches, self._outsiders)

    def stan_data(self) -> dict[str, Any]:
        old = len(self._last.groups)
        variances, axes = np.linalg.eigh(np.reshape(self._last.gap_covariance, (old, old)))
        return {
            **self.groups.stan_data(),
            "last_gap": np.array(self._last.gaps),
            "last_gap_axes": axes.T,
            "last_gap_variance": variances.clip(0),
            "breaks": self._breaks,
            **self._outsider_data(),
            **self._league_data(),
            **self._tie_data(),
            **self._mover_data(),
            **{f"{name}_prior": list(prior) for name, prior in self.priors.items()},
        }

    def end(self, draws: Draws) -> PoolHandover:
        """Summarise Stan's draws, with the average club as zero."""
        gaps = draws["gap"] - draws["average_strength"][..., None] * ~self.groups.are_rounds
        gaps = gaps.reshape(-1, gaps.shape[2])
        strengths = (draws["attack"] + draws["defence"]).reshape(len(gaps), -1) / 2
        groups = [*self._countries, *self._members["league"]]
        ratings = club_ratings(groups, strengths, gaps[:, self.groups.numbers(groups) - 1])
        places = self._members[["league", "strength", "strength_sd"]].round(6)
        return PoolHandover(
            self.groups.names,
            gaps.mean(axis=0).round(6).tolist(),
            np.cov(gaps.T).round(8).tolist(),
            self._remembered | dict(zip(self.clubs, ratings, strict=True)),
            {club: LeaguePlace(*place) for club, *place in places.itertuples()},
            {name: summarised(name, draws[name], SCALES) for name in PRIORS},
            self._training.as_of.toordinal(),
        )

    def _outsider_data(self) -> dict[str, Any]:
        last = [self._remembered.get(club, _UNRATED) for club in self._outsiders]
        strength, slope, sd, seasons_ago = np.reshape([each[1:] for each in last], (-1, 4)).T
        return {
            "outsiders": len(self._outsiders),
            "country": self.groups.numbers(self._countries),
            "entry_round": self.groups.numbers(self._entries),
            "last_group": self.groups.numbers(each.group for each in last),
            "unknown_country": np.array([c == OTHER_COUNTRIES for c in self._countries], float),
            "rated": np.array([club in self._remembered for club in self._outsiders], float),
            "seasons_ago": seasons_ago,
            "last_strength": strength,
            "last_slope": slope,
            "last_strength_sd": sd,
            "outsider_pace_sd": LEAGUE_PRIORS["pace_sd"].mean,
        }

    def _league_data(self) -> dict[str, Any]:
        ratings = self._members.drop(columns="league")
        return {
            "league_clubs": len(ratings),
            "tied_clubs": self._tied_clubs,
            "league": self.groups.numbers(self._members["league"]),
            **{f"league_{name}": column.to_numpy(float) for name, column in ratings.items()},
            "league_home": self.leagues.home,
            "league_scoring": self.leagues.scoring,
        }

    def _tie_data(self) -> dict[str, Any]:
        ties = self._played
        sides = pd.concat([ties["home"], ties["away"]])
        changes = self.leagues.changes_since(sides, pd.concat([ties["date"]] * 2))
        edge_then = changes[: len(ties)] - changes[len(ties) :]
        return match_data(ties, self.clubs) | {"edge_then": edge_then}

    def _mover_data(self) -> dict[str, Any]:
        moves = [
            (before, now)
            for now in self._members.itertuples()
            if (before := self._last.places.get(now.Index)) and before.league != now.league
        ]
        return {
            "movers": len(moves),
            "moved_from": self.groups.numbers(before.league for before, _ in moves),
            "moved_to": self.groups.numbers(now.league for _, now in moves),
            "change": np.array([now.strength - before.strength for before, now in moves]),
            "change_sd": np.array([np.hypot(before.sd, now.strength_sd) for before, now in moves]),
        }
