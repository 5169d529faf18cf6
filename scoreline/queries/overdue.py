"""Tells whether a season's results have stopped arriving, which no failed request would show."""

import datetime as dt
from itertools import pairwise

import pandas as pd

from scoreline.competitions.season_names import season_order
from scoreline.storage.commits import MatchesCommit
from scoreline.storage.demo import is_demo
from scoreline.storage.store import Store

OVERDUE_DAYS = 7
# With no dates to go by, a league may rest this much longer without being on a break.
_USUAL_REST = pd.Timedelta(days=21)
# With no earlier season to show its breaks, a league is allowed a long winter's.
_LONGEST_BREAK = pd.Timedelta(days=70)
# A break falls on about the same days each year.
_BREAK_DRIFT = pd.Timedelta(days=14)
_SEASONS_COMPARED = 4
# Up to this many old fixtures may have been put off without the source saying so.
_QUIET_POSTPONEMENTS = 10
_COLUMNS = ["status", "date", "first_seen"]


def overdue_results(
    store: Store, matches: MatchesCommit, today: dt.date, overdue_days: float = OVERDUE_DAYS
) -> str | None:
    """Return a sentence on the results that should have come by `today`, if there are any."""
    if is_demo(store, matches):
        return None
    rows = store.load(matches, "matches", _COLUMNS)
    due = pd.Timestamp(today) - pd.Timedelta(days=overdue_days)
    fixtures = rows["date"][rows["status"] == "scheduled"]
    last = rows["date"].fillna(rows["first_seen"])[rows["status"] == "played"].max()
    late = fixtures[fixtures < due]
    # A few old fixtures among later results were postponed, and do not mean that the feed stopped.
    if len(late) > _QUIET_POSTPONEMENTS or (len(late) and not late.max() <= last):
        return f"{len(late)} past fixtures have no result, the first on {late.min():%Y-%m-%d}"
    if (
        fixtures.isna().any()
        and last + _USUAL_REST < due
        and not _is_break(store, matches, last, due)
    ):
        return f"no result has come since {last:%Y-%m-%d}, with {len(fixtures)} matches to play"
    return None


def _is_break(store: Store, matches: MatchesCommit, start: pd.Timestamp, end: pd.Timestamp) -> bool:
    """Return whether an earlier season also paused over about these days."""
    heads = store.heads("matches", matches.competition)
    by_order = {season_order(head.season): head for head in heads if head.details.last_result}
    earlier = [order for order in sorted(by_order) if order < season_order(matches.season)]
    if not earlier:
        return end - start < _LONGEST_BREAK
    for order in earlier[-_SEASONS_COMPARED:]:
        days = store.load(by_order[order], "matches", ["date"])["date"].dropna().sort_values()
        for before, after in pairwise(days):
            if after - before > _USUAL_REST:
                years = pd.Timedelta(days=365.25) * round((start - before).days / 365.25)
                if before + years - _BREAK_DRIFT <= start and end <= after + years + _BREAK_DRIFT:
                    return True
    return False
