"""A user's file that is edited, replaced and ingested again."""

import datetime as dt
import random
import re
from itertools import chain, pairwise

import pytest

from scoreline.errors import HeldBackError
from scoreline.ingest.pipeline import remove
from scoreline.storage.commits import Change
from tests.support.own_league import OwnLeague, Row, as_csv, edited, listed, round_robin, week

ROWS = round_robin()
SIX = ("Ashby", "Brook", "Cole", "Dale", "Elm", "Fir")


def weeks_of_three():
    """Return six weeks in which six teams all play, the last a repeat of the first's pairings."""
    orders = [[SIX[0], *SIX[1 + n :], *SIX[1 : 1 + n]] for n in (0, 1, 2, 3, 4, 0)]
    return [
        [Row(week(n), order[k], order[5 - k], f"{(n + k) % 4}-{k}") for k in range(3)]
        for n, order in enumerate(orders)
    ]


def test_a_misdated_round_is_moved_and_not_doubled(league):
    rows = round_robin(SIX)
    league.give(rows[:27] + edited(rows[27:], date=week(35)))
    assert league.give(rows).matches == 30
    assert league.results() == listed(rows)


def test_the_other_date_order_redates_the_same_matches(league):
    rows = [row._replace(date=f"{n + 1:02}/0{3 + n % 2}/2024") for n, row in enumerate(ROWS)]
    league.give(rows, date_order="month")
    league.give(rows, date_order="day")
    assert league.seasons() == {"2024": 12}
    assert {row.date.month for row in league.rows()} == {3, 4}


@pytest.mark.parametrize("accept", [False, True])
def test_weeks_saved_under_one_name_add_up_and_the_last_can_be_corrected(league, accept):
    *earlier, last = weeks_of_three()
    for rows in (*earlier, [last[0]._replace(home="Ashbye"), *last[1:]]):
        league.give(rows)
    assert league.give(last, accept=accept).matches == 18
    assert {row["team"] for row in league.read("teams")} == set(SIX)
    mended = [earlier[1][0]._replace(score="9-9"), *earlier[1][1:]]
    league.give(mended)
    assert league.results() == listed(chain(earlier[0], mended, *earlier[2:], last))


@pytest.mark.parametrize(("width", "step"), [(2, 1), (12, 1), (6, 3), (16, 8), (5, 5)])
@pytest.mark.parametrize("one_name", [True, False])
def test_a_file_of_only_the_latest_weeks_loses_no_earlier_ones(league, width, step, one_name):
    rows = (
        [row._replace(score="1-0") for row in round_robin(cycles=2)]
        if step == 8
        else round_robin(cycles=2)
    )
    for start in range(0, len(rows) - width + step, step):
        league.give(rows[start : start + width], "latest.csv" if one_name else f"{start}.csv")
    assert league.results() == listed(rows)


def test_results_saved_over_the_list_of_fixtures_leave_the_later_fixtures(league):
    league.give(edited(ROWS, score=""))
    for start in (0, 2):
        league.give(ROWS[start : start + 2])
    assert listed(league.rows()) == listed(ROWS[:4] + edited(ROWS[4:], score=""))


@pytest.mark.parametrize("year", [2014, 2025, 2062])
@pytest.mark.parametrize("score", ["", "1-0"])
def test_a_mistyped_year_leaves_no_season_behind(league, year, score):
    last = ROWS[-1]._replace(score=score)
    league.give([*ROWS[:-1], last._replace(date=last.date.replace(year=year))])
    league.give([*ROWS[:-1], last])
    assert league.seasons() == {"2024": 12}
    assert league.read("notices") == []


def test_a_file_whose_every_year_is_corrected_moves(league):
    league.give([row._replace(date=row.date.replace(year=2023)) for row in ROWS])
    assert "2023 is now empty, and was withdrawn" in league.give(ROWS).notices[-1]
    assert league.seasons() == {"2024": 12}


def test_the_next_seasons_file_under_the_same_name_leaves_the_last(league):
    league.give(ROWS)
    league.give([row._replace(score="1-1") for row in round_robin(start=week(52))])
    assert league.seasons() == {"2024": 12, "2025": 12}


def test_a_corrected_spelling_renames_the_team(league):
    league.give(round_robin(("Koln", *SIX[1:4])))
    league.give(round_robin(("Köln", *SIX[1:4])))
    assert "Köln" in {row["team"] for row in league.read("teams")}


def test_a_few_deleted_results_go_and_more_wait_for_a_prompt_that_lists_them_all(league):
    league.give(ROWS)
    assert "Results were removed" in league.give(ROWS[:5] + ROWS[6:]).notices[0]
    with pytest.raises(HeldBackError, match="--accept makes these 7 changes") as refusal:
        league.give(ROWS[:4])
    assert all(f"on {row.date} goes" in str(refusal.value) for row in [ROWS[4], *ROWS[6:]])
    assert len(league.results()) == 11
    assert league.give(ROWS[:4], accept=True).matches == 4


def test_an_undated_result_keeps_the_day_that_it_was_first_seen(league, monkeypatch):
    rows = edited(ROWS, date=None)
    with monkeypatch.context() as patch:
        patch.setattr("scoreline.competitions.competition.Competition.today", lambda _: week(3))
        league.give(rows[:4], season="2024")
    league.give([rows[0]._replace(score="5-5"), *rows[1:6]], season="2024")
    seen = [match["first_seen"] for match in league.read()]
    assert (seen.count(week(3)), len(set(seen))) == (4, 2)
    league.give(ROWS[:6])
    assert {match["first_seen"] for match in league.read()} == {None}


def an_edit(rows, chance):
    """Return the rows after one slip, correction or week's news."""
    rows, at = list(rows), chance.randrange(len(rows))
    row, days = rows[at], dt.timedelta(days=chance.choice([-9, -1, 2, 30]))
    year = row.date.year + chance.choice([-10, -1, 1, 38])
    versions = [
        [row._replace(score=f"{chance.randrange(5)}-{chance.randrange(5)}")],
        [row._replace(score="")],
        [row._replace(date=row.date + days)],
        [row._replace(date=row.date.replace(year=year, day=min(row.date.day, 28)))],
        [row._replace(home=row.home + "e")],
        [row._replace(away=row.away.upper())],
        [row._replace(home=row.away, away=row.home)],
        [row, row._replace(date=row.date + days)],
        [],
    ]
    if chance.random() < 0.4:
        name = {row.home: row.home + " Town"}
        return chance.choice(
            [
                rows[: max(5, at)],
                rows[min(at, 4) :] if len(rows) > 9 else rows,
                chance.sample(rows, len(rows)),
                rows[:at] + [one._replace(date=one.date + days) for one in rows[at:]],
                [one._replace(score=one.score or "2-2") for one in rows],
                [Row(r.date, *(name.get(team, team) for team in r[1:3]), r.score) for r in rows],
            ]
        )
    return rows[:at] + chance.choice(versions) + rows[at + 1 :]


def current_tables(league):
    tables = {name: league.read(name) for name in ("matches", "standings", "teams", "notices")}
    # A fixture keeps its id when it is moved, and the two stores read their files in two places.
    for match in tables["matches"]:
        del match["match_id"], match["source_url"]
    return {name: sorted(map(str, rows)) for name, rows in tables.items()}


@pytest.mark.parametrize("seed", [*range(20), 22, 28, 35, 44])
def test_any_edits_and_reverts_end_as_the_last_version_would_alone(tmp_path, seed):
    chance = random.Random(seed)
    (tmp_path / "once").mkdir()
    often, once = OwnLeague(tmp_path), OwnLeague(tmp_path / "once")
    start = week(0) if seed % 4 < 2 else dt.date(2023, 9, 2)
    rows = round_robin(SIX, start=start)
    versions = [rows[:24] + edited(rows[24:], score="")]
    for _ in range(6):
        rows = versions[-1]
        for _ in range(chance.randint(1, 3)):
            rows = an_edit(rows, chance)
        versions.append(chance.choice(versions) if chance.random() < 0.3 else rows)
    for league in (often, once):
        league.declare(teams=6 if seed % 2 else None)
    has_accepted = False
    for before, rows in pairwise([versions[0], *versions]):
        try:
            notices = often.give(rows).notices
        except HeldBackError:
            notices, has_accepted = often.give(rows, accept=True).notices, True
        if any("earlier part" in notice for notice in notices):
            # Only a file that has moved on keeps old results, and the notice's advice removes them.
            assert min(row.date for row in rows) > min(row.date for row in before)
            for season in often.seasons():
                remove(often.settings, often.competition, season, [str(tmp_path / "results.csv")])
            often.give(rows)
    once.give(versions[-1])
    if has_accepted and any(notice["kind"] == "held" for notice in once.read("notices")):
        for league in (often, once):
            league.give(versions[-1], accept=True)
    # A winter season that is cut back to its autumn keeps its name.
    is_autumn = start.year == 2023 and "2023" in once.seasons()
    tables = [current_tables(league) for league in (often, once)]
    if is_autumn:
        tables = [re.sub(r"(20\d\d)-\d\d\b(?!-)", r"\1", str(each)) for each in tables]
    assert tables[0] == tables[1], as_csv(versions[-1])


def test_names_and_an_early_row_can_be_corrected_while_a_week_is_added(league):
    rows = list(chain(*weeks_of_three()))
    league.give([row._replace(home=row.home[::-1], away=row.away[::-1]) for row in rows[:9]])
    league.give(rows[:12])
    league.give([rows[0]._replace(date=week(-3), score="9-9"), *rows[1:12]])
    league.give(rows[:15])
    assert league.results() == listed(rows[:15])


def test_mistyped_years_make_no_season_even_before_they_are_corrected(league):
    late = [row._replace(date=row.date.replace(year=2034), score="") for row in ROWS[10:]]
    league.give(ROWS[:10] + late)
    assert list(league.seasons()) == ["2024"]
    rows = round_robin(SIX)
    league.give([*rows[:9], rows[9]._replace(date=rows[9].date.replace(year=2014)), *rows[10:]])
    assert league.seasons() == {"2024": 30}
    assert league.results() == listed(rows[:9] + rows[10:])


def forget_sources(league):
    """Leave each season as a release with no `source_matches` stored it."""
    for head in league.store.heads("matches"):
        details = head.details.model_copy(update={"sources": [], "rules": None})
        change = Change({}, "old", details, kept={"matches", "teams", "sources", "notices"})
        league.store.update(head.scope, lambda *_, change=change: change)


def test_a_file_in_an_earlier_releases_store_is_corrected_and_its_weeks_stay(league):
    *earlier, last = weeks_of_three()
    for rows in (*earlier, [last[0]._replace(home="Ashbye"), *last[1:]]):
        league.give(rows)
    forget_sources(league)
    league.give(last)
    assert league.results() == listed(chain(*earlier, last))


def test_a_misdated_round_in_an_earlier_releases_store_is_moved(league):
    league.give(ROWS[:9] + edited(ROWS[9:], date=week(35)))
    forget_sources(league)
    league.give(ROWS)
    assert league.results() == listed(ROWS)
