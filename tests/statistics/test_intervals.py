import numpy as np
import pandas as pd
import pytest
from scipy import stats

from babelwatch.confusion.summaries import summarize
from babelwatch.snapshots import is_latest
from babelwatch.statistics.intervals import estimate_mean, estimate_rate
from babelwatch.tables.confusion import CONFUSION


def simulate(rate, prompts, repeats, likeness, studies=2000):
    """Studies in which a prompt's repeats are correlated by `likeness`."""
    random = np.random.default_rng(0)
    strength = 1 / likeness - 1
    chances = random.beta(rate * strength, (1 - rate) * strength, studies * prompts).repeat(repeats)
    prompt = pd.Series(np.arange(studies * prompts).repeat(repeats))
    return [prompt // prompts], pd.Series(random.random(len(chances)) < chances), prompt


@pytest.mark.parametrize(
    ("rate", "prompts", "repeats", "likeness"),
    [(0.5, 60, 1, 0.5), (0.9, 100, 5, 0.6), (0.98, 100, 5, 0.3), (0.7, 30, 14, 0.1)],
)
def test_the_interval_covers_the_true_rate_about_95_times_in_100(rate, prompts, repeats, likeness):
    found = estimate_rate(*simulate(rate, prompts, repeats, likeness), "rate")
    assert 0.92 <= ((found["rate_low"] <= rate) & (rate <= found["rate_high"])).mean() <= 0.985


@pytest.mark.parametrize(("rate", "prompts"), [(0.02, 20), (0.02, 100), (0.1, 20), (0.05, 300)])
def test_the_interval_of_a_mean_holds_where_few_replies_score_anything(rate, prompts):
    groups, wrong, clusters = simulate(rate, prompts, 1, 0.5)
    found = estimate_mean(groups, wrong * 4.5, clusters, "lce", extreme=4.5)
    assert ((found["lce_low"] <= rate * 4.5) & (rate * 4.5 <= found["lce_high"])).mean() >= 0.93


def test_independent_rows_get_wilsons_and_students_intervals():
    values = pd.Series([1.0] * 17 + [0.0] * 3)
    given = [pd.Series(0, values.index)], values, values.index.to_series(), "x"
    rate, mean = estimate_rate(*given).iloc[0], estimate_mean(*given).iloc[0]
    assert (rate["x_low"], rate["x_high"]) == pytest.approx(stats.binomtest(17, 20).proportion_ci(method="wilson"))
    assert (mean["x_low"], mean["x_high"]) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_nothing_scored_gives_no_rate_and_the_widest_bounds():
    nothing = pd.Series([None, None], dtype="boolean")
    found = estimate_rate([pd.Series([0, 0])], nothing, pd.Series([0, 1]), "x").iloc[0]
    assert found[["x", "x_low", "x_high"]].isna().all()
    assert found[["x_n", "x_min", "x_max"]].tolist() == [0, 0, 1]


def test_balanced_summaries_average_over_sources_and_then_languages():
    cells = [("fr", "a", [True] * 8), ("fr", "b", [False, True]), ("de", "a", [False])]
    rows = [{"language": tag, "source": source, "line_pass": passed} for tag, source, all_ in cells for passed in all_]
    shared = {"model": "m", "suite": "s", "snapshot": "1", "task": "t", "repeat": 0, "turn": 1, "status": "ok"}
    confusion = CONFUSION.conform(pd.DataFrame(rows).assign(**shared, id=range(11), latest=True))
    assert summarize(confusion, ["model"])["lpr"].item() == pytest.approx(9 / 11)
    assert summarize(confusion, ["model"], balanced=True)["lpr"].item() == pytest.approx(((1 + 0.5) / 2 + 0) / 2)


def test_an_incomplete_snapshot_gives_way_to_the_complete_one_before_it():
    rounds = [("a", "initial", False), ("a", "2027-01-02", False), ("a", "2027-01-09", True), ("b", "initial", True)]
    replies = pd.DataFrame(rounds, columns=["model", "snapshot", "retryable"]).assign(suite="s")
    assert is_latest(replies).tolist() == [False, True, False, True]
