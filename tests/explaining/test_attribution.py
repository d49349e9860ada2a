"""The test names the source that confusion was made from, and otherwise says no."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from babelwatch.explaining.comparison import MIN_OCCURRENCES, Confusion
from babelwatch.explaining.permutation import ALPHA
from babelwatch.settings.typology import BUNDLED_KINDS
from tests.explaining.simulation import (
    COUNT,
    ENGLISH,
    EXPECTED,
    LANGUAGES,
    attributed,
    drawn,
    relabelled,
    scored,
    similarity_of,
    with_pull,
)

SEEDS = 100
ROMANCE = ["es", "fr", "it", "pt"]


def pull_of(languages, strength=1.0):
    return with_pull(strength * np.isin(LANGUAGES, languages))


def uneven_sizes(random):
    return np.exp(random.uniform(2, 7, COUNT)).astype(int)


def within_families(random):
    """The most clustered kind of confusion, and so the hardest to see through once shuffled."""
    return drawn(similarity_of("genetic") + 0.02, random, 300)


def rearranged(confusion, rows, columns):
    cases = confusion.cases[np.ix_(rows, columns)] * (1 - np.eye(len(LANGUAGES)))
    return Confusion(LANGUAGES, cases, cases, confusion.is_expected)


def all_labels_shuffled(random):
    return relabelled(within_families(random), random)


def expected_labels_shuffled(random):
    everything = np.arange(len(LANGUAGES))
    return rearranged(within_families(random), everything, [*random.permutation(COUNT), *everything[COUNT:]])


def found_labels_shuffled(random):
    return rearranged(within_families(random), random.permutation(len(LANGUAGES)), np.arange(len(LANGUAGES)))


def mostly_english(random):
    return drawn(pull_of(["en"], 450) + 1, random, uneven_sizes(random))


def european_languages_draw_all_and_are_rarely_confused(random):
    sizes = np.where(np.isin(EXPECTED, ["de", "en", *ROMANCE]), 10, 2000)
    return drawn(pull_of(["en", *ROMANCE], 30) + 1, random, sizes)


@pytest.mark.parametrize(
    "make",
    [
        all_labels_shuffled,
        expected_labels_shuffled,
        found_labels_shuffled,
        mostly_english,
        european_languages_draw_all_and_are_rarely_confused,
    ],
)
def test_confusion_that_ignores_similarity_is_attributed_no_more_than_by_chance(make):
    outcomes = [scored(make(np.random.default_rng(seed)), seed).overall for seed in range(SEEDS)]
    assert all("p_value" in row and row["p_value"] > 0 for rows in outcomes for row in rows)
    for column in ("attributed", "attributed_without_english"):
        mistakes = sum(any(row.get(column) for row in rows) for rows in outcomes)
        assert mistakes <= binom.ppf(0.9, SEEDS, ALPHA)


@pytest.mark.parametrize("english_goes_to", [[], ["fr"], ROMANCE])
def test_confusion_that_only_goes_to_english_is_never_attributed(english_goes_to):
    weights = pull_of(["en"])
    weights[np.isin(LANGUAGES, english_goes_to), ENGLISH] = 1
    for seed in range(20):
        random = np.random.default_rng(seed)
        for row in scored(drawn(weights, random, uneven_sizes(random)), seed).overall:
            assert (row["p_value"], row["attributed"]) == (1, False)
            assert row["reason_without_english"].startswith("too little confusion")
            assert "kl_without_english" not in row


@pytest.mark.parametrize("source", BUNDLED_KINDS)
def test_confusion_made_from_a_source_is_attributed_to_it(source):
    in_proportion = similarity_of(source)
    beside_english = in_proportion**4 * (pull_of(["en"], 50) + 1)
    for weights, cases in ((in_proportion, 3000), (beside_english, 1000)):
        assert {attributed(drawn(weights, np.random.default_rng(seed), cases), seed) for seed in range(10)} == {source}


def test_a_single_language_is_tested_at_the_stated_level():
    shuffles = (found_labels_shuffled(np.random.default_rng(seed)) for seed in range(20))
    rows = [row for seed, made in enumerate(shuffles) for row in scored(made, seed, by_language=True).by_language]
    assert 0.02 < np.mean([row["p_unadjusted"] <= ALPHA for row in rows if "p_unadjusted" in row]) < 0.08

    made = drawn(similarity_of("syntactic"), np.random.default_rng(0), 5000)
    rows = scored(made, 0, by_language=True).by_language
    assert all(row["p_value"] <= ALPHA for row in rows if row["similarity"] == "syntactic")


def test_the_seed_decides_the_p_values():
    confusion = mostly_english(np.random.default_rng(0))
    first, again, other = ([row["p_unadjusted"] for row in scored(confusion, seed).overall] for seed in (1, 1, 2))
    assert first == again != other


def test_two_stray_replies_beside_english_are_no_finding():
    into_english = {("en", language): 12 for language in ("de", "es", "fr", "ko", "ru", "zh")}
    strays = {("fr", "es"): 1, ("pt", "es"): 1, ("id", "ko"): 1, ("vi", "zh"): 2}
    cells = pd.DataFrame([(*pair, count) for pair, count in (into_english | strays).items()])
    cells = cells.set_axis(["found", "expected", "occurrences"], axis=1).assign(value=cells[2] / 32)
    assert [(row["p_value"], row["cases"]) for row in scored(Confusion.from_cells(cells), 0).overall] == [(1, 72)] * 5


def test_the_p_value_allows_for_the_sources_tried_and_english_leaves_both_sides():
    confusion = within_families(np.random.default_rng(0))
    best = next(row for row in scored(confusion, 0).overall if row["attributed"])
    assert (best["p_unadjusted"], best["p_value"]) == pytest.approx((1 / 200, 5 / 200))
    assert (best["languages"], best["languages_without_english"]) == (COUNT, COUNT - 1)
    cases = confusion.cases * (confusion.cases >= MIN_OCCURRENCES)
    assert best["cases"] - best["cases_without_english"] == cases[ENGLISH].sum() + cases[:, ENGLISH].sum()
