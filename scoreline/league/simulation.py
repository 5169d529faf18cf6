"""Plays out the rest of a season many times, and counts what happens."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

from scoreline.league.batch import SeasonBatch
from scoreline.league.outcomes import Route, span
from scoreline.league.places import Finish
from scoreline.league.ranking import level_with
from scoreline.league.season import Season

# Seasons times matches played at once, which bounds memory however large the competition.
_MATCHES_PER_BATCH = 3_000_000
_RESULTS = np.array([1, 0, -1], np.int8)[:, None, None]


class SimulationCounts:
    """Sums over simulated seasons. Teams are numbered as in the season's bracket."""

    def __init__(self, season: Season, outcomes: list[list[Route]]) -> None:
        self.season = season
        self._routes = [(row, route) for row, routes in enumerate(outcomes) for route in routes]
        teams = len(season.bracket.teams)
        self.seasons = 0
        self.by_outcome = np.zeros((len(outcomes), teams))
        # These are for the league's teams. Places are counted within each group.
        size = len(season.league.members.teams) if season.league else 0
        self.points, self.places = np.zeros(size), np.zeros((size, size))
        # These are by slot of all rounds and by team: seasons played in it, and won from it.
        slots = sum(len(each.slots) for each in season.bracket.rounds)
        self.slots_filled, self.slots_won = np.zeros((2, slots, teams))
        # These are by match id and team: seasons with each result, and with each outcome as well.
        self.results: dict[tuple[str, int], np.ndarray] = defaultdict(
            lambda: np.zeros((3, len(outcomes) + 1))
        )

    def add(self, batch: SeasonBatch, sides_of: dict[str, tuple[int, int]]) -> None:
        """Play one batch of seasons. Importance is counted for the matches in `sides_of`."""
        season, league = self.season, self.season.league
        # This is each team's share of each outcome, by (outcome, team, season).
        taken = np.zeros((*self.by_outcome.shape, batch.seasons), np.float32)
        finish = None
        if league and season.finish:
            known = season.finish.known_lots
            lots = batch.rng.random((len(known), batch.seasons))
            finish = Finish(league, league.tables(batch), np.where(np.isnan(known), lots, known))
            self._add_league(finish, taken[:, : len(known)])
        if season.bracket.rounds:
            self._add_knockouts(finish, batch, taken)
        np.minimum(taken, 1, out=taken)
        self.seasons += batch.seasons
        self.by_outcome += taken.sum(axis=2, dtype=float)
        self._add_results(batch, sides_of, taken)

    def _add_league(self, finish: Finish, taken: np.ndarray) -> None:
        members, (tally, ahead, _) = finish.league.members, finish.tables.latest
        # Level teams share their places equally, unless lots must send one of them on.
        if self.season.bracket.rounds:
            ahead = finish.ahead
        sharing = level_with(ahead, int(members.group_size.max()))
        for row, route in self._routes:
            if route.kind == "grand-slam":
                taken[row] += finish.tables.opening.tally.grand_slam()
            elif route.kind in ("places", "overall"):
                first, last = (end[:, None].astype(np.int16) for end in span(self.season, route))
                best, level = (ahead, sharing) if route.kind == "places" else (finish.seeds, 1)
                inside = np.minimum(best + level - 1, last) - np.maximum(best, first) + 1
                taken[row] += np.maximum(inside, 0) / np.float32(level)

        teams, seasons = len(ahead), taken.shape[2]
        self.points += tally.points().mean(axis=1) * seasons
        cells = ahead - members.group_start + teams * np.arange(teams)[:, None]
        for step in range(sharing.max()):
            shares = sharing > step
            counts = np.bincount(cells[shares] + step, 1 / sharing[shares], teams * teams)
            self.places += counts.reshape(teams, teams) * seasons / ahead.shape[1]

    def _add_knockouts(self, finish: Finish | None, batch: SeasonBatch, taken: np.ndarray) -> None:
        rounds, teams = self.season.bracket.rounds, taken.shape[1]
        sides, entrants = self.season.bracket.play(finish, batch)
        winners = [entrants.winners[each.name] for each in rounds]
        losers = [entrants.losers[each.name] for each in rounds]
        for row, route in self._routes:
            if by_round := {"plays": sides, "wins": winners, "loses": losers}.get(route.kind):
                # The last two rows take the byes, which are negative.
                marks = np.zeros((teams + 2, batch.seasons), bool)
                np.put_along_axis(marks, by_round[route.round], True, axis=0)
                taken[row] += marks[:teams]
        every_side = np.concatenate(sides)
        has_won = every_side == np.concatenate(winners).repeat(2, axis=0)
        for slot, (side, won) in enumerate(zip(every_side + 2, has_won, strict=True)):
            self.slots_filled[slot] += np.bincount(side, minlength=teams + 2)[2:]
            self.slots_won[slot] += np.bincount(side, won, minlength=teams + 2)[2:]

    def _add_results(
        self, batch: SeasonBatch, sides_of: dict[str, tuple[int, int]], taken: np.ndarray
    ) -> None:
        matches_of = defaultdict(list)
        for match_id in sides_of.keys() & batch.results.keys():
            for team in sides_of[match_id]:
                matches_of[team].append(match_id)
        always = np.ones((1, batch.seasons), np.float32)
        for team, matches in matches_of.items():
            results = np.array([batch.results[match_id] for match_id in matches]) == _RESULTS
            sums = results.astype(np.float32) @ np.vstack([taken[:, team], always]).T
            for match_id, counts in zip(matches, sums.swapaxes(0, 1), strict=True):
                self.results[match_id, team] += counts


def simulate(
    season: Season,
    outcomes: list[list[Route]],
    coming: pd.DataFrame,
    new_batch: Callable[[int], SeasonBatch],
    seasons: int,
    with_importance: bool,
) -> SimulationCounts:
    """Play `seasons` seasons in batches. Importance is counted for the `coming` matches."""
    numbers = {team: number for number, team in enumerate(season.bracket.teams)}
    sides_of = {
        match_id: (numbers[home], numbers[away])
        for match_id, home, away in coming[["match_id", "home", "away"]].to_numpy()
        if with_importance and home in numbers and away in numbers
    }
    counts = SimulationCounts(season, outcomes)
    width = max(len(coming), len(numbers) * max(len(outcomes), 4) // 2)
    for part in np.array_split(
        np.arange(seasons), min(seasons * width // _MATCHES_PER_BATCH + 1, seasons)
    ):
        counts.add(new_batch(len(part)), sides_of)
    return counts
