"""The stored table or bracket, beside the chances that were projected from it."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from scoreline.competitions.competition import Competition
from scoreline.competitions.rules import TableRules
from scoreline.competitions.stored import latest_commit, table_rules
from scoreline.errors import InputError
from scoreline.fitting.cutoffs import matches_as_of
from scoreline.queries.runs import latest_fit, run_heading
from scoreline.storage.commits import Commit
from scoreline.storage.schemas import TABLES
from scoreline.storage.schemas.declaration import MODEL_OUTPUT
from scoreline.storage.store import Store

Frames = dict[str, pd.DataFrame]

_ABOUT_THE_RUN = [*(column.name for column in MODEL_OUTPUT), "reconstructed"]


@dataclass(frozen=True)
class TableAnswer:
    """A season's table or bracket, with how it may end."""

    season: str
    # This is a value of `standings.state`. A cup has none.
    state: str | None
    # These are the rows of `standings` with the projected columns, or for a cup just its teams.
    rows: pd.DataFrame = field(repr=False)
    # These are rows of `ties`, `tie_chances`, `projections` and `chances`. Any may be empty.
    ties: pd.DataFrame = field(repr=False)
    tie_chances: pd.DataFrame = field(repr=False)
    ranks: pd.DataFrame = field(repr=False)
    chances: pd.DataFrame = field(repr=False)
    run: dict[str, Any] | None
    note: str | None


def answer_table(
    store: Store, competition: Competition, season: str | None = None, model: str | None = None
) -> TableAnswer:
    """Return the stored table. A projection is only ever shown beside the table it came from."""
    matches = latest_commit(store, "matches", competition, season)
    season = matches.season
    real = {name: store.load(matches, name) for name in ("standings", "ties")}
    if all(rows.empty for rows in real.values()):
        reasons = store.load(matches, "notices").query("kind == 'no_table'")["message"]
        raise InputError(f"{competition.name} {season}: {' '.join(reasons)}")
    if real["standings"]["note"].notna().any():
        return table_answer(season, real)
    refit = f"run: scoreline fit {competition.name} --season {season}"
    if not (model or store.current("draws", competition.name, season)):
        return table_answer(season, real, note=f"For projections, {refit}")

    fit, rules = latest_fit(store, competition, season, model), table_rules(competition, matches)
    run, note, shown = fit.details.run, None, real
    if run.rules not in (None, rules.fingerprint):
        note = f"The rules have changed since the fit. For projections, {refit}"
        return table_answer(season, real_tables(store.load(matches, "matches"), rules), note=note)
    if run.no_projection:
        return table_answer(
            season, real, run=run_heading(fit), note=f"No projection: {run.no_projection}"
        )
    if run.cut or (matches.details.last_result and matches.details.last_result >= run.as_of):
        known = matches_as_of(store.load(matches, "matches"), False, run.as_of, not run.cut)
        shown = real_tables(known.matches, rules)
        note = f"This is the table as of {run.as_of}. For later results, {refit}"

    projected = {name: store.load(fit, name) for name in ("projections", "tie_chances")}
    for name in "projection_history", "chances":
        history = store.load(fit, name)
        projected[name] = history[history["as_of"] == pd.Timestamp(run.as_of)]
    if not _started_from(projected["projection_history"], shown, fit, matches):
        note = f"The results have changed since the fit. For projections, {refit}"
        return table_answer(season, real, note=note)
    return table_answer(season, shown | projected, run_heading(fit), note)


def real_tables(matches: pd.DataFrame, rules: TableRules) -> Frames:
    """Return `standings` and `ties` worked out afresh."""
    # Most questions need only what is stored, so the engine is imported late.
    from scoreline.league.standings import standing_tables

    tables, reason = standing_tables(matches, rules)
    if reason:
        raise InputError(f"there is no table: {reason}")
    return tables


def table_answer(
    season: str, tables: Frames, run: dict[str, Any] | None = None, note: str | None = None
) -> TableAnswer:
    """Return the answer made of whichever real and projected tables there are, by their names."""

    def table(name: str) -> pd.DataFrame:
        declared = TABLES[name]
        rows = tables.get(name, declared.to_frame(declared.arrow_schema.empty_table()))
        return rows.drop(columns=_ABOUT_THE_RUN, errors="ignore").reset_index(drop=True)

    rows, chances, state = table("standings"), table("chances"), None
    if rows.empty:
        # A cup's teams go by their chances of its latest rounds, which come first.
        outcomes = chances["outcome"].unique().tolist()
        wide = chances.pivot(index="team", columns="outcome", values="probability")
        rows = pd.DataFrame({"team": wide.sort_values(outcomes, ascending=False).index})
    else:
        state, doubt = (
            None if pd.isna(value) else value for value in rows[["state", "note"]].iloc[0]
        )
        rows = rows.drop(columns=["state", "note"])
        note = " ".join(filter(None, (doubt, note))) or None
    if len(summary := table("projection_history")):
        outlook = summary.filter(regex="^(team$|expected_|p_)").dropna(axis=1, how="all")
        rows = rows.merge(outlook, how="left", on="team")
        rows = rows.sort_values(["group", "rank", "expected_rank"], ignore_index=True)
    ties, tie_chances, ranks = map(table, ("ties", "tie_chances", "projections"))
    return TableAnswer(season, state, rows, ties, tie_chances, ranks, chances, run, note)


def _started_from(summary: pd.DataFrame, real: Frames, fit: Commit, matches: Commit) -> bool:
    """Return whether the projection began from the points that the real table has."""
    if summary.empty or fit.details.run.matches_sequence == matches.sequence:
        return True
    # A run of an earlier release did not record its points, so it cannot be shown to match.
    then, now = (
        dict(rows[["team", "points"]].dropna().to_numpy()) for rows in (summary, real["standings"])
    )
    return then == now
