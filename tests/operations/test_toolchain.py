import shutil

import pytest

from scoreline.stan.toolchain import activation_script, usable_cache
from scoreline.storage.store import Store
from tests.support.leagues import invented_results
from tests.support.pipeline import put
from tests.support.processes import CHECKOUT, scoreline, wait_for


def listing(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_sigterm_while_compiling_leaves_no_compiler(settings, tmp_path):
    put(settings, invented_results(2020))
    # This installs the toolchain if no other test has yet.
    activation_script(usable_cache(settings.cache))
    (cache := tmp_path / "cache").mkdir()
    (cache / "toolchain").symlink_to(settings.cache / "toolchain")
    env = {"SCORELINE_STORE": settings.store, "SCORELINE_CACHE": str(cache)}

    with scoreline("fit", "woods", "--model", "classic", env=env) as fit:
        fit.wait_for(lambda: fit.is_running("cc1plus") or fit.is_running("clang"))
        fit.process.terminate()
        fit.finish(130)
        wait_for(lambda: not fit.family(), seconds=3)
    assert [path.suffix for path in (cache / "programs").iterdir()] in ([], [".lock"])


@pytest.mark.slow
def test_two_first_runs_install_and_compile_once(settings, tmp_path):
    """After an interrupted install, in a cache that make cannot name, leaving the package alone."""
    put(settings, invented_results(2019), invented_results(2020))
    package = shutil.copytree(CHECKOUT / "scoreline", tmp_path / "read only" / "scoreline")
    (tmp_path / "home").mkdir()
    env = {
        "SCORELINE_STORE": settings.store,
        "SCORELINE_CACHE": str(tmp_path / "キャッシュ と 空白"),
        "PYTHONPATH": str(package.parent),
        "PYTHONDONTWRITEBYTECODE": "1",
        # So that no CmdStan of the user's is found.
        "HOME": str(tmp_path / "home"),
        "CMDSTAN": str(tmp_path / "home"),
    }
    before = listing(package)

    def fit(season):
        arguments = ("fit", "woods", "--season", season, "--model", "classic")
        return scoreline(*arguments, env=env, cwd=tmp_path)

    with fit("2019") as interrupted:
        interrupted.wait_for(lambda: "Downloading" in interrupted.output and interrupted.family())
        interrupted.process.terminate()
        interrupted.finish(130)
        wait_for(lambda: not interrupted.family(), seconds=3)
    with fit("2019") as one, fit("2020") as other:
        output = one.finish() + other.finish()
    assert (output.count("Installing"), output.count("Compiling")) == (1, 1)
    assert set(Store(settings.store).read("draws")["season"]) == {"2019", "2020"}
    assert listing(package) == before
