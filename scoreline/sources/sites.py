"""Where a competition's declared source is, and reading one that many seasons share."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from cachetools import TTLCache

from scoreline.competitions.specs import Source
from scoreline.errors import FetchError, InputError
from scoreline.settings import Settings
from scoreline.sources import wikipedia
from scoreline.sources.records import ParsedSource
from scoreline.sources.tabular import naming
from scoreline.sources.urls import shown

_SHARED_SECONDS = 900


@dataclass(frozen=True)
class Download:
    source_url: str
    content: bytes
    # Parsing is put off, because content that was stored last time need not be parsed at all.
    parser: Callable[[], ParsedSource]

    @cached_property
    def parsed(self) -> ParsedSource:
        with naming(shown(self.source_url)):
            return self.parser()


def location_of(source: Source, settings: Settings) -> str | None:
    """Return the source's URL or path, or None if the operator has not turned its site on."""
    match source.kind:
        case "jleague":
            query = {"competition_years": source.year, "competition_frame_ids": source.frame}
            return f"{settings.jleague_url.rstrip('/')}/SFMS01/search?{urlencode(query)}"
        case "wikipedia":
            return settings.wikipedia_url.rstrip("/") + wikipedia.page_path(source.title)
        case "football-data":
            return _below(settings.football_data_url, source.path)
        case "openfootball" | "github":
            return _below(settings.github_url, source.path)
        case _:
            return source.location


def _below(site: str | None, path: str) -> str | None:
    return site and f"{site.rstrip('/')}/{path.lstrip('/')}"


class SharedDownloads:
    """One attempt at a file, good or bad, serves each season of a backfill once.

    A season that asks again belongs to a later run, and gets a new attempt.
    """

    def __init__(self) -> None:
        # Each attempt's download or error is kept with the seasons that it has served.
        self._attempts: TTLCache = TTLCache(maxsize=1000, ttl=_SHARED_SECONDS)
        self._lock = threading.Lock()

    def get(self, key: Hashable, season: str, download: Callable[[], Download]) -> Download:
        with self._lock:
            attempt, served = self._attempts.get(key, (None, set()))
            if attempt is None or season in served:
                try:
                    attempt = download()
                except (FetchError, InputError) as error:
                    attempt = error
                self._attempts[key] = attempt, (served := set())
            served.add(season)
        if isinstance(attempt, Exception):
            raise attempt
        return attempt
