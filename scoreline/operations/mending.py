"""Brings stored matches into line with the competition's file before they are fitted."""

from scoreline.competitions.competition import Competition
from scoreline.ingest.pipeline import refresh
from scoreline.settings import Settings
from scoreline.storage.store import Store


def mend_matches(settings: Settings, competition: Competition, season: str) -> None:
    """Rebuild `season` if its rules have changed, and any season with a damaged file."""
    store = Store(settings.store)
    for head in store.heads("matches", competition.name):
        if head.season == season or store.damaged(head):
            refresh(settings, competition, head.season)
