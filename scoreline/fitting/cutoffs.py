"""A season's matches as they were known at a cut-off. Nothing later gets past this module."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from scoreline.fingerprint import fingerprint
from scoreline.statuses import DECIDED

_SCHEDULE = ["match_id", "stage", "playoff", "round", "date", "home", "away", "neutral"]
_RESULT = ["extra_time", "shootout_winner", "first_seen"] + [
    f"{side}_{count}"
    for side in ("home", "away")
    for count in (
        *("score", "normal_time_score", "shootout", "tries", "conversions", "kicks"),
        *("shots", "shots_on_target", "corners", "red_cards", "xg"),
    )
]
_ODDS = ["odds_home", "odds_draw", "odds_away", "odds_over", "odds_under"]


@dataclass(frozen=True)
class MatchesAsOf:
    matches: pd.DataFrame
    digest: str
    results: int
    undated_results: int
    last_result: dt.date | None
    # This is the latest day on which an undated result was first read.
    last_seen: dt.date | None
    # This says whether the cut-off hid any result.
    cut: bool


def matches_as_of(
    matches: pd.DataFrame,
    with_odds: bool,
    cutoff: dt.date | None = None,
    undated_known: bool = True,
) -> MatchesAsOf:
    """Turn the results from `cutoff` on back into fixtures. Only played matches keep odds."""
    decided, undated = matches["status"].isin(DECIDED), matches["date"].isna()
    late = undated & (not undated_known)
    if cutoff is not None:
        late &= ~(matches["first_seen"] < pd.Timestamp(cutoff))
        late |= matches["date"] >= pd.Timestamp(cutoff)
    seen = decided & ~late
    # A source's own order can depend on results; a fit's random numbers must not.
    order = np.lexsort([matches["match_id"].to_numpy(str), matches["date"].to_numpy()])

    def in_order(names: list[str], shown: pd.Series) -> dict[str, ExtensionArray]:
        rows = np.where(shown.to_numpy()[order], order, -1)
        return {name: matches[name].array.take(rows, allow_fill=True) for name in names}

    known = pd.DataFrame(
        {name: matches[name].array[order] for name in _SCHEDULE}
        | {"status": matches["status"].mask(decided & late, "scheduled").array[order]}
        | in_order(_RESULT, seen)
        | in_order(_ODDS, seen & with_odds)
    )
    last, last_seen = matches["date"][seen].max(), matches["first_seen"][seen & undated].max()
    return MatchesAsOf(
        known,
        fingerprint(known),
        results=int(seen.sum()),
        undated_results=int((seen & undated).sum()),
        last_result=None if pd.isna(last) else last.date(),
        last_seen=None if pd.isna(last_seen) else last_seen.date(),
        cut=bool((decided & late).any()),
    )


def teams_of(matches: pd.DataFrame) -> tuple[str, ...]:
    return tuple(sorted({*matches["home"].tolist(), *matches["away"].tolist()}))
