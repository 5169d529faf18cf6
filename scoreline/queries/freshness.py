"""Tells whether a fit still describes its season's stored results."""

from scoreline.statuses import DECIDED
from scoreline.storage.commits import FitCommit, MatchesCommit
from scoreline.storage.store import Store

_RESULT = ["match_id", "status", "home_score", "away_score"]


def results_changed(store: Store, matches: MatchesCommit, fit: FitCommit) -> bool:
    """Return whether a result was added, corrected or withdrawn after the fit read its matches."""
    return any(row[1] in DECIDED for row in _changed_rows(store, matches, fit, "matches", _RESULT))


def points_changed(store: Store, matches: MatchesCommit, fit: FitCommit) -> bool:
    """Return whether the table's points have changed since the fit, as a deduction changes them."""
    return bool(_changed_rows(store, matches, fit, "standings", ["team", "points"]))


def _changed_rows(
    store: Store, matches: MatchesCommit, fit: FitCommit, table: str, columns: list[str]
) -> set[tuple[object, ...]]:
    """Return the rows that the table had only when it was fitted, or has only now."""
    if fit.details.run.matches_sequence == matches.sequence:
        return set()
    fitted = store.record(matches.scope.record_key(fit.details.run.matches_sequence))
    then, now = (
        {tuple(row.values()) for row in store.load_arrow(commit, table, columns).to_pylist()}
        for commit in (fitted, matches)
    )
    return then ^ now
