"""Real splits and play-offs, through `ingest`, against how they really ended."""

import datetime as dt

import numpy as np
import pytest

from scoreline.competitions.stored import table_rules
from scoreline.fitting.cutoffs import matches_as_of
from tests.support.tables import coin_flips, projected


@pytest.mark.parametrize(
    ("name", "path", "points", "split"),
    [
        ("scottish-premiership", "SC0/2324.csv", [93, 85, 68, 56, 47, 42, 48], "2024-04-20"),
        ("belgian-pro-league", "B1/2324.csv", [50, 49, 46], "2024-03-25"),
        ("belgian-pro-league", "B1/2425.csv", [56, 53, 47], "2025-03-25"),
    ],
)
def test_real_splits(tables, load, store, name, path, points, split):
    ((year, table),) = tables(name, f"football-data/{path}").items()
    assert table["points"].tolist()[: len(points)] == points
    assert set(table["state"]) == {"final"}
    matches, top = store.read("matches", name), set(table["team"][:6])
    for days in -30, 0, 20:
        day = dt.date.fromisoformat(split) + dt.timedelta(days)
        known = matches_as_of(matches, False, day).matches
        projection = projected(known, load(name).rules(year), coin_flips, 2000)
        totals = projection.chances.groupby("outcome")["probability"].sum()
        assert (totals["title"], totals[table["section"][0]]) == pytest.approx((1, 6))
        in_top_six = projection.projections.query("rank <= 6 and probability > 0")
        assert (set(in_top_six["team"]) == top) == (days >= 0)


def test_mls_conferences_and_play_offs(tables, store):
    by_year = tables("mls", "football-data-new/USA.csv")
    leaders = by_year["2024"][["team", "points"]].head(2).to_numpy().tolist()
    assert leaders == [["Inter Miami", 74], ["Columbus Crew", 66]]
    assert set(by_year["2024"]["played"]) == {34}
    assert set(by_year["2026"]["state"]) == {"so_far"}
    finals = store.read("ties", "mls").query("stage == 'final'").set_index("season")["winner"]
    champions = {"2023": "Columbus Crew", "2024": "LA Galaxy", "2025": "Inter Miami"}
    assert finals.to_dict() == champions


@pytest.mark.parametrize(
    ("name", "year", "winner"),
    [
        ("j1", 1995, "Yokohama F. Marinos"),
        ("j1", 2003, "Yokohama F. Marinos"),
        ("j1", 2016, "Kashima Antlers"),
        ("j2", 2014, "Montedio Yamagata"),
        ("j2", 2023, "Tokyo Verdy"),
    ],
)
def test_japans_play_offs(tables, store, name, year, winner):
    tables(name, f"jleague/results/{year}.csv")
    assert store.read("ties", name)["winner"].iloc[-1] == winner


def test_super_rugbys_best_loser_reaches_the_final(tables, store):
    for page in "List_of_2025_Super_Rugby_Pacific_matches", "2025_Super_Rugby_Pacific_season":
        tables("super-rugby", f"wikipedia/rugby/{page}.html", "2025")
    final = store.read("ties", "super-rugby").iloc[-1]
    assert final[["home", "away", "winner"]].tolist() == ["Crusaders", "Chiefs", "Crusaders"]


def test_burnley_were_not_yet_relegated_while_they_could_reach_38_points(tables, load, store):
    tables("premier-league", "football-data/E0/2526.csv")
    known = matches_as_of(store.read("matches"), False, dt.date(2026, 4, 13)).matches
    chances = projected(known, load("premier-league").rules("2025-26"), coin_flips, 500).chances
    burnley = chances.query("team == 'Burnley'").set_index("outcome")
    assert burnley.loc["relegation", "probability"] > 0.99
    assert burnley.loc[["title", "relegation"], "settled"].tolist() == [True, False]


def test_chelsea_and_barcelona_were_likely_to_be_drawn_together(tables, load, store):
    """In December 2017 Chelsea had three possible opponents, where a free draw has eight."""
    tables("champions-league", "cups/uefa/2017-18_cl.txt")
    (head,) = store.heads("matches")
    known = store.read("matches").query("not playoff")
    drawn = []

    def noting_the_first_legs(home, away, pairings, rng):
        if not drawn:
            pair = ["Chelsea", "Barcelona"]
            drawn.append((np.isin(home, pair) & np.isin(away, pair)).any(axis=1).mean())
        return 1, 0

    projected(known, table_rules(load("champions-league"), head), noting_the_first_legs, 5000)
    assert drawn[0] == pytest.approx(0.42, abs=0.04)
