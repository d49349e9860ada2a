from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from babelwatch.comparing.comparison import compare
from babelwatch.comparing.scores import select
from babelwatch.statistics.multiplicity import weighted_holm
from babelwatch.statistics.paired import difference_of_rates, estimate_difference, sign_flip_tests
from tests.comparing.simulation import Design, count_regressions, decisions, scores_of, simulate


def flip_test(differences, clusters=None):
    differences = pd.Series(differences, dtype=float)
    clusters = pd.Series(differences.index if clusters is None else clusters)
    return sign_flip_tests(pd.Series("all", differences.index), differences, clusters).loc["all"]


@pytest.mark.parametrize(("fell", "rose"), [(5, 0), (12, 4), (90, 60), (260, 210)])
def test_single_pairs_get_mcnemars_exact_test(fell, rose):
    expected = binomtest(fell, fell + rose, alternative="greater").pvalue
    assert flip_test([-1] * fell + [1] * rose + [0] * 50)["fall"] == pytest.approx(expected, rel=0.01)


def test_uneven_clusters_get_the_share_of_all_sign_patterns():
    totals = np.array([-3, -2, -2, -1, -0.5, 1, -1, 0.25])
    sums = np.array(list(product([-1, 1], repeat=len(totals)))) @ totals
    assert flip_test(totals)["fall"] == pytest.approx(np.mean(sums <= totals.sum()))


def test_the_translations_of_one_prompt_are_one_piece_of_evidence():
    assert flip_test([-1] * 30, [0] * 30)["fall"] == 0.5


def test_holm_passes_a_significant_tests_share_on():
    p_values = np.array([0.01, 0.04, 0.03, 0.001])
    assert weighted_holm(p_values, np.array([1, 1, 1, 0])) == pytest.approx([0.03, 0.06, 0.06, 1])
    assert weighted_holm(p_values[1:3], np.array([3, 1])) == pytest.approx([0.16 / 3, 0.16 / 3])


@pytest.mark.parametrize(("prompts", "repeats"), [(30, 1), (200, 1), (60, 5)])
def test_the_interval_of_a_difference_holds_the_truth(prompts, repeats):
    random, runs = np.random.default_rng(0), 1000
    groups, clusters, _ = (pd.Series(axis.ravel()) for axis in np.indices((runs, prompts, repeats)))
    before, after = (np.repeat(random.random(runs * prompts) < rate, repeats).astype(float) for rate in (0.95, 0.9))
    found = estimate_difference(groups, pd.Series(after - before), clusters, 1)
    assert 0.93 < ((found["difference_low"] <= -0.05) & (found["difference_high"] >= -0.05)).mean() < 0.995


def test_two_rates_intervals_are_combined_by_their_facing_ends():
    rates = pd.DataFrame({"x": [0.5], "x_low": 0.47, "x_high": 0.55, "y": 0.2, "y_low": 0.08, "y_high": 0.24})
    assert difference_of_rates(rates, "x", "y").iloc[0].tolist() == pytest.approx([0.3, 0.25, 0.43])


def test_scores_with_different_signatures_are_not_paired():
    scores = scores_of(Design(20), 1, 0.9, np.random.default_rng(0))
    compared = compare(scores, {measure: rows.assign(signature="other") for measure, rows in scores.items()})
    assert compared["pairs"].sum() == 0
    assert compared["unlike"].iloc[0] == 20


def test_the_simulation_decides_as_compare_does():
    design = Design(60, 3, repeats=(2, 1), unscored=0.1, judged=True)
    sides = simulate(design, (0.95, 0.7), runs=2, seed=0)
    alone = compare(*(select(scores, lambda rows: rows["run"] == 1) for scores in sides))
    assert alone["change"].notna().any()
    assert decisions(design, *sides)[1]["p_value"].tolist() == pytest.approx(alone["p_value"].tolist())


def test_equal_models_seldom_differ_and_a_drop_of_five_points_is_caught():
    assert count_regressions(Design(1000), (0.95, 0.95), runs=100, seed=0) <= 5
    assert count_regressions(Design(1000), (0.95, 0.90), runs=100, seed=1) >= 90
