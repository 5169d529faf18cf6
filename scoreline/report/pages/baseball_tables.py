"""The stored baseball tables of one label, and the words that the pages share."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from scoreline.report.language import N_, _
from scoreline.storage.commits import BaseballCommit, path_part
from scoreline.storage.store import Store

# These are the masks of the occupied bases, from none to loaded.
BASE_NAMES = {
    0: N_("Empty"),
    1: N_("1st"),
    2: N_("2nd"),
    4: N_("3rd"),
    3: N_("1st, 2nd"),
    5: N_("1st, 3rd"),
    6: N_("2nd, 3rd"),
    7: N_("Loaded"),
}
OUT_NAMES = (N_("No outs"), N_("One out"), N_("Two outs"))
_EVENTS = {
    "out": N_("Out in play"),
    "strikeout": N_("Strikeout"),
    "stolen_base": N_("Stolen base"),
    "defensive_indifference": N_("Defensive indifference"),
    "caught_stealing": N_("Caught stealing"),
    "pickoff": N_("Pickoff"),
    "wild_pitch": N_("Wild pitch"),
    "passed_ball": N_("Passed ball"),
    "balk": N_("Balk"),
    "other_advance": N_("Other advance"),
    "foul_error": N_("Error on a foul"),
    "walk": N_("Walk"),
    "intentional_walk": N_("Intentional walk"),
    "hit_by_pitch": N_("Hit by pitch"),
    "interference": N_("Interference"),
    "error": N_("Reached on error"),
    "fielders_choice": N_("Fielder’s choice"),
    "single": N_("Single"),
    "double": N_("Double"),
    "triple": N_("Triple"),
    "home_run": N_("Home run"),
}
# The readers of play-by-play store these names.
_LEAGUES = (
    N_("Major League Baseball"),
    N_("American League"),
    N_("National League"),
    N_("Federal League"),
    N_("Negro Leagues"),
)


class BaseballView:
    """The tables under one label: a season, a pool of seasons, or a user's own name."""

    bases, outs = BASE_NAMES, OUT_NAMES

    def __init__(self, store: Store, commit: BaseballCommit) -> None:
        self._store, self._commit = store, commit
        self.name, self.details = commit.season, commit.details
        self.path = f"baseball/seasons/{path_part(self.name)}.html"
        self.inputs = commit.run_id
        self.is_year = len(self.name) == 4 and self.name.isdigit()

    def stored(self, table: str) -> pd.DataFrame:
        return self._store.load(self._commit, table)

    @cached_property
    def states(self) -> pd.DataFrame:
        return in_order(self.stored("run_expectancy"))

    @cached_property
    def sources(self) -> pd.DataFrame:
        return self.stored("baseball_sources")

    @cached_property
    def credits(self) -> list[str]:
        return list(self.sources["credit"].dropna().unique())

    @property
    def league(self) -> str | None:
        name = next(iter(self.sources["league"].dropna()), None)
        return _(name) if name in _LEAGUES else name

    @property
    def basis(self) -> str | None:
        """The play-by-play behind the tables, in words, or None if they come from frequencies."""
        if not (plays := self.states["n"].sum()):
            return None
        return _("%(plays)s plays in completed innings before the ninth", plays=format(plays, ","))

    def grid(self, column: str) -> dict[int, list[float]]:
        """Return a column of `run_expectancy` by bases, and then by outs."""
        by_outs = self.states[column].to_numpy().reshape(3, len(BASE_NAMES))
        return dict(zip(BASE_NAMES, by_outs.T.tolist(), strict=True))


def stored_baseball(store: Store) -> list[BaseballView]:
    """Return every label's tables. Single years come last, oldest first."""
    tables = [BaseballView(store, commit) for commit in store.heads("baseball")]
    return sorted(tables, key=lambda each: (each.is_year, each.name))


def in_order(states: pd.DataFrame) -> pd.DataFrame:
    """Sort rows by outs, and then by the number of runners."""
    return states.iloc[np.lexsort([states["bases"].map(list(BASE_NAMES).index), states["outs"]])]


def event_name(event: str) -> str:
    return _(_EVENTS.get(event, N_("Unnamed play")))


def rows_of(frame: pd.DataFrame) -> list[Any]:
    return list(frame.itertuples())
