"""What a model may know of a competition's stored seasons, at any cut-off."""

import datetime as dt
from collections.abc import Hashable
from functools import cached_property
from threading import Lock
from typing import Any

import pandas as pd
from cachetools import LRUCache, cached

from scoreline.competitions.catalogue import load_competition
from scoreline.competitions.competition import Competition
from scoreline.competitions.rules import TableRules
from scoreline.competitions.season_names import season_order
from scoreline.competitions.stored import open_competition, table_rules
from scoreline.errors import InputError
from scoreline.fingerprint import fingerprint
from scoreline.fitting.cutoffs import MatchesAsOf, matches_as_of
from scoreline.fitting.model_choice import chosen_model, declared_priors, default_model
from scoreline.models import model_name
from scoreline.models.base import Model
from scoreline.settings import Settings
from scoreline.stan.programs import program_source
from scoreline.storage.commits import MatchesCommit, Scope
from scoreline.storage.store import Store

_DAY = dt.timedelta(days=1)


class History:
    """One model's view of one competition, as the store stood when this was made."""

    def __init__(
        self,
        settings: Settings,
        competition: Competition,
        model: str | Model | None = None,
        borrowers: tuple[str, ...] = (),
    ) -> None:
        self.settings = settings
        self.store = Store(settings.store)
        self.competition = competition
        self.commits = self._seasons(competition.name)
        self.ratings = competition.declared.ratings
        if competition.name in borrowers:
            raise InputError(f"{' and '.join(borrowers)} take their ratings from one another")
        self._borrowers = (*borrowers, competition.name)
        self.lender = self._lender(model)
        self.default: str = (
            self.lender.default
            if self.lender
            else default_model(settings, competition, self.commits.values())
        )
        self.model: Model = (
            self.lender.model
            if self.lender
            else chosen_model(model, self.default, competition.sport)
        )
        if not self.lender and self.model.joins_leagues != self.ratings.is_pool:
            raise InputError(f"{competition.name} cannot be fitted with the model {self.model}")
        self.is_default = self.model.name == model_name(self.default)
        self.priors = declared_priors(competition, self.model, self.default)
        self.below, self.above = (
            self._seasons(name if self.model.uses_neighbours else None)
            for name in (competition.below, competition.above)
        )
        self.interludes = self._seasons(competition.declared.interlude)

        # Many seasons and weeks start from the same earlier fits, which are planned once.
        self.plans: dict[Hashable, Any] = {}

    @cached_property
    def program_text(self) -> str:
        return program_source(self.model.program)

    @cached_property
    def leagues(self) -> dict[str, "History"]:
        return {name: self._other(name) for name in self.ratings.leagues if self._seasons(name)}

    @cached_property
    def cup_seasons(self) -> dict[str, list[MatchesCommit]]:
        """The stored seasons of a pool's cups, under the pool's season in which each begins."""
        by_season: dict[str, list[MatchesCommit]] = {}
        for name in self.ratings.cups:
            cup = open_competition(self.settings, name)
            for season, commit in self._seasons(name).items():
                own = self.competition.season_of(cup.season_start(season))
                by_season.setdefault(own, []).append(commit)
        return by_season

    @cached_property
    def countries(self) -> dict[str, str]:
        """The country of each club in a pool's cups: its cup's, or else as a source gives it."""
        of_cups: dict[str, str] = {}
        of_sources: dict[str, str] = {}
        for name in self.ratings.cups:
            country = open_competition(self.settings, name).declared.country
            for commit in self._seasons(name).values():
                teams = self.store.load(commit, "teams").reindex(columns=["team", "country"])
                of_sources |= dict(teams.dropna().to_numpy())
                of_cups |= dict.fromkeys(teams["team"], country) if country else {}
        return of_sources | of_cups

    @cached_property
    def pyramid(self) -> list[str]:
        """This league and those above it, from the lowest."""
        names, above = [self.competition.name], self.competition.above
        while above and above not in names:
            names.append(above)
            above = load_competition(above, self.settings.competitions).above
        return names

    @cached_property
    def seasons(self) -> list[str]:
        """The seasons that can be fitted, oldest first. A pool's are those of its members."""
        if not self.ratings.is_pool:
            return list(self.commits)
        starts = (
            each.competition.season_start(s) for each in self.leagues.values() for s in each.seasons
        )
        seasons = {*self.cup_seasons, *map(self.competition.season_of, starts)}
        return sorted(filter(self.is_fitted, seasons), key=season_order)

    def latest_season(self, before: dt.date) -> str | None:
        """Return the last season that is stored and begins before the given day."""
        begun = (s for s in reversed(self.seasons) if self.competition.season_start(s) < before)
        return next(begun, None)

    def league_seasons(self, season: str, cutoff: dt.date | None) -> dict[str, str]:
        """Return the last season of each league to begin by `cutoff`, and by this pool's season."""
        return {
            name: each
            for name, league in self.leagues.items()
            for each in league.seasons
            if (start := league.competition.season_start(each)) < (cutoff or dt.date.max)
            and season_order(self.competition.season_of(start)) <= season_order(season)
        }

    def scope(self, season: str) -> Scope:
        return Scope("fits", self.competition.name, season, self.model.name)

    def commit(self, season: str) -> MatchesCommit:
        if season not in self.commits:
            name = self.competition.name
            raise InputError(
                f"no matches are stored for {name} {season}; "
                f"run: scoreline ingest {name} --season {season}"
            )
        return self.commits[season]

    def matches(self, season: str) -> pd.DataFrame:
        """Return all that is stored of a season, the odds of unplayed matches included."""
        return self.store.load(self.commit(season), "matches")

    def rules(self, season: str) -> TableRules:
        return table_rules(self.competition, self.commit(season))

    def rules_fingerprint(self, season: str) -> str:
        return fingerprint(None) if self.ratings.is_pool else self.rules(season).fingerprint

    def earlier_seasons(self, season: str) -> list[str]:
        """Return the earlier seasons that a fit may start from, oldest first."""
        if self.ratings.is_pool:
            return [each for each in self.seasons if season_order(each) < season_order(season)]
        return list(filter(self.is_fitted, played_before(self.commits, season)))

    def known(self, commit: MatchesCommit, cutoff: dt.date | None, target: str) -> MatchesAsOf:
        """Return a stored season as it was known at `cutoff`, for a fit of the season `target`."""
        whole = _whole_season(self.store, commit, self.model.uses_odds)
        if cutoff is None:
            return whole
        # An undated result is known from the day after it was seen, or once its season is over.
        over = self.latest_end(commit.season)
        if commit.season != target:
            over = min(over, self.competition.season_start(target) - 30 * _DAY)
        undated_known = cutoff >= over or not whole.undated_results
        if undated_known and (whole.last_result or dt.date.min) < cutoff:
            return whole
        return matches_as_of(whole.matches, self.model.uses_odds, cutoff, undated_known)

    def latest_end(self, season: str) -> dt.date:
        """Return a day by which the season must be over."""
        return self.competition.season_start(season) + 365 * _DAY

    def _lender(self, model: str | Model | None) -> "History | None":
        name = self.ratings.borrowed_from
        if name is None or (self.ratings.optional and not self._seasons(name)):
            return None
        lender = self._other(name, model)
        # A model that is asked for by name is meant for the competition's own matches.
        return lender if lender.is_default or not self.ratings.optional else None

    def is_fitted(self, season: str) -> bool:
        return season_order(season) >= season_order(self.ratings.first_season or season)

    def _other(self, name: str, model: str | Model | None = None) -> "History":
        return History(self.settings, open_competition(self.settings, name), model, self._borrowers)

    def _seasons(self, competition: str | None) -> dict[str, MatchesCommit]:
        heads = self.store.heads("matches", competition) if competition else []
        return {head.season: head for head in sorted(heads, key=lambda h: season_order(h.season))}


# Stored files never change, so what is worked out from one holds for as long as the process runs.
@cached(LRUCache(1024), key=lambda _, commit, odds: (commit.tables["matches"], odds), lock=Lock())
def _whole_season(store: Store, commit: MatchesCommit, with_odds: bool) -> MatchesAsOf:
    return matches_as_of(store.load(commit, "matches"), with_odds)


def played_before(seasons: dict[str, MatchesCommit], season: str) -> dict[str, MatchesCommit]:
    return {
        name: commit
        for name, commit in seasons.items()
        if season_order(name) < season_order(season) and commit.details.played
    }
