"""Scores, dates, scorers, headings and names, one cell at a time."""

import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from scoreline.sources.cells import Result
from scoreline.sources.wikipedia import page_path
from scoreline.sources.wikipedia.dates import read_date, read_kickoff, season_in_title
from scoreline.sources.wikipedia.headings import Section
from scoreline.sources.wikipedia.scorers import count_events
from scoreline.sources.wikipedia.scores import is_walkover, read_score_cell
from scoreline.sources.wikipedia.teams import read_team


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("33–29", Result("played", 33, 29)),
        ("18 - 10", Result("played", 18, 10)),
        ("101 −0", Result("played", 101, 0)),
        ("3–1*", Result("played", 3, 1)),
        ("24–19 (a.e.t.)", Result("played", 24, 19, extra_time=True)),
        ("2 - 2 (2–3 agg.)", Result("played", 2, 2)),
        ("1–1 (a.e.t.) (4–3 p) (2–2 agg.)", Result("played", 1, 1, (4, 3), True)),
        ("1-1 PK 4-3", Result("played", 1, 1, (4, 3))),
        ("1 - 1 (延長) (PK4-5)", Result("played", 1, 1, (4, 5), True)),
        ("0-0 (4 PK 2)", Result("played", 0, 0, (4, 2))),
        ("0–0*", Result("awarded", 0, 0)),
        ("0–0 can.", Result("awarded", 0, 0)),
        ("3–0 (awd.)", Result("awarded", 3, 0)),
        ("0–3 Awarded", Result("awarded", 0, 3)),
        ("w/o", Result("cancelled")),
        *((words, Result("cancelled")) for words in ("Cancelled", "Void", "2–1 (void)", "中止")),
        *((words, Result("postponed")) for words in ("Postponed", "P – P", "A - A", "延期")),
        ("1–0 (abandoned)", Result("postponed")),
        *((words, Result("scheduled")) for words in ("v", "vs.", "", "–", "a", "Match 73")),
        ("2–1 (1–0) [a]", Result("played", 2, 1)),
        *(
            (words, None)
            for words in ("see below", "1–0 (live)", "1–0 67'", "HT 1–0", "2–1 (ann.)")
        ),
        *((words, None) for words in ("1–0 (to be replayed)", "1–0 2–0", "1–0 (eerste helft)")),
    ],
)
def test_a_score_cell(words, expected):
    assert read_score_cell(words) == expected
    if expected == Result("cancelled"):
        assert is_walkover(words) == (words == "w/o")


@pytest.mark.parametrize(
    ("words", "season", "expected"),
    [
        ("23 February 2024 19:05 (UTC+13)", None, "2024-02-23"),
        ("June 28, 2026 12:00 p.m. UTC−7", None, "2026-06-28"),
        ("Saturday 3rd Sept. 2005", None, "2005-09-03"),
        ("Round 2 6 August 2011", None, "2011-08-06"),
        ("1 August 12, 2023", None, "2023-08-12"),
        ("2007-02-03", None, "2007-02-03"),
        ("2018年2月23日 (金)", None, "2018-02-23"),
        ("24 October 2020", "2019", "2020-10-24"),
        ("25 September 19:35", "2026-27", "2026-09-25"),
        ("23 Jan", "2026-27", "2027-01-23"),
        ("March 5", "1999-00", "2000-03-05"),
        ("5月23日", "2018", "2018-05-23"),
        ("25 September", None, None),
        ("22/23/24 January 2027", None, None),
        ("7–9 August 2026", None, None),
        ("30 April/1 May 2027", None, None),
        ("31 December 2026 or 1 January 2027", None, None),
        ("May 8 or 9, 2027", "2027", None),
        ("2027年5月8日・9日", None, None),
        ("February 2027", "2027", None),
        ("30 February 2027", None, None),
        ("5/6", "2018", None),
        ("TBD", "2018", None),
    ],
)
def test_a_date(words, season, expected):
    assert read_date(words, season) == (expected and dt.date.fromisoformat(expected))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dates(dt.date(1871, 1, 1), dt.date(2099, 12, 31)), st.times())
def test_any_day_reads_back_in_uk_and_us_order(day, time):
    for written in (f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}", str(day)):
        words = f"{written} {time:%H:%M} (UTC+1)"
        assert read_date(words, None) == day
        assert read_kickoff(words).isoformat() == f"{time:%H:%M}:00+01:00"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("19:45", "19:45:00"),
        ("20:10 GMT", "20:10:00+00:00"),
        ("17:40 CET", "17:40:00+01:00"),
        ("15:00 CET (14:00 UTC)", "15:00:00+01:00"),
        ("15:30 IST", "15:30:00"),
        ("12:00 p.m. UTC−7", "12:00:00-07:00"),
        ("7:30 pm (GMT +10)", "19:30:00+10:00"),
        ("19:05 ACST (UTC+09:30)", "19:05:00+09:30"),
        ("TBC ACST (UTC+ 09:30)", None),
    ],
)
def test_a_kick_off(words, expected):
    time = read_kickoff(words)
    assert (time and time.isoformat()) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("List of 2024 Super Rugby Pacific matches", "2024"),
        ("1999–2000 FA Premier League", "1999-00"),
        ("2018年のJ1リーグ", "2018"),
        ("2026年-2027年のJ1リーグ", "2026-27"),
        ("Wales results (1990–1999)", None),
        ("Six Nations Championship", None),
    ],
)
def test_the_season_of_a_title(title, expected):
    assert season_in_title(title) == expected


@pytest.mark.parametrize(
    ("scorers", "score", "expected"),
    [
        ("Try: Ash (2) 18' c, 40+1' m|Oak 55' m|Con: Elm (1/3) 19'|Pen: Elm (0/1)", 17, (3, 1, 0)),
        ("Try: Ash 13', 28'|Con: Elm 14' (1/2)|Drop: Elm 80'", 15, (2, 1, 1)),
        ("Tries: Ash, O'Neill, P. Oak (2), van Elm|Cons: Elm (2)|Pens: Elm", 32, (5, 2, 1)),
        ("Try: Ash 62'c, Oak 76'm|Con: Elm (1/2)|Pen: Elm 12', 69' (2)", 18, (2, 1, 2)),
        ("Try: Ash 2, Oak x2|Pen: Elm 3", 29, (4, 0, 3)),
        ("Try: Ash 3 c|Con: Elm|Pen: Elm 12, 40", 13, (1, 1, 2)),
        ("Pen: Elm 10', 46' (1/1)", 6, (0, 0, 2)),
        ("Try: Ash 5'|Cards: Oak 64' to 74'", 5, (1, 0, 0)),
        ("Try: Penalty try 30' c|Con: Elm (1/1)", 7, (1, 1, 0)),
        ("Try: Penalty try 30' m", 5, (1, 0, 0)),
        ("Try: Penalty try 30'", 7, (1, 1, 0)),
        ("Try: Ash 2'|Penalty tries (2) 30', 50'|Con: Elm (1/1)", 21, (3, 3, 0)),
        (
            "トライ: 林 12分|松島 (2) 30分, 55分|コンバート: 田村 (2/3)|PK: 田村 (1/1)",
            22,
            (3, 2, 1),
        ),
        ("", 0, (0, 0, 0)),
        ("Try: Ash|Con: Elm", 10, None),
        ("Con: Elm (3)|Pen: Elm", 9, None),
    ],
)
def test_scorers_are_kept_only_where_they_add_up(scorers, score, expected):
    assert count_events(scorers.split("|"), score) == expected


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["Fixtures", "Round 10 – Super Round"], (False, None, 10)),
        (["Regular season", "Week 3"], (False, None, 3)),
        (["第12節"], (False, None, 12)),
        (["Final table"], (False, None, None)),
        (["Results", "Final round"], (False, None, None)),
        (["Group stage", "Group B", "Matchday 2"], (False, "Group B", 2)),
        (["Finals series", "Qualifying finals"], (True, "Qualifying finals", None)),
        (["Round of 16", "Chile vs Peru"], (True, "Round of 16", None)),
        (["Relegation play-offs", "First leg"], (True, "Relegation play-offs", None)),
        (["Apertura", "Semifinals"], (True, "Apertura, Semi-finals", None)),
        (["J1参入プレーオフ"], (True, "J1参入プレーオフ", None)),
    ],
)
def test_headings_give_play_off_stage_and_round(headings, expected):
    section = Section().under("h2", "Finals")
    for level, heading in enumerate(headings, 2):
        section = section.under(f"h{level}", heading)
    assert (section.playoff, section.stage, section.round) == expected


@pytest.mark.parametrize(
    "cell", ["(1 BP) Sale", "Sale (2BP)", "Sale (C, Q)", "Sale†", "Sale[a]", "Sale&nbsp;(4)"]
)
def test_marks_are_no_part_of_a_name(cell):
    assert read_team(html.fromstring(f"<td>{cell}</td>")).name == "Sale"


@pytest.mark.parametrize(
    ("cell", "undecided"),
    [
        *((cell, True) for cell in ("", "TBD", "Winner Match 73", "3rd Group A/B", "Africa 1")),
        ('Winner of <a href="/wiki/Sale">Sale</a> v Bath', True),
        ('<a href="./2027_Cup#Pool_A">Runner-up Pool A</a>', True),
        ("Sale or Bath", True),
        ('<a href="/wiki/Young_Winners">Young Winners</a>', False),
        *((cell, False) for cell in ("1. FC Köln", "Bodø/Glimt", "Leinster A", "Blackpool B")),
    ],
)
def test_placeholders_are_not_teams(cell, undecided):
    assert read_team(html.fromstring(f"<td>{cell}</td>")).undecided is undecided


def test_a_title_becomes_a_path_with_no_query():
    assert page_path("2023–24 Premier League") == "/wiki/2023%E2%80%9324_Premier_League"
    assert page_path("2023%E2%80%9324_Premier_League") == "/wiki/2023%E2%80%9324_Premier_League"
    assert page_path("Who?#1&x") == "/wiki/Who%3F%231%26x"
