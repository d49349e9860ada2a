"""Each measure on a case that is small enough to work out on paper."""

from math import nan, sqrt

import numpy as np
import pytest

from babelwatch.typology import measures
from babelwatch.typology.colexification import colexified


def test_cosine_uses_only_the_features_known_for_both():
    similarity = measures.cosine(np.array([[1, 1, 0, 1], [1, 0, 0, nan], [nan, nan, nan, 1]]))
    assert similarity[0, 1] == similarity[1, 0] == pytest.approx(1 / sqrt(2))
    assert similarity[0, 2] == pytest.approx(1)
    assert np.isnan(similarity[1, 2])


def test_angular_similarity_is_linear_in_the_angle():
    assert measures.angular(np.array([1, 1 / sqrt(2), 0.5, 0])) == pytest.approx([1, 1 / 2, 1 / 3, 0])


def test_agreement_takes_values_as_categories():
    similarity = measures.agreement(np.array([[1, 2, 7, 4], [1, 3, 1, nan], [nan, nan, nan, 5]]))
    assert similarity[0].tolist() == pytest.approx([1, 1 / 3, 0])
    assert np.isnan(similarity[1, 2])


def test_closeness_follows_the_great_circle():
    places = np.array([[0, 170], [0, -100], [90, 0], [0, -10], [30, 170]])
    assert measures.closeness(places)[0].tolist() == pytest.approx([1, 1 / 2, 1 / 2, 0, 5 / 6], abs=1e-7)


def test_jaccard_is_shared_over_all():
    assert measures.jaccard([{1, 2, 3}, {2, 3, 4, 5}, {6}]).tolist() == [[1, 0.4, 0], [0.4, 1, 0], [0, 0, 1]]


def test_meanings_that_share_a_word_are_colexified():
    senses = [("tree", "a"), ("wood", "a"), ("forest", "a"), ("tree", "b"), ("tree", "b"), ("hand", "c")]
    assert colexified(senses) == {("forest", "tree"), ("forest", "wood"), ("tree", "wood")}
