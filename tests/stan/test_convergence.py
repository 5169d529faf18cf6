import numpy as np
import psutil
import pytest

from scoreline.stan import convergence
from scoreline.stan.gate import shortcomings, worst_convergence
from scoreline.stan.interface import Diagnostics
from tests.support.processes import python, wait_for


def autoregressive(correlations, draws, seed=0):
    values = np.random.default_rng(seed).standard_normal((len(correlations), 4, draws))
    for draw in range(1, draws):
        values[..., draw] += np.array(correlations)[:, None] * values[..., draw - 1]
    return values


def verdict(draws, divergences=0):
    return shortcomings(Diagnostics(*worst_convergence(draws), divergences, 0, 1, 1, 4000))


@pytest.fixture
def good():
    values = np.random.default_rng(1).standard_normal((4, 1000, 40))
    return {"attack": values, "fixed": np.zeros((4, 1000))}


def test_independent_draws_pass(good):
    assert verdict(good) == []


def test_one_divergence_fails(good):
    assert verdict(good, divergences=1) == ["1 divergences"]


def test_one_stray_chain_of_one_team_fails(good):
    good["attack"][0, :, 39] += 0.5
    assert verdict(good)[0].startswith("R-hat")


def test_slow_mixing_fails(good):
    good["slow"] = autoregressive([0.95], 1000)[0]
    assert any(reason.startswith("bulk ESS") for reason in verdict(good))


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_value_that_is_no_number_fails(good, value):
    good["attack"][0, 0, 0] = value
    assert len(verdict(good)) == 3


def measurers(processes):
    # A process that is just starting, or has ended, has no command line.
    commands = {each: each.as_dict(["cmdline"])["cmdline"] or [] for each in processes}
    return [each for each, command in commands.items() if convergence.__file__ in command]


def test_a_second_process_measures_the_same_and_is_gone_afterwards(good):
    slow = {"slow": autoregressive([0.95], 1000)[0]}
    with convergence.measuring_apart():
        apart = worst_convergence(good), worst_convergence(slow)
        (worker,) = wait_for(lambda: measurers(psutil.Process().children()))
    assert apart == (worst_convergence(good), worst_convergence(slow))
    assert not worker.is_running()


@pytest.mark.parametrize("draws", [10, 10_000])
def test_nothing_passes_once_the_second_process_has_died(draws):
    with convergence.measuring_apart():
        (worker,) = wait_for(lambda: measurers(psutil.Process().children()))
        worker.kill()
        wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE)
        with pytest.raises(ChildProcessError, match="checks convergence stopped"):
            worst_convergence({"home": autoregressive([0], draws)[0]})


def test_the_second_process_ends_when_the_first_is_killed():
    code = f"import time, {convergence.__name__} as c\nwith c.measuring_apart(): time.sleep(600)"
    with python("-c", code) as first:
        first.wait_for(lambda: measurers(first.family()))
        first.process.kill()
        wait_for(lambda: not first.family(), seconds=60)
        assert not first.output
