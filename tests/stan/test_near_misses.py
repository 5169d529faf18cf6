import numpy as np
import pytest

from scoreline.models import model_named
from scoreline.stan import sampler
from tests.support.leagues import evidence_of, invented_results


@pytest.mark.parametrize(("least_ess", "is_kept"), [(900, True), (390, True), (200, False)])
def test_chains_are_lengthened_only_after_a_narrow_miss(settings, monkeypatch, least_ess, is_kept):
    def attack():
        training = evidence_of(invented_results(2020))
        return model_named("classic").fit(training, sampler.StanSampler(settings)).draws["attack"]

    first = attack()
    verdicts, real = [(1.012, least_ess, least_ess)], sampler.worst_convergence
    monkeypatch.setattr(
        sampler, "worst_convergence", lambda d: verdicts.pop() if verdicts else real(d)
    )
    earlier, later = np.split(attack(), 2, axis=1)
    assert np.array_equal(earlier, first) == is_kept
    assert later.shape == first.shape
    assert not np.array_equal(later, first)
