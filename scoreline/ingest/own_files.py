"""Takes the files and URLs that a user gives, each of which may hold many seasons."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from scoreline.competitions.season_names import is_split, start_year
from scoreline.errors import HeldBackError, InputError
from scoreline.ingest.building import SeasonDraft
from scoreline.ingest.listing import Listing, source_key
from scoreline.ingest.match import Match, some_of
from scoreline.ingest.reading import RowsBySeason
from scoreline.ingest.revision import FEW_RESULTS, revise_file
from scoreline.ingest.update import Ingested, Update, held_back
from scoreline.sources.international_results import join_shootouts
from scoreline.sources.sites import Download
from scoreline.sources.urls import shown
from scoreline.storage.details import SourceDetails
from scoreline.storage.snapshots import keep_snapshot


def store_files(
    update: Update, downloads: Sequence[Download], season: str | None, strict: bool = False
) -> list[Ingested]:
    """Store every file, or none. With `strict`, a row that would be left out is an error."""
    replacements: dict[str, list[Listing]] = defaultdict(list)
    given: dict[str, list[Match]] = {}
    unused = []
    files = {source_key(one.source_url): one for one in downloads}
    join_shootouts([download.parsed for download in files.values()])
    for key, download in files.items():
        if download.parsed.shootout_winners and len(files) > 1:
            keep_snapshot(update.store, download.source_url, download.content)
            continue
        if not download.parsed.matches:
            unused.append(f"{shown(download.source_url)} lists no matches")
            continue
        source, reading = update.read(
            download, season, stored=partial(_other_stored_rows, update, key)
        )
        given[source.source_url] = [row for rows in reading.seasons.values() for row in rows]
        for name, listing in _revise(update, source, reading, season).items():
            replacements[name].insert(0, listing)

    edits = {name: partial(_put_first, listings) for name, listings in replacements.items()}
    drafts = update.drafts(edits)
    if strict and (faults := _faults(drafts.values())):
        raise InputError(some_of(faults))
    for source_url, rows in given.items():
        _refuse_if_misread(source_url, rows)
    filled = {name: draft for name, draft in drafts.items() if draft.matches}
    if not filled:
        raise InputError(some_of(unused) or "none of the matches names both teams yet")
    stored = [update.commit(name, edits[name], draft=draft) for name, draft in filled.items()]
    remarks = [f"{words}, and was not used" for words in unused]
    # A season is withdrawn last, so that an interruption cannot lose the rows that moved.
    for name in (name for name in drafts if name not in filled):
        remarks += _faults([drafts[name]])
        if update.withdraw(name):
            remarks.append(f"The season {name} is now empty, and was withdrawn")
    stored[-1].notices.extend(f"{remark}." for remark in remarks)
    return stored


def _put_first(listings: list[Listing], stored: list[Listing]) -> list[Listing]:
    keys = {listing.key for listing in listings}
    return [*listings, *(listing for listing in stored if listing.key not in keys)]


def _other_stored_rows(update: Update, key: str, rows: Sequence[Match]) -> list[Match]:
    """Return the stored rows that say how seasons run, without those that `rows` restate."""
    restated = {fact for row in rows for fact in _identifying_facts(row)}
    beside = []
    for name, head in update.heads.items():
        for listing in update.listings(head):
            if listing.key != key or _keeps_its_name(update, name, listing.rows):
                beside += listing.rows
            else:
                beside += [
                    row for row in listing.rows if restated.isdisjoint(_identifying_facts(row))
                ]
    return beside


def _keeps_its_name(update: Update, name: str, rows: Sequence[Match]) -> bool:
    """Say whether a season's name must stand, though its dates alone might now give another."""
    dates = [row.date for row in rows if row.date]
    if not dates or min(dates).month < 7 or min(dates).year != start_year(name):
        return False
    if is_split(name):
        # Only its user can have given that name to an autumn's matches.
        return max(dates).year == start_year(name)
    # Forecasts have been published under the name that it got in its autumn.
    return bool(update.store.heads("fits", update.competition.name, name))


def _identifying_facts(row: Match) -> tuple[object, ...]:
    """Return facts of which a row keeps at least one when any one of its cells is corrected."""
    return (row.home, row.away, row.score), (row.home, row.date), (row.away, row.date)


def _revise(
    update: Update, source: SourceDetails, reading: RowsBySeason, season: str | None
) -> dict[str, Listing]:
    """Return the file's new listing for each season in which it has or had rows."""
    key = source_key(source.source_url)
    old: dict[str, Listing] = {}
    for name, head in update.heads.items():
        keys = [source_key(one.source_url) for one in head.details.sources]
        if season in (None, name) and (key in keys or not keys):
            for listing in update.listings(head):
                if listing.key == key and not listing.only_lends:
                    old[name] = listing
    new = [row for rows in reading.seasons.values() for row in rows]
    before = [row for listing in old.values() for row in listing.rows]
    revision = revise_file(before, new, update.competition, update.accept)
    if revision.needs_accept:
        raise held_back(source, revision.needs_accept)
    update.remarks[list(reading.seasons)[-1]] += revision.remarks
    listings = {name: Listing(listing.source, []) for name, listing in old.items()}
    listings |= {name: Listing(source, []) for name in reading.seasons}
    for row in revision.rows:
        listings[row.season].rows.append(row)
    return listings


def _refuse_if_misread(source_url: str, rows: Sequence[Match]) -> None:
    """Refuse a file of which so much is held back that the rest cannot be trusted either."""
    held = [row for row in rows if row.held and not row.doubt]
    if len(held) == len(rows) or len(held) > max(FEW_RESULTS, len(rows) / 4):
        reasons = some_of(list(dict.fromkeys(row.held for row in held)))
        raise HeldBackError(
            f"{shown(source_url)} is held back: {len(held)} of its {len(rows)} matches do not "
            f"fit ({reasons}); if it is right, run ingest with --accept"
        )


def _faults(drafts: Iterable[SeasonDraft]) -> list[str]:
    notices = (notice for draft in drafts for notice in draft.notices)
    return [message.rstrip(".") for kind, message in notices if kind in ("held", "unread")]
