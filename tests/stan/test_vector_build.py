"""A program that asks to be optimised is built for the processor, and gives the same answers."""

import os
import subprocess
import sys

import numpy as np
import pytest

from scoreline.errors import StanError
from scoreline.stan import build
from tests.support.stan import generated

PROBE = """// stanc --O1
data { int n, pick; vector[n] x; matrix[n, n] m; }
transformed data { real checked = normal_lpdf(log(x) | 0, 1) + sum(x[{1, pick}]); }
generated quantities {
  vector[n] exps = exp(x), logs = log(x), tans = tan(x), powers = x .^ x, applied = m * x;
  matrix[n, n] squared = m * m;
  real total = sum(x);
}"""


@pytest.mark.parametrize(("source", "builds"), [(PROBE, 2), ("model {}", 1)], ids=["asks", "plain"])
def test_unlike_processors_that_share_a_cache_get_their_own_builds(
    source, builds, tmp_path, monkeypatch
):
    monkeypatch.setattr(build, "_compile", lambda name, source, target, cache: target.touch())
    programs = set()
    for flags in ("", "-march=x86-64-v3"):
        monkeypatch.setattr(build, "vector_flags", lambda flags=flags: flags)
        programs.add(build.executable("probe", source, tmp_path))
    assert len(programs) == builds


def test_a_processor_without_avx2_gets_no_vector_flags():
    code = "from scoreline.stan.toolchain import vector_flags; print(repr(vector_flags()))"
    older = os.environ | {"ARROW_USER_SIMD_LEVEL": "SSE4_2"}
    assert subprocess.check_output([sys.executable, "-c", code], env=older, text=True) == "''\n"


@pytest.mark.slow
def test_the_arithmetic_and_stans_checks_are_unchanged():
    rng = np.random.default_rng(0)
    # These sizes are under, between and over whole numbers of the processor's vectors.
    for n in (3, 13, 70):
        x, m = rng.uniform(0.01, 1.5, n), rng.uniform(size=(n, n))
        data = {"n": n, "pick": n, "x": x, "m": m}
        right = {"exps": np.exp(x), "logs": np.log(x), "tans": np.tan(x), "powers": x**x}
        right |= {"applied": m @ x, "squared": m @ m, "total": x.sum()}
        for name, values in generated(PROBE, data, list(right)).items():
            assert values[0] == pytest.approx(right[name], rel=1e-10), name
    for fault, reason in (({"x": -x}, "nan"), ({"pick": n + 1}, "out of range")):
        with pytest.raises(StanError, match=reason):
            generated(PROBE, data | fault, ["total"])
