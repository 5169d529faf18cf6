"""What a competition's format says of a list of matches: what is missing, and what is extra."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations

from scoreline.competitions.specs import Format
from scoreline.ingest.match import (
    LEAGUE,
    PLAYOFF,
    Match,
    appearances,
    by_pair,
    days_apart,
    league_matches,
    teams_of,
)
from scoreline.league.schedule import owed_meetings
from scoreline.statuses import Status


def regular_teams(matches: Sequence[Match]) -> set[str]:
    """Return the league's teams, without guests and slips of the pen, which seldom appear."""
    counts = appearances(league_matches(matches))
    most = max(counts.values(), default=0)
    return {team for team, count in counts.items() if 5 * count >= most}


def members_of(
    matches: Sequence[Match], format: Format, is_known: Callable[[str], bool]
) -> set[str]:
    """Return the teams that hold the league's places, where its matches name too many."""
    league = league_matches(matches)
    teams, regular = teams_of(league), regular_teams(league)
    results = appearances(match for match in league if match.has_result)
    ranked = sorted(teams, key=lambda t: (t not in regular, -results[t], not is_known(t), t))
    members = set(ranked[: format.teams])
    pairs = {match.pair for match in league}
    # A second spelling never meets the first, so a team that meets them all has joined the league.
    return members | {
        team
        for team in teams - members
        if all(tuple(sorted((team, other))) in pairs for other in members)
    }


def surplus_meetings(matches: Sequence[Match], meetings: int) -> Iterator[Match]:
    """Yield the meetings beyond the format's: a repeated result if there is one, else the last."""
    for rows in by_pair(league_matches(matches)).values():
        if len(rows) > meetings:
            repeats = {
                later
                for earlier, later in combinations(rows, 2)
                if (earlier.home, earlier.score) == (later.home, later.score)
                and (meetings <= 2 or (days_apart(earlier, later) or 0) <= 14)
            }
            hosted = Counter(match.home for match in rows)
            stale = {m for m in rows if not m.has_result and 2 * hosted[m.home] > meetings + 1}
            yield from sorted(rows, key=lambda match: (match in repeats, match in stale))[meetings:]


def mark_playoffs(
    matches: Sequence[Match], format: Format, members: Collection[str], splits: bool
) -> None:
    """Take what is left over at the end of a complete league season for play-offs."""
    league = league_matches(matches)
    guests = {match for match in league if match.home not in members or match.away not in members}
    own = [match for match in league if match not in guests]
    surplus = set(surplus_meetings(own, format.meetings)) if format.meetings else set()
    dates = [match.date for match in own if match not in surplus]
    # The matches after a split are still part of the league.
    extra = guests if splits else guests | surplus
    if len(dates) < format.matches or None in dates or len(extra) >= format.teams:
        return
    last_day = max(filter(None, dates), default=dt.date.min)
    for match in extra:
        # Clubs from another division may begin theirs before this one has ended.
        are_both_guests = match.home not in members and match.away not in members
        if are_both_guests or (match.date and match.date > last_day) or splits:
            match.playoff, match.stage, match.round = True, PLAYOFF, None


def without_repeats(rows: Sequence[Match], meetings: int | None) -> list[Match]:
    """Keep one row for a match that a source lists twice, or under its old date and its new one."""
    distinct: dict[object, Match] = {}
    for row in sorted(rows, key=lambda row: not row.has_result):
        first = distinct.setdefault((row.home, row.away, row.date) if row.date else row, row)
        if row.has_result and row.score != first.score:
            distinct[row] = row
    kept = set(distinct.values())
    if any(row.status == "postponed" for row in kept):
        at_ground = defaultdict(list)
        for row in sorted((r for r in rows if r in kept), key=lambda r: r.date or dt.date.max):
            at_ground[row.home, row.away, row.playoff].append(row)
        # Without a format, a pair meets at one ground as often as most pairs with no postponement.
        usual = Counter(
            len(group)
            for group in at_ground.values()
            if all(r.status != "postponed" for r in group)
        )
        room = (meetings + 1) // 2 if meetings else max(usual, key=usual.__getitem__, default=1)
        for group in at_ground.values():
            postponed = [row for row in group[:-1] if row.status == "postponed"]
            kept.difference_update(postponed[: max(0, len(group) - room)])
    return [row for row in rows if row in kept]


def missing_fixtures(
    matches: Sequence[Match], format: Format, other_teams: Collection[str] = ()
) -> list[Match]:
    """Return the meetings still owed among the teams seen so far, if those fit the format."""
    league = league_matches(matches)
    groups = defaultdict(list)
    for match in league:
        groups[match.stage if format.groups > 1 else LEAGUE].append(match)
    members = {stage: teams_of(rows) for stage, rows in groups.items()}
    if format.groups == 1 and len(teams_of(league) | set(other_teams)) <= format.teams:
        members[LEAGUE] = teams_of(league) | set(other_teams)
    size = format.teams // format.groups
    # A few matches among a few of the teams are an extract, and not a season under way.
    if not format.meetings or not all(size / 2 < len(teams) <= size for teams in members.values()):
        return []
    hosted = Counter((match.home, match.away) for match in league)
    status: Status = "cancelled" if format.curtailed else "scheduled"
    missing = []
    for stage, teams in members.items():
        for pair in combinations(sorted(teams), 2):
            owed = format.meetings - hosted[pair] - hosted[pair[::-1]]
            for home, away, neutral in owed_meetings(pair, owed, hosted):
                missing.append(Match(home, away, status, stage=stage, neutral=neutral))
    return missing
