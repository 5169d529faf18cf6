"""Simulated cup draws that keep teams of one group or country apart."""

from collections import Counter
from itertools import permutations

import pytest

from scoreline.competitions.rules import TableRules
from scoreline.competitions.stages import Knockout
from tests.support.tables import match, projected


def drawn_ties(matches, rules, seasons=4000):
    """Return the share of simulated seasons in which each home and away side meet."""
    met = Counter()

    def noting_who_meets(home, away, pairings, rng):
        if pairings.length == 1:
            met.update(zip(home.flat, away.flat, strict=True))
        return 1, 0

    projected(matches, rules, noting_who_meets, seasons)
    return {tie: n / seasons for tie, n in met.items()}


def draw_after_groups(names, countries):
    """Return groups that `A1`, `B1` and so on have won, and the rules of a draw that follows."""
    groups = [match(f"{g}1 1-0 {g}2", stage=f"Group {g}") for g in names]
    pots = tuple(f"{place} {'/'.join(names)}" for place in (1, 2))
    draw = Knockout(name="last", ties=[pots] * len(names), apart=["group", "country"])
    return groups, TableRules(meetings=1, stages=[draw], countries=countries)


def test_a_draw_keeps_groups_and_countries_apart_and_is_otherwise_fair():
    countries = {"A1": "ENG", "B2": "ENG", "C1": "ESP"}
    ties = drawn_ties(*draw_after_groups("ABCD", countries), seasons=20_000)
    draws = [list(zip("ABCD", order, strict=True)) for order in permutations("ABCD")]
    allowed = [d for d in draws if ("A", "B") not in d and all(one != other for one, other in d)]
    expected = Counter((f"{one}1", f"{other}2") for draw in allowed for one, other in draw)
    assert ties == pytest.approx({tie: n / len(allowed) for tie, n in expected.items()}, abs=0.015)


def test_a_draw_that_few_pairings_fit_is_still_allowed_and_fair():
    # Only 81 of the 40,320 draws are allowed: those that stay within each half.
    halves = "ABCD", "EFGH"
    english = [f"{g}1" for g in halves[0]] + [f"{g}2" for g in halves[1]]
    ties = drawn_ties(*draw_after_groups("ABCDEFGH", dict.fromkeys(english, "ENG")))
    allowed = {(f"{one}1", f"{other}2") for half in halves for one, other in permutations(half, 2)}
    assert ties == pytest.approx(dict.fromkeys(allowed, 1 / 3), abs=0.03)


def test_an_open_draw_parts_the_half_of_its_teams_that_share_a_country():
    played = [f"W{n} 1-0 L{n}" for n in range(32)]
    rounds = [
        Knockout(name="first", newcomers=64),
        Knockout(name="second", pairing="draw", apart=["country"]),
    ]
    english = {f"W{n}" for n in range(16)}
    ties = drawn_ties(played, TableRules(stages=rounds, countries=dict.fromkeys(english, "ENG")))
    assert all(len(english.intersection(tie)) == 1 for tie in ties)
    assert len(ties) == 2 * 16 * 16
    assert list(ties.values()) == pytest.approx([1 / 32] * len(ties), abs=0.012)


def test_the_rest_of_a_draw_keeps_teams_apart_once_some_ties_are_played():
    groups, rules = draw_after_groups("ABCD", {})
    ties = drawn_ties([*groups, match("A1 1-0 B2", playoff=True)], rules)
    # Three draws are left: B1 takes A2, C2 or D2, and C1 and D1 then have no choice.
    thirds = {"B1": {"A2": 1, "C2": 1, "D2": 1}, "C1": {"A2": 1, "D2": 2}, "D1": {"A2": 1, "C2": 2}}
    expected = {(home, away): n / 3 for home in thirds for away, n in thirds[home].items()}
    assert {tie: share for tie, share in ties.items() if tie[0] != "A1"} == pytest.approx(
        expected, abs=0.03
    )


def test_where_no_draw_is_allowed_the_fewest_ties_break_the_rule():
    english = {"A1", "B1", "C1", "A2", "B2"}
    ties = drawn_ties(*draw_after_groups("ABCD", dict.fromkeys(english, "ENG")))
    broken = (share for tie, share in ties.items() if set(tie) <= english or tie[0][0] == tie[1][0])
    assert sum(broken) == pytest.approx(1)
