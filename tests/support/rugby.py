"""Rugby seasons played from known ratings, written apart from the model's own simulation."""

import datetime as dt
import itertools

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from scipy.stats import binom, multinomial

from scoreline.models.base import TrainingData
from scoreline.models.rugby import Rugby
from scoreline.models.rugby.priors import EFFECTS, FORM_YEARS, SCALES
from scoreline.models.rugby.scoring import BREAK_ODDS, CHANCES, LEAGUE_TERMS, Terms, log_odds
from scoreline.settings import Settings
from scoreline.stan.sampler import StanSampler

TEAMS = tuple("ABCDEF")


def schedule(start="2010-01-02", days=210, teams=TEAMS):
    """A double round robin, in random order and evenly spread over `days`."""
    home, away = zip(*itertools.permutations(teams, 2), strict=True)
    order = np.random.default_rng(0).permutation(len(home))
    dates = pd.Timestamp(start) + pd.to_timedelta(order * days // len(home), "D")
    rows = pd.DataFrame({"home": home, "away": away, "date": dates, "neutral": order % 5 == 0})
    return rows.sort_values("date", ignore_index=True).assign(status="scheduled")


def fit(matches, previous=None, **fields):
    """Fit `matches` after the posterior `previous`, with the data that the pipeline would give."""
    last = matches.loc[matches["status"] == "played", "date"].max()
    as_of = previous.as_of if previous else dt.date(2010, 1, 1)
    training = TrainingData(
        matches,
        tuple(sorted({*matches["home"], *matches["away"]})),
        as_of if pd.isna(last) else last.date() + dt.timedelta(days=1),
        previous and previous.state,
        **fields,
    )
    return Rugby().fit(training, StanSampler(Settings()))


def outcomes(tries, kicks):
    """The chances of a visit's try, kick and nothing, and of a break's try."""
    visit = softmax(np.stack([tries, kicks, np.zeros_like(tries)], axis=-1), axis=-1)
    return visit, expit(tries + np.log(BREAK_ODDS))


def event_masses(tries, kicks, conversion):
    """The probability of each (tries, conversions, kicks), by listing what every chance brought."""
    visit, breaking = outcomes(tries, kicks)
    t, k, b = np.indices([CHANCES + 1] * 3).reshape(3, -1)
    each = multinomial.pmf(np.column_stack([t, k, CHANCES - t - k]), CHANCES, visit)
    masses = np.zeros((2 * CHANCES + 1, CHANCES + 1))
    np.add.at(masses, (t + b, k), each * binom.pmf(b, CHANCES, breaking))
    counts = np.arange(len(masses))
    return masses[:, None] * binom.pmf(counts, counts[:, None], expit(conversion))[..., None]


def drawn_from_priors(rng):
    effects = {name: rng.normal(*prior) for name, prior in EFFECTS.items()}
    return effects | {name: rng.lognormal(np.log(mean), sd) for name, (mean, sd) in SCALES.items()}


def played(matches, rng, **given):
    """Return results and the final truth. What is not given is at the centre of its prior."""
    true = {name: prior.mean for name, prior in (EFFECTS | SCALES).items()} | given
    teams = sorted({*matches["home"], *matches["away"]})
    long_run_drift = true["strength_drift"] * expit(true["lasting"])
    form_sd = (true["strength_drift"] - long_run_drift) * np.sqrt(FORM_YEARS / 2)
    spreads = [[true["long_run_sd"]], [form_sd], [true["pace_sd"]]]
    long_run, form, pace = rng.normal(0, spreads, (3, len(teams)))
    pace -= pace.mean()
    gaps, results = matches["date"].diff().dt.days.fillna(0) / 365.25, []
    for match, years in zip(matches.itertuples(), gaps, strict=True):
        true["intercept"] += rng.normal(0, true["intercept_drift"] * years**0.5)
        kept, step = np.exp(-years / FORM_YEARS), rng.standard_normal(len(teams))
        form = kept * form + form_sd * np.sqrt(1 - kept**2) * step
        long_run += long_run_drift * years**0.5 * step
        home, away, at_home = teams.index(match.home), teams.index(match.away), not match.neutral
        strength = long_run + form
        edge = strength[home] - strength[away] + at_home * true["home"] / 2
        terms = Terms(
            edge=edge,
            tempo=true["intercept"] + pace[home] + pace[away],
            home_kicks=at_home * true["home_kicks"],
            looseness=rng.normal(0, true["looseness_sd"]),
            match_effect=rng.normal(0, true["match_effect_sd"]),
            **{name: true[name] for name in LEAGUE_TERMS},
        )
        visit, breaking = outcomes(*log_odds(terms))
        tries, kicks, _ = rng.multinomial(CHANCES, visit).T
        tries = tries + rng.binomial(CHANCES, breaking)
        conversions = rng.binomial(tries, expit(terms.conversion))
        results.append([*tries, *conversions, *kicks, *(5 * tries + 2 * conversions + 3 * kicks)])
    facts = itertools.product(["tries", "conversions", "kicks", "score"], ["home", "away"])
    results = pd.DataFrame(results, columns=[f"{side}_{fact}" for fact, side in facts])
    strength -= strength.mean()
    truth = true | {"attack": strength + pace, "defence": strength - pace}
    return matches.join(results).assign(status="played"), truth


def scores_only(matches):
    return matches.drop(columns=matches.filter(regex="_(tries|conversions|kicks)$").columns)
