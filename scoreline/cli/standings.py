"""A table, a bracket and their chances, for the terminal and as JSON."""

from typing import Any

import pandas as pd

from scoreline.cli.output import print_table, records, say
from scoreline.queries.table import TableAnswer
from scoreline.wording import OUTCOME_BY_COLUMN, chance, outcome_label

_COLUMNS = {"rank": "#", "team": "Team", "played": "P", "won": "W", "drawn": "D", "lost": "L"}
_COLUMNS |= {"scored": "For", "conceded": "Against", "difference": "Diff.", "points": "Pts"}
_STATE_CAPTIONS = {
    "final": "final table",
    "so_far": "table so far",
    "unofficial": "totals, not the official table",
}


def print_standings(title: str, answer: TableAnswer) -> None:
    rows = answer.rows
    columns = {heading: rows[name] for name, heading in _COLUMNS.items() if name in rows}
    if "difference" in rows:
        columns["Diff."] = rows["difference"].map(lambda goals: f"{goals:+d}" if goals else "0")
    if "expected_points" in rows and answer.state != "final":
        columns["Proj."] = rows["expected_points"].map("{:.1f}".format)
    columns |= _chance_columns(answer)

    title = f"{title} {answer.season}"
    if answer.state in _STATE_CAPTIONS:
        title += f": {_STATE_CAPTIONS[answer.state]}"
    if answer.run and len(answer.ranks) + len(answer.chances):
        title += f", projected by {answer.run['model']} as of {answer.run['as_of']}"
    parts = rows.reindex(columns=["group", "section"]).astype(object).fillna("")
    names = parts["group"] + parts["section"].map(outcome_label)
    for name, part in pd.DataFrame(columns).groupby(names, sort=False):
        heading = f"{title}: {name}" if name else title
        left = [list(columns).index("Team")]
        print_table(heading, list(columns), part.itertuples(index=False), left)
    _print_ties("Ties" if len(rows) else title, answer)
    if answer.note:
        say(answer.note)


def table_as_json(competition: str, answer: TableAnswer) -> dict[str, Any]:
    rows = records(answer.rows)
    ranks = answer.ranks.sort_values("rank").groupby("team")["probability"].agg(list)
    for row in rows:
        own = answer.chances[answer.chances["team"] == row["team"]]
        row["rank_probabilities"] = ranks.get(row["team"])
        row["chances"] = dict(zip(own["outcome"], own["probability"], strict=True))
        row["settled"] = own.loc[own["settled"], "outcome"].tolist()
    heading = {"competition": competition, "season": answer.season, **(answer.run or {})}
    about = {"state": answer.state, "note": answer.note}
    return heading | about | {"table": rows, "ties": records(answer.ties)}


def _chance_columns(answer: TableAnswer) -> dict[str, pd.Series]:
    """Return a column for each outcome, unless it repeats another or is a filled stage."""
    teams, columns = answer.rows["team"], dict[str, pd.Series]()
    stages = {*answer.ties["stage"], *answer.rows.get("section", ())}
    for outcome, rows in answer.chances.groupby("outcome", sort=False):
        figures = map(chance, rows["probability"], rows["settled"])
        column = teams.map(dict(zip(rows["team"], figures, strict=True)))
        is_repeat = any(map(column.equals, columns.values())) and not rows["settled"].all()
        is_shown_elsewhere = outcome in stages and rows["settled"].all()
        if not (is_repeat or is_shown_elsewhere):
            columns[outcome_label(str(outcome))] = column
    # A run of an earlier release has no `chances`, and so nothing is known to be settled.
    for name, outcome in OUTCOME_BY_COLUMN.items():
        if answer.chances.empty and name in answer.rows:
            columns[outcome_label(outcome)] = answer.rows[name].map(lambda p: chance(p, False))
    return {heading: column.replace("0%", "-") for heading, column in columns.items()}


def _print_ties(title: str, answer: TableAnswer) -> None:
    """Print the bracket with the likeliest team in each open slot, leaving out future draws."""
    likeliest = answer.tie_chances.sort_values("p_plays").groupby(["tie", "side"]).last()

    def side(tie: pd.Series, name: str) -> str:
        if pd.notna(tie[name]):
            return str(tie[name])
        slot = tie[f"{name}_slot"]
        label = f"[place {slot}]" if slot[0].isdigit() else f"[{slot}]"
        if (tie["tie"], name) not in likeliest.index or slot == "bye":
            return label
        team, share = likeliest.loc[(tie["tie"], name), ["team", "p_plays"]]
        return f"{label} {team} {chance(share, settled=False)}"

    rows = [
        (
            tie["tie"],
            outcome_label(tie["stage"]),
            side(tie, "home"),
            "v" if pd.isna(tie["home_score"]) else f"{tie['home_score']}-{tie['away_score']}",
            side(tie, "away"),
            "" if pd.isna(tie["winner"]) else tie["winner"],
        )
        for _, tie in answer.ties.iterrows()
        if tie["home_slot"] != "draw" or pd.notna(tie["home"])
    ]
    if rows:
        if len(likeliest) and answer.ties[["home", "away"]].isna().any(axis=None):
            title += ", with the likeliest team in each open place"
        print_table(title, ["#", "Round", "", "Score", "", "Winner"], rows, left=(1, 2, 4, 5))
