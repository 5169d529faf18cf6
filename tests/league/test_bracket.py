"""Real ties: who is in them, who won, and what is refused."""

import pytest

from scoreline.competitions.catalogue import load_competition
from scoreline.competitions.rules import TableRules
from scoreline.competitions.stages import Knockout
from scoreline.errors import InputError, NoTable
from scoreline.league.standings import declared_hosts, standing_tables
from tests.support.tables import coin_flips, match, projected, season

LEAGUE = ["A 1-0 B", "A 1-0 C", "A 1-0 D", "B 1-0 C", "B 1-0 D", "C 1-0 D"]
FINAL = Knockout(name="final")


def rules(**semi_finals):
    semis = Knockout(name="semi-final", ties=[(1, 4), (2, 3)], **semi_finals)
    return TableRules(meetings=1, stages=[semis, FINAL])


def ties(matches, rules):
    table = standing_tables(season(*matches), rules)[0]["ties"]
    return table.astype(object).where(table.notna(), None)


def test_undecided_ties_are_kept_as_slots():
    table = ties([*LEAGUE, "A 0-2 D", "B v C"], rules())
    shown = ["home_slot", "away_slot", "home", "away", "away_score", "winner", "next_tie"]
    assert table[shown].to_numpy().tolist() == [
        ["1", "4", "A", "D", 2, "D", 3],
        ["2", "3", "B", "C", None, None, 3],
        ["winner 1", "winner 2", "D", None, None, None, None],
    ]


@pytest.mark.parametrize(
    ("matches", "keys", "winner"),
    [
        (["D 3-0 A"], {"legs": 2}, None),
        (["D 3-1 A", "A 2-0 D"], {"legs": 2, "if_level": ["away_goals"]}, "A"),
        (["D 3-1 A", match("A 2-0 D", shootout=(3, 4))], {"legs": 2}, "D"),
        (["A 1-1 D"], {"if_level": ["extra_time", "seed"]}, "A"),
        ([match("A 1-1 D", extra_time=False)], {"if_level": ["extra_time", "seed"]}, None),
        (["A 1-1 D", "D 2-1 A"], {"if_level": ["replay"]}, "D"),
        ([match("A 20-20 D", tries=(1, 2))], {"if_level": ["tries"]}, "D"),
        (["A 0-1 D", "D 0-5 A"], {"best_of": 3}, None),
        (["A 0-1 D", "D 1-0 A"], {"best_of": 3}, "D"),
        # Only its next match shows who won a shoot-out that the source leaves out.
        (["A 1-1 D"], {}, None),
        (["A 1-1 D", "B 1-0 C", "B v D"], {}, "D"),
    ],
)
def test_who_went_through(matches, keys, winner):
    assert ties(LEAGUE + matches, rules(**keys))["winner"][0] == winner


def test_listed_ties_say_nothing_while_the_league_is_open():
    unplayed = [f"{text[0]} v {text[-1]}" for text in LEAGUE]
    later = [match(text, playoff=True) for text in ("A v D", "B v C", "A v B")]
    chances = projected(unplayed + later, rules(), coin_flips).chances
    finalists = chances.query("outcome == 'final'")
    assert finalists["probability"].tolist() == pytest.approx([0.5] * 4, abs=0.015)


def test_a_listed_tie_shows_how_lots_parted_level_teams():
    level = ["A 1-0 B", "A 1-0 C", "B 0-0 C", "A v C"]
    final = TableRules(
        meetings=1, stages=[Knockout(name="final", ties=[(1, 2)])], relegation=(3, 3)
    )
    chances = projected(level, final, coin_flips).chances.set_index(["outcome", "team"])
    assert chances.loc["final", "probability"].tolist() == [1, 0, 1]
    assert chances.loc["relegation", "probability"].tolist() == [0, 1, 0]


def test_the_allocation_places_the_best_runners_up():
    groups = {"X": ("A", "B"), "Y": ("C", "D"), "Z": ("E", "F")}
    played = ["A 1-0 B", "C 3-0 D", "E 2-0 F"]
    slots = [("1 X", "2 X/Y/Z"), ("1 Y", "2 X/Y/Z")]
    for allocation, opponents in (["XZ"], ["B", "F"]), (["ZX"], ["F", "B"]):
        stage = Knockout(name="semi-final", ties=slots, allocation=allocation)
        table = ties(played, TableRules(meetings=1, groups=groups, stages=[stage, FINAL]))
        assert table["away"].tolist()[:2] == opponents


def test_a_result_that_fits_no_tie_stops_the_chances_but_not_the_table():
    matches = [*LEAGUE, "A 1-0 C"]
    assert "standings" in standing_tables(season(*matches), rules())[0]
    with pytest.raises(NoTable, match="A v C does not fit the ties of semi-final"):
        projected(matches, rules(), coin_flips)


def test_only_a_host_is_at_home_on_neutral_ground():
    matches = season(*LEAGUE, "A 1-0 D", "B 0-1 C", "A v C")
    semi_finals = rules(home="neutral", hosts=["B", "C"])
    assert declared_hosts(matches, semi_finals) == {"6": None, "7": "C"}
    tournament = semi_finals.model_copy(update={"hosts": ("A", "B")})
    assert list(declared_hosts(matches, tournament).values())[:4] == [None, "A", "A", "B"]


def test_a_cup_has_no_chances_until_all_who_enter_are_known():
    cup = TableRules(stages=[Knockout(name="semi-final", newcomers=4), FINAL])
    with pytest.raises(NoTable, match="4 teams enter in semi-final"):
        projected(["A v B"], cup, coin_flips)
    assert projected(["A v B", "C v D"], cup, coin_flips).projections is None


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ('kind = "knockout"', "no round comes before it"),
        ('kind = "knockout", ties = [[1, 9]]', "the table has no place 9"),
        ('kind = "knockout", ties = [[1, 1]]', "one place or result to two slots"),
        ('kind = "knockout", ties = [[1, "2 East"]]', "no group or period 'East'"),
        ('kind = "knockout", ties = [[1, "winner 2"]]', "'winner 2' refers to no earlier round"),
        ('kind = "knockout", ties = [[1, "winnr 2"]]', "'winnr 2' is not a slot"),
        ('kind = "knockout", ties = [[1, "2/3"]]', "a pot needs as many slots"),
        ('kind = "knockout", entrants = [1, 2, 3]', "3 teams cannot be paired"),
        ('kind = "split", places = [5, 12]', r"the table has no places \[5, 12\]"),
    ],
)
def test_a_stage_that_refers_to_nothing_is_refused(tmp_path, stage, message):
    stages = f'stages = [{{ kind = "league", teams = 8 }}, {{ name = "last", {stage} }}]'
    (tmp_path / "x.toml").write_text(f'sport = "football"\n{stages}')
    with pytest.raises(InputError, match=f"x.toml: stages: last: .*{message}"):
        load_competition("x", tmp_path)
