"""Brings stored matches into line with the competition's file before they are fitted."""

from scoreline.competitions.competition import Competition
from scoreline.ingest.staleness import is_stale
from scoreline.settings import Settings
from scoreline.storage.store import Store


def mend_matches(settings: Settings, competition: Competition, season: str) -> None:
    """Rebuild `season` if its rules have changed, and any season with a damaged file."""
    store = Store(settings.store)
    for head in store.heads("matches", competition.name):
        if is_stale(store, competition, head) if head.season == season else store.damaged(head):
            # The parsers take a tenth of a fit to import, and are seldom needed.
            from scoreline.ingest.pipeline import refresh

            refresh(settings, competition, head.season)
