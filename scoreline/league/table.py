"""A season's league: its real matches, and its table in the real season or in simulated ones."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoreline.competitions.rules import TableRules
from scoreline.competitions.stages import Period, check_splits
from scoreline.league.batch import SeasonBatch
from scoreline.league.match_points import SideResults
from scoreline.league.ranking import Members, Tally, break_ties, level_with
from scoreline.league.results import groups_of, read_members, read_results, team_numbers
from scoreline.league.schedule import Doubt, schedule_doubt
from scoreline.league.splits import Sections
from scoreline.statuses import AHEAD, DECIDED


class Phase(NamedTuple):
    """The matches before a split, or those after it."""

    results: list[SideResults]
    done: pd.DataFrame
    remaining: pd.DataFrame


class Standing(NamedTuple):
    """Totals and order. `start` counts the teams above each team's group or section."""

    tally: Tally
    ahead: np.ndarray
    start: np.ndarray


class Tables(NamedTuple):
    opening: Standing
    # This is the opening table again, unless the league has split.
    latest: Standing
    periods: dict[str, Standing]


@dataclass(frozen=True)
class League:
    """A season's teams, with their results and fixtures before and after any split."""

    rules: TableRules
    members: Members
    opening: Phase
    # This is known only once the real league has split.
    after_split: Phase | None = None
    doubt: Doubt | None = None

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.rules, len(self.members.teams))

    @cached_property
    def real(self) -> Tables:
        return self.tables(None)

    @property
    def is_finished(self) -> bool:
        last = self.after_split if self.sections.spans else self.opening
        return self.doubt is None and last is not None and last.remaining.empty

    def tables(self, batch: SeasonBatch | None) -> Tables:
        """Return the tables as they stand or, with a batch, at the end of each of its seasons."""
        members, rules = self.members, self.rules
        sides = self._sides(self.opening, batch)
        if batch and not batch.gives_tries:
            members = replace(members, tries_unknown=np.ones_like(members.tries_unknown))
        tally = Tally(members, sides, rules)
        opening = Standing(tally, tally.ahead(), members.group_start)
        periods = {
            stage.name: self._period(stage, members, sides)
            for stage in rules.stages
            if isinstance(stage, Period)
        }
        if self.after_split:
            ahead, later = opening.ahead, self._sides(self.after_split, batch)
        elif batch and self.sections.spans:
            ahead = draw_lots(opening.ahead, batch.rng.random((len(members.teams), batch.seasons)))
            fixtures = self.sections.fixtures(ahead.argsort(axis=0), self._hosted)
            later = batch.play_league(rules, *fixtures)
        else:
            return Tables(opening, opening, periods)
        tally = Tally(members, sides + later, rules, self.sections.carried(tally.points(), ahead))
        start = self.sections.start[ahead]
        return Tables(opening, Standing(tally, tally.ahead(start), start), periods)

    def _sides(self, phase: Phase, batch: SeasonBatch | None) -> list[SideResults]:
        if batch is None:
            return phase.results
        teams = team_numbers(self.members, phase.remaining)
        return phase.results + batch.play_league(self.rules, teams, phase.remaining)

    def _period(self, period: Period, members: Members, sides: list[SideResults]) -> Standing:
        frames = [self.opening.done] * 2 + [self.opening.remaining] * 2
        within = [
            side.only(frame["meeting"].between(*period.meetings).to_numpy())
            for side, frame in zip(sides, frames, strict=False)
        ]
        members = replace(members, deducted=np.zeros_like(members.deducted), stated_bonus=0)
        tally = Tally(members, within, self.rules)
        return Standing(tally, tally.ahead(), members.group_start)

    @cached_property
    def _hosted(self) -> np.ndarray:
        hosted = np.zeros((len(self.members.teams),) * 2, int)
        for matches in self.opening.done, self.opening.remaining:
            np.add.at(hosted, team_numbers(self.members, matches), 1)
        return hosted


def draw_lots(ahead: np.ndarray, lots: np.ndarray, window: int | None = None) -> np.ndarray:
    """Part the teams that are still level, putting those with higher `lots` first."""
    return break_ties(np.broadcast_to(ahead, lots.shape), lots, window or len(ahead))


def read_league(
    listed: pd.DataFrame, later: pd.DataFrame, rules: TableRules
) -> tuple[League, pd.DataFrame]:
    """Return the league, and those of the `later` matches that are no part of it."""
    doubt = schedule_doubt(listed, groups_of(listed, rules), rules)
    done = listed[listed["status"].isin(DECIDED)]
    members = read_members(listed, done, rules, whole=len(listed) >= (rules.season_matches or 0))
    if doubt is None:
        check_splits(rules.stages, members.group_size[np.unique(members.group_start), 0].tolist())
    members, results = read_results(done, members, rules)
    league = League(rules, members, Phase(results, done, _remaining(listed)), doubt=doubt)
    return _with_split(league, later) if league.sections.spans else (league, later)


def _with_split(league: League, later: pd.DataFrame) -> tuple[League, pd.DataFrame]:
    members, sections, ahead = league.members, league.sections, league.real.opening.ahead
    is_parted = sections.start[ahead] == sections.start[ahead + level_with(ahead, len(ahead)) - 1]
    is_owed = True
    if league.doubt is None and league.opening.remaining.empty and is_parted.all():
        by_place = [members.teams[team] for team in ahead[:, 0].argsort(kind="stable")]
        hosted = Counter(
            zip(*(league.opening.done[side] for side in ("home", "away")), strict=True)
        )
        inside, owed = sections.real_matches(later, by_place, hosted)
        done, remaining = inside[inside["status"].isin(DECIDED)], _remaining(inside)
        if is_owed := len(owed) > 0:
            owed = owed.assign(match_id="", status="scheduled")
            remaining = pd.concat([remaining, owed], ignore_index=True)
        results = read_results(done, members, league.rules)[1]
        league = replace(league, after_split=Phase(results, done, remaining))
        later = later.drop(inside.index)
        # A play-off between sections may follow their last matches.
        is_owed &= not (len(done) and later["date"].min() > done["date"].max())
    among_members = later["home"].isin(members.teams) & later["away"].isin(members.teams)
    strays = later[among_members & later["status"].isin(DECIDED)]
    if is_owed and len(strays):
        home, away = strays[["home", "away"]].iloc[0]
        reason = (
            f"These totals are not the official table: {home} v {away} does not fit the split "
            "that the results give. A result or a deduction may be missing."
        )
        league = replace(league, doubt=Doubt("unofficial", reason))
    return league, later


def _remaining(matches: pd.DataFrame) -> pd.DataFrame:
    return matches[matches["status"].isin(AHEAD)]
