"""Builds a season's matches from what its sources last said. No store is involved."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from scoreline.competitions.competition import Competition
from scoreline.competitions.specs import Format
from scoreline.competitions.stages import Split
from scoreline.ingest import notices, schedule
from scoreline.ingest.corrections import apply_corrections
from scoreline.ingest.identity import assign_ids
from scoreline.ingest.joining import fill_in, recognise
from scoreline.ingest.listing import Listing
from scoreline.ingest.match import Match, Notice, league_matches, some_of, teams_of, to_arrow
from scoreline.ingest.names import unify_names
from scoreline.ingest.reading import refuse_oversized
from scoreline.league.standings import declared_hosts, owed_fixtures
from scoreline.sources import international_results
from scoreline.sources.records import StatedStanding
from scoreline.sources.urls import shown
from scoreline.storage.schemas.matches import MATCHES

# A match may be brought forward, so an undated result that has stood this long is believed.
_DAYS_TO_BELIEVE = 3


@dataclass
class SeasonDraft:
    """A season that is built from its sources' listings, and not yet stored."""

    competition: Competition
    name: str
    listings: Sequence[Listing]
    today: dt.date
    # This is how often each pair meets, where the competition's file declares no format.
    meetings: int | None = None
    # The season's stored matches lend only their ids, and their spelling where sources differ.
    previous: Sequence[Match] = ()
    # This maps the other seasons' spellings to their teams.
    names_elsewhere: Callable[[], Mapping[str, str]] = dict
    # This accepts the rows that would be held back, except those whose result is in doubt.
    accept: bool = False

    def __post_init__(self) -> None:
        self.matches: list[Match] = []
        # These are the rows behind each match, in order of precedence.
        self.rows: dict[Match, list[Match]] = {}
        self.notices: list[Notice] = []
        self._originals: dict[Match, Match] = {}
        self._splits = any(isinstance(one, Split) for one in self.competition.stages(self.name))
        self._build(sorted(self.listings, key=_precedence))

    def _build(self, listings: Sequence[Listing]) -> None:
        """Work out the matches, and write on each source's row why it is held, if it is."""
        sources = [self._working_rows(listing) for listing in listings]
        # The first source that lists any knockout says which of its ties are still open.
        brackets = [one.rows for one in listings if any(r.playoff or r.undecided for r in one.rows)]
        self.slots = [row for row in next(iter(brackets), []) if row.undecided]
        name_of, self.aliases = unify_names(
            sources, self.competition, self.names_elsewhere, teams_of(self.previous)
        )
        table = next(filter(None, (one.source.standings for one in listings)), [])
        self.standings = [StatedStanding(name_of(row[0]), *row[1:]) for row in table]
        format = self._format(sources)
        meetings = format.meetings if format else None
        for listing, rows in zip(listings, sources, strict=True):
            rows = self._without_clashes(schedule.without_repeats(rows, meetings), listing)
            if format:
                schedule.mark_playoffs(rows, format, self._members(rows, format), self._splits)
            self._join(listing, rows, meetings)
        for match in self.matches:
            self._check_borrowed_date(match)
            for row in self.rows[match][1:]:
                self._originals[row].outranked = match.has_result
        refuse_oversized(self.matches)
        if format:
            self._fit_to(format, listings)
        prefix = f"{self.competition.name}:{self.name}"
        assign_ids(self.matches, self.previous, prefix, meetings)
        corrections = self.competition.corrections(self.name).matches
        corrected = apply_corrections(self.matches, corrections)
        if self._splits and (owed := self._fixtures_after_split()):
            self.matches += owed
            corrected = apply_corrections(self.matches, corrections)
            assign_ids(self.matches, self.previous, prefix, meetings)
        self.notices += corrected
        self._place_hosts()
        for match in self.matches:
            match.season = self.name
        self.matches.sort(key=lambda m: (m.date or dt.date.max, m.round or 0, m.match_id))
        self.notices += notices.season_notices(self.matches, self.competition, format)
        self.notices += notices.table_disagreements(self.matches, self.standings)
        self.notices += notices.missing_odds(self.matches, listings)
        self.notices += notices.source_notices(listings)

    def _working_rows(self, listing: Listing) -> list[Match]:
        """Copy a source's rows. A result that is in doubt stands as a fixture."""
        rows = []
        for original in listing.rows:
            original.held, original.outranked = original.doubt, False
            row = original.copy()
            self._originals[row] = original
            if row.doubt:
                row.clear_result()
            if not row.undecided:
                rows.append(row)
        return rows

    def _format(self, sources: Sequence[Sequence[Match]]) -> Format | None:
        if format := self.competition.format(self.name):
            return format
        teams = schedule.regular_teams([row for rows in sources for row in rows])
        return Format(teams=len(teams), meetings=self.meetings) if self.meetings and teams else None

    def _members(self, matches: Sequence[Match], format: Format) -> set[str]:
        before = teams_of(self.previous)
        listed = self.competition.teams.canonical
        return schedule.members_of(matches, format, lambda t: t in before or bool(listed(t)))

    def _hold(self, row: Match, reason: str) -> bool:
        """Hold a row back unless it was accepted, and return whether it is held."""
        original = self._originals[row]
        original.accepted |= self.accept
        if not original.accepted:
            original.held = original.held or reason
        return not original.accepted

    def _without_clashes(self, rows: Sequence[Match], listing: Listing) -> list[Match]:
        """Hold the results of one source that give one occasion more than once."""
        occasions = defaultdict(list)
        for row in rows:
            if row.has_result and row.date:
                occasions[row.pair, row.date, row.kickoff, row.stage].append(row)
        # Nations have met twice in a day, and their public list corrects a score in its own row.
        may_meet_twice = listing.source.layout == international_results.LAYOUT
        held = set()
        for first, *others in occasions.values():
            for row in others:
                if row.result == first.result:
                    held |= {row} if self._hold(row, "it repeats a result of that day") else set()
                elif row.home == first.home and not may_meet_twice:
                    held |= {r for r in (first, row) if self._hold(r, "one match has two results")}
        return [row for row in rows if row not in held]

    def _join(self, listing: Listing, rows: list[Match], meetings: int | None) -> None:
        """Add a source's rows to the matches of the sources that rank above it."""
        source = listing.source
        takes_playoffs = source.role != "odds" or not self.matches
        known = recognise(rows, self.matches, meetings)
        replacements, differing = {}, []
        for row in rows:
            match = known.get(row)
            if match is None:
                if not listing.only_lends and (takes_playoffs or not row.playoff):
                    self.matches.append(row)
                    self.rows[row] = [row]
            elif row.has_result and not match.has_result and not listing.only_lends:
                fill_in(row, match)
                replacements[match] = row
                self.rows[row] = [row, *self.rows.pop(match)]
            else:
                fill_in(match, row)
                self.rows[match].append(row)
                if row.has_result and row.result != match.result and source.role != "odds":
                    differing.append(f"{row}, against {match.home_score}-{match.away_score}")
        self.matches = [replacements.get(match, match) for match in self.matches]
        if differing:
            message = f"Other scores in {shown(source.source_url)} were overruled: "
            self.notices.append(Notice("disagreement", f"{message}{some_of(differing)}."))

    def _check_borrowed_date(self, match: Match) -> None:
        """Test an undated result against the date that another source gives its match."""
        if match.date and match.first_seen:
            ahead = (match.date - match.first_seen).days
            is_new = (self.today - match.first_seen).days < _DAYS_TO_BELIEVE
            if ahead > _DAYS_TO_BELIEVE and match.status == "played":
                if is_new and self._hold(match, f"the match is not due until {match.date}"):
                    match.clear_result()
                else:
                    match.date = match.kickoff = None
            elif ahead > 0:
                match.date, match.kickoff = match.first_seen, None
        if match.date:
            match.first_seen = None

    def _fit_to(self, format: Format, listings: Sequence[Listing]) -> None:
        """Hold the matches for which the format has no room, and add those that it still needs."""
        members = self._members(self.matches, format)
        schedule.mark_playoffs(self.matches, format, members, self._splits)
        league = league_matches(self.matches)
        members |= teams_of(match for match in league if self._originals[match].accepted)
        reasons = {
            match: f"{stranger} would be one team more than the league's {format.teams}"
            for match in league
            for stranger in set(match.pair) - members
        }
        is_over = sum(match.has_result for match in league) > format.matches - format.teams
        if format.followed and is_over:
            # Later stages bring further meetings, and perhaps clubs from another division.
            reasons = {match: why for match, why in reasons.items() if match.round}
        elif format.meetings:
            reason = f"the format has each pair meet {format.meetings} times, and this is one more"
            surplus = schedule.surplus_meetings(league, format.meetings)
            reasons = dict.fromkeys(surplus, reason) | reasons
        held = {match for match, reason in reasons.items() if self._hold(match, reason)}
        self.matches = [match for match in self.matches if match not in held]
        # The J.League lists every fixture, so a finished season's gaps are only pages not given.
        is_extract = self.name != self.competition.season_of(self.today) and all(
            one.source.layout == "jleague" or one.source.role == "odds" for one in listings
        )
        if not is_extract or all(one.source.role == "odds" for one in listings):
            stated = {row.team for row in self.standings}
            self.matches += schedule.missing_fixtures(self.matches, format, stated)

    def _frame(self) -> pd.DataFrame:
        return MATCHES.to_frame(to_arrow(self.matches, MATCHES))

    def _place_hosts(self) -> None:
        """Put a tournament's matches on neutral ground, but for those of its hosts."""
        rules = self.competition.rules(self.name)
        hosts = (
            declared_hosts(self._frame(), rules) if rules.stages or rules.hosts is not None else {}
        )
        for match in self.matches:
            host = hosts.get(match.match_id, match.home)
            if host != match.home:
                match.neutral = host is None
            if host == match.away:
                match.turn_round()

    def _fixtures_after_split(self) -> list[Match]:
        owed = owed_fixtures(self._frame(), self.competition.rules(self.name))
        return [
            Match(home, away, stage=stage, neutral=neutral)
            for home, away, stage, neutral in owed.itertuples(index=False)
        ]


def _precedence(listing: Listing) -> tuple[bool, bool]:
    """Rank last the sources that are read for their odds or their dates."""
    return listing.source.role == "odds", listing.source.layout == "openfootball"
