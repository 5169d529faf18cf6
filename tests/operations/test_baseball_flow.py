import signal

import pytest

from scoreline.storage.credits import RETROSHEET_NOTICE
from scoreline.storage.store import Store
from tests.support.baseball import season_zip
from tests.support.processes import scoreline
from tests.support.site import Reply

pytestmark = pytest.mark.xdist_group("prefect")


def test_the_flow_publishes_the_good_seasons_and_then_fails(run, leagues, api):
    pages = leagues.site.pages
    pages |= {f"/events/{year}eve.zip": season_zip(year) for year in (2021, 2022, 2023)}
    pages["/events/2022eve.zip"] = [season_zip(2022)[:400], season_zip(2022)]
    command, store = ("baseball", "--seasons", "2021..2023"), Store(leagues.store)

    assert "error: baseball 2022: 2022eve.zip is truncated" in run(*command, status=1).err
    assert set(store.read("run_expectancy")["season"]) == {"2021", "2023"}
    assert "baseball is stale" in run("status", status=1).out

    again = run(*command)
    assert again.out.startswith("Run expectancy, 2021") and RETROSHEET_NOTICE in again.out
    assert "baseball 2023: unchanged" in again.err
    assert set(store.read("run_expectancy")["season"]) == {"2021", "2022", "2023", "2021-2023"}
    artifacts = {each["key"]: each["data"] for each in api.of_run(api.last_run(), "artifacts")}
    assert "Retrosheet" in artifacts["run-expectancy-2021-2023"]
    run("status")


def test_ctrl_c_is_heeded_while_a_download_hangs(run, leagues, api):
    leagues.site.pages["/events/2021eve.zip"] = Reply(delay=600)
    with scoreline("baseball", "--seasons", "2021", env=leagues.env | api.env) as baseball:
        baseball.wait_for(lambda: leagues.site.requests)
        baseball.process.send_signal(signal.SIGINT)
        assert baseball.finish(130).splitlines()[-1] == "error: interrupted"
    assert len(leagues.site.requests) == 1
    assert "it was interrupted" in run("status", status=1).out
