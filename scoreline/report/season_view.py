"""One stored season as the report sees it: its matches, and the fit that is shown for it."""

import datetime as dt
from functools import cached_property
from typing import Any

import numpy as np

from scoreline.competitions.season_names import season_order
from scoreline.fitting.posteriors import stored_posterior
from scoreline.forecast.matrices import matrices_by_match
from scoreline.models.base import Posterior
from scoreline.queries.freshness import points_changed, results_changed
from scoreline.queries.overdue import OVERDUE_DAYS, overdue_results
from scoreline.report.fixtures import Fixture, listed_fixtures
from scoreline.report.outlook import SeasonOutlook
from scoreline.report.strength import Strengths
from scoreline.report.team_links import TeamLink, shown_names, slugs
from scoreline.sports import SPORTS
from scoreline.statuses import AHEAD
from scoreline.storage.commits import Commit, FitCommit, MatchesCommit, path_part
from scoreline.storage.demo import is_demo
from scoreline.storage.details import FitRun
from scoreline.storage.schemas import table_named
from scoreline.storage.store import Store, preferred

# A season with more teams than this is a year of internationals, or a large cup.
MANY_TEAMS = 64


class SeasonView:
    """A season whose tables are read only when a page asks, so that planning a build is quick."""

    def __init__(
        self,
        store: Store,
        matches: MatchesCommit,
        models: list[FitCommit],
        seasons: list["SeasonView"],
        today: dt.date,
    ) -> None:
        self.store, self.matches, self.models, self.today = store, matches, models, today
        # These are all of the competition's seasons, oldest first.
        self.seasons = seasons
        self.fits = [commit for commit in models if "forecasts" in commit.tables]
        self.fit: FitCommit | None = next(iter(preferred(self.fits)), None)
        self.run: FitRun | None = self.fit.details.run if self.fit else None
        self.is_cut = self.run is not None and self.run.cut
        self.competition, self.name = matches.competition or "", matches.season
        self.title, self.sport = matches.details.title, matches.details.sport
        self.units = SPORTS[self.sport].score_unit
        self.has_results = matches.details.played > 0
        self.competition_folder = f"competitions/{path_part(self.competition)}"
        self.folder = f"{self.competition_folder}/{path_part(self.name)}"

    @cached_property
    def inputs(self) -> list[object]:
        """What the season's pages are made from. A commit never changes, so its id is enough."""
        commits = [self.matches.run_id, *(commit.run_id for commit in self.models)]
        return [*commits, self.today if self.awaits_results else None]

    @cached_property
    def has_matches_ahead(self) -> bool:
        if self.matches.details.played == self.matches.details.matches:
            return False
        return any(row["status"] in AHEAD for row in self.rows("matches", ["status"]))

    @cached_property
    def awaits_results(self) -> bool:
        """Whether the pages age from day to day. The demo's matches are never played."""
        return self.has_matches_ahead and not is_demo(self.store, self.matches)

    @property
    def leading(self) -> "SeasonView":
        """The competition's latest season that has forecasts, or else its latest."""
        return ([season for season in self.seasons if season.fit] or self.seasons)[-1]

    @property
    def earlier(self) -> list["SeasonView"]:
        return self.seasons[: self.seasons.index(self)]

    @property
    def fitted_so_far(self) -> list["SeasonView"]:
        return [season for season in (*self.earlier, self) if season.fit]

    def rows(self, table: str, columns: list[str] | None = None) -> list[dict[str, Any]]:
        return self.store.load_arrow(self._commit_of(table), table, columns).to_pylist()

    def _commit_of(self, table: str) -> Commit | None:
        if table_named(table).kind == "matches":
            return self.matches
        # A season that has only been backtested still has its backtest's forecasts.
        return self.fit or next(iter(preferred(self.models)), None)

    def team(self, name: str) -> TeamLink:
        """Return the team as pages show it. One that the season no longer has is not linked."""
        return self.teams.get(name) or TeamLink(*shown_names(name, None))

    def named(self, names: list[str]) -> list[TeamLink]:
        return list(map(self.team, names))

    @cached_property
    def teams(self) -> dict[str, TeamLink]:
        link = "team-{}.html" if self.has_team_pages else "fixtures.html#team={}"
        return {
            name: TeamLink(
                *shown_names(name, self._japanese[name]), slug, f"{self.folder}/{link.format(slug)}"
            )
            for name, slug in slugs(self._japanese).items()
        }

    @cached_property
    def has_team_pages(self) -> bool:
        """Whether each team has a page. Past years of internationals would need too many."""
        return self is self.leading or bool(self.fit and len(self._japanese) <= MANY_TEAMS)

    @cached_property
    def _japanese(self) -> dict[str, str | None]:
        # A nation keeps its rating, and its page, through a year in which it does not play.
        rated = dict.fromkeys(row["team"] for row in self.ratings if row["team"])
        playing = self.rows("teams", ["team", "name_ja"])
        return rated | {row["team"]: row["name_ja"] for row in playing}

    @cached_property
    def ratings(self) -> list[dict[str, Any]]:
        return self.rows("ratings", ["parameter", "team", "mean", "q05", "q95"])

    @cached_property
    def credits(self) -> list[str]:
        return list(dict.fromkeys(row["credit"] for row in self.rows("sources", ["credit"])))

    @cached_property
    def fixtures(self) -> list[Fixture]:
        return listed_fixtures(self)

    @cached_property
    def overdue(self) -> bool:
        """Whether results have stopped arriving, by the rule that `status` uses."""
        return self.awaits_results and bool(overdue_results(self.store, self.matches, self.today))

    @cached_property
    def outdated_on(self) -> dt.date | None:
        """The day by which the next result should have replaced the pages that are built now."""
        if not self.awaits_results:
            return None
        dates = (each.date for each in self.fixtures if each.date and each.status == "scheduled")
        due = (date + dt.timedelta(days=OVERDUE_DAYS + 1) for date in dates)
        return next((date for date in due if date > self.today), None)

    @cached_property
    def standings(self) -> list[dict[str, Any]]:
        return self.rows("standings")

    @cached_property
    def table_state(self) -> str | None:
        """The table's `state`, which a cup lacks and an older store does not record."""
        return self.standings[0]["state"] if self.standings else None

    @cached_property
    def outlook(self) -> SeasonOutlook:
        return SeasonOutlook(self)

    @cached_property
    def strengths(self) -> Strengths | None:
        return Strengths.of(self)

    @cached_property
    def is_ranking(self) -> bool:
        """Whether the teams are best shown by strength, as nations are, and not by points."""
        has_no_league = not self.standings or len(self.teams) > MANY_TEAMS
        return has_no_league and self.strengths is not None and not self.outlook.current

    @cached_property
    def fit_is_behind(self) -> bool:
        """Whether the table counts a result, a correction or a deduction that the fit did not."""
        if self.fit is None:
            return False
        arguments = self.store, self.matches, self.fit
        if self.is_cut and any(each.score and not each.in_sample for each in self.fixtures):
            return True
        return results_changed(*arguments) or points_changed(*arguments)

    def posterior(self) -> Posterior | None:
        if self.fit is None or "draws" not in self.fit.tables:
            return None
        return stored_posterior(self.store, self.fit)

    def matrices(self, table: str) -> dict[str, np.ndarray]:
        """Return each match's probabilities by (home score, away score), from a table of cells."""
        columns = ["match_id", "home_score", "away_score", "probability"]
        return matrices_by_match(self.store.load_arrow(self._commit_of(table), table, columns))


def stacked(matrices: list[np.ndarray]) -> np.ndarray:
    """Return square matrices of any sizes as one array, padded with zeros."""
    stack = np.zeros((len(matrices), *max(matrix.shape for matrix in matrices)))
    for padded, matrix in zip(stack, matrices, strict=True):
        padded[: len(matrix), : len(matrix)] = matrix
    return stack


def stored_competitions(store: Store, today: dt.date) -> list[list[SeasonView]]:
    """Return each competition's seasons, oldest first."""
    fits: dict[tuple[str | None, str | None], list[FitCommit]] = {}
    for fit in store.heads("fits"):
        fits.setdefault((fit.competition, fit.season), []).append(fit)
    competitions: dict[str | None, list[SeasonView]] = {}
    for head in sorted(store.heads("matches"), key=lambda head: season_order(head.season)):
        seasons = competitions.setdefault(head.competition, [])
        own = fits.get((head.competition, head.season), [])
        seasons.append(SeasonView(store, head, own, seasons, today))
    return sorted(competitions.values(), key=lambda seasons: seasons[-1].title.casefold())
