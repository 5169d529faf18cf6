"""No finish is invented for a season whose remainder is not known."""

import pytest

from scoreline.competitions.rules import TableRules
from scoreline.competitions.stages import Split
from scoreline.errors import NoTable
from scoreline.league.standings import owed_fixtures
from scoreline.operations.demo_data import round_robin
from tests.support.tables import coin_flips, projected, season, standings

TEAMS = "ABCDEFGH"


def rounds(teams=TEAMS, played=True):
    """Home and away, round by round. The earlier letter always wins."""
    pairs = [(teams[home], teams[away]) for week in round_robin(len(teams)) for home, away in week]
    return [f"{h} {f'{int(h < a)}-{int(a < h)}' if played else 'v'} {a}" for h, a in pairs]


RESULTS, FIXTURES = rounds(), rounds(played=False)
AFTER_SPLIT = rounds("ABCD")[:4] + rounds("EFGH")[:4]
SPLIT = [Split(name="top", places=(1, 4)), Split(name="bottom", places=(5, 8))]


@pytest.mark.parametrize(
    ("matches", "rules", "state"),
    [
        (RESULTS[:20], {}, "so_far"),
        (RESULTS[:20] + FIXTURES[20:24], {}, "so_far"),
        (RESULTS[:24] + FIXTURES[24:28], {}, "so_far"),
        (RESULTS[:36], {}, "so_far"),
        (RESULTS[:42], {}, "so_far"),
        (RESULTS, {}, "so_far"),
        (RESULTS[:20], {"meetings": 2}, "so_far"),
        (RESULTS[:20], {"all_fixtures_listed": True}, "so_far"),
        (RESULTS[:30], {"all_fixtures_listed": True}, "so_far"),
        (RESULTS[:52] + FIXTURES[52:], {}, "in_progress"),
        (RESULTS[:20] + FIXTURES[20:28], {}, "in_progress"),
        (RESULTS, {"meetings": 2}, "final"),
        (RESULTS + AFTER_SPLIT, {}, "unofficial"),
        (RESULTS + AFTER_SPLIT, {"meetings": 2}, "unofficial"),
        ([*RESULTS, "A 1-0 D", "B 0-1 C", "A 2-0 C"], {}, "unofficial"),
        (RESULTS + AFTER_SPLIT, {"meetings": 2, "stages": SPLIT}, "in_progress"),
        ([*RESULTS, "A 1-0 H"], {"meetings": 2, "stages": SPLIT}, "unofficial"),
    ],
)
def test_a_table_says_how_far_it_can_be_trusted(matches, rules, state):
    rules = TableRules(**rules)
    table = standings(season(*matches), rules)
    assert set(table["state"]) == {state}
    if state in ("so_far", "unofficial"):
        with pytest.raises(NoTable) as refusal:
            projected(matches, rules, coin_flips)
        assert set(table["note"]) == {str(refusal.value)}
    else:
        assert projected(matches, rules, coin_flips, 10).projection_history[
            "p_title"
        ].sum() == pytest.approx(1)


def test_the_fixtures_after_a_split_are_owed_once_it_is_reached():
    rules = TableRules(meetings=2, stages=SPLIT)
    assert owed_fixtures(season(*RESULTS[:55], FIXTURES[55]), rules).empty
    assert len(owed_fixtures(season(*RESULTS), rules)) == 12
    owed = owed_fixtures(season(*RESULTS, *AFTER_SPLIT), rules)
    assert owed["stage"].tolist() == ["top", "top", "bottom", "bottom"]
    assert not standings(season(*RESULTS), rules)["section"].isna().any()
