"""Allowing for many tests."""

import numpy as np


def weighted_holm(p_values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """P-values corrected so that the chance of any false finding stays within the level that they are held to.

    Each test gets a share of that level in proportion to its weight, and one that is significant passes its share on.
    A test with no weight gets 1.
    """
    corrected = np.ones(len(p_values))
    tested = np.flatnonzero(weights > 0)
    order = tested[np.argsort(p_values[tested] / weights[tested], kind="stable")]
    remaining = np.cumsum(weights[order][::-1])[::-1]
    corrected[order] = np.maximum.accumulate(p_values[order] * remaining / weights[order]).clip(max=1)
    return corrected


def holm(p_values: np.ndarray) -> np.ndarray:
    """The same with equal weights, NaN aside. It holds however the tests depend on each other."""
    tested = ~np.isnan(p_values)
    return np.where(tested, weighted_holm(p_values, tested.astype(float)), np.nan)
