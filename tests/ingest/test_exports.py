"""Other people's and sites' ways of writing statuses, rounds, names and headings."""

import datetime as dt

import pytest

from scoreline.sources.layouts import parse_source
from tests.support.own_league import edited, round_robin


def read(*lines):
    return parse_source("\n".join(lines).encode()).matches


def results(matches):
    return [(m.home_score, m.away_score) for m in matches if m.status == "played" and not m.doubt]


@pytest.mark.parametrize(
    ("heading", "played", "unplayed"),
    [
        ("matchIsFinished", "true", "false"),
        ("has_been_played", "1", "0"),
        ("minute", "FT", "67'"),
        ("situación", "Finalizado", "Programado"),
        ("state", "complete", "pre"),
    ],
)
def test_a_status_is_found_under_any_heading(heading, played, unplayed):
    rows = [f"2024-08-1{n},A{n},B{n},{n}-0,{played}" for n in (1, 2)]
    rows += [f"2024-08-2{n},B{n},A{n},0-0,{unplayed}" for n in (1, 2, 3)]
    assert results(read(f"date,home,away,score,{heading}", *rows)) == [(1, 0), (2, 0)]


@pytest.mark.parametrize(("zeros", "published"), [(3, 12), (4, 8)])
def test_a_long_closing_run_of_zeros_is_not_results(league, zeros, published):
    rows = round_robin()
    league.give(rows[:-zeros] + edited(rows[-zeros:], score="0-0"))
    assert len(league.results()) == published


@pytest.mark.parametrize(
    ("label", "counts"),
    [("Liguilla", False), ("Top 4", False), ("Cup 1", False), ("Round 4", True), ("R4", True)],
)
def test_an_unknown_round_among_numbered_ones_is_held(league, label, counts):
    rows = round_robin(rounds=True)[:3]
    notices = league.give([*rows, round_robin()[3]._replace(round=label)]).notices
    assert sum(team["played"] for team in league.read("standings")) == (8 if counts else 6)
    assert any("`playoff`" in notice for notice in notices) != counts


@pytest.mark.parametrize(
    ("pairs", "teams"),
    [
        (["(1.) Ash,Elm (3.)", "(2.) Elm,Ash (1.)"], {"Ash", "Elm"}),
        (["Ash [1],Elm [3]", "Elm [2],Ash [1]"], {"Ash", "Elm"}),
        (["Ash (1),Ash (2)", "Elm (1),Ash (1)"], {"Ash (1)", "Ash (2)", "Elm (1)"}),
        (["Ash (ENG),Elm (ITA)", "Elm,Ash"], {"Ash", "Elm"}),
        (["Ash,Elm", "Ash,spielfrei"], {"Ash", "Elm"}),
    ],
)
def test_positions_codes_and_byes_make_no_teams(pairs, teams):
    matches = read("date,home,away", *(f"2024-08-2{n},{pair}" for n, pair in enumerate(pairs)))
    assert {team for match in matches for team in (match.home, match.away)} == teams


def test_a_place_in_the_draw_is_a_slot_in_any_language(league):
    league.give(
        "date,round,home,away,score\n2024-06-14,Gruppe A,Ash,Elm,1-0\n"
        "2024-07-02,Halbfinale,Sieger Spiel 3,Zweiter Gruppe B,"
    )
    assert [slot["home"] for slot in league.read("slots")] == ["Sieger Spiel 3"]


@pytest.mark.parametrize(
    "text",
    [
        "data,mandante,visitante,mandante_Placar,visitante_Placar\n16/08/2024,A,B,2,1",
        "strHomeTeam,strAwayTeam,intHomeScore,intAwayScore,dateEvent\nA,B,2,1,2024-08-16",
        "startTimestamp,homeTeam.name,awayTeam.name,homeScore.current,awayScore.current\n"
        "1723834800,A,B,2,1",
        "Date / Time,Home Team,,Away Team\n16/08/24 10:30,A,2 - 1 (HT 1-0),B",
    ],
)
def test_sites_headings(text):
    (match,) = read(text)
    assert (str(match.date), match.home, results([match])) == ("2024-08-16", "A", [(2, 1)])


@pytest.mark.parametrize("days_ahead", [(1,), (-1, 0, 1), (0, 7)])
@pytest.mark.parametrize("earlier_score", ["2-1", "0-0"])
def test_zeros_dated_ahead_are_never_results(league, days_ahead, earlier_score):
    today = league.competition.today()
    rows = edited(round_robin(start=today - dt.timedelta(weeks=9))[:8], score=earlier_score)
    fixtures = zip(round_robin()[8:], days_ahead, strict=False)
    rows += [row._replace(date=today + dt.timedelta(days), score="0-0") for row, days in fixtures]
    league.give(rows)
    played = [match["date"] for match in league.read() if match["status"] == "played"]
    assert max(played) <= today
    if earlier_score != "0-0":
        assert len(played) == 8
