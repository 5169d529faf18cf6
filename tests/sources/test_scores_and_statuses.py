import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoreline.errors import InputError
from scoreline.sources.cells import read_result
from scoreline.sources.layouts import parse_source


def read(header, *rows):
    return parse_source("\n".join([f"home,away,{header}", *(f"A,B,{r}" for r in rows)]).encode())


def told(match):
    """Return a match's outcome in a few words, such as `played 2-1`."""
    if match.doubt:
        return "doubt"
    score = "" if match.home_score is None else f" {match.home_score}-{match.away_score}"
    return match.status + score + (f" to {match.awarded_to}" if match.awarded_to else "")


def outcomes(header, *rows):
    return list(map(told, read(header, *rows).matches))


@pytest.mark.parametrize(
    ("cell", "outcome"),
    [
        *((cell, "played 2-1") for cell in ("2-1 FT", "2:1 (1:0)", "2-1 (HT 0-1)", "2-1[a]")),
        *((cell, "played 2-1") for cell in ("2-1 (agg 3-3)", "2:1 n.V.", "'2-1", "2 x 1")),
        *((cell, "scheduled") for cell in ("1-0 HT", "1-0 (live)", "1-0 67'", "15:00", "3pm")),
        *((cell, "postponed") for cell in ("2-1 (abandoned 70')", "A-A", "Match Postponed")),
        *((cell, "cancelled") for cell in ("試合中止", "0-0 (void)", "V-V")),
        *((cell, "doubt") for cell in ("2-1*", "2-1 (appeal)", "4-3 pens", "5:4 i.E.", "2-1 p")),
        *((cell, "doubt") for cell in ("2-1 (3-0)", "2-1 / 0-0", "2-1 (4)", "2-1?")),
        ("3-0 (w/o)", "awarded 3-0"),
        ("H-W", "awarded to home"),
        ("AW", "awarded to away"),
    ],
)
def test_a_score_cell_is_understood_or_doubted(cell, outcome):
    assert outcomes("score", cell) == [outcome]


@settings(derandomize=True)
@given(st.text("bdghjkqyz", min_size=2, max_size=8))
def test_no_unknown_word_means_played(word):
    assert read_result(f"2-1 {word}").doubt
    assert outcomes("score,status", f"2-1,{word}", f"0-0,{word}") == ["doubt", "doubt"]


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        *((f"2,1,{word}", "played 2-1") for word in ("complete", "STATUS_FULL_TIME", "AET", "")),
        *((f"0,0,{word}", "scheduled") for word in ("incomplete", "NS", "TIMED", "Not Started")),
        *((f"0,0,{word}", "postponed") for word in ("Match Postponed", "STATUS_POSTPONED")),
        *((f"2,1,{word}", "doubt") for word in ("scheduled", "postponed", "C", "3", "TBD")),
        ("1,0,IN_PLAY", "scheduled"),
        ("1,0,Abandoned", "postponed"),
        ("P,P,", "postponed"),
        ("H,W,", "awarded to home"),
    ],
)
def test_a_status_column(cells, outcome):
    assert outcomes("home_score,away_score,status", cells) == [outcome]


def test_a_status_under_another_heading_or_as_a_flag():
    assert outcomes("score,state", "2-1,Finished", "0-0,Postponed") == ["played 2-1", "postponed"]
    assert outcomes("score,isResult", "2-1,True", "0-0,False") == ["played 2-1", "scheduled"]
    assert outcomes("score,finished", "2-1,1", "0-0,0") == ["played 2-1", "scheduled"]
    assert outcomes("score,time", "2-1,15:00", "0-0,Postp.") == ["played 2-1", "postponed"]


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ("0-3,Match awarded to B", "awarded 0-3"),
        (",Match awarded to B", "awarded to away"),
        (",Match Cancelled", "cancelled"),
        (",Match Postponed", "postponed"),
        ("1-0,Abandoned after 60 minutes", "postponed"),
        ("1-0,Postponed from 3 May", "played 1-0"),
        ("1-0,Late penalty awarded", "played 1-0"),
        ("1-0,B say it should be void", "doubt"),
    ],
)
def test_notes(cells, outcome):
    assert outcomes("score,notes", cells) == [outcome]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2-1", "15:00", "19:45"], ["played 2-1", "scheduled", "scheduled"]),
        (["2:1", "19:45", "18.30"], ["played 2-1", "scheduled", "scheduled"]),
        (["33:7", "20:15"], ["played 33-7", "played 20-15"]),
        (["33:7", "20:15", "15:00"], ["played 33-7", "doubt", "scheduled"]),
        (["19:45"], ["doubt"]),
    ],
)
def test_the_rest_of_the_column_tells_a_kick_off_from_a_score(cells, expected):
    assert outcomes("score", *cells) == expected


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("FTHG,FTAG,HomePoints,AwayPoints", "1,0,3,0"),
        ("Score,HS,AS", "1-0,14,10"),
        ("FTHome,FTAway,HTHome,HTAway", "1.0,0.0,0,0"),
        ("home_club_goals,away_club_goals,home_club_position,away_club_position", "1,0,4,15"),
        ("home_team_goal_count,away_team_goal_count", "1,0"),
        ("goals.h,goals.a,xG.h,xG.a", "1,0,0.3,2.4"),
        ("score.fullTime.home,score.fullTime.away", "1,0"),
        ("home_score,away_score,home_goals,away_goals,result", "55,61,1,0,H"),
    ],
)
def test_the_score_is_taken_from_the_columns_that_can_only_be_it(header, cells):
    assert outcomes(header, cells) == ["played 1-0"]


@pytest.mark.parametrize(
    ("header", "cells", "reason"),
    [
        ("home_score,away_score,home_goals,away_goals", "55,61,1,0", "'home_score'.* or in"),
        ("home_points,away_points", "3,0", "league points"),
        ("HS,AS,HST,AST", "14,10,5,3", "no column is recognised"),
        ("result", "H", "no column gives the score"),
        ("x,y", "1.0,0.0", "no column is recognised"),
    ],
)
def test_columns_that_may_not_be_the_score_are_asked_about(header, cells, reason):
    with pytest.raises(InputError, match=reason):
        read(header, cells)


def test_other_numbers_beside_fixtures_are_not_scores():
    assert outcomes("score,home_points,away_points", ",34,28") == ["scheduled"]
    assert outcomes("win,tie,lose", "2,3,5") == ["scheduled"]


def test_columns_check_each_other():
    rows = ["1-0,1,0,H"] * 20 + ["1-0,2,0,H", "1-0,1,0,A"]
    assert outcomes("FT,hgoal,vgoal,result", *rows)[-3:] == ["played 1-0", "doubt", "doubt"]


@pytest.mark.parametrize(
    ("header", "cells", "final", "normal_time", "shootout"),
    [
        ("FT,aet,pens", "2-1,2-1,1-3", (2, 1), (2, 1), (1, 3)),
        ("FT,aet,pens", "1-1,3-2,NA", (3, 2), (1, 1), None),
        ("HGFT,AGFT,HGET,AGET", "2,2,1,0", (3, 2), (2, 2), None),
        ("home_goal,away_goal,home_score_ex,away_score_ex", "2,3,1,2", (2, 3), (1, 1), None),
        ("score", '"4-3 a.e.t. (2-2, 1-2)"', (4, 3), (2, 2), None),
        ("goals_h,goals_a,ft_h,ft_a,extratime_h,extratime_a", "2,1,1,1,1,0", (2, 1), (1, 1), None),
        ("score,aet", "1-1 (4-3),yes", (1, 1), None, (4, 3)),
        ("hg,ag,notes", "1 (4),1 (3),Required Extra Time", (1, 1), None, (4, 3)),
    ],
)
def test_extra_time(header, cells, final, normal_time, shootout):
    (match,) = read(header, cells).matches
    assert (match.home_score, match.away_score, match.extra_time) == (*final, True)
    assert (match.normal_time_score, match.shootout, match.doubt) == (normal_time, shootout, None)


def test_a_score_that_includes_its_shootout_is_doubted():
    header = "home_score,away_score,home_pens,away_pens"
    expected = ["doubt", "doubt", "played 1-1", "played 2-0"]
    assert outcomes(header, "3,5,3,5", "5,4,4,3", "1,1,4,3", "2,0,0,0") == expected


@pytest.mark.parametrize(
    ("header", "first", "second", "outcome"),
    [
        ("played", "yes", "no", "scheduled"),
        ("is_cancelled", "FALSE", "TRUE", "cancelled"),
        ("Info", "Derby", "Postponed (frozen pitch)", "postponed"),
    ],
)
def test_any_column_can_say_that_a_match_was_not_played(header, first, second, outcome):
    assert outcomes(f"score,{header}", f"1-0,{first}", f"0-0,{second}") == ["played 1-0", outcome]


def test_cells_past_the_header():
    rows = ["1,0", "1,0,abandoned", "3,1,0", "2,2,lovely day"]
    assert outcomes("hg,ag", *rows) == ["played 1-0", "postponed", "doubt", "played 2-2"]


def test_one_score_between_teams_in_the_other_order_is_asked_about():
    with pytest.raises(InputError, match="away team stands first"):
        parse_source(b"Visitor,Score,Home\nB,1-2,A")


def test_running_league_totals_are_not_taken_for_scores():
    text = "home,away,home_points,away_points\nA,B,13,9\nB,C,12,7\nC,A,8,14\nB,A,12,17"
    with pytest.raises(InputError, match="league points"):
        parse_source(text.encode())
    assert len(parse_source(text.replace("12,17", "31,3").encode()).matches) == 4


@pytest.mark.parametrize("heading", ["score", "result"])
@pytest.mark.parametrize("spelling", ["0{}:0{}", "{}:0{}", "0{}:0{}:00", "{}:0{}:00 AM"])
def test_scores_that_a_spreadsheet_turned_into_times_are_not_fixtures(heading, spelling):
    with pytest.raises(InputError, match="format the column as text"):
        read(heading, *(spelling.format(*score) for score in [(2, 0), (2, 1), (1, 3)]))
