"""Invented inputs of any size, which no model or parser was tuned on."""

from itertools import combinations

import numpy as np
import pandas as pd

from scoreline.competitions.competition import Competition
from tests.support.leagues import invented_results
from tests.support.nations import InventedWorld

LAST = 2025


def clubs(name: str, count: int) -> list[str]:
    return [f"{name} {number:03d}" for number in range(count)]


def league(teams: list[str], seasons: int, sport: str = "football") -> pd.DataFrame:
    """An eighth of the last season is played. Rounds are squeezed so that any size fits a year."""
    begun = len(teams) * (len(teams) - 1) // 8
    years = range(LAST - seasons + 1, LAST + 1)
    rows = pd.concat(
        [invented_results(y, 99, teams, played=begun if y == LAST else None) for y in years],
        ignore_index=True,
    )
    start = rows.groupby("season")["date"].transform("min")
    rows["date"] = start + ((rows["date"] - start) * 20 / len(teams)).dt.floor("D")
    if sport == "rugby":
        kicks = np.random.default_rng(0).poisson(3.5, (len(rows), 2))
        rows[["home_score", "away_score"]] = 7 * rows[["home_score", "away_score"]] + 3 * kicks
    return rows


def with_odds(rows: pd.DataFrame) -> pd.DataFrame:
    """Price each match from its clubs' numbers, since the first clubs are the strongest."""
    home, away = (rows[side].str[-3:].astype(int) for side in ("home", "away"))
    noise = np.random.default_rng(0).normal(0, 0.08, len(rows))
    lead = np.exp(0.25 + 1.2 * (away - home) / home.max() + noise)
    total = 0.95 * (lead + 0.7 + 1 / lead)
    return rows.assign(PSCH=total / lead, PSCD=total / 0.7, PSCA=total * lead).round(
        dict.fromkeys(["PSCH", "PSCD", "PSCA"], 2)
    )


def cup(teams: list[str]) -> tuple[pd.DataFrame, str]:
    """Return the played first round among a power of two of `teams`, and the cup's stages."""
    rng, rounds = np.random.default_rng(0), len(teams).bit_length() - 1
    home, away = rng.permutation(teams)[: 2**rounds].reshape(2, -1)
    goals = rng.poisson(1.3, (2, len(home)))
    goals[0] += goals[0] == goals[1]
    ties = {"home": home, "away": away, "home_score": goals[0], "away_score": goals[1]}
    stages = [f'name = "first-round", newcomers = {2**rounds}, labels = ["First round"]']
    stages += [
        f'name = "round-of-{2**left}", pairing = "draw"' for left in range(rounds - 1, 0, -1)
    ]
    declared = ", ".join(f'{{ kind = "knockout", {each} }}' for each in stages)
    rows = pd.DataFrame({"season": LAST, "date": f"{LAST}-03-19", "stage": "First round", **ties})
    return rows, f"stages = [{declared}]"


def internationals(world_cup: Competition, matches: int) -> pd.DataFrame:
    """Return two years among 210 nations, the World Cup's 48 among them."""
    world = InventedWorld(99, members=70)
    finalists = [team for group in world_cup.rules("2026").groups.values() for team in group]
    world.names = np.array([*finalists, *clubs("Nation", 210 - len(finalists))])
    world.year = LAST - 2
    rows = pd.concat([world.season(matches, across=0.15) for _ in range(2)])
    return rows.drop_duplicates(["date", "home", "away"]).drop(columns="status")


def group_fixtures(world_cup: Competition) -> pd.DataFrame:
    rows = [
        (f"2026-06-{12 + 2 * number}", group, *pair)
        for group, teams in world_cup.rules("2026").groups.items()
        for number, pair in enumerate(combinations(teams, 2))
    ]
    return pd.DataFrame(rows, columns=["date", "stage", "home", "away"]).assign(score="")


def hitters(count: int) -> pd.DataFrame:
    usual = {"1B": 90, "2B": 28, "3B": 3, "HR": 20, "BB": 55, "outs": 400}
    totals = np.random.default_rng(99).poisson(list(usual.values()), (count, len(usual)))
    return pd.DataFrame(totals, columns=list(usual)).assign(name=clubs("Hitter", count))
