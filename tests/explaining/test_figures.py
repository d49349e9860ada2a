"""Matrices and their figures, on cases that are small enough to work out on paper."""

import json
from math import log, nan

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from babelwatch.explaining import divergence, permutation
from babelwatch.explaining.comparison import Confusion, Method, Source
from babelwatch.explaining.matrices import pool_models, reply_matrices
from babelwatch.explaining.scores import score_matrix
from babelwatch.settings.root import Settings
from babelwatch.statistics.multiplicity import holm
from babelwatch.typology.square import square

# One expected language, in the first row, and three others.
CONFUSION = np.array([[0.6], [0.3], [0.1], [0]])
SIMILARITY = np.array([[1], [0.5], [0], [0.25]])


def replies(*rows):
    frame = pd.DataFrame(rows, columns=["model", "task", "language", "line_shares"])
    shares = [own and json.dumps(own) for own in frame["line_shares"]]
    return frame.assign(line_shares=shares, word_shares=None, suite="s", latest=True)


REPLIES = replies(
    ("a", "monolingual", "pt-BR", {"pt": 1.0}),
    ("a", "monolingual", "pt", {"pt": 0.5, "es": 0.5}),
    ("a", "monolingual", "pt", None),
    ("a", "crosslingual", "pt", {"en": 0.75, "es": 0.25}),
    ("b", "chat", "pt", {"pt": 1.0}),
)


def column(matrices, setting):
    return matrices[matrices["setting"] == setting].set_index("found")["value"].to_dict()


def test_the_default_matrix_is_the_mean_share_over_scored_replies():
    matrices = reply_matrices(REPLIES, "default", Settings())
    assert column(matrices, "monolingual") == {"pt": 0.75, "es": 0.25}
    pooled = pool_models(matrices, "default")
    assert column(pooled, "all") == {"pt": 2.5 / 4, "es": 0.75 / 4, "en": 0.75 / 4}
    spanish = pooled.set_index(["setting", "found"]).loc["all", "es"]
    assert (spanish["replies"], spanish["occurrences"]) == (4, 2)


def test_the_published_matrix_is_the_mean_term_over_occurrences():
    pooled = pool_models(reply_matrices(REPLIES, "paper", Settings()), "paper")
    expected = {"pt": -0.5 * log(0.5) / 3, "es": (-0.5 * log(0.5) - 0.25 * log(0.25)) / 2, "en": -0.25 * log(0.75)}
    assert column(pooled, "all") == pytest.approx(expected)


def test_allowed_languages_and_older_snapshots_are_not_confusion():
    rows = REPLIES.assign(latest=REPLIES["task"] == "crosslingual")
    matrices = reply_matrices(rows, "default", Settings(detection={"allowed_languages": ["es"]}))
    assert column(matrices, "all") == {"pt": 0.25, "en": 0.75}


def test_default_kl_leaves_out_the_diagonal_and_smooths_zeros():
    smoothed = np.array([0.5025, 0.0025, 0.2525]) / 0.7575
    expected = 0.75 * log(0.75 / smoothed[0]) + 0.25 * log(0.25 / smoothed[1])
    assert divergence.kl_by_column(CONFUSION, SIMILARITY, "default") == pytest.approx([expected])
    uniform = 0.75 * log(0.75 * 3) + 0.25 * log(0.25 * 3)
    assert divergence.kl_by_column(CONFUSION, np.ones((4, 1)), "default") == pytest.approx([uniform])
    assert divergence.zero_share_by_column(CONFUSION, SIMILARITY) == pytest.approx([0.25])


def test_published_kl_keeps_only_rows_with_confusion():
    expected = 0.6 * log(0.6 / (2 / 3)) + 0.3 * log(0.3 / (1 / 3)) + 0.1 * log(0.1 / 1e-10)
    assert divergence.kl_by_column(CONFUSION, SIMILARITY, "paper") == pytest.approx([expected])


def test_rank_correlation_is_spearmans_with_ties():
    first, second = np.random.default_rng(0).integers(4, size=(2, 6, 5)).astype(float)
    expected = [spearmanr(*columns)[0] for columns in zip(first.T, second.T, strict=True)]
    assert divergence.rank_correlation(first, second) == pytest.approx(expected)
    assert np.isnan(divergence.rank_correlation(first, np.ones_like(first))).all()


def test_holms_correction():
    adjusted = holm(np.array([0.04, nan, 0.01, 0.03, 0.9]))
    assert adjusted == pytest.approx([0.09, nan, 0.04, 0.09, 0.9], nan_ok=True)


def test_a_pull_that_is_the_same_on_every_language_is_nothing_particular():
    confusion = np.outer([5, 3, 1, 1, 8, 0], [1, 2, 3, 4])
    assert not permutation.particular_confusion(confusion, np.array([10, 20, 500, 40])).any()


def test_association_of_four_languages_in_couples():
    # In each column the residuals are (2, -1, -1) times a constant, with the 2 at the partner.
    couples, other_couples = np.eye(4)[[1, 0, 3, 2]], np.eye(4)[[2, 3, 0, 1]]
    confusion = permutation.particular_confusion(couples, np.full(4, 10))
    for similarity, expected in ((couples, 1), (other_couples, -3 / 6), (np.ones((4, 4)), 0)):
        particular = permutation.particular_similarity(similarity)
        assert permutation.association(confusion, particular) == pytest.approx(expected)
    # Of the 24 ways to rename the languages, 8 keep the couples together.
    same = permutation.particular_similarity(couples)
    assert permutation.overall_p_value(confusion, same, 9999, 0) == pytest.approx(8 / 24, abs=0.02)


def test_unknown_text_is_no_language_and_the_diagonal_no_case():
    cells = pd.DataFrame({"expected": "fr", "found": ["fr", "und", "nan"], "value": 0.25, "occurrences": [9, 8, 7]})
    confusion = Confusion.from_cells(cells)
    assert (confusion.languages.tolist(), confusion.cases.tolist()) == (["fr", "nan"], [[0, 0], [7, 0]])


LANGUAGES = np.array(["de", "es", "fr", "it", "ja", "ko", "zh"])


def scores_of(cases, similarity, languages=LANGUAGES, profile="default"):
    confusion = Confusion(LANGUAGES, cases, cases * (1 - np.eye(7)), cases.any(axis=0))
    source = Source.from_matrix("own", "", square(languages, similarity))
    return score_matrix(confusion, [source], Method(profile, 999, 0), by_language=True)


def test_a_source_that_is_not_symmetric_is_read_from_the_expected_language():
    similarity = np.random.default_rng(0).uniform(0.1, 1, (7, 7))
    [row] = scores_of(100 * similarity.T, similarity).overall
    assert row["kl"] < 1e-4 < row["kl_uniform"]
    assert row["spearman"] > 0.9 and row["association"] > 0.99 and row["attributed"]


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_the_score_is_the_mean_over_all_languages_with_the_worst_kept(profile):
    cases, similarity = np.random.default_rng(0).uniform(0.1, 1, (2, 7, 7))
    scores = scores_of(100 * cases, similarity, profile=profile)
    by_language = [row["kl"] for row in scores.by_language]
    assert by_language == pytest.approx(divergence.kl_by_column(cases, similarity.T, profile))
    assert scores.overall[0]["kl"] == pytest.approx(np.mean(by_language))


def test_gaps_are_reported_and_never_filled():
    similarity = np.random.default_rng(0).uniform(0.1, 1, (6, 6))
    cases = np.full((7, 7), 10.0)
    cases[:6, :6] = 100 * similarity.T
    similarity[0, 1:3] = nan
    scores = scores_of(cases, similarity, LANGUAGES[:6])
    [row] = scores.overall
    assert (row["lacking"], row["languages"], row["zero_share"]) == ("de zh", 5, 0)
    assert [row["language"] for row in scores.by_language if row.get("reason") == "the source lacks it"] == ["de", "zh"]


@pytest.mark.parametrize(
    ("columns", "reason"),
    [([9, 9, 9, 9, 0, 0, 0], "too few languages: 4"), ([9, 9, 9, 9, 0.5, 0.5, 0.5], "too little")],
)
def test_too_little_gives_a_reason_and_no_number(columns, reason):
    scores = scores_of(np.outer(np.ones(7), columns), np.eye(7))
    for row in (*scores.overall, *scores.by_language[:4]):
        assert row["reason"].startswith(reason)
        assert np.isnan(row["p_value"]) and not {"kl", "rank", "attributed"} & row.keys()
