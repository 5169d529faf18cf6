import pytest

from scoreline.baseball.pipeline import publish_example
from scoreline.errors import InputError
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
