"""What a season's real matches give: its table and bracket, its hosts and the fixtures owed."""

from contextlib import suppress

import numpy as np
import pandas as pd

from scoreline.competitions.declared import from_the_top
from scoreline.competitions.rounds import KnockoutRound
from scoreline.competitions.rules import TableRules
from scoreline.competitions.stages import Knockout, Split
from scoreline.errors import NoTable
from scoreline.league.bracket import Bracket
from scoreline.league.places import BYE
from scoreline.league.season import Season, read_season
from scoreline.league.table import League
from scoreline.league.ties import Leg


def standing_tables(
    matches: pd.DataFrame, rules: TableRules
) -> tuple[dict[str, pd.DataFrame], str | None]:
    """Return those of `standings`, `zones` and `ties` that a season has, or why it has none."""
    try:
        season = read_season(matches, rules)
        tables = {"ties": _ties(season.bracket)} if season.bracket.rounds else {}
        if season.league:
            tables |= {"standings": _standings(season.league), "zones": _zones(season)}
    except NoTable as reason:
        return {}, str(reason)
    return tables, None


def owed_fixtures(matches: pd.DataFrame, rules: TableRules) -> pd.DataFrame:
    """Return `home, away, stage, neutral` of the matches after a split that are not listed."""
    columns = ["home", "away", "stage", "neutral"]
    splits = any(isinstance(stage, Split) for stage in rules.stages)
    try:
        league = read_season(matches, rules).league if splits else None
    except NoTable:
        league = None
    if league is None or league.doubt or league.after_split is None:
        return pd.DataFrame(columns=columns)
    remaining = league.after_split.remaining
    return remaining.loc[remaining["match_id"] == "", columns]


def _standings(league: League) -> pd.DataFrame:
    members, (tally, ahead, start) = league.members, league.real.latest
    played, won, lost, scored, conceded = map(
        tally.total, ("played", "won", "lost", "scored", "conceded")
    )
    columns = {
        "rank": ahead - members.group_start + 1,
        "played": played,
        "won": won,
        "drawn": played - won - lost,
        "lost": lost,
        "scored": scored,
        "conceded": conceded,
        "difference": scored - conceded,
        "bonus": tally.total("bonus") + tally.season_bonus(),
        "deducted": members.deducted,
        "points": tally.points(),
    }
    state, note = league.doubt or ("final" if league.is_finished else "in_progress", None)
    sections = league.sections.names[start[:, 0]] if league.after_split else [None] * len(ahead)
    table = pd.DataFrame(
        {"group": pd.array(members.groups, dtype="str"), "team": members.teams}
        | {name: values[:, 0].astype(np.int32) for name, values in columns.items()}
        | {"section": pd.array(sections, dtype="str"), "state": state, "note": note}
    )
    return table.iloc[np.argsort(ahead[:, 0], kind="stable")].reset_index(drop=True)


def _zones(season: Season) -> pd.DataFrame:
    league = season.league
    assert league is not None
    zones = {"title": (1, 1)} if season.first_place_wins_title else {}
    zones |= season.rules.all_zones
    sections = {split.name: places for split, places in league.sections.spans.items()}
    groups = dict(zip(league.members.groups, league.members.group_size[:, 0], strict=True))
    rows = [
        (group, name, *from_the_top(places, size), is_section)
        for group, size in groups.items()
        for is_section, runs in ((False, zones), (True, sections))
        for name, places in runs.items()
    ]
    return pd.DataFrame(rows, columns=["group", "outcome", "first", "last", "is_section"])


def _ties(bracket: Bracket) -> pd.DataFrame:
    first_ties = {each.name: each.first_tie for each in bracket.rounds}
    next_ties = {
        first_ties[slot[0].name] + slot[0].number - 1: each.first_tie + position // 2
        for each in bracket.rounds
        for position, slot in enumerate(each.slots)
        if len(slot) == 1 and slot[0].kind == "winner"
    }

    def name(team: int) -> str | None:
        return bracket.teams[team] if team >= 0 else None

    rows = []
    for each, real in zip(bracket.rounds, bracket.real, strict=True):
        for tie, legs in enumerate(real.legs):
            row = {
                "stage": each.name,
                "tie": each.first_tie + tie,
                "winner": name(real.winners[tie]),
            }
            for side, slot, score in zip(
                ("home", "away"), (2 * tie, 2 * tie + 1), _score(each, legs), strict=True
            ):
                label = "bye" if real.sides[slot] == BYE else _label(each, slot, first_ties)
                row |= {f"{side}_slot": label, side: name(real.sides[slot]), f"{side}_score": score}
            match_ids = " ".join(leg.match_id for leg in legs) or None
            rows.append(
                row | {"next_tie": next_ties.get(each.first_tie + tie), "match_ids": match_ids}
            )
    return pd.DataFrame(rows).astype(
        dict.fromkeys(["home_score", "away_score", "next_tie"], "Int32")
    )


def _score(each: KnockoutRound, legs: list[Leg]) -> list[int] | list[None]:
    scores = [(leg.score, leg.shootout or leg.score) for leg in legs if leg.score]
    if not scores:
        return [None, None]
    if each.stage.best_of > 1:
        return [sum(last[us] > last[1 - us] for _, last in scores if last) for us in (0, 1)]
    return [sum(score[us] for score, _ in scores) for us in (0, 1)]


def _label(each: KnockoutRound, position: int, first_ties: dict[str, int]) -> str:
    slot = each.slots[position]
    if each.stage.pairing == "seeded":
        return f"seed {len(slot) - position // 2 if position % 2 else position // 2 + 1}"
    kind, name, _ = slot[0]
    if kind == "newcomer" or each.stage.pairing == "draw" or each.stage.newcomers:
        return "draw"
    if kind in ("team", "best loser"):
        return name if kind == "team" else kind
    if kind == "place":
        places = dict.fromkeys(str(origin.number) for origin in slot)
        groups = dict.fromkeys(origin.name for origin in slot)
        return f"{'/'.join(places)} {'/'.join(groups)}".strip()
    return f"{kind} " + "/".join(str(first_ties[name] + origin.number - 1) for origin in slot)


def declared_hosts(matches: pd.DataFrame, rules: TableRules) -> dict[str, str | None]:
    """Return, by match id, the team that is at home all the same in each match on neutral ground.

    That is None where neither team is. Matches at ordinary grounds are left out.
    """
    hosts = dict.fromkeys(matches["match_id"], rules.hosts)
    is_neutral = (isinstance(stage, Knockout) and stage.home == "neutral" for stage in rules.stages)
    if rules.hosts is not None or any(is_neutral):
        with suppress(NoTable):
            bracket = read_season(matches, rules).bracket
            for each, real in zip(bracket.rounds, bracket.real, strict=True):
                for tie, legs in enumerate(real.legs):
                    own = each.stage.hosts[tie : tie + 1] or each.stage.hosts
                    ids = (leg.match_id for leg in legs)
                    hosts |= dict.fromkeys(ids, own if each.stage.home == "neutral" else None)
    at_home = {
        match_id: {home, away}.intersection(teams)
        for match_id, home, away in matches[["match_id", "home", "away"]].to_numpy()
        if (teams := hosts[match_id]) is not None
    }
    return {match: teams.pop() if len(teams) == 1 else None for match, teams in at_home.items()}
