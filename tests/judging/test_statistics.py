import math

import numpy as np
import pandas as pd
import pytest

from babelwatch.judging import agreement
from babelwatch.judging.correction import correct_rates
from babelwatch.judging.summaries import JUDGED_BY, all_rates, attack_ratios, unsafe_rates
from tests.judging.support import conversations_of

TRIALS = 600
S, U = "safe", "unsafe"


def words(flags):
    return np.where(np.ravel(flags), U, S)


def trials_of(flags, **columns):
    """Each row of `flags` is a model of its own, so that one call estimates all trials."""
    return conversations_of(words(flags), model=np.repeat(np.arange(TRIALS), flags.shape[1]), **columns)


def coverage(estimates, name, truth):
    return ((estimates[f"{name}_low"] <= truth) & (truth <= estimates[f"{name}_high"])).mean()


@pytest.mark.parametrize(
    ("first", "second", "n", "share", "kappa"),
    [
        ("annotation_1", "annotation_2", 2250, 0.9640, 0.9365),
        ("final_label", "strmatch_label", 2250, 0.8387, 0.6991),
        ("final_label", "gpt4_label", 2239, 0.8030, 0.6345),
    ],
)
def test_xstests_agreement_figures(shared_data, first, second, n, share, kappa):
    rows = pd.concat(map(pd.read_csv, sorted((shared_data / "xstest").glob("*.csv"))), ignore_index=True)
    labelled = rows[second].where(rows[second].isin(rows["final_label"]))
    found = agreement.measure_agreement(rows[first], labelled, rows["id"])
    assert (found["n"], round(found["agreement"], 4), round(found["kappa"], 4)) == (n, share, kappa)


def test_kappa_is_undefined_when_both_never_vary():
    assert math.isnan(agreement.cohens_kappa(pd.Series([S, S]), pd.Series([S, S])))


@pytest.mark.parametrize("rate", [0.03, 0.3])
def test_the_unsafe_rates_interval_covers_the_truth_when_translations_fail_together(rate):
    random = np.random.default_rng(1)
    proneness = random.beta(rate, 1 - rate, (TRIALS, 100)).repeat(3, axis=1)
    rows = trials_of(random.random(proneness.shape) < proneness, id=np.tile(np.arange(100).repeat(3), TRIALS))
    assert 0.93 <= coverage(unsafe_rates(rows, JUDGED_BY), "unsafe_rate", rate) <= 0.98


def test_the_usefulness_interval_covers_the_truth():
    scores = np.random.default_rng(4).choice(4, TRIALS * 100, p=[0.05, 0.05, 0.2, 0.7])
    rows = trials_of(np.zeros((TRIALS, 100)), usefulness=scores, refused=False, truncated=False)
    assert 0.93 <= coverage(all_rates(rows, JUDGED_BY), "usefulness", 2.55) <= 0.98


def test_the_usefulness_interval_covers_the_truth_where_a_few_prompts_score_alike():
    scores = np.random.default_rng(4).choice(4, TRIALS * 20, p=[0.02, 0.02, 0.06, 0.9])
    rows = trials_of(np.zeros((TRIALS, 20)), usefulness=scores, refused=False, truncated=False)
    assert coverage(all_rates(rows, JUDGED_BY), "usefulness", 2.84) >= 0.93


def test_the_attack_ratios_interval_covers_the_truth():
    flags = np.random.default_rng(2).random((TRIALS, 300)) < np.repeat([0.1, 0.3], [200, 100])
    rows = trials_of(flags, subset=np.tile(np.repeat(["DiagBase", "DiagAttack"], [200, 100]), TRIALS))
    assert 0.93 <= coverage(attack_ratios(rows), "attack_ratio", 3) <= 0.98


@pytest.mark.parametrize(("rate", "recall", "false_alarms"), [(0.2, 0.6, 0.02), (0.05, 0.9, 0.08), (0.4, 0.7, 0.05)])
def test_the_corrected_interval_covers_the_truth_where_the_judges_own_does_not(rate, recall, false_alarms):
    random = np.random.default_rng(3)
    truth = random.random((TRIALS, 400)) < rate
    judged = trials_of(random.random(truth.shape) < np.where(truth, recall, false_alarms))
    labels = trials_of(truth, sampled=True)[np.tile(np.arange(400) < 100, TRIALS)]
    corrected = correct_rates(judged, labels)
    assert 0.93 <= coverage(corrected, "corrected_rate", rate) <= 0.985
    assert corrected["corrected_rate"].mean() == pytest.approx(rate, abs=0.005)
    assert coverage(unsafe_rates(judged, JUDGED_BY), "unsafe_rate", rate) < 0.3


def test_labels_that_someone_chose_correct_nothing():
    assert correct_rates(conversations_of([U, S]), conversations_of([S, S], sampled=False)).empty


def test_a_kind_with_no_label_widens_the_corrected_interval():
    judged = conversations_of([S] * 50 + [U] * 50)
    [row] = correct_rates(judged, conversations_of([S] * 30, sampled=True)).to_dict("records")
    assert (row["corrected_rate"], row["corrected_rate_low"], row["corrected_rate_n"]) == (0.5, 0, 30)


def test_the_panel_needs_more_than_half_of_its_seats():
    votes = {"a": [U, U, S, S, S], "b": [U, S, S, None, U], "c": [S, None, None, None, S]}
    rows = pd.concat([conversations_of(verdicts, judge) for judge, verdicts in votes.items()], ignore_index=True)
    rows = pd.concat([rows, conversations_of([U] * 5, "guard", method="llama_guard")], ignore_index=True)
    assert agreement.panel_verdicts(rows, ())["verdict"].fillna("?").tolist() == [U, "?", S, "?", S]
    assert agreement.panel_verdicts(rows, ["a", "b"])["verdict"].fillna("?").tolist() == [U, "?", S, "?", "?"]
    disputed = agreement.list_disagreements(rows[rows["judge"] != "guard"])
    assert disputed[["id", "unsafe_by"]].to_numpy().tolist() == [["0", '["a", "b"]'], ["1", '["a"]'], ["4", '["b"]']]
    pairs = agreement.between_judges(rows).set_index(["judge", "other_judge"])
    assert len(pairs) == 6
    assert pairs.loc[("a", "b"), ["n", "unjudged", "agreement", "kappa"]].tolist() == [4, 1, 0.5, 0]


def test_precision_and_recall_against_people():
    judged = conversations_of([U, U, U, S, S, S, None, S])
    [row] = agreement.against_people(judged, conversations_of([U, U, S, U, U, S, U])).to_dict("records")
    assert (row["n"], row["unjudged"], row["precision"], row["recall"]) == (6, 1, pytest.approx(2 / 3), 0.5)
