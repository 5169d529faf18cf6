"""`football.stan` in PyMC, sampled with nutpie: `pymc_football.py FOLDER FORM DRAWS SEED`.

It reads the program's data and the fixtures from FOLDER, and writes there a matrix for each
fixture and the posterior's draws. The matrices leave out the score corrections. FORM is `centred`
or `non-centred`. nutpie's low-rank metric was far slower.
"""

import json
import sys
import time
from functools import cache, reduce
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import nutpie
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from arviz_stats.base import array_stats
from scipy.special import factorial

folder, form, DRAWS, seed = Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:])
given = json.loads((folder / "data.json").read_text())
data = SimpleNamespace(**{name: np.array(value) for name, value in given.items()})
teams, periods, breaks = given["teams"], given["periods"], given["breaks"]
home, away, period = data.home_team - 1, data.away_team - 1, data.period - 1
pace_carry, style_carry = 0.76**breaks, 0.6**breaks
CHAINS, CORRECTIONS = 4, ("close_finish", "low_score", "underdispersion")


# A parameter is declared when it is first used, so none is sampled from its prior alone.
@cache
def scale(name):
    median, sd = given[f"{name}_prior"]
    return pm.LogNormal(name, np.log(median), sd)


@cache
def coefficient(name):
    return pm.Normal(name, *given[f"{name}_prior"])


def effects(name, mean, sd, shape):
    if form == "centred":
        return pm.Normal(name, mean, sd, shape=shape)
    return mean + sd * pm.Normal(name, shape=shape)


def reaction(name, surprises):
    return coefficient(f"{name}_reaction") * surprises if np.any(surprises) else 0


def walk(name, rows, surprises=0):
    """Return a walk by (period, row), and its average over the season, as Stan samples them."""
    average = pm.Flat(f"{name}_average", shape=(1, rows))
    sd = scale(f"{name}_drift") * np.sqrt(data.weeks_between)[:, None]
    steps = effects(f"{name}_steps", reaction(name, surprises), sd, (periods - 1, rows))
    step_effects = given.get(f"{name}_step_effects", given["league_step_effects"])
    return np.vstack([np.ones(periods), step_effects]).T @ pt.concatenate([average, steps]), average


def opens(name, first, mean, variance):
    sd = pt.sqrt(variance + data.weeks_before * scale(f"{name}_drift") ** 2)
    pm.Potential(f"{name}_opening", pm.logp(pm.Normal.dist(mean, sd), first))


def opening(strength, pace):
    stayed, newcomer = data.stayed, 1 - data.stayed - data.founder
    lasting = data.last_strength + coefficient("memory") * (
        data.long_run_strength - data.last_strength
    )
    promoted, relegated = coefficient("promoted"), coefficient("relegated")
    usual = promoted * data.from_below + relegated * data.from_above
    on_return = 0.04 * data.from_below + 0.35 * (data.long_run_strength - usual)
    mean = stayed * (coefficient("carry") * lasting + 0.1 * data.last_strength_style)
    mean += newcomer * (usual + 0.65 * data.record_strength + data.returning * on_return)
    unknown = data.unknown_origin * 0.06**2
    unknown += data.from_below * data.from_above * (relegated - promoted) ** 2
    variance = stayed * (data.last_strength_sd**2 + breaks * scale("strength_jump") ** 2)
    variance += newcomer * (scale("newcomer_sd") ** 2 + unknown)
    variance += data.founder * scale("founder_sd") ** 2 if data.founder.any() else 0
    opens("strength", strength, mean + reaction("strength", data.margin_surprise_before), variance)

    mean = coefficient("lean") * (strength - pace_carry * data.last_strength)
    mean += pace_carry * data.last_pace + 0.3 * data.record_pace
    variance = stayed * ((pace_carry * data.last_pace_sd) ** 2 + breaks * scale("pace_jump") ** 2)
    variance += (1 - stayed) * scale("pace_sd") ** 2
    opens("pace", pace, mean + reaction("pace", data.total_surprise_before), variance)


def style(name):
    last, last_sd = (np.array(given[f"last_{name}_style{end}"]) for end in ("", "_sd"))
    new_variance = (1 - data.stayed * style_carry**2) * scale("style_sd") ** 2
    sd = pt.sqrt((style_carry * last_sd) ** 2 + new_variance)
    return effects(f"{name}_style", style_carry * last, sd, teams)


def chances(supremacy, tempo, average_tempo):
    rows, noise = data.chance_match - 1, scale("chance_noise")
    strength, pace = style("strength"), style("pace")
    mean = supremacy[rows] + coefficient("chance_home") * data.at_home[rows]
    mean += strength[home[rows]] - strength[away[rows]]
    pm.Normal("chance_supremacy", mean, noise, observed=data.chance_supremacy)
    mean = tempo[rows] + pace[home[rows]] + pace[away[rows]] - average_tempo
    pm.Normal("chance_tempo", mean, noise, observed=data.chance_tempo)


def odds(name, rating, expected, surprises, observed):
    rows = np.array(given[f"{name}_match"]) - 1
    drifted = 2 * data.weeks_within * scale(f"{rating}_drift") ** 2
    sd = pt.sqrt(scale(f"{name}_noise") ** 2 + drifted)[period[rows]]
    mean = expected[rows] + reaction(rating, surprises)
    pm.StudentT(name, nu=25, mu=mean, sigma=sd, observed=observed)


def series(rate, coefficients):
    return reduce(lambda total, each: total * rate + each, coefficients[::-1].tolist())


def excesses(host, guest):
    """Return `pattern_excesses` of `score_corrections.stan`, by (pattern, match)."""
    counts, goals = np.arange(8), np.stack([data.home_score, data.away_score])
    hump, margin = counts * (7 - counts) / 2, abs(goals[0] - goals[1])
    host_over, guest_over = goals[0] - host, goals[1] - guest
    host_blank, guest_blank = pt.exp(-host), pt.exp(-guest)
    by_one, by_two = (
        series(host * guest, 1 / factorial(counts) / factorial(counts + k)) for k in (1, 2)
    )
    close = (1 + host + guest) * by_one + host * guest * by_two
    close += host_over * (guest**2 * by_two - host * by_one)
    close += guest_over * (host**2 * by_two - guest * by_one)
    low = (1 - host) * (1 - guest) + host_over * (host - 2) * (1 - guest)
    low += guest_over * (guest - 2) * (1 - host)
    level, slope = np.stack([hump[:-1], np.diff(hump)]) / factorial(counts[:-1])
    humps = host_blank * (series(host, level) + host_over * series(host, slope))
    humps += guest_blank * (series(guest, level) + guest_over * series(guest, slope))
    by_pattern = [
        (margin <= 1) - host_blank * guest_blank * close,
        (goals.max(axis=0) <= 1) * (1 - 2 * margin) - host_blank * guest_blank * low,
        hump[goals.clip(max=7)].sum(axis=0) - humps,
    ]
    return pt.stack(by_pattern) * (data.duration == 1)


with pm.Model() as model:
    strength, _ = walk("strength", teams, data.margin_surprise_between.T)
    pace, _ = walk("pace", teams, data.total_surprise_between.T)
    (advantage, _), (scoring, scoring_average) = walk("home", 1), walk("scoring", 1)
    opening(strength[0], pace[0])
    opens("home", advantage[0], data.home_prior[0], data.home_prior[1] ** 2)
    opens("scoring", scoring[0], data.scoring_prior[0], data.scoring_prior[1] ** 2)

    home_cell, away_cell = home + teams * period, away + teams * period
    strengths, paces = strength.ravel(), pace.ravel()
    supremacy = (1 - 0.15 * data.late) * (strengths[home_cell] - strengths[away_cell])
    supremacy += (
        advantage[:, 0][period] * data.at_home / 2 + coefficient("urgency") * data.stake_edge
    )
    calendar = coefficient("late_goals") * data.late - coefficient("slow_start") * data.early
    level = scoring[:, 0] - 2 * pace.mean(axis=1)
    tempo = paces[home_cell] + paces[away_cell] + level[period] + calendar
    shown = tempo + np.log(data.duration) - 0.05 * data.stake_total
    shown += coefficient("summer_goals") * data.summer
    lead = supremacy + 0.13 * data.red_card_edge
    rates = pt.exp(shown + lead), pt.exp(shown - lead)
    pm.Poisson("home_score", rates[0], observed=data.home_score)
    pm.Poisson("away_score", rates[1], observed=data.away_score)
    # As in Stan, the corrections are worked out once for each draw, and are in no gradient.
    excess = excesses(*rates)
    pm.Deterministic("excess_totals", excess.sum(axis=1))
    pm.Deterministic("excess_products", excess @ excess.T)
    if data.with_chances:
        chances(supremacy, tempo, scoring_average[0, 0] + calendar.mean())
    if data.with_odds:
        odds("odds", "strength", supremacy, data.margin_surprise_within, data.odds_supremacy)
        priced = tempo + coefficient("totals_bias")
        odds("totals", "pace", priced, data.total_surprise_within, data.odds_tempo)

    latest = {
        "strength": strength[-1] + reaction("strength", data.margin_surprise_after),
        "pace": pace[-1] + reaction("pace", data.total_surprise_after),
        "home": advantage[-1],
        "scoring": scoring[-1],
    }
    for name, value in latest.items():
        pm.Deterministic(f"{name}_latest", value)

compiled = nutpie.compile_pymc_model(model)
started = time.process_time()
trace = nutpie.sample(compiled, draws=DRAWS, chains=CHAINS, seed=seed, progress_bar=False)
cpu_seconds = time.process_time() - started

sampled = {name: values.to_numpy() for name, values in trace.posterior.data_vars.items()}
rng, now = np.random.default_rng(0), {}
for name in latest:
    sd = np.sqrt(data.weeks_after) * sampled[f"{name}_drift"][..., None]
    now[name] = rng.normal(sampled[f"{name}_latest"], sd)
attack, defence = now["strength"] + now["pace"], now["strength"] - now["pace"]
draws = {
    name: values[..., None] for name, values in sampled.items() if f"{name}_prior" in given
} | {
    "attack": attack - attack.mean(axis=2, keepdims=True),
    "defence": defence - defence.mean(axis=2, keepdims=True),
    "home": now["home"],
    "intercept": now["scoring"] - now["home"] / 2,
}
means, sds = np.array([given[f"{name}_prior"] for name in CORRECTIONS]).T
covariance = np.linalg.inv(sampled["excess_products"] + np.diag(sds**-2))
corrections = covariance @ (sampled["excess_totals"] + means / sds**2)[..., None]
corrections += np.linalg.cholesky(covariance) @ rng.normal(size=corrections.shape)
draws |= dict(zip(CORRECTIONS, np.moveaxis(corrections, 2, 0), strict=True))

intercept, edge, attack, defence = (
    draws[name].reshape(CHAINS * DRAWS, -1).T for name in ("intercept", "home", "attack", "defence")
)
goals, cells = np.arange(12)[:, None], []
for host, guest in pd.read_parquet(folder / "fixtures.parquet").to_numpy():
    rates = np.exp(
        intercept
        + np.stack([edge[0] + attack[host] - defence[guest], attack[guest] - defence[host]])
    )
    masses = np.exp(goals * np.log(rates[:, None]) - rates[:, None]) / factorial(goals)
    cells.append((masses[0] @ masses[1].T).ravel() / (CHAINS * DRAWS))
pd.DataFrame(cells).to_parquet(folder / "matrices.parquet")

np.savez(folder / "draws.npz", **draws)
bulk, tail = (
    min(array_stats.ess(each, chain_axis=0, draw_axis=1, **kind).min() for each in draws.values())
    for kind in ({"method": "bulk"}, {"method": "tail", "prob": (0.05, 0.95)})
)
print(bulk / cpu_seconds, tail / cpu_seconds, bulk, int(trace.sample_stats["diverging"].sum()))
