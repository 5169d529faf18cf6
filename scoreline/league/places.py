"""Who takes each place in a league, in simulated seasons or as far as the real one has decided."""

from functools import cached_property

import numpy as np

from scoreline.competitions.rounds import Origin, group_named
from scoreline.competitions.stages import Period
from scoreline.league.bounds import Reach, final_reach, period_reach
from scoreline.league.ranking import of_teams
from scoreline.league.table import League, Tables, draw_lots

# These stand in for a team.
UNKNOWN, BYE = -1, -2


class Finish:
    """The final order of each season, with lots drawn between teams that are level."""

    is_over = True

    def __init__(self, league: League, tables: Tables, lots: np.ndarray) -> None:
        self.league, self.tables, self._lots = league, tables, lots
        self._orders: dict[str, np.ndarray] = {}

    @cached_property
    def ahead(self) -> np.ndarray:
        window = int(self.league.members.group_size.max())
        return draw_lots(self.tables.latest.ahead, self._lots, window)

    @cached_property
    def seeds(self) -> np.ndarray:
        """How many teams of the whole league end above each team."""
        if not any(self.league.members.groups):
            return self.ahead
        within_group = self.ahead - self.league.members.group_start
        return draw_lots(self.tables.latest.tally.overall(), self._lots / 4 - within_group)

    def team(self, place: Origin) -> np.ndarray:
        """Return the team in a place, for each season."""
        table, ahead = self._locate(place)
        if table not in self._orders:
            if table in self.tables.periods:
                ranks = draw_lots(self.tables.periods[table].ahead, self._lots)
            else:
                ranks = self.ahead if table == "groups" else self.seeds
            self._orders[table] = np.empty(ranks.shape, np.int16)
            teams = np.arange(len(ranks), dtype=np.int16)[:, None]
            np.put_along_axis(self._orders[table], ranks, teams, axis=0)
        return self._orders[table][ahead]

    def compare(self, teams: np.ndarray) -> np.ndarray:
        """Rank teams from different groups among themselves."""
        return draw_lots(self.tables.latest.tally.overall(teams), of_teams(self._lots, teams))

    def _locate(self, place: Origin) -> tuple[str, int]:
        """Return the table that a place is in, and the number of teams above it there."""
        if not place.name or place.name in self.tables.periods:
            return place.name, place.number - 1
        groups = self.league.members.groups
        return "groups", groups.index(group_named(place.name, groups)) + place.number - 1


class RealFinish(Finish):
    """The real season, in which a place is `UNKNOWN` until only one team can take it."""

    def __init__(self, league: League) -> None:
        teams = len(league.members.teams)
        super().__init__(league, league.real, np.linspace(1, 0, teams)[:, None])
        self.is_over = league.is_finished
        self.reach = {"groups": final_reach(league), "": final_reach(league, across_groups=True)}
        for stage in league.rules.stages:
            if isinstance(stage, Period):
                self.reach[stage.name] = period_reach(league, stage)
        # A listed tie can show how level teams were parted. These lots give the same order.
        self.known_lots = np.full((teams, 1), np.nan)

    def team(self, place: Origin) -> np.ndarray:
        teams = self.possible(place)
        return np.array([teams[0] if len(teams) == 1 else UNKNOWN])

    def compare(self, teams: np.ndarray) -> np.ndarray:
        return self.tables.latest.tally.overall(teams)

    def possible(self, place: Origin) -> list[int]:
        """Return the teams that can still take a place."""
        reach, ahead = self.reach_of(place)
        return np.flatnonzero(reach.can(ahead, ahead)).tolist()

    def level_teams(self, place: Origin) -> list[int]:
        """Return the teams between which only lots, or a rule not modelled, decide a place."""
        teams = self.possible(place)
        return teams if len(teams) == 1 or self.reach_of(place)[0].finished[teams].all() else []

    def note_taken(self, place: Origin, team: int) -> None:
        reach, ahead = self.reach_of(place)
        if spread := reach.worst[team] - reach.best[team]:
            self.known_lots[team] = 2 - 3 * (ahead - reach.best[team]) / spread - team * 1e-6

    def reach_of(self, place: Origin) -> tuple[Reach, int]:
        table, ahead = self._locate(place)
        return self.reach[table], ahead
