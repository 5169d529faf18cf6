"""An S3 store, and a Dask cluster whose workers share nothing else."""

import datetime as dt
import os
import shutil
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from scoreline.errors import StoreError
from scoreline.settings import Settings
from scoreline.storage.pruning import prune_store
from scoreline.storage.store import Store
from tests.support.baseball import season_zip
from tests.support.cluster import dask_cluster
from tests.support.console import Console
from tests.support.object_store import ACCESS_KEY, BUCKET, SECRET_KEY, object_store
from tests.support.operations import SITE_PASSWORD, SITE_TOKEN
from tests.support.runs import count_in_threads

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("prefect")]

SECRETS = (ACCESS_KEY, SECRET_KEY, SITE_PASSWORD, SITE_TOKEN)
DIFFERS_BETWEEN_RUNS = {"published_at", "run_id", "seconds", "fetched_at"}


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with object_store(tmp_path_factory.mktemp("s3")):
        yield


def worker_homes(folder):
    """Two workers' folders with their environments, which share no cache and no Stan file."""
    homes = {}
    for home in (folder / "one", folder / "two"):
        # A copy of each compiled program spares each worker half a minute.
        (home / "cache" / "programs").mkdir(parents=True)
        for name in ("classic", "second"):
            for program in (Settings().cache / "programs").glob(f"{name}-{'?' * 16}"):
                shutil.copy(program, home / "cache" / "programs")
        homes[home] = {"HOME": home, "TMPDIR": home, "SCORELINE_CACHE": home / "cache"}
    # Like a distant machine, the second cannot reach Prefect's server on loopback.
    homes[home]["no_proxy"] = urlsplit(os.environ["AWS_ENDPOINT_URL"]).netloc
    homes[home]["http_proxy"] = "http://127.0.0.1:9"
    return homes


# First, because its own preparation covers the 15 s for which a new SeaweedFS delays writes.
def test_dask_and_s3_give_the_local_results_and_leak_nothing(run, leagues, api, s3, tmp_path):
    for name, seed in (("woods", 0), ("hills", 1)):
        leagues.add(name, seed=seed)
    leagues.site.pages[f"/2021eve.zip?token={SITE_TOKEN}"] = season_zip(2021)
    private = leagues.site.url.replace("//", f"//operator:{SITE_PASSWORD}@")
    commands = [
        ("nightly", "woods", "hills"),
        ("backtest", "woods", "--seasons", "2020", "--model", "classic"),
        # The path is relative to the command's folder, so it leads nowhere on a worker.
        ("backfill", "hills", "--seasons", "2020", "--model", "docs/examples/second.stan"),
        ("baseball", "--from", f"{private}/2021eve.zip?token={SITE_TOKEN}"),
    ]
    for command in commands:
        run(*command)

    remote = f"{BUCKET}/cluster"
    env = leagues.env | {"SCORELINE_STORE": remote, "SCORELINE_CACHE": str(tmp_path / "client")}
    env |= {"SCORELINE_RETROSHEET_URL": private}
    with (
        dask_cluster(worker_homes(tmp_path)) as (address, workers),
        closing(Console(api.env | {"SCORELINE_DASK_SCHEDULER": address})) as client,
    ):
        said = [client.run(*command, env=env) for command in commands]
        said.append(client.run("baseball", "--seasons", "2022", env=env, status=1))
        with_password = f"s3://{ACCESS_KEY}:{SECRET_KEY}@forecasts/store"
        said.append(client.run("nightly", "--store", with_password, env=env, status=1))
        said.append(client.run("status", "woods", "hills", "--overdue-days", 50_000, env=env))
        logs = [worker.output for worker in workers]
    assert not (tmp_path / "client" / "programs").exists()
    assert all("Fitted" in log for log in logs)
    assert "Fitted hills 2020 with second" in "".join(logs)
    assert "Error logging to API" in logs[1]

    here, there = Store(leagues.store), Store(remote)
    tables = {t for k in ("matches", "fits", "baseball") for h in here.heads(k) for t in h.tables}
    assert {"draws", "backtests", "run_expectancy"} < tables
    texts = [str(said), *logs]
    for table in tables:
        local, spread = here.read(table, model="all"), there.read(table, model="all")
        same = [column for column in local if column not in DIFFERS_BETWEEN_RUNS]
        assert spread[same].equals(local[same]), table
        texts.append(spread.select_dtypes("str").drop_duplicates().to_csv())

    keys = [
        k for folder in ("commits", "status", "raw", "report") for k in there.files.keys(folder)
    ]
    contents = [text.encode() for text in texts] + [there.files.read(key) for key in keys]
    database = b"".join(path.read_bytes() for path in api.home.glob("prefect.db*"))
    assert b"/events/2022eve.zip" in database
    contents.append(database)
    assert not [s for s in SECRETS if any(s.encode() in content for content in contents)]


def test_racing_writers_and_prune_on_s3(s3):
    store = Store(f"{BUCKET}/予測 store")
    assert count_in_threads(store, threads=4, each=3) == 12
    pruned = prune_store(store, dt.timedelta(0))
    assert (pruned.superseded_draws, pruned.uncommitted_files) == (11, 0)
    assert set(store.read("draws")["chain"]) == {12}


def test_s3_failures_name_their_cause(s3):
    with pytest.raises(StoreError, match="NoSuchBucket"):
        Store("s3://absent/store")
