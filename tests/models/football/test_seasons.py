"""What passes from one season to the next."""

import json

import numpy as np
import pandas as pd
import pytest

from scoreline.models.base import Prior
from scoreline.models.football.opening import SeasonOpening, season_records
from scoreline.models.football.priors import PRIORS, carried_priors
from scoreline.models.football.results import season_results
from tests.support.football import InventedLeague, fit, known_until, training_data


@pytest.fixture(scope="module")
def matches():
    return InventedLeague(1).season()


@pytest.fixture(scope="module")
def last(matches):
    return fit(matches)


def later(matches, years=1):
    return known_until(matches, 0).assign(
        date=matches["date"] + pd.Timedelta(weeks=52 * years - 12)
    )


def opening_data(matches, **others):
    training = training_data(matches, **others)
    season = season_results(matches, training.teams, use_odds=False)
    return SeasonOpening(training, season).stan_data()


def strengths(posterior):
    return pd.DataFrame(
        (posterior.pooled("attack") + posterior.pooled("defence")) / 2, columns=posterior.teams
    )


def division(**margins):
    """Return a season in which each team wins every match by its margin."""
    rows = [
        (team, "Other", max(margin, 0), max(-margin, 0), "played")
        for team, margin in margins.items()
    ]
    columns = ["home", "away", "home_score", "away_score", "status"]
    return pd.DataFrame(rows * 20 + [("Other", "Another", 2, 2, "played")] * 60, columns=columns)


def test_strength_carries_over_through_json_and_a_gap_adds_doubt(last, matches):
    state = json.loads(json.dumps(last.state, allow_nan=False))
    near, far = (strengths(fit(later(matches, years), previous=state)) for years in (1, 5))
    slope = np.polyfit(strengths(last).mean(), near.mean(), 1)[0]
    assert 0.9 < slope < 1.05
    assert strengths(last).std().mean() < near.std().mean() < far.std().mean() / 1.2


def test_what_was_learnt_fades_towards_the_defaults():
    learnt = {"strength_drift": Prior(0.05, 0.1), "home": Prior(0.1, 0.02)}
    soon, never = (carried_priors(PRIORS, learnt, breaks) for breaks in (1, 2000))
    for name, prior in learnt.items():
        assert soon[name].mean == pytest.approx(prior.mean, rel=0.06)
        assert prior.sd < soon[name].sd < PRIORS[name].sd / 2
        assert never[name] == pytest.approx(PRIORS[name])


def test_odds_hold_the_scoring_drift_down_unless_a_competition_sets_it(matches):
    def prior(use_odds, **own):
        training = training_data(matches, priors=own)
        season = season_results(matches, training.teams, use_odds=use_odds)
        return SeasonOpening(training, season).priors["scoring_drift"]

    assert prior(True).sd < prior(False).sd / 3
    assert prior(True, scoring_drift=Prior(0.02, 1)) == (0.02, 1)


def test_a_newcomer_is_judged_by_where_it_comes_from(last, matches):
    names = ["Lucky", "Stranger", "Champion", "Fallen"]
    changed = later(matches).replace(dict(zip(last.teams, names, strict=False)))
    below, above = division(Lucky=0, Champion=1), division(Fallen=-1)
    found = strengths(fit(changed, previous=last.state, below=below, above=above))[names]
    assert found.mean().is_monotonic_increasing
    assert found.std().idxmax() == "Stranger"


def test_a_team_that_went_up_is_replaced_from_above(last, matches):
    changed = later(matches).replace("Team 00", "New")
    for margin, from_above in ((1, 1), (-1, 0)):
        data = opening_data(changed, previous=last.state, earlier=division(**{"Team 00": margin}))
        assert (data["from_above"][0], data["from_below"][0]) == (from_above, 1 - from_above)


def test_a_league_learns_how_weak_its_newcomers_are(last, matches):
    season = matches.replace({f"Team 0{n}": f"New {n}" for n in range(3)})
    for side, other in (("home", "away"), ("away", "home")):
        beaten = season[side].str.startswith("New") & season[other].str.startswith("Team")
        season.loc[beaten, [f"{side}_score", f"{other}_score"]] = 0, 4
    promoted = fit(season, previous=last.state).state["league"]["promoted"]
    assert promoted[0] < PRIORS["promoted"].mean - 0.025


def test_a_club_that_returns_is_remembered(last, matches):
    best = strengths(last).mean().idxmax()
    without = {team: rating for team, rating in last.state["ratings"].items() if team != best}
    back = opening_data(later(matches), previous=last.state | {"ratings": without})
    assert back["returning"].tolist() == [team == best for team in last.teams]
    assert back["long_run_strength"].max() == pytest.approx(strengths(last)[best].mean(), abs=1e-4)


def test_a_play_off_guest_is_not_taken_for_a_member(matches):
    final = matches[-1:].assign(away="Guest", playoff=True)
    state = fit(pd.concat([matches.assign(playoff=False), final]), None).state
    assert (
        opening_data(later(matches).replace("Team 00", "Guest"), previous=state)["stayed"][0] == 0
    )


def test_records_worked_by_hand():
    columns = ["home", "away", "home_score", "away_score", "status"]
    rows = [("A", "B", 3, 0, "played"), ("B", "C", 1, 1, "played"), ("C", "A", 3, 0, "awarded")]
    records = season_records(pd.DataFrame(rows, columns=columns))
    assert records["A"] == pytest.approx((3 / (5 * 2.5), 0.5 / (5 * 2.5), True))
    assert records["B"] == pytest.approx((-3 / (6 * 2.5), 0, False))
