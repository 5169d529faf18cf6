import numpy as np
import pytest

from scoreline.errors import ConvergenceError, StanError
from scoreline.models import model_named
from scoreline.stan import toolchain
from scoreline.stan.build import executable
from scoreline.stan.chains import run_chains
from scoreline.stan.interface import SamplerSettings
from scoreline.stan.programs import program_source
from scoreline.stan.sampler import StanSampler
from tests.support.leagues import evidence_of, invented_results


def fitted(settings, sampler_settings=None):
    model = model_named("classic")
    model.sampler_settings = sampler_settings or model.sampler_settings
    return model.fit(evidence_of(invented_results(2020)), StanSampler(settings))


def test_the_seed_decides_the_draws(settings):
    first, again = fitted(settings), fitted(settings)
    other = fitted(settings.model_copy(update={"seed": 2}))
    assert np.array_equal(first.draws["attack"], again.draws["attack"])
    assert not np.array_equal(first.draws["attack"], other.draws["attack"])


def test_a_fit_that_misses_is_retried_with_more_effort(settings):
    diagnostics = fitted(settings, SamplerSettings(warmup=5, draws=250)).diagnostics
    assert diagnostics.attempts > 1
    assert diagnostics.draws > 1000
    assert diagnostics.max_rhat <= 1.01
    assert min(diagnostics.min_ess_bulk, diagnostics.min_ess_tail) >= 400


def test_a_fit_that_still_misses_fails_with_the_reason(settings):
    with pytest.raises(ConvergenceError, match=r"3 attempts: .*bulk ESS \d+ is under 400"):
        fitted(settings, SamplerSettings(draws=10))


@pytest.mark.parametrize(("model", "asks"), [("dynamic", True), ("classic", False)])
def test_stanc_optimises_only_a_program_that_asks(settings, model, asks):
    program = model_named(model).program
    compiled = executable(program.stem, program_source(program), settings.cache)
    assert (b"--O1" in compiled.read_bytes()) == asks


def test_data_that_stan_refuses_is_one_line(settings):
    program = executable("classic", program_source(model_named("classic").program), settings.cache)
    with pytest.raises(StanError, match=r"^Stan could not sample: [^\n]*teams[^\n]*$"):
        run_chains(program, {"teams": 1}, ["home"])


def test_a_program_that_does_not_compile_gives_stans_message_and_its_log(settings):
    with pytest.raises(StanError, match=r"(?s)did not compile:.*line 1.*nonsense") as failure:
        executable("broken", "model { nonsense }", settings.cache)
    assert not list(settings.cache.glob("programs/broken-*.build*"))
    with open(str(failure.value).partition("See ")[2]) as log:  # noqa: PTH123
        assert "nonsense" in log.read()


@pytest.mark.parametrize(
    ("version", "built", "suitable"),
    [("2.37.0", True, True), ("2.36.0", True, False), ("2.39.0", False, False)],
)
def test_the_users_cmdstan_must_be_recent_and_built(
    tmp_path, monkeypatch, version, built, suitable
):
    (tmp_path / "makefile").write_text(f"CMDSTAN_VERSION := {version}\n")
    (tmp_path / "bin").mkdir()
    for tool in ["make", "c++", *["stanc"] * built]:
        (tmp_path / "bin" / tool).touch(0o755)
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("CXX", raising=False)
    assert toolchain.users_cmdstan() == (tmp_path if suitable else None)
