"""Finds the opening league among a season's matches, and says whether its schedule is known."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoreline.competitions.rules import TableRules
from scoreline.statuses import AHEAD, DECIDED

_DECLARE = (
    "If every pair meets N times, ingest it again with --meetings N; "
    "any other format goes in a competition file."
)


class Doubt(NamedTuple):
    """Why a table is only `so_far`, or `unofficial`."""

    state: str
    reason: str


def separate_league(matches: pd.DataFrame, rules: TableRules) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the opening league's matches and all the others, each in order of play.

    Sources seldom label a split or play-offs, so where stages follow, the league is each team's
    first matches. `meeting` counts each pair's league matches from 1.
    """
    matches = matches.assign(is_ahead=~matches["status"].isin(DECIDED))
    matches = matches.sort_values(["date", "is_ahead", "round"], kind="stable")
    teams = Counter(
        matches.loc[~matches["playoff"].to_numpy(bool), ["home", "away"]].to_numpy().flat
    )
    members = {team for team, _ in teams.most_common(rules.season_teams)}
    per_team = np.inf
    if rules.season_matches and rules.season_teams:
        per_team = 2 * rules.season_matches / rules.season_teams

    played: Counter[object] = Counter()
    meeting = np.zeros(len(matches), int)
    rows = zip(*(matches[name].tolist() for name in ("home", "away", "playoff")), strict=True)
    for row, (home, away, playoff) in enumerate(rows):
        pair = frozenset((home, away))
        has_room = (
            played[pair] < (rules.meetings or np.inf) and max(played[home], played[away]) < per_team
        )
        if not playoff and (not rules.stages or (has_room and pair <= members)):
            played.update((home, away, pair))
            meeting[row] = played[pair]
    return matches.assign(meeting=meeting)[meeting > 0], matches[meeting == 0]


def schedule_doubt(
    league: pd.DataFrame, group_of: dict[str, str | None], rules: TableRules
) -> Doubt | None:
    """Return why the listed matches may not be the whole league, or may be more than it."""
    met = Counter(
        map(frozenset, zip(league["home"].tolist(), league["away"].tolist(), strict=True))
    )
    pairs = [pair for pair in combinations(group_of, 2) if group_of[pair[0]] == group_of[pair[1]]]
    meetings = [met[frozenset(pair)] for pair in pairs] or [0]
    expected = rules.season_matches or (rules.meetings or 0) * len(pairs)
    if expected:
        if (league["status"] != "cancelled").sum() > expected:
            return _unofficial(f"more matches are listed than the format's {expected}")
        if len(league) < expected:
            return Doubt("so_far", f"Not all of the season's {expected} fixtures are known yet.")
        return None
    # A whole schedule gives every team as many matches, and enough to meet each of its rivals.
    each = set(Counter(league[["home", "away"]].to_numpy().flat).values())
    if rules.all_fixtures_listed and len(each) == 1 and len(league) >= len(pairs):
        return None
    fixtures = int(league["status"].isin(AHEAD).sum())
    is_round_robin = min(meetings) == max(meetings) and sum(meetings) == len(league)
    # One listed round may only happen to complete a cycle, with the return matches still to come.
    if is_round_robin and fixtures > (len(group_of) // 2 if meetings[0] % 2 else 0):
        return None
    done = league[league["status"].isin(DECIDED)]
    if _ends_in_playoffs(done):
        return _unofficial("the last matches look like play-offs")
    if min(meetings) and _has_split(done, min(meetings)):
        return _unofficial("the league seems to have split")
    return Doubt("so_far", f"What remains of the season is not known. {_DECLARE}")


def _unofficial(sign: str) -> Doubt:
    return Doubt(
        "unofficial",
        f"These totals are not the official table: {sign}, which no rule describes. "
        "Declare the season's stages in a competition file.",
    )


def _ends_in_playoffs(done: pd.DataFrame) -> bool:
    """Return whether all teams played equally often, and then a few played on."""
    sides = done[["home", "away"]].to_numpy()
    counts = Counter(sides.flat)
    usual = np.median([0, *counts.values()])
    # Clubs from another division appear only in play-offs.
    regulars = {team: count for team, count in counts.items() if 2 * count > usual}
    fewest = min(regulars.values(), default=0)
    if fewest < 3 or max(regulars.values()) < fewest + 2:
        return False
    opening = [pair for pair in sides if pair[0] in regulars and pair[1] in regulars]
    opening = opening[: len(regulars) * fewest // 2]
    return set(Counter(np.ravel(opening)).values()) == {fewest}


def _has_split(done: pd.DataFrame, cycles: int) -> bool:
    """Return whether, after whole round robins, teams have met only others in their own part."""
    before, after = done[done["meeting"] <= cycles], done[done["meeting"] > cycles]
    points: Counter[str] = Counter()
    for home, away, scored, conceded in before[["home", "away", "home_score", "away_score"]].values:
        points[home] += 3 * (scored > conceded) + (scored == conceded)
        points[away] += 3 * (scored < conceded) + (scored == conceded)
    parts: list[set[str]] = []
    for pair in map(set, after[["home", "away"]].to_numpy()):
        joined = pair.union(*(each for each in parts if each & pair))
        parts = [each for each in parts if not each & pair] + [joined]
    playing = sum(map(len, parts))
    if len(points) < 8 or len(after) < playing or not parts:
        return False
    # Three rounds nearly always link a whole league. After two, the parts must follow the table.
    spans = sorted((min(points[t] for t in each), max(points[t] for t in each)) for each in parts)
    has_line = any(
        max(high for _, high in spans[:at]) <= spans[at][0] for at in range(1, len(spans))
    )
    is_linked = len(parts) == 1 and playing == len(points)
    return not is_linked and (has_line or 2 * len(after) >= 3 * playing)


def owed_meetings(
    pair: tuple[str, str], count: int, hosted: Counter[tuple[str, str]]
) -> Iterator[tuple[str, str, bool]]:
    """Yield the home side, the away side and whether the ground is neutral, for `count` meetings.

    Each goes to the team that has `hosted` the other less often, and is added to that tally.
    """
    for left in range(count, 0, -1):
        home, away = min(pair, pair[::-1], key=hosted.__getitem__)
        # Nothing says who hosts the odd meeting, so neither side is given the advantage.
        yield home, away, left == 1 and hosted[home, away] == hosted[away, home]
        hosted[home, away] += 1
