"""Invented football seasons with known ratings and scales, following docs/models-football.md."""

import datetime as dt
from itertools import islice

import numpy as np
import pandas as pd
from scipy.stats import poisson, skellam

from scoreline.fitting.cutoffs import teams_of
from scoreline.models.base import TrainingData
from scoreline.models.football.model import Dynamic
from scoreline.models.football.priors import PRIORS
from scoreline.models.football.stakes import stakes
from scoreline.settings import Settings
from scoreline.stan.sampler import StanSampler

ODDS = ["odds_home", "odds_draw", "odds_away"]
OVER_UNDER = ["odds_over", "odds_under"]
SHOTS = ["home_shots", "away_shots"]


def poisson_odds(home_rates, away_rates, power=1.0):
    """Return decimal odds of home, draw and away. A power under 1 adds a margin."""
    margin = skellam(home_rates, away_rates)
    return np.stack([margin.sf(0), margin.pmf(0), margin.cdf(-1)], axis=-1).clip(1e-12) ** -power


def over_under_odds(totals, power=1.0):
    return np.stack([poisson.sf(2, totals), poisson.cdf(2, totals)], axis=-1) ** -power


def rounds(teams):
    """Yield a double round robin, as (home, away) positions by week."""
    ring = np.arange(1, teams)
    for week in range(2 * (teams - 1)):
        order = np.append(0, np.roll(ring, week))
        pairs = np.stack([order[: teams // 2], order[::-1][: teams // 2]])
        yield pairs if week % 2 else pairs[::-1]


class InventedLeague:
    """Its true parameters are the model's default priors, except for those given by name."""

    def __init__(self, seed, teams=12, goals=1.3, **truth):
        self.truth = {name: prior.mean for name, prior in PRIORS.items()} | truth
        self.rng = np.random.default_rng(seed)
        self.names = np.array([f"Team {number:02}" for number in range(teams)])
        self.strength, self.pace = (self._change(name) for name in ("founder_sd", "pace_sd"))
        self.scoring, self.home = np.log(goals), self.truth["home"]
        self.year = 2000

    def ratings(self):
        attack, defence = self.strength + self.pace, self.strength - self.pace
        return {
            "intercept": self.scoring - self.home / 2,
            "home": self.home,
            "attack": attack - attack.mean(),
            "defence": defence - defence.mean(),
        }

    def season(self, weeks=None):
        """Return the next season's matches. `ratings()` then holds the truth at its end."""
        if self.year > 2000:
            self.strength = self.truth["carry"] * self.strength + self._change("strength_jump")
            self.pace = 0.76 * self.pace + self._change("pace_jump")
        self.year += 1
        self.points = np.zeros(len(self.names))
        frames = []
        for week, (home, away) in enumerate(islice(rounds(len(self.names)), weeks)):
            if week:
                self.strength += self._change("strength_drift")
                self.pace += self._change("pace_drift")
            day = dt.date.fromisocalendar(self.year, 10, 6) + dt.timedelta(weeks=week)
            played = self._play(home, away, week, day)
            frames.append(played.assign(round=week + 1, date=pd.Timestamp(day)))
        return pd.concat(frames, ignore_index=True).assign(status="played", neutral=False)

    def _change(self, scale):
        return self.rng.normal(0, self.truth[scale], len(self.names))

    def _play(self, home, away, week, day):
        left = 2 * (len(self.names) - 1) - week
        early, late = np.exp(-week / 10), np.exp(-(left - 1) / 2.5)
        stake = stakes(self.points[None], np.full((1, len(self.names)), left))[0]
        edge = (1 - 0.15 * late) * self.strength + self.truth["urgency"] * stake
        supremacy = edge[home] - edge[away] + self.home / 2
        tempo = self.scoring + self.pace[home] + self.pace[away] - 2 * self.pace.mean()
        tempo += self.truth["late_goals"] * late - self.truth["slow_start"] * early
        caution = 0.05 * (stake[home] + stake[away] - 2 * stake.mean())
        summer = np.cos(2 * np.pi * (day - dt.date(day.year, 8, 1)).days / 365)
        shown = tempo - caution + self.truth["summer_goals"] * summer
        rates = np.exp([shown + supremacy, shown - supremacy])
        goals = self.rng.poisson(rates)
        self.points[[home, away]] += 3 * (goals > goals[::-1]) + (goals == goals[::-1])
        quoted = self.rng.normal(supremacy, self.truth["odds_noise"])
        total = 2 * np.cosh(quoted) * np.exp(self.rng.normal(tempo, self.truth["totals_noise"]))
        # Real odds are of scores that are closer than Poisson ones, which widens the supremacy.
        result_odds = poisson_odds(*np.exp(tempo + np.outer([1, -1], quoted / 0.925)), 0.96)
        columns = ["home", "away", "home_score", "away_score", *SHOTS, *ODDS, *OVER_UNDER]
        values = (*self.names[[home, away]], *goals, *self.rng.poisson(11 * rates**0.55))
        values += (*result_odds.T, *over_under_odds(total, 0.96).T)
        return pd.DataFrame(dict(zip(columns, values, strict=True)))


def known_until(matches, played):
    """Hide all but the first `played` results."""
    hidden = np.arange(len(matches)) >= played
    results = matches.filter(regex="_score|_shots|odds_").astype(float)
    results[hidden] = np.nan
    return matches.assign(**results, status=np.where(hidden, "scheduled", "played"))


def training_data(matches, **others):
    last = matches["date"][matches["status"] == "played"].max()
    as_of = dt.date(2001, 1, 1) if pd.isna(last) else last.date() + dt.timedelta(days=1)
    return TrainingData(matches, teams_of(matches), as_of, **others)


def fit(matches, model=None, **others):
    return (model or Dynamic()).fit(training_data(matches, **others), StanSampler(Settings()))
