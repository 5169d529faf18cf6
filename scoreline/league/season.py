"""A season as it stands: its league, if it has one, and its knockout rounds."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from scoreline.competitions.rounds import check_places, plan_rounds
from scoreline.competitions.rules import TableRules
from scoreline.errors import NoTable
from scoreline.league.bracket import Bracket
from scoreline.league.places import RealFinish
from scoreline.league.schedule import separate_league
from scoreline.league.table import League, read_league


@dataclass(frozen=True)
class Season:
    rules: TableRules
    # A cup has no league, and a league whose schedule is in doubt has no finish to reckon with.
    league: League | None
    finish: RealFinish | None
    bracket: Bracket
    first_place_wins_title: bool

    @property
    def match_ids(self) -> set[str]:
        """The matches that count, as results in the league or as legs of a known tie."""
        phases = (self.league.opening, self.league.after_split) if self.league else ()
        results = (match_id for each in phases if each for match_id in each.done["match_id"])
        legs = (leg.match_id for each in self.bracket.real for tie in each.legs for leg in tie)
        return {*results, *legs}


def read_season(matches: pd.DataFrame, rules: TableRules) -> Season:
    """Sort a season's matches into its stages, or raise `NoTable` if that cannot be done."""
    if rules.no_table:
        raise NoTable(rules.no_table)
    matches = matches.reset_index(drop=True)
    rounds = plan_rounds(rules.stages)
    takes_places = any(origin.kind == "place" for each in rounds for origin in each.origins)
    is_cup = bool(rounds) and not takes_places and rules.season_teams is None
    listed, later = separate_league(matches.assign(playoff=True) if is_cup else matches, rules)
    if is_cup:
        return Season(rules, None, None, Bracket(rounds, later, None, rules), False)
    if listed.empty:
        raise NoTable("there are no league matches, and play-offs make no table")

    league, later = read_league(listed, later, rules)
    if league.doubt:
        return Season(rules, league, None, Bracket([], later, None, rules), False)
    finish = RealFinish(league)
    check_places(rounds, rules.stages, Counter(league.members.groups))
    # A qualifying round, played before the league began, is no part of what follows it.
    later = later[~(later["date"] < listed["date"].min())]
    has_final = any(each.winner == "title" for each in rounds)
    # Play-offs that nothing in the rules accounts for may well be for the title.
    has_unexplained_playoffs = len(later) > 0 and not (rules.stages or rules.all_zones)
    by_place = rules.title and not (
        any(league.members.groups) or has_final or has_unexplained_playoffs
    )
    return Season(rules, league, finish, Bracket(rounds, later, finish, rules), by_place)
