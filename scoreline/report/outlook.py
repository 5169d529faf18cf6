"""How a season may end: each team's chances, how they moved, and what hangs on each match."""

import datetime as dt
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from scoreline.wording import OUTCOME_BY_COLUMN, chance

if TYPE_CHECKING:
    from scoreline.report.season_view import SeasonView

# A match that moves a chance by less than this has nothing hanging on it.
_LEAST_SWING = 0.02
_IF_RESULT = ["if_home_win", "if_draw", "if_away_win"]


class Chance(NamedTuple):
    probability: float
    settled: bool

    @property
    def text(self) -> str:
        return chance(*self)


class Stake(NamedTuple):
    """A team's chance of an outcome after it wins, draws and loses one match."""

    team: str
    outcome: str
    chances: list[float | None]

    @property
    def swing(self) -> float:
        known = [each for each in self.chances if each is not None]
        return max(known, default=0) - min(known, default=0)

    @property
    def is_consolation(self) -> bool:
        """Whether a defeat makes a welcome outcome likelier, such as a leader's play-off place."""
        win, _draw, defeat = self.chances
        return (defeat or 0) > (win or 0) and not self.outcome.endswith("relegation")

    @property
    def texts(self) -> list[str]:
        return ["–" if each is None else chance(each, settled=False) for each in self.chances]


class SeasonOutlook:
    def __init__(self, season: "SeasonView") -> None:
        self._season = season
        # A fit with a cut-off is meant to be behind. Any other that is behind is out of date.
        self._as_of = season.run.as_of if season.run else None
        if season.fit_is_behind and not season.is_cut:
            self._as_of = None

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        season = self._season
        if season.table_state in ("so_far", "unofficial"):
            return []
        columns = ["as_of", "team", "outcome", "probability", "settled", "reconstructed"]
        if rows := season.rows("chances", columns):
            return rows
        # An older store has chances in `projection_history` alone, and may have guessed a finish.
        if not season.has_matches_ahead:
            return []
        return [
            {**row, "outcome": outcome, "probability": row[column]}
            for row in season.rows("projection_history")
            for column, outcome in OUTCOME_BY_COLUMN.items()
            if row[column] is not None
        ]

    @cached_property
    def history(self) -> dict[str, dict[dt.date, dict[str, Chance]]]:
        """The chances by outcome, then by date, oldest first, and then by team."""
        history: dict[str, dict[dt.date, dict[str, Chance]]] = {}
        for row in self._rows:
            on_the_day = history.setdefault(row["outcome"], {}).setdefault(row["as_of"], {})
            on_the_day[row["team"]] = Chance(row["probability"], row.get("settled", False))
        return {outcome: dict(sorted(dates.items())) for outcome, dates in history.items()}

    @cached_property
    def is_reconstructed(self) -> bool:
        """Whether any point of `history` was computed afterwards."""
        return any(row["reconstructed"] for row in self._rows)

    @cached_property
    def current(self) -> dict[str, dict[str, Chance]]:
        """The shown fit's chances by outcome and then by team, or none if it is out of date."""
        return {
            outcome: dates[self._as_of]
            for outcome, dates in self.history.items()
            if self._as_of in dates
        }

    @cached_property
    def is_open(self) -> bool:
        """Whether there are current chances, and anything is still to be played for."""
        chances = [each for teams in self.current.values() for each in teams.values()]
        if chances and not all(each.settled for each in chances):
            return True
        return bool(self.projected) and self._season.table_state == "in_progress"

    @cached_property
    def champion(self) -> str | None:
        if self._season.standings and self._season.table_state != "final":
            return None
        title = self.current.get("title", {})
        return next((team for team, each in title.items() if each == (1, True)), None)

    @cached_property
    def projected(self) -> dict[str, dict[str, Any]]:
        """Each team's expected points and place, by team."""
        if self._season.table_state != "in_progress" and not self.current:
            return {}
        columns = ["as_of", "team", "expected_points", "expected_rank"]
        rows = self._season.rows("projection_history", columns)
        return {row["team"]: row for row in rows if row["as_of"] == self._as_of}

    @cached_property
    def places(self) -> dict[str, dict[int, float]]:
        """Each team's chance of each final place, while the table can still change."""
        season, places = self._season, dict[str, dict[int, float]]()
        if self.projected and (season.table_state != "final" or season.fit_is_behind):
            for row in season.rows("projections", ["team", "rank", "probability"]):
                places.setdefault(row["team"], {})[row["rank"]] = row["probability"]
        return places

    @cached_property
    def stakes(self) -> dict[str, list[Stake]]:
        """What hangs on each coming match, by its id, with the largest swing first."""
        rows = self._season.rows("importance", ["match_id", "team", "outcome", *_IF_RESULT])
        homes = {fixture.match_id: fixture.sides[0] for fixture in self._season.fixtures}
        stakes: dict[str, list[Stake]] = {}
        for row in rows if self.current else []:
            order = 1 if row["team"] == homes.get(row["match_id"]) else -1
            stake = Stake(row["team"], row["outcome"], [row[name] for name in _IF_RESULT][::order])
            if stake.swing >= _LEAST_SWING:
                stakes.setdefault(row["match_id"], []).append(stake)
        return {key: sorted(own, key=lambda each: -each.swing) for key, own in stakes.items()}

    def largest_stake(self, match_id: str, team: str) -> Stake | None:
        """Return the outcome that a team plays for, not one that it would fall back into."""
        own = [each for each in self.stakes.get(match_id, []) if each.team == team]
        return min(own, key=lambda each: each.is_consolation, default=None)
