import datetime as dt
import itertools
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scoreline.models.base import Prior
from scoreline.models.rugby import Rugby
from scoreline.models.rugby.handover import Handover
from scoreline.models.rugby.priors import EFFECTS, SCALES
from scoreline.models.rugby.scoring import LEAGUE_TERMS, Terms, log_odds, point_masses
from tests.support.rugby import drawn_from_priors, event_masses, fit, played, schedule, scores_only


def test_known_ratings_are_recovered_with_honest_intervals():
    rng, ranks, estimates, truths = np.random.default_rng(2), [], [], []
    for known in [pd.DataFrame.copy, scores_only] * 4:
        matches, truth = played(schedule(), rng, **drawn_from_priors(rng))
        posterior = fit(known(matches))
        ranks += [np.ravel((posterior.pooled(k) < v).mean(axis=0)) for k, v in truth.items()]
        estimates += [posterior.pooled(name).mean(axis=0) for name in ("attack", "defence")]
        truths += [truth["attack"], truth["defence"]]
    off_centre = np.abs(np.concatenate(ranks) - 0.5)
    assert 0.84 < (off_centre < 0.45).mean() < 0.96
    assert 0.40 < (off_centre < 0.25).mean() < 0.60
    assert np.corrcoef(np.ravel(estimates), np.ravel(truths))[0, 1] > 0.7


def after_three_seasons(teams, **scales):
    years = [schedule(f"{year}-01-02", teams=teams) for year in range(2010, 2013)]
    matches, _ = played(pd.concat(years, ignore_index=True), np.random.default_rng(3), **scales)
    posterior = None
    for _, season in matches.groupby(matches["date"].dt.year):
        posterior = fit(season, posterior)
    return posterior


def test_a_changeable_leagues_scales_are_recovered():
    scales = {"strength_drift": 0.5, "match_effect_sd": 0.3, "looseness_sd": 0.4}
    posterior = after_three_seasons("ABCDEFGHIJKLMN", **scales)
    for name, truth in scales.items():
        low, median, high = np.quantile(posterior.pooled(name), [0.01, 0.5, 0.99])
        assert low < truth < high
        assert median == pytest.approx(truth, rel=0.2)


def test_a_steady_leagues_scales_move_towards_the_truth():
    # Results can hardly tell a small scale from a smaller one, so the prior keeps a say.
    scales = {"strength_drift": 0.1, "looseness_sd": 0.18}
    posterior = after_three_seasons("ABCDEFGHIJ", **scales)
    for name, truth in scales.items():
        found = np.log(posterior.pooled(name))
        error = abs(found.mean() - np.log(truth))
        assert error < 3 * found.std()
        assert error < 0.75 * abs(np.log(SCALES[name].mean / truth))


def test_an_erratic_league_is_recognised_in_one_season():
    fixtures, rng = schedule(teams="ABCDEFGHIJ"), np.random.default_rng(5)
    posterior = fit(scores_only(played(fixtures, rng, match_effect_sd=0.6)[0]))
    assert np.median(posterior.pooled("match_effect_sd")) == pytest.approx(0.6, rel=0.25)
    assert posterior.diagnostics.attempts <= 2


def test_a_lopsided_league_is_not_shrunk():
    fixtures = schedule(teams="ABCDEFGH")
    matches, truth = played(fixtures, np.random.default_rng(4), long_run_sd=1)
    posterior = fit(scores_only(matches))
    assert posterior.pooled("attack").mean(0).std() == pytest.approx(truth["attack"].std(), rel=0.2)
    assert np.median(posterior.pooled("long_run_sd")) > 0.5


def test_the_first_day_samples_the_priors_and_a_competition_may_replace_them():
    priors = {"home": Prior(0.6, 0.05), "pace_sd": Prior(0.3, 0.1)}
    posterior = fit(schedule().assign(home_score=None, away_score=None), priors=priors)
    for name, (mean, sd) in (EFFECTS | SCALES | priors).items():
        draws = posterior.pooled(name)
        found = np.log(draws / mean) if name in SCALES else draws - mean
        assert (found.mean() / sd, found.std() / sd) == pytest.approx((0, 1), abs=0.1), name


# Five kinds of day stand in for the normal effects, which are largest among the nations.
@pytest.mark.parametrize(
    ("looseness_sd", "match_effect_sd", "tolerance"),
    [(1e-7, 1e-7, 1e-3), (0.28, 0.08, 0.03), (0.28, 0.25, 0.15)],
)
def test_the_log_likelihood_is_the_probability_of_events_and_of_bare_scores(
    looseness_sd, match_effect_sd, tolerance
):
    matches = schedule(days=0)[:2].assign(
        home=["A", "B"], away=["B", "A"], neutral=[False, True], status="played"
    )
    matches = matches.assign(home_score=[25, 61], away_score=[18, 0], date=pd.NaT)
    matches.loc[0, ["home_tries", "home_conversions", "home_kicks"]] = 3, 2, 2
    priors = {
        "looseness_sd": Prior(looseness_sd, 0.01),
        "match_effect_sd": Prior(match_effect_sd, 0.01),
    }
    posterior = fit(matches, priors=priors, with_log_lik=True)
    draw = {name: values[0, 0] for name, values in posterior.draws.items()}
    lead = (draw["attack"] + draw["defence"]) @ [0.5, -0.5]
    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    days, expected = list(zip(nodes, weights / weights.sum(), strict=True)), np.zeros(2)
    for (loose, weight), (effect, other_weight) in itertools.product(days, days):
        terms = Terms(
            edge=np.array([lead + draw["home"] / 2, -lead]),
            tempo=draw["intercept"],
            home_kicks=np.array([draw["home_kicks"], 0]),
            looseness=loose * draw["looseness_sd"],
            match_effect=effect * draw["match_effect_sd"],
            **{name: draw[name] for name in LEAGUE_TERMS},
        )
        tries, kicks = log_odds(terms)
        home, away = point_masses(tries, kicks, draw["conversion"])
        events = event_masses(tries[0, 0], kicks[0, 0], draw["conversion"])[3, 2, 2]
        expected += (
            weight * other_weight * np.array([events * away[0, 18], home[1, 61] * away[1, 0]])
        )
    assert posterior.log_lik[0, 0] == pytest.approx(np.log(expected), abs=tolerance)


def test_handing_over_is_close_to_one_fit_of_everything(season, posterior):
    first = fit(season[:15])
    chained = fit(season[15:], replace(first, state=json.loads(json.dumps(first.state))))
    for name in ("attack", "defence", "intercept", "home", "kicking", "conversion"):
        whole, parts = posterior.pooled(name), chained.pooled(name)
        assert parts.mean(axis=0) == pytest.approx(whole.mean(axis=0), abs=0.04)
        assert parts.std(axis=0) == pytest.approx(whole.std(axis=0), rel=0.15)


def test_a_handover_alone_adds_no_certainty(season, posterior):
    again = fit(season.assign(status="scheduled"), posterior)
    before, after = (
        pd.DataFrame(Handover.from_state(each.state).teams.values())[["form_sd", "pace_sd"]].mean()
        for each in (posterior, again)
    )
    assert after.tolist() == pytest.approx(before.tolist(), rel=0.04)


def test_a_new_team_is_doubted_and_an_absent_one_remembered(season, posterior):
    later = fit(season.replace("A", "New").assign(date=None, status="scheduled"), posterior)
    attack = pd.DataFrame(later.pooled("attack"), columns=later.teams)
    assert attack["New"].mean() < -0.15
    assert attack.std().idxmax() == "New"
    before, after = (Handover.from_state(each.state) for each in (posterior, later))
    assert after.ended == before.began + 365
    assert after.teams["A"].day == before.ended

    def lead(handover):
        others = np.mean([handover.teams[team].strength_mean for team in "BCDEF"])
        return handover.teams["A"].strength_mean - others

    assert lead(after) == pytest.approx(lead(before), abs=0.03)


def test_a_result_between_two_groups_moves_the_teams_that_did_not_play():
    groups = pd.concat([schedule(teams="ABC"), schedule(teams="XYZ")], ignore_index=True)
    first = fit(groups.assign(status="played", home_score=20, away_score=17))
    link = schedule("2010-09-01", days=7, teams="AX").assign(status="played")
    link["home_score"] = np.where(link["home"] == "A", 70, 3)
    link["away_score"] = 73 - link["home_score"]
    teams = Handover.from_state(fit(link, first).state).teams
    assert teams["B"].strength_mean - teams["Y"].strength_mean > 0.15


@pytest.mark.parametrize("undated", [slice(None), slice(3, 12)], ids=["all", "some"])
def test_undated_results_still_count(season, posterior, undated):
    matches = season.copy()
    matches.loc[undated, "date"] = pd.NaT
    attack = fit(matches).pooled("attack").mean(axis=0)
    assert attack == pytest.approx(posterior.pooled("attack").mean(axis=0), abs=0.06)


def test_impossible_scores_and_routs_fit(season):
    matches = scores_only(season[:8]).assign(
        home_score=[1, 2, 4, 0, 145, 164, 250, 8], away_score=[0, 1, 4, 0, 17, 13, 0, 4]
    )
    matrices = Rugby().matrices(fit(matches), matches)
    assert matrices.shape == (8, 251, 251)
    assert matrices.sum(axis=(1, 2)) == pytest.approx(1, abs=1e-6)
    assert matrices[4, 145, 17] > 1e-9


def test_history_ends_at_the_published_ratings(season, posterior):
    attack = posterior.history.query("parameter == 'attack'").pivot(index="date", columns="team")
    assert attack.index[0] == season["date"].min().date()
    assert attack.index[-1] == season["date"].max().date() + dt.timedelta(days=1)
    assert attack["mean"].iloc[-1].to_numpy() == pytest.approx(posterior.pooled("attack").mean(0))
    assert (attack["q05"] < attack["q95"]).all(axis=None)
