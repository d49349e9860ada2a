"""Similarity of every pair of languages. A language is a row; what is not known is NaN, in and out."""

from collections.abc import Sequence, Set
from itertools import combinations

import numpy as np

MIN_COVERAGE = 0.25
"""The share of a source's features that a language needs."""
MIN_COLEXIFICATIONS = 3


def cosine(vectors: np.ndarray) -> np.ndarray:
    """Over the features known for both."""
    known = (~np.isnan(vectors)).astype(float)
    values = np.nan_to_num(vectors.astype(float))
    squares = _products(values**2, known)
    return np.clip(_ratio(_products(values, values), np.sqrt(squares * squares.T)), -1, 1)


def angular(cosines: np.ndarray) -> np.ndarray:
    """1 for the same direction and 0 for a right angle."""
    return np.maximum(1 - 2 / np.pi * np.arccos(cosines), 0)


def agreement(categories: np.ndarray) -> np.ndarray:
    """The share of the features known for both that have the same value."""
    known = (~np.isnan(categories)).astype(float)
    equal = np.array([(categories == row).sum(axis=1) for row in categories]).reshape(len(known), len(known))
    return _ratio(equal, _products(known, known))


def closeness(degrees: np.ndarray) -> np.ndarray:
    """1 - great-circle distance / half the circumference, for rows of latitude and longitude."""
    latitude, longitude = np.radians(degrees).T
    points = np.stack([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)])
    return 1 - np.arccos(np.clip(points.T @ points, -1, 1)) / np.pi


def jaccard(sets: Sequence[Set]) -> np.ndarray:
    similarity = np.eye(len(sets))
    for first, second in combinations(range(len(sets)), 2):
        shared = len(sets[first] & sets[second])
        similarity[first, second] = similarity[second, first] = shared / (len(sets[first]) + len(sets[second]) - shared)
    return similarity


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(below.shape, np.nan), where=below > 0)


def _products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # `@` would start threads whose idling costs more than the whole product.
    return np.einsum("if,jf->ij", first, second)
