"""Seasons written out a match at a time, as frames with the columns of `matches`."""

import numpy as np
import pandas as pd

from scoreline.errors import NoTable
from scoreline.league.projections import project
from scoreline.league.standings import standing_tables
from scoreline.models.base import Posterior, SimulatedScores
from scoreline.storage.schemas.matches import MATCHES


def match(text, **columns):
    """`Ash 2-1 Elm` is a result and `Ash v Elm` a fixture. Pairs go to home_* and away_*."""
    home, score, away = text.split()
    row = {"home": home, "away": away, "status": "scheduled", "stage": "league", "playoff": False}
    if score != "v":
        row["status"] = "played"
        columns["score"] = tuple(map(int, score.split("-")))
    for name, value in columns.items():
        if isinstance(value, tuple):
            row[f"home_{name}"], row[f"away_{name}"] = value
        else:
            row[name] = value
    return row


def season(*matches):
    """Matches are numbered in order, and played one a day."""
    rows = pd.DataFrame([match(one) if isinstance(one, str) else one for one in matches])
    rows["match_id"] = rows.index.astype(str)
    if "date" not in rows:
        rows["date"] = pd.date_range("2026-01-01", periods=len(rows)).date
    rows["neutral"] = rows["neutral"].eq(True) if "neutral" in rows else False
    return MATCHES.to_frame(MATCHES.to_arrow(rows, competition="test", season="test"))


class Scripted:
    """A model whose scores come from `script(home, away, pairings, rng)`, given team names."""

    def __init__(self, script):
        self.script = script

    def simulator(self, posterior, seasons, rng):
        def play(pairings):
            shape = seasons, len(pairings.date)
            home, away = (
                np.broadcast_to(np.array(posterior.teams)[t], shape) for t in pairings[:2]
            )
            scores = self.script(home, away, pairings, rng)
            return SimulatedScores(*(np.broadcast_to(each, shape) for each in scores))

        return play


def always(*scores):
    return lambda *_: scores


def coin_flips(home, away, pairings, rng):
    """0-0, 1-0, 0-1 and 1-1 are equally likely."""
    return rng.integers(2, size=(2, *home.shape))


def projected(matches, rules, script, seasons=20_000):
    matches = matches if isinstance(matches, pd.DataFrame) else season(*matches)
    # The posterior's order differs from any that the engine would choose.
    teams = tuple(sorted({*matches["home"], *matches["away"]}, reverse=True))
    rng = np.random.default_rng(1)
    return project(matches, rules, Scripted(script), Posterior(teams, {}, None), rng, seasons)


def standings(matches, rules):
    """Return the rows of `standings`, or raise `NoTable`."""
    tables, reason = standing_tables(matches, rules)
    if reason:
        raise NoTable(reason)
    return tables["standings"]
