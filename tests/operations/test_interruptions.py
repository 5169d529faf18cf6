import signal

import pytest

from scoreline.storage.store import Store
from tests.support.processes import scoreline
from tests.support.site import Reply

pytestmark = pytest.mark.xdist_group("prefect")


def test_ctrl_c_while_sampling_leaves_no_process(run, leagues, new_prefect_home):
    # A small league's chains, or a quick model's, can all start and end between two looks.
    leagues.add("woods", played=380, teams=[f"Club {number:02d}" for number in range(20)])
    for season in ("2019", "2020"):
        run("ingest", "woods", "--season", season)
    env = leagues.env | {"PREFECT_HOME": str(new_prefect_home())}
    with scoreline(
        "backtest", "woods", "--seasons", "2019..2020", "--model", "home-edge", env=env
    ) as backtest:
        backtest.wait_for(lambda: backtest.is_running("home_edge"))
        # To the command alone, which is harder on it than a terminal's signal to the whole group.
        backtest.process.send_signal(signal.SIGINT)
        assert backtest.finish(130).splitlines()[-1] == "error: interrupted"
        assert not backtest.family()
    assert Store(leagues.store).read("backtests").empty
    assert "it was interrupted" in run("status", status=1).out


def test_a_killed_run_shows_as_stale(run, leagues, api):
    leagues.add("woods", calendar='seasons = "2020"')
    leagues.site.pages[leagues.path("woods")] = Reply(delay=600)
    with scoreline("nightly", "woods", env=leagues.env | api.env) as nightly:
        nightly.wait_for(lambda: leagues.site.requests)
        assert "running" in run("status").out
        nightly.process.kill()
        nightly.finish(-signal.SIGKILL)
    assert "and was killed" in run("status", status=1).out

    leagues.show("woods", played=15)
    run("nightly", "woods")
    run("status")
