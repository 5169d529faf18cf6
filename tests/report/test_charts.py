import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scoreline.report.bands import Bands
from scoreline.report.charts.axes import number_axis
from scoreline.report.charts.downloads import ChartDownload, HeatMap
from scoreline.report.charts.scatter import scatter
from scoreline.report.pages.checks import count_interval
from scoreline.report.rendering import number
from scoreline.report.team_links import TeamLink, slugs


@given(st.floats(-1000, 1000), st.floats(0, 1000), st.sampled_from(["", "+", "%"]))
def test_an_axis_holds_its_values_and_has_distinct_ticks(low, spread, style):
    axis = number_axis([low, low + spread], style=style)
    places = axis.at([low, low + spread, *(value for value, _ in axis.ticks)])
    assert ((places >= 0) & (places <= 100)).all()
    assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 5


@pytest.mark.parametrize("team", ["=1+1", "@Oak", " =1+1", "＝1+1", "\u3000+1", "\tOak"])
def test_a_name_in_a_download_cannot_run_in_a_spreadsheet(team):
    numbers = pd.DataFrame({"team": [team, "St-Oak"], "margin": [-0.5, 1]})
    written = ChartDownload("", HeatMap([], [], [], []), numbers).csv()
    assert written == f"\ufeffteam,margin\n'{team},-0.5\nSt-Oak,1\n"


def test_numbers_have_a_true_minus_and_no_negative_zero():
    shown = [number(value, "+.2f") for value in (-0.126, -0.001, np.nan)]
    assert shown == ["−0.13", "+0.00", "–"]


@pytest.mark.parametrize("seed", range(5))
def test_names_fit_on_a_phone_without_touching(seed):
    values = np.random.default_rng(seed).normal(size=(20, 2))
    teams = [TeamLink(f"Kashima Antlers {number}") for number in range(20)]
    axes = [number_axis(column, margin=0.12) for column in values.T]
    points = scatter(teams, values, np.full(20, 5.5), axes, (320, 520), japanese=False).points
    labels = [(p.label.top, *p.label.lines[0][1:]) for p in points]
    boxes = [(left, top, left + width, top + 15) for top, left, width in labels]
    assert all(0 <= a < c <= 320.1 and 0 <= b < d <= 520.1 for a, b, c, d in boxes)
    markers = [(p.x - 5.5, p.y - 5.5, p.x + 5.5, p.y + 5.5) for p in points]
    for a, b in [*combinations(boxes, 2), *((box, dot) for box in boxes for dot in markers)]:
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def poisson_matrix(home, away):
    return np.outer(*(stats.poisson.pmf(np.arange(90), rate) for rate in (home, away)))[None]


@given(st.sets(st.text(max_size=300) | st.sampled_from(["Oak", "OAK", "Öak", "../oak"])))
def test_every_team_has_a_short_file_name_of_its_own(names):
    found = slugs(names).values()
    assert len(set(found)) == len(names)
    assert all(re.fullmatch("[a-z0-9_-]{1,49}", slug) for slug in found)


@pytest.mark.parametrize("rate", [15, 28, 55, 70])
def test_rugby_scores_go_in_bands_of_seven_however_high(rate):
    assert Bands.suiting(poisson_matrix(rate, 20), "rugby").score_labels[:2] == ["0–6", "7–13"]


def test_rugby_margins_go_in_converted_tries():
    matrices = poisson_matrix(28, 20)
    bands = Bands.suiting(matrices, "rugby")
    assert bands.lead_labels[:3] == ["1–7", "8–14", "15–21"]
    margins = bands.margins(matrices)[0]
    draw, margin = len(margins) // 2, stats.skellam(28, 20)
    expected = [margin.cdf(14) - margin.cdf(7), margin.cdf(7) - margin.cdf(0), margin.pmf(0)]
    assert margins[draw - 2 : draw + 1] == pytest.approx(expected)


@given(st.floats(0.2, 30), st.floats(0.2, 30), st.sampled_from(["football", "rugby"]))
def test_bands_lose_no_probability_and_stay_few(home, away, sport):
    matrices = poisson_matrix(home, away)
    bands = Bands.suiting(matrices, sport)
    assert len(bands.score_labels) == bands.count <= 8
    assert bands.grids(matrices).sum() == pytest.approx(1)
    assert bands.margins(matrices).shape == (1, 2 * len(bands.lead_labels) + 1)
    assert bands.margins(matrices).sum() == pytest.approx(1)


def test_the_predictive_interval_of_equal_chances_is_binomial():
    chances = np.array([0.02, 0.3, 0.9])
    expected = stats.binom.ppf([[0.05], [0.95]], 306, chances)
    assert count_interval(np.tile(chances, (306, 1))).tolist() == expected.tolist()
