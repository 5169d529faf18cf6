import gc
import os
import tempfile

import pytest
from hypothesis import settings as hypothesis_settings

from scoreline.settings import Settings
from scoreline.storage.store import Store
from tests.support.shared_data import SHARED_DATA
from tests.support.site import SITE_SETTINGS, Site

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
hypothesis_settings.load_profile("seeded")


def pytest_configure(config):
    """Keep tests, and the processes that they start, off live sites and the user's own files."""
    scratch = tempfile.TemporaryDirectory(prefix="scoreline-tests-")
    config.add_cleanup(scratch.cleanup)
    kept = {"SCORELINE_CACHE", "SCORELINE_TEST_DATA"}
    for name in set(os.environ) - kept:
        if name.startswith(("SCORELINE_", "PREFECT_", "AWS_")):
            del os.environ[name]
    os.environ.update(
        {f"SCORELINE_{name.upper()}": "http://127.0.0.1:9" for name in SITE_SETTINGS},
        SCORELINE_STORE=f"{scratch.name}/store",
        SCORELINE_COMPETITIONS=f"{scratch.name}/competitions",
        SCORELINE_REQUEST_DELAY="0",
        SCORELINE_REQUEST_BACKOFF="0",
        PREFECT_HOME=f"{scratch.name}/prefect",
        PREFECT_SERVER_ANALYTICS_ENABLED="false",
        DO_NOT_TRACK="1",
        # The workers fill every core already, and idle BLAS threads spin.
        OPENBLAS_NUM_THREADS="1",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ENDPOINT_URL="http://127.0.0.1:9",
    )


def pytest_collection_finish():
    """Spare the garbage collector from searching every imported library, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"the outside test data is not at {SHARED_DATA}; set SCORELINE_TEST_DATA")
    return SHARED_DATA


@pytest.fixture
def settings(tmp_path):
    return Settings(store=str(tmp_path / "store"), competitions=tmp_path / "competitions")


@pytest.fixture
def store(settings):
    return Store(settings.store)


@pytest.fixture
def site(settings):
    with Site() as running:
        running.settings = settings.model_copy(update=dict.fromkeys(SITE_SETTINGS, running.url))
        yield running
