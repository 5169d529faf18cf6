"""How a season may end, as the tables that are published."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoreline.competitions.rules import TableRules
from scoreline.errors import NoTable
from scoreline.league.batch import SeasonBatch
from scoreline.league.outcomes import outcome_routes, settled
from scoreline.league.places import UNKNOWN
from scoreline.league.season import Season, read_season
from scoreline.league.simulation import SimulationCounts, simulate
from scoreline.models.base import Model, Posterior, Simulator
from scoreline.statuses import AHEAD

SEASONS = 20_000
# These columns of `projection_history` are chances of ending in a zone, before any play-offs.
_ZONE_COLUMNS = {
    "p_promotion": "promotion",
    "p_playoffs": "playoffs",
    "p_relegation_playoff": "relegation-playoff",
    "p_relegation": "relegation",
}


class Projection(NamedTuple):
    """How a season may end. Each frame has the name of the table that it is published as."""

    # A cup has neither of these two.
    projections: pd.DataFrame | None
    projection_history: pd.DataFrame | None
    chances: pd.DataFrame
    importance: pd.DataFrame
    tie_chances: pd.DataFrame

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Those of the frames that have rows, by name."""
        return {n: rows for n, rows in self._asdict().items() if rows is not None and len(rows)}


def project(
    matches: pd.DataFrame,
    rules: TableRules,
    model: Model,
    posterior: Posterior,
    rng: np.random.Generator,
    seasons: int = SEASONS,
    with_importance: bool = True,
) -> Projection:
    """Simulate the rest of a season, or raise `NoTable` if what remains is not known."""
    season = read_season(matches, rules)
    league, bracket = season.league, season.bracket
    if league and league.doubt:
        raise NoTable(league.doubt.reason)
    if bracket.problem:
        raise NoTable(bracket.problem)
    outcomes = outcome_routes(season)
    is_settled = settled(season, outcomes)
    has_open_tie = any((real.winners == UNKNOWN).any() for real in bracket.real)
    if (league is None or league.is_finished) and is_settled.all() and not has_open_tie:
        seasons = 1

    coming = matches[matches["status"].isin(AHEAD)]
    positions = posterior.positions(pd.Series(bracket.teams))
    last_date = coming["date"].max().to_datetime64()

    def new_batch(size: int) -> SeasonBatch:
        simulator = _when_needed(lambda: model.simulator(posterior, size, rng))
        return SeasonBatch(simulator, positions, size, rng, last_date)

    routes = list(outcomes.values())
    counts = simulate(season, routes, coming, new_batch, seasons, with_importance)
    shares = counts.by_outcome / seasons
    chances = pd.DataFrame(
        {
            "team": pd.array(bracket.teams * len(outcomes), dtype="str"),
            "outcome": pd.array(np.repeat(list(outcomes), len(bracket.teams)), dtype="str"),
            "probability": np.where(is_settled, shares.round(), shares).ravel(),
            "settled": is_settled.ravel(),
        }
    )
    ranks, summary = _league_tables(season, counts, chances) if league else (None, None)
    importance = _importance(counts, coming, list(outcomes), is_settled)
    return Projection(ranks, summary, chances, importance, _tie_chances(counts))


def _when_needed(make: Callable[[], Simulator]) -> Simulator:
    """Put off making a simulator, which a finished season never calls."""
    made = cache(make)
    return lambda pairings: made()(pairings)


def _league_tables(
    season: Season, counts: SimulationCounts, chances: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    assert season.league is not None
    members, places = season.league.members, counts.places / counts.seasons
    rank, zones = np.arange(1, len(places) + 1), season.rules.all_zones

    def of_outcome(name: str) -> np.ndarray | float:
        found = chances.loc[chances["outcome"] == name, "probability"].to_numpy()
        return found[: len(places)] if len(found) else np.nan

    def of_zone(name: str) -> np.ndarray | float:
        if name not in zones:
            return np.nan
        has_playoffs = (chances["outcome"] == f"automatic-{name}").any()
        return of_outcome(f"automatic-{name}" if has_playoffs else name)

    teams = pd.DataFrame({"group": pd.array(members.groups, dtype="str"), "team": members.teams})
    summary = teams.assign(
        expected_points=counts.points / counts.seasons,
        expected_rank=places @ rank,
        p_title=of_outcome("title"),
        **{column: of_zone(name) for column, name in _ZONE_COLUMNS.items()},
        p_grand_slam=of_outcome("grand-slam"),
        points=season.league.real.latest.tally.points()[:, 0],
    )
    order = np.lexsort((places @ rank, members.group_start[:, 0]))
    row, place = np.nonzero(rank <= members.group_size[order])
    ranks = teams.iloc[order[row]].assign(rank=place + 1, probability=places[order[row], place])
    return ranks.reset_index(drop=True), summary.iloc[order].reset_index(drop=True)


def _importance(
    counts: SimulationCounts, coming: pd.DataFrame, outcomes: list[str], is_settled: np.ndarray
) -> pd.DataFrame:
    order = {match_id: row for row, match_id in enumerate(coming["match_id"].tolist())}
    keys = sorted(counts.results, key=lambda key: (order[key[0]], key[1]))
    sums = np.array([counts.results[key] for key in keys]).reshape(-1, 3, len(outcomes) + 1)
    with np.errstate(invalid="ignore"):
        given = np.minimum(sums[:, :, :-1] / sums[:, :, -1:], 1)
    key, outcome = np.nonzero(~is_settled.T[[team for _, team in keys]])
    teams = counts.season.bracket.teams
    rows = pd.DataFrame(given[key, :, outcome], columns=["if_home_win", "if_draw", "if_away_win"])
    rows.insert(0, "match_id", [keys[row][0] for row in key])
    rows.insert(1, "team", [teams[keys[row][1]] for row in key])
    rows.insert(2, "outcome", [outcomes[row] for row in outcome])
    return rows


def _tie_chances(counts: SimulationCounts) -> pd.DataFrame:
    slot, team = np.nonzero(counts.slots_filled)
    return pd.DataFrame(
        {
            "tie": slot // 2 + 1,
            "side": np.array(["home", "away"])[slot % 2],
            "team": np.array(counts.season.bracket.teams)[team],
            "p_plays": counts.slots_filled[slot, team] / counts.seasons,
            "p_wins": counts.slots_won[slot, team] / counts.seasons,
        }
    )
