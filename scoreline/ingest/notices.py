"""What an operator should know about a season's data, one sentence each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches

from scoreline.competitions.competition import Competition
from scoreline.competitions.specs import Format
from scoreline.ingest.listing import Listing
from scoreline.ingest.match import Match, Notice, appearances, league_matches, some_of, teams_of
from scoreline.sources.records import StatedStanding, added_up

# Among more teams than this, real names are as alike as Austria and Australia.
_LARGEST_LEAGUE = 40


def season_notices(
    matches: Sequence[Match], competition: Competition, format: Format | None
) -> Iterator[Notice]:
    yield from _team_notices(matches, competition)
    league = league_matches(matches)
    if format and (teams := len(teams_of(league))) != format.teams:
        yield Notice("format", f"The matches name {teams} teams; the format has {format.teams}.")
    elif format and len(league) < format.matches:
        yield Notice("format", f"Only {len(league)} of {format.matches} matches are listed.")


def source_notices(listings: Sequence[Listing]) -> Iterator[Notice]:
    """Yield what was said in reading each source, and which of its rows wait."""
    for listing in listings:
        if listing.only_lends:
            continue
        yield from (Notice(*notice) for notice in listing.source.notices)
        for row in listing.rows:
            if row.held:
                remedy = "correct the source" + ("" if row.doubt else ", or ingest with --accept")
                yield Notice("held", f"{row} is held back: {row.held.rstrip('.')}; {remedy}.")
        for change in listing.source.waiting:
            yield Notice("held", f"A change is held back until it is confirmed: {change}.")


def missing_odds(matches: Sequence[Match], listings: Sequence[Listing]) -> Iterator[Notice]:
    unpriced = [m for m in league_matches(matches) if m.status == "played" and m.odds_home is None]
    if unpriced and any(one.source.role == "odds" for one in listings):
        yield Notice("odds", f"Results with no closing odds: {some_of(unpriced[::-1])}.")


def _team_notices(matches: Sequence[Match], competition: Competition) -> Iterator[Notice]:
    if competition.declared.teams:
        for team in sorted(teams_of(matches)):
            if competition.teams.canonical(team) is None:
                yield Notice(
                    "new_team", f"{team} is not a listed team, and was taken as a new one."
                )
    elif len(teams_of(matches)) <= _LARGEST_LEAGUE:
        for rare, usual in _likely_slips(matches):
            yield Notice("new_team", f"{rare} was taken as a new team; it may be {usual} misspelt.")


def _likely_slips(matches: Sequence[Match]) -> Iterator[tuple[str, str]]:
    """Yield each rare name beside a usual one that it resembles and never meets."""
    counts = appearances(matches)
    pairs = {match.pair for match in matches}
    for rare in sorted(counts):
        usual = [
            team
            for team in counts
            if counts[team] >= 3 * counts[rare] and tuple(sorted((rare, team))) not in pairs
        ]
        yield from ((rare, team) for team in get_close_matches(rare, usual, n=1, cutoff=0.87))


def table_disagreements(
    matches: Sequence[Match], stated: Sequence[StatedStanding]
) -> Iterator[Notice]:
    """Say where the matches do not add up to the table that their own page prints."""
    added = added_up(match for match in matches if match.has_result)
    # A page may print several tables, such as one for each stage. One that agrees is enough.
    agreed = {row.team for row in stated if added.get(row.team) == row._replace(points=None)}
    differing = {row.team: row for row in stated if row.team in added and row.team not in agreed}
    if differing:
        examples = [
            f"{team} {added[team].scored}-{added[team].conceded} in {added[team].played} matches "
            f"against {row.scored}-{row.conceded} in {row.played}"
            for team, row in differing.items()
        ]
        message = f"The matches do not add up to the page's own table: {some_of(examples)}."
        yield Notice("disagreement", message)


def point_disagreements(
    table: Iterable[tuple[str, int, int]], stated: Mapping[str, tuple[int, int]]
) -> Iterator[Notice]:
    """Compare each team's matches and points with a page's, to show an undeclared deduction."""
    examples = [
        f"{team} {points} against {stated[team][1]}"
        for team, played, points in table
        if team in stated and stated[team][0] == played and stated[team][1] != points
    ]
    if examples:
        message = f"The points differ from the page's own table: {some_of(examples)}."
        yield Notice("disagreement", message)
