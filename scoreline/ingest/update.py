"""One update of a competition's stored seasons: it reads, rebuilds and commits them."""

import datetime as dt
import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

from scoreline.competitions.competition import Competition
from scoreline.competitions.season_names import season_order
from scoreline.errors import HeldBackError, InputError, StoreError
from scoreline.ingest.building import SeasonDraft
from scoreline.ingest.commit import season_change, season_details, season_digest
from scoreline.ingest.listing import Listing, stored_listings, stored_matches
from scoreline.ingest.reading import RowsBySeason, StoredRows, read_seasons
from scoreline.ingest.staleness import is_whole
from scoreline.settings import Settings
from scoreline.sources.sites import Download
from scoreline.sources.tabular import naming
from scoreline.sources.urls import shown
from scoreline.storage.commits import Change, MatchesCommit, Scope
from scoreline.storage.details import SourceDetails
from scoreline.storage.snapshots import keep_snapshot
from scoreline.storage.store import Store

# This takes a season's stored listings, and returns the ones that it is to have.
Edit = Callable[[list[Listing]], list[Listing]]


@dataclass(frozen=True)
class Ingested:
    """What a season holds after an ingest, and whether the ingest changed it."""

    competition: str
    season: str
    matches: int
    played: int
    changed: bool
    notices: list[str]


@dataclass
class Update:
    settings: Settings
    competition: Competition
    accept: bool = False
    leagues: Sequence[str] = ()
    meetings: int | None = None
    # These are the things that happened to each season in this update alone.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.store = Store(self.settings.store)
        self.today = self.competition.today()
        heads = self.store.heads("matches", self.competition.name)
        self.heads = {head.season: head for head in heads}
        self._listings: dict[str, list[Listing]] = {}
        self._stored_names = cache(self._names_in)
        self._built_names: dict[str, dict[str, str]] = {}
        self._downloads: dict[str, Download] = {}

    def listings(self, head: MatchesCommit | None) -> list[Listing]:
        if head and head.key not in self._listings:
            self._listings[head.key] = stored_listings(self.store, head, self.settings)
        return list(self._listings[head.key]) if head else []

    def read(
        self,
        download: Download,
        season: str | None,
        role: str | None = None,
        stored: StoredRows = lambda _: (),
    ) -> tuple[SourceDetails, RowsBySeason]:
        """Parse a page or file. `role` is given for a source that the competition declares."""
        parsed = download.parsed
        with naming(shown(download.source_url)):
            reading = read_seasons(
                parsed, self.competition, season, self.today, self.leagues, stored
            )
        for rows in reading.seasons.values():
            for row in rows:
                row.source_url = download.source_url
        sources = self.competition.declared.sources
        odds_sites = {one.kind for one in sources if one.role == "odds" and one.kind != "file"}
        source = SourceDetails(
            source_url=download.source_url,
            layout=parsed.layout,
            role=role or ("odds" if parsed.layout in odds_sites else "results"),
            scraped=role is not None,
            fetched_at=dt.datetime.now(dt.UTC),
            sha256=hashlib.sha256(download.content).hexdigest(),
            revision=parsed.revision,
            notices=[*reading.notices],
            standings=[*parsed.standings],
        )
        self._downloads[download.source_url] = download
        return source, reading

    def _meetings(self, name: str) -> int | None:
        """Return the `--meetings` given now, or last given for this season or the one before."""
        if self.competition.format(name):
            return None
        earlier = [one for one in self.heads if season_order(one) <= season_order(name)]
        last = self.heads[max(earlier, key=season_order)] if earlier else None
        return self.meetings or (last.details.meetings if last else None)

    def _names_in(self, name: str) -> dict[str, str]:
        with suppress(StoreError):
            teams = self.store.load_arrow(self.heads[name], "teams", ["team"])["team"].to_pylist()
            return {team: team for team in teams} | self.heads[name].details.aliases
        return {}

    def _names_in_other_seasons(self, name: str) -> dict[str, str]:
        names: dict[str, str] = {}
        for other in sorted({*self.heads, *self._built_names} - {name}, key=season_order):
            built = self._built_names.get(other)
            names |= self._stored_names(other) if built is None else built
        return names

    def drafts(self, edits: Mapping[str, Edit]) -> dict[str, SeasonDraft]:
        """Build several seasons, oldest first, without storing them."""
        # The stored spellings of these seasons may be the very ones that are being corrected.
        self._built_names = {name: {} for name in edits}
        names = sorted(edits, key=season_order)
        return {name: self._draft(name, self.heads.get(name), edits[name]) for name in names}

    def _draft(self, name: str, head: MatchesCommit | None, edit: Edit) -> SeasonDraft:
        stored = self.listings(head)
        listings = edit(stored)
        for listing in stored:
            if not listing.rows and listing in listings:
                source = shown(listing.source.source_url)
                self.remarks[name].append(f"The rows of {source} were damaged; ingest it again.")
        season = SeasonDraft(
            self.competition,
            name,
            [listing for listing in listings if listing.rows],
            self.today,
            self._meetings(name),
            stored_matches(self.store, head),
            partial(self._names_in_other_seasons, name),
            self.accept,
        )
        teams = {team: team for match in season.matches for team in match.pair}
        self._built_names[name] = teams | season.aliases
        return season

    def commit(
        self,
        name: str,
        edit: Edit = list,
        inputs: str | None = None,
        draft: SeasonDraft | None = None,
    ) -> Ingested:
        """Rebuild a season from its listings, after any `edit`, and store it if anything is new.

        `inputs` is the digest of a scrape. A `draft` serves unless another writer came first.
        """

        def decide(head: MatchesCommit | None, _run_id: str) -> Change | None:
            is_fresh = head == self.heads.get(name)
            season = draft if draft and is_fresh else self._draft(name, head, edit)
            if not season.matches:
                raise InputError(f"no source has a match of {name} that can be published yet")
            details = season_details(season, head, inputs)
            digest = season_digest(season, details)
            if head and head.fingerprint == digest and is_whole(self.store, head):
                return None
            # The snapshots go first, so that a commit never names one that is missing.
            for source in details.sources:
                if download := self._downloads.pop(source.source_url, None):
                    keep_snapshot(self.store, download.source_url, download.content)
            return season_change(self.store, season, head, details, digest)

        scope = Scope("matches", self.competition.name, name)
        committed = self.store.update(scope, decide)
        head = committed or self.store.head(scope)
        assert head is not None
        return self.ingested(head, changed=committed is not None)

    def ingested(self, head: MatchesCommit, changed: bool = False) -> Ingested:
        name, details = head.season, head.details
        notices = self.store.load_arrow(head, "notices", ["message"])["message"].to_pylist()
        said = list(dict.fromkeys([*self.remarks[name], *notices]))
        return Ingested(self.competition.name, name, details.matches, details.played, changed, said)

    def withdraw(self, name: str) -> bool:
        """Withdraw a season's fits and then its matches. Return whether it was stored."""
        for fit in self.store.heads("fits", self.competition.name, name):
            self.store.withdraw(fit.scope)
        return self.store.withdraw(Scope("matches", self.competition.name, name))


def held_back(source: SourceDetails, changes: Sequence[str]) -> HeldBackError:
    return HeldBackError(
        f"{shown(source.source_url)} is held back, since played matches would be lost or changed. "
        f"Ingest with --accept makes these {len(changes)} changes: {'; '.join(changes)}"
    )
