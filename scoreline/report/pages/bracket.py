"""Knockout ties as a bracket, with the likeliest teams where a side is not yet known."""

import re
from typing import Any, NamedTuple

from scoreline.report.language import _
from scoreline.report.rendering import label
from scoreline.report.season_view import SeasonView
from scoreline.report.team_links import TeamLink
from scoreline.wording import chance

# A cup's earlier rounds are too long to draw, and are read in the list of matches.
_MOST_TIES = 16
_LIKELIEST = 2


class TieSide(NamedTuple):
    team: TeamLink | None
    # This says where the side comes from, and the teams likeliest to be it follow.
    slot: str
    candidates: list[tuple[TeamLink, str]]
    score: int | None
    has_won: bool
    chance_of_winning: str


class Tie(NamedTuple):
    number: int
    sides: list[TieSide]
    # This is the last of its listed matches that has a page.
    match_id: str | None
    decider: str


class BracketRound(NamedTuple):
    name: str
    ties: list[Tie]
    # This is whether each pair of its ties feeds the tie beside it in the next stage.
    feeds_in_pairs: bool


def stages(season: SeasonView) -> list[BracketRound]:
    by_stage: dict[str, list[dict[str, Any]]] = {}
    for row in sorted(season.rows("ties"), key=lambda row: row["tie"]):
        by_stage.setdefault(row["stage"], []).append(row)
    if not by_stage:
        return []
    chances: dict[tuple[int, str], list[dict[str, Any]]] = {}
    for row in season.rows("tie_chances") if season.outlook.is_open else []:
        chances.setdefault((row["tie"], row["side"]), []).append(row)
    # A match for third place leads nowhere, so it is drawn after the final.
    consolations = [
        BracketRound(label(name), [_tie(season, row, chances) for row in by_stage.pop(name)], False)
        for name, rows in list(by_stage.items())
        if all(row["home_slot"].startswith("loser") and not row["next_tie"] for row in rows)
    ]
    found: list[BracketRound] = []
    positions: dict[int, int] = {}
    # Working back from the final puts each tie beside the one that its winner goes on to.
    for name, rows in reversed(by_stage.items()):
        if len(rows) > _MOST_TIES:
            break
        rows.sort(key=lambda row: positions.get(row["next_tie"], len(positions)))
        pairs = [tie.number for tie in found[0].ties for _side in range(2)] if found else []
        ties = [_tie(season, row, chances) for row in rows]
        found.insert(0, BracketRound(label(name), ties, [row["next_tie"] for row in rows] == pairs))
        positions |= {row["tie"]: len(positions) + place for place, row in enumerate(rows)}
    return found + consolations


def qualifying_zones(season: SeasonView, group: str | None) -> list[dict[str, Any]]:
    """Return, as rows of `zones`, the places of a table that lead straight into each round."""
    places: dict[str, list[int]] = {}
    for row in season.rows("ties", ["stage", "home_slot", "away_slot"]):
        for slot in (row["home_slot"], row["away_slot"]):
            placed = re.fullmatch(r"(\d+)(?: (.+))?", slot)
            # A slot may call Group A by its letter alone.
            if placed and (placed[2] == group or (group or "").endswith(f" {placed[2]}")):
                places.setdefault(row["stage"], []).append(int(placed[1]))
    return [
        {"outcome": stage, "first": min(own), "last": max(own), "is_section": False}
        for stage, own in places.items()
        if len(own) == max(own) - min(own) + 1
    ]


def _tie(
    season: SeasonView, row: dict[str, Any], chances: dict[tuple[int, str], list[dict[str, Any]]]
) -> Tie:
    ids = (row["match_ids"] or "").split()
    matches = [each for each in season.fixtures if each.match_id in ids]
    sides = []
    for side in ("home", "away"):
        team = row[side]
        likely = sorted(chances.get((row["tie"], side), []), key=lambda each: -each["p_plays"])
        wins = next((each["p_wins"] for each in likely if each["team"] == team), None)
        sides.append(
            TieSide(
                team=season.team(team) if team else None,
                slot=_slot(row[f"{side}_slot"]),
                candidates=[
                    (season.team(each["team"]), chance(each["p_plays"], settled=False))
                    for each in likely[:_LIKELIEST]
                    if row[f"{side}_slot"] != "draw"
                ],
                score=row[f"{side}_score"],
                has_won=team is not None and team == row["winner"],
                chance_of_winning="" if wins is None or row["winner"] else chance(wins, False),
            )
        )
    linked = next((each.match_id for each in reversed(matches) if each.forecast), None)
    return Tie(row["tie"], sides, linked, matches[-1].decider if matches else "")


def _slot(slot: str) -> str:
    if earlier := re.fullmatch(r"(winner|loser) ([\d/]+)", slot):
        if earlier[1] == "winner":
            return _("Winner of tie %(number)s", number=earlier[2])
        return _("Loser of tie %(number)s", number=earlier[2])
    if placed := re.fullmatch(r"([\d/]+)(?: (.+))?", slot):
        place = _("Place %(place)s", place=placed[1])
        groups = "/".join(map(label, placed[2].split("/"))) if placed[2] else ""
        # Many groups can send their third team to one tie, and their letters say enough.
        groups = placed[2].replace("Group ", "") if groups.count("/") > 1 else groups
        return f"{groups}: {place}" if groups else place
    if seeded := re.fullmatch(r"seed (\d+)", slot):
        return _("Seed %(number)s", number=seeded[1])
    named = {"draw": _("To be drawn"), "bye": _("Bye"), "best loser": _("Best loser")}
    return named.get(slot, slot)
