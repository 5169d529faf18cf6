"""Keeps each match's last forecast that used nothing from its day or later."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scoreline.fitting.past_runs import PastRuns
from scoreline.statuses import DECIDED
from scoreline.storage.commits import run_started

_FIXTURE = ["match_id", "home", "away"]
_OUTCOME = ["date", "status", "home_score", "away_score"]
_RUN = ["match_id", "as_of", "run_id"]
_CELL = ["match_id", "home_score", "away_score", "probability"]


def updated_prematch(past: PastRuns, new: pd.DataFrame, timezone: str) -> pd.DataFrame:
    """Return each match's best forecast beside its outcome. One published in time comes first."""
    versions = past.versions("prematch")
    candidates = [_honest(rows, past.matches, timezone) for rows in (next(versions), new)]
    # A result that comes late, or is withdrawn, can turn a stored forecast into hindsight.
    lost = set(past.matches["match_id"]) & past.listed_matches("prematch")
    lost -= set(candidates[0]["match_id"])
    while lost and (older := next(versions, None)) is not None:
        found = _honest(older[older["match_id"].isin(lost)], past.matches, timezone)
        candidates.insert(0, found)
        lost -= set(found["match_id"])
    rows = pd.concat([each for each in candidates if len(each)] or candidates[-1:])
    rows = rows.assign(in_time=rows["before_kickoff"].fillna(False), live=~rows["backtested"])
    best = rows.sort_values(["in_time", "as_of", "live"], kind="stable")
    best = best.drop_duplicates("match_id", keep="last").drop(columns=["in_time", "live"])
    return past.matches[["match_id"]].merge(best, on="match_id")


def updated_scorelines(
    past: PastRuns, prematch: pd.DataFrame, run_id: str, new: pa.Table
) -> pd.DataFrame:
    """Return the matrix behind each decided match's forecast. `new` has those of `run_id`."""
    wanted = prematch.loc[prematch["status"].isin(DECIDED), _RUN]
    parts = [past.rows("prematch_scorelines").merge(wanted, on=_RUN)]
    lacking = wanted[~wanted["match_id"].isin(parts[0]["match_id"])]
    for run, matches in lacking.groupby("run_id"):
        cells = new if run == run_id else past.scorelines(str(run), _CELL)
        # A season of rugby has millions of cells, so only these matches' become a frame.
        cells = cells.filter(pc.is_in(cells["match_id"], pa.array(matches["match_id"].tolist())))
        parts.append(cells.to_pandas().merge(matches, on="match_id"))
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def _honest(forecasts: pd.DataFrame, matches: pd.DataFrame, timezone: str) -> pd.DataFrame:
    """Return the forecasts that knew nothing of their match's day, with when each was made."""
    # A forecast for the other ground is not one for this match, so the sides must agree too.
    facts = matches[[*_FIXTURE, *_OUTCOME, "kickoff"]]
    rows = facts.merge(forecasts.drop(columns=_OUTCOME, errors="ignore"), on=_FIXTURE)
    rows = rows[~(rows["as_of"] > rows["date"])]
    published = pd.to_datetime(rows["run_id"].map(run_started), utc=True)
    day = published.dt.tz_convert(timezone).dt.tz_localize(None).dt.normalize()
    before = (day < rows["date"]).astype("boolean")
    before = before.mask(rows["date"].isna() | (day == rows["date"]))
    before = before.mask(rows["kickoff"].notna(), published < rows["kickoff"])
    return rows.drop(columns="kickoff").assign(
        published_at=published, before_kickoff=before & ~rows["backtested"].astype(bool)
    )
