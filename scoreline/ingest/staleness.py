"""Tells whether a season's stored tables need rebuilding, without loading any parser."""

from functools import partial

from scoreline.competitions.competition import Competition
from scoreline.errors import StoreError
from scoreline.fingerprint import fingerprint
from scoreline.storage.commits import MatchesCommit
from scoreline.storage.store import Store

# Raise this when the same pages and rules should give other tables.
_VERSION = 3


def rules_digest(competition: Competition, season: str) -> str:
    """Return a digest of all in the competition's file that shapes a season's tables."""
    format = competition.format(season)
    return fingerprint(
        _VERSION,
        format and format.model_dump(),
        competition.rules(season).model_dump(),
        competition.corrections(season).model_dump(),
        competition.declared.model_dump(include={"sport", "title", "timezone", "teams"}),
    )


def is_whole(store: Store, head: MatchesCommit) -> bool:
    """Say whether each of the commit's tables can be read."""
    try:
        store.each(partial(store.load_arrow, head), head.tables)
    except StoreError:
        return False
    return True


def is_stale(store: Store, competition: Competition, head: MatchesCommit) -> bool:
    """Say whether the season's rules have changed, or one of its files is damaged."""
    return head.details.rules != rules_digest(competition, head.season) or not is_whole(store, head)
