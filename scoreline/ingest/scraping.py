"""Reads the sources that a competition declares for a season. No one of them stops the others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version

from scoreline.competitions.specs import Source
from scoreline.errors import FetchError, InputError, ScorelineError
from scoreline.fingerprint import fingerprint
from scoreline.ingest.listing import Listing, source_key, source_url_of
from scoreline.ingest.match import Match
from scoreline.ingest.revision import revise_odds, revise_scrape
from scoreline.ingest.staleness import is_whole, rules_digest
from scoreline.ingest.update import Ingested, Update, held_back
from scoreline.sources.http import NotFoundError
from scoreline.sources.international_results import join_shootouts
from scoreline.sources.records import ParsedSource
from scoreline.sources.sites import Download, SharedDownloads, location_of
from scoreline.storage.details import SourceDetails
from scoreline.storage.snapshots import keep_snapshot

_KEYS_THAT_PICK_ROWS = {"calendar", "leagues", "listed_teams_only"}
_WHAT_ROLES_ADD = {"odds": "odds", "shootouts": "shoot-outs"}

_shared_files = SharedDownloads()

Fetch = Callable[[str, Source], Download]


@dataclass
class Scrape:
    """One reading of a season's sources."""

    update: Update
    season: str

    def __post_init__(self) -> None:
        self.competition, self.head = self.update.competition, self.update.heads.get(self.season)
        self.sources = self.competition.sources(self.season)
        self.failures: dict[Source, ScorelineError] = {}
        # These sources would lose too many results, and so wait for `--accept`.
        self.losses: dict[str, ScorelineError] = {}
        self.readings: dict[str, tuple[SourceDetails, list[Match]]] = {}

    def run(self, odds: bool, fetch: Fetch, *, reread: bool) -> Ingested:
        """Store what could be read, and then raise if no results could be, or if a loss waits.

        With `reread`, pages are parsed even if they are the same as last time.
        """
        update, name, head = self.update, self.competition.name, self.head
        located = {one: location_of(one, update.settings) for one in self.sources}
        wanted = {
            one: place for one, place in located.items() if place and (odds or one.role != "odds")
        }
        results = [source for source in wanted if source.role == "results"]
        if not results:
            is_off = any(one.role == "results" for one in located)
            remedy = "set SCORELINE_FOOTBALL_DATA_URL, or give" if is_off else "give"
            raise InputError(
                f"{name} has no source for {self.season}; {remedy} a file or URL with --from"
            )

        downloads = self._download(wanted, fetch)
        inputs = fingerprint(
            version("scoreline"),
            rules_digest(self.competition, self.season),
            self.competition.declared.model_dump(include=_KEYS_THAT_PICK_ROWS),
            [source.model_dump() for source in downloads],
            *(download.content for download in downloads.values()),
        )
        # A row that waits needs this reading even if the page is the same as last time.
        is_repeat = head and head.details.inputs == inputs and not (head.details.held or reread)
        if head and is_repeat and is_whole(update.store, head):
            self._raise_or_remark(results)
            return update.ingested(head)
        shootouts = self._read_shootouts(downloads)
        for source, download in downloads.items():
            if source.role != "shootouts":
                self._read(source, download, shootouts)
        is_complete = not any(source in self.failures for source in downloads)
        has_matches = any(details.role != "odds" for details, _ in self.readings.values())
        order = [source_key(source_url_of(at, update.settings)) for at in located.values() if at]
        ingested = None
        if has_matches or (head and self.readings):
            # A source that failed to parse must fail again next time, and not pass as unchanged.
            edit = partial(self._revised, order)
            ingested = update.commit(self.season, edit, inputs if is_complete else "partial")
        self._raise_or_remark(results)
        assert ingested is not None
        ingested.notices[:0] = [r for r in update.remarks[self.season] if r not in ingested.notices]
        return ingested

    def _download(self, wanted: dict[Source, str], fetch: Fetch) -> dict[Source, Download]:
        downloads = {}
        for source, place in wanted.items():
            get = partial(fetch, place, source)
            try:
                if source.role == "results" and source.kind != "github":
                    downloads[source] = get()
                else:
                    # These files hold many seasons, so one download serves them all.
                    key = self.update.store.location, self.competition.name, place
                    downloads[source] = _shared_files.get(key, self.season, get)
            except (FetchError, InputError) as error:
                self.failures[source] = error
        return downloads

    def _read_shootouts(self, downloads: dict[Source, Download]) -> list[ParsedSource]:
        lists = []
        for source, download in downloads.items():
            if source.role == "shootouts":
                keep_snapshot(self.update.store, download.source_url, download.content)
                try:
                    lists.append(download.parsed)
                except InputError as error:
                    self.failures[source] = error
        return lists

    def _read(self, source: Source, download: Download, shootouts: list[ParsedSource]) -> None:
        try:
            join_shootouts([download.parsed, *shootouts])
            details, reading = self.update.read(download, self.season, source.role)
        except InputError as error:
            # A list of the coming days' fixtures often has none of this league or season.
            if source.role != "fixtures":
                self.failures[source] = error
            if source.role == "results":
                # Nobody watches a scrape, and by morning the site will show something else.
                keep_snapshot(self.update.store, download.source_url, download.content)
        else:
            self.readings[source_key(details.source_url)] = details, reading.seasons[self.season]

    def _revised(self, order: list[str], stored: list[Listing]) -> list[Listing]:
        """Revise each source that was read, and put the keys in `order` first."""
        update, listings = self.update, {listing.key: listing for listing in stored}
        for key, (source, rows) in self.readings.items():
            old = listings.get(key) or Listing(SourceDetails(source_url=source.source_url), [])
            if source.role == "odds":
                revision = revise_odds(old.rows, rows, self.competition)
            else:
                # Rows that only lent their odds were never this source's results.
                before = [] if old.source.role == "odds" else old.rows
                revision = revise_scrape(
                    before, rows, self.competition, old.source.waiting, update.today, update.accept
                )
            for row in revision.rows:
                row.source_url = source.source_url
            listings[key] = Listing(
                source.model_copy(update={"waiting": revision.waiting}), revision.rows
            )
            update.remarks[self.season] += revision.remarks
            if revision.needs_accept:
                self.losses[key] = held_back(source, revision.needs_accept)
        return [listings[key] for key in dict.fromkeys([*order, *listings]) if key in listings]

    def _raise_or_remark(self, results: list[Source]) -> None:
        if all(source in self.failures for source in results):
            # The season is not out yet only if every source says so.
            errors = [self.failures[source] for source in results]
            raise min(errors, key=lambda error: isinstance(error, NotFoundError))
        if self.losses:
            raise next(iter(self.losses.values()))
        for source, error in self.failures.items():
            missed = _WHAT_ROLES_ADD.get(source.role, "matches from one source")
            self.update.remarks[self.season].append(f"No new {missed}: {error}.")
