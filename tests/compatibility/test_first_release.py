"""What users stored and wrote with version 0.1.0 goes on working."""

import datetime as dt
import json
import re
import shlex
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from scoreline.cli import build_app, main
from scoreline.competitions.catalogue import load_competition
from scoreline.storage.schemas import TABLES
from scoreline.storage.store import FORMAT_VERSION, Store
from tests.support.baseball import HITTERS
from tests.support.old_store import COMMANDS, examples, unpack_old_store
from tests.support.runs import duckdb_reader

LEAGUE = "simulated-league"
FOOTBALL_MODELS = ("dynamic", "market", "classic", "home-edge")


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCORELINE_STORE", "scoreline-demo")
    monkeypatch.setattr("scoreline.cli.show_progress", lambda: None)
    return unpack_old_store(tmp_path)


@pytest.fixture
def run(capsys):
    def run(command):
        status, (out, err) = main(shlex.split(command)), capsys.readouterr()
        assert status == 0, out + err
        return out

    return run


def contents(store):
    files = (path for path in Path(store.location).rglob("*") if path.is_file())
    return {str(path.relative_to(store.location)): path.read_bytes() for path in files}


def stored_rows(store):
    """Count each table's current rows from the files themselves, with none of today's code."""
    records = sorted(Path(store.location).glob("commits/**/*.json"))
    counts = {}
    for record in {path.parent: path for path in records}.values():
        for key in json.loads(record.read_text())["files"]:
            path = Path(store.location, key)
            counts[path.stem] = counts.get(path.stem, 0) + pq.read_metadata(path).num_rows
    return counts


def test_every_table_opens_whole_and_reading_changes_nothing(old, run):
    before, query = contents(old), duckdb_reader(old)
    expected = stored_rows(old)
    assert len(expected) == 27
    run("export --to tables")
    for name, count in expected.items():
        rows = old.read(name, model="all")
        assert (len(rows), list(rows)) == (count, TABLES[name].arrow_schema.names)
        assert pq.read_metadata(f"tables/{name}.parquet").num_rows == count
        assert query(f"SELECT count(*) FROM every_model('{name}')") == [(count,)]
    assert contents(old) == before


def test_the_first_write_migrates_it_and_rewrites_no_data(old):
    before = contents(old)
    old.initialise()
    after = contents(old)
    assert {key for key in before if after[key] != before[key]} == {"current.sql", "scoreline.json"}
    assert json.loads(after["scoreline.json"]) == {"format": FORMAT_VERSION}
    query = duckdb_reader(old)
    for name, count in stored_rows(old).items():
        rows = query(f"SELECT count(*), count(COLUMNS(*)) FROM every_model('{name}')")[0]
        assert (rows[0], len(rows) - 1) == (count, len(TABLES[name].columns))


@pytest.mark.parametrize(
    ("competition", "model"),
    [*((LEAGUE, name) for name in FOOTBALL_MODELS), ("six-nations", "rugby")],
)
def test_each_models_stored_fit_answers_predict_and_table(old, run, competition, model):
    stored = old.read("forecasts", competition, model=model).query("status == 'scheduled'").iloc[0]
    answer = run(f"predict {competition} '{stored.home}' '{stored.away}' --model {model} --json")
    # The archive keeps only a few draws, so an answer made from them is near the stored one.
    assert json.loads(answer)["p_home"] == pytest.approx(stored.p_home, abs=0.05)
    assert stored.home in run(f"table {competition} --model {model}")


def test_it_takes_a_new_result_and_a_new_fit(old, run, monkeypatch):
    # The archive's league has four teams, to keep it small, where the demo's has ten.
    Path(f"{LEAGUE}.toml").write_text('stages = [{ kind = "league", teams = 4 }]')
    monkeypatch.setenv("SCORELINE_COMPETITIONS", ".")
    before = old.read("matches", LEAGUE, "2025")
    due = before.query("status == 'scheduled'").iloc[0]
    Path("new.csv").write_text(f"date,home,away,score\n{due.date:%F},{due.home},{due.away},4-1\n")
    run(f"ingest {LEAGUE} --from new.csv")
    run(f"fit {LEAGUE} --season 2025")

    store = Store(old.location)
    after = store.read("matches", LEAGUE, "2025").set_index("match_id")
    assert set(after.index) == set(before["match_id"])
    assert after["home_score"].sum() == before["home_score"].sum() + 4
    history = set(store.read("projection_history", LEAGUE, "2025")["as_of"].dt.date)
    # The first two were published with --as-of.
    assert history >= {dt.date(2025, 3, day) for day in (9, 16, 23, 30)}
    query = duckdb_reader(store)
    for name in ("matches", "forecasts", "prematch"):
        assert query(f"SELECT count(*) FROM current('{name}')") == [(len(store.read(name)),)]


@pytest.mark.parametrize("example", examples("python"), ids=range(len(examples("python"))))
def test_python_examples(old, capsys, example):
    made = {}
    exec(example, made)
    if "cells" in made:
        assert made["cells"]["probability"].sum() == pytest.approx(1, abs=1e-6)
        assert (len(made["week"]), len(made["title"])) == (2, 3)
    else:
        assert re.search(r"0\.\d\d", capsys.readouterr().out)


@pytest.mark.parametrize("is_migrated", [False, True])
def test_the_sql_example(old, is_migrated):
    if is_migrated:
        old.initialise()
    (script,) = examples("sql")
    connection = duckdb.connect()
    connection.execute(re.sub(r"\.read (.+)", lambda found: Path(found[1]).read_text(), script))
    assert len(connection.sql("FROM week")) == 2
    chances = connection.sql("SELECT sum(p_title) FROM title GROUP BY as_of").fetchall()
    assert chances == [(pytest.approx(1),)] * 3


def test_every_command_is_still_understood():
    """This is the quick check. `test_old_commands.py` runs them all."""
    app = build_app()
    assert len(COMMANDS) == 24
    for command in COMMANDS:
        app.parse_args(shlex.split(command), print_error=False, exit_on_error=False)


def test_the_commands_that_need_no_site_run(old, run):
    Path("hitters.csv").write_text(HITTERS)
    for command in COMMANDS:
        if command.startswith(("export", "report", "lineup")):
            assert run(command)
    assert Path("public/index.html").is_file()
    assert Path("tables/standings.csv").is_file()


def test_the_results_file_and_the_competition_files(old, run, tmp_path):
    Path("results.csv").write_text(*examples("csv"))
    run("ingest my-league --sport football --from results.csv")
    stored = old.read("matches", "my-league")
    assert list(stored.sort_values("date")["status"]) == ["played", "scheduled"]
    for name, text in zip(("eredivisie", "premier-league"), examples("toml"), strict=True):
        Path(f"{name}.toml").write_text(text)
    deductions = load_competition("premier-league", tmp_path).declared.deductions
    assert ("2026-27", "Everton") in {(each.season, each.team) for each in deductions}
    sources = load_competition("eredivisie", tmp_path).sources("2023-24")
    assert "/mmz4281/2324/N1.csv" in {getattr(source, "path", None) for source in sources}
