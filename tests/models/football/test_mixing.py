"""The sampler's coordinates suit the narrow parameters of `football.stan`."""

from scoreline.models.base import Prior
from scoreline.models.football.market import Market
from scoreline.stan import sampler
from tests.support.football import SHOTS, InventedLeague, fit


def test_odds_that_barely_drift_pass_the_gate_at_once():
    matches = InventedLeague(2, 40, strength_drift=0.002).season(weeks=16).drop(columns=SHOTS)
    priors = {"strength_drift": Prior(0.002, 0.2), "strength_reaction": Prior(0, 0.001)}
    found = fit(matches, Market(), priors=priors).diagnostics
    assert found.attempts == 1


def test_a_retry_in_which_stan_tunes_the_metric_takes_few_steps(monkeypatch):
    escalating, run_chains, steps = sampler.escalating, sampler.run_chains, []

    def counted(*arguments, **options):
        draws = run_chains(*arguments, **options)
        steps.append(draws["n_leapfrog__"].mean())
        return draws

    monkeypatch.setattr(sampler, "escalating", lambda first: escalating(first)[-2:])
    monkeypatch.setattr(sampler, "run_chains", counted)
    fit(InventedLeague(2, 20).season(weeks=20), Market())
    assert steps[0] < 32
