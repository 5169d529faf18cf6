import pytest

from scoreline.baseball.pipeline import publish_example
from scoreline.errors import InputError
from scoreline.storage.commits import Scope
from scoreline.storage.export import export_files
from tests.support.leagues import invented_results
from tests.support.pipeline import put


def test_a_baseball_table_never_leaves_without_its_sources(settings, store, tmp_path):
    publish_example(settings)
    written = export_files(store, tmp_path / "out", "csv", ["run_expectancy"])
    rows = {path.name: count for path, count in written.items()}
    assert rows == {"run_expectancy.csv": 24, "baseball_sources.csv": 1}


def test_the_rows_that_ingest_works_from_leave_only_when_named(settings, store, tmp_path):
    put(settings, invented_results(2020))
    by_default = {path.stem for path in export_files(store, tmp_path / "all")}
    assert {"matches", "source_matches"} & by_default == {"matches"}
    named = export_files(store, tmp_path / "named", tables=["source_matches"])
    assert list(named.values()) == [len(store.read("matches"))]


def test_an_empty_store_says_what_to_run(store, tmp_path):
    with pytest.raises(InputError, match="run: scoreline nightly"):
        export_files(store, tmp_path / "out")


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_a_file_that_no_export_wrote_is_never_replaced(settings, store, tmp_path, file_format):
    put(settings, results := invented_results(2020))
    (folder := tmp_path / "mine").mkdir()
    # The store has rows for the first of these tables, and none for the second.
    matches, batters = (folder / f"{name}.{file_format}" for name in ("matches", "batters"))
    for path in matches, batters:
        getattr(results, f"to_{file_format}")(path, index=False)
    mine = matches.read_bytes()

    with pytest.raises(InputError, match=f"matches.{file_format} is in the way"):
        export_files(store, folder, file_format)
    assert [path.read_bytes() for path in folder.iterdir()] == [mine, mine]

    matches.unlink()
    assert export_files(store, folder, file_format)[matches] == 30
    store.withdraw(Scope("matches", "woods", "2020"))
    assert export_files(store, folder, file_format)[matches] == 0
    assert batters.read_bytes() == mine
