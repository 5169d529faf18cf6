import re
import shlex

import pytest

pytestmark = pytest.mark.xdist_group("prefect")


def test_the_demo_shows_dated_fixtures_a_bracket_and_a_what_if(run, leagues):
    shown = run("demo").out
    assert re.search(r"2017-02-04 +Scotland +Ireland +\d", shown)
    assert re.search(r"\[place 2\] .+ v +\[place 5\]", shown)
    assert "What if: Simulated League" in shown
    assert "Wales" in run(*shlex.split(shown.rpartition("Try: scoreline ")[2])).out
