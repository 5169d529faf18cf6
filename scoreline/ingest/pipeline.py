"""The steps that change a competition's stored matches."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import pandas as pd

from scoreline.competitions.competition import Competition
from scoreline.competitions.declared import MOST_ROUND_ROBINS
from scoreline.competitions.season_names import season_order
from scoreline.competitions.specs import Source
from scoreline.competitions.stored import current_season, one_season
from scoreline.errors import InputError, StoreError
from scoreline.ingest.listing import Listing, source_key, source_url_of
from scoreline.ingest.mixed_files import jleague_labels
from scoreline.ingest.own_files import store_files
from scoreline.ingest.scraping import Scrape
from scoreline.ingest.staleness import is_stale
from scoreline.ingest.update import Ingested, Update
from scoreline.settings import Settings
from scoreline.sources.dates import check_date_order
from scoreline.sources.http import read_source
from scoreline.sources.international_results import shootouts_beside
from scoreline.sources.layouts import parse_sheets, parse_source
from scoreline.sources.records import ParsedSource
from scoreline.sources.sites import Download
from scoreline.sources.tabular import cell_text
from scoreline.sources.urls import shown
from scoreline.storage.commits import MatchesCommit

log = logging.getLogger(__name__)


def ingest(
    settings: Settings,
    competition: Competition,
    season: str | None = None,
    *,
    sources: Sequence[str] = (),
    odds: bool = True,
    accept: bool = False,
    date_order: str | None = None,
    encoding: str | None = None,
    leagues: Sequence[str] = (),
    meetings: int | None = None,
) -> list[Ingested]:
    """Store the matches of `sources`, or with none, scrape `season` (by default, the current one).

    `odds=False` skips sources that give only odds. The other options are those of the command.
    """
    season = one_season(competition, season) if season else None
    _check_meetings(meetings, competition, season)
    update = Update(settings, competition, accept, leagues, meetings)
    date_order = check_date_order(date_order)

    def download(location: str, source: Source | None = None) -> Download:
        source_url, content = read_source(location, settings)
        log.info("Read %s", shown(source_url))
        parse = partial(
            parse_source,
            content,
            expected=source.kind if source else None,
            season=season,
            accepts=jleague_labels(competition),
            date_order=date_order,
            encoding=encoding,
        )
        return Download(source_url, content, parse)

    if sources:
        locations = [*sources, *filter(None, map(shootouts_beside, sources))]
        return store_files(update, list(map(download, locations)), season)
    if (meetings or accept) and update.heads and not competition.declared.sources:
        # With no site to scrape, these options can only be meant for what is stored.
        season = season or max(update.heads, key=season_order)
        _stored_head(update, season)
        return [update.commit(season)]
    season = season or current_season(competition)
    has_options = any([accept, date_order, encoding, leagues, meetings])
    return [Scrape(update, season).run(odds, download, reread=has_options)]


def _check_meetings(meetings: int | None, competition: Competition, season: str | None) -> None:
    if meetings is not None and not 1 <= meetings <= MOST_ROUND_ROBINS:
        raise InputError(f"--meetings is how often each pair meets, from 1 to {MOST_ROUND_ROBINS}")
    format = competition.format(season or current_season(competition))
    if meetings and format and format.meetings != meetings:
        raise InputError(f"{competition.name}'s file declares its format; change `formats` there")


def store_matches(
    settings: Settings,
    competition: Competition,
    parsed: ParsedSource,
    season: str | None = None,
    *,
    source_url: str = "memory",
) -> list[Ingested]:
    """Store matches that are already in memory, as if from a file called `source_url`."""
    content = json.dumps(asdict(parsed), default=str).encode()
    download = Download(source_url, content, lambda: parsed)
    return store_files(Update(settings, competition), [download], season)


def store_frame(
    settings: Settings,
    competition: Competition,
    frame: pd.DataFrame,
    date_order: str | None = None,
    season: str | None = None,
) -> list[Ingested]:
    """Store a DataFrame as a file would be stored, but raise at any row that would be left out."""
    if any(name and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    rows = [list(map(cell_text, row)) for row in (frame.columns, *cells)]
    parse = partial(parse_sheets, {"": rows}, jleague_labels(competition), date_order)
    download = Download("DataFrame", json.dumps(rows).encode(), parse)
    return store_files(Update(settings, competition), [download], season, strict=True)


def refresh(settings: Settings, competition: Competition, season: str) -> Ingested:
    """Rebuild a stored season's tables if its rules have changed or one of its files is damaged."""
    update = Update(settings, competition)
    head = _stored_head(update, season)
    if not is_stale(update.store, competition, head):
        return update.ingested(head)
    listings = update.listings(head)
    if not listings or not all(listing.rows for listing in listings):
        raise StoreError(
            f"the matches of {competition.name} {season} are damaged; ingest them again"
        )
    return update.commit(season, inputs=head.details.inputs)


def remove(
    settings: Settings, competition: Competition, season: str, sources: Sequence[str] = ()
) -> Ingested | None:
    """Withdraw a season with its fits, or only what `sources` said of it. Return what is left."""
    update = Update(settings, competition)
    # A season that was stored by mistake may be one that the calendar does not have.
    season = season if season in update.heads else one_season(competition, season)
    stored = update.listings(_stored_head(update, season))
    keys = {source_key(source_url_of(location, settings)) for location in sources}
    if keys - {listing.key for listing in stored}:
        known = ", ".join(shown(listing.source.source_url) for listing in stored)
        raise InputError(f"that is not a source of {competition.name} {season}; they are {known}")

    def others(listings: list[Listing]) -> list[Listing]:
        return [listing for listing in listings if listing.key not in keys]

    if keys and not all(listing.only_lends for listing in others(stored)):
        return update.commit(season, others)
    update.withdraw(season)
    return None


def _stored_head(update: Update, season: str) -> MatchesCommit:
    if season not in update.heads:
        stored = ", ".join(sorted(update.heads, key=season_order)) or "none"
        raise InputError(
            f"{update.competition.name} has no stored season {season}; it has {stored}"
        )
    return update.heads[season]
