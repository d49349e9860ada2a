"""KL divergence and the figures that stand beside it.

Matrices here have a row per found language and a column per expected one. The expected languages are also the first
rows, in the same order, so the diagonal holds the replies that are in the right language.
"""

import numpy as np

SMOOTHING = 0.01
"""The share of the mean similarity that is added to every pair, so that confusion on a zero costs a finite amount."""
_PUBLISHED_EPSILON = 1e-10


def off_diagonal(matrix: np.ndarray) -> np.ndarray:
    return matrix * (1 - np.eye(*matrix.shape))


def without_diagonal(matrix: np.ndarray) -> np.ndarray:
    """One row shorter: each column closes up over its own language."""
    rows, columns = matrix.shape
    return matrix.T[~np.eye(columns, rows, dtype=bool)].reshape(columns, rows - 1).T


def column_shares(matrix: np.ndarray) -> np.ndarray:
    sums = matrix.sum(axis=0)
    return matrix / np.where(sums > 0, sums, 1)


def smoothed(similarity: np.ndarray) -> np.ndarray:
    """Each column's similarities to the other languages, as shares above zero."""
    return column_shares(off_diagonal(similarity + (SMOOTHING * without_diagonal(similarity).mean() or 1)))


def kl_by_column(confusion: np.ndarray, similarity: np.ndarray, profile: str) -> np.ndarray:
    if profile == "paper":
        kept = confusion > 0
        found = column_shares(confusion) + _PUBLISHED_EPSILON
        alike = column_shares(similarity * kept) + _PUBLISHED_EPSILON
    else:
        found, alike = column_shares(off_diagonal(confusion)), smoothed(similarity)
        kept = found > 0
    ratios = np.divide(found, alike, out=np.ones_like(found), where=kept)
    # Rounding can leave an exact match a hair below zero.
    return np.maximum((found * np.log(ratios)).sum(axis=0), 0)


def zero_share_by_column(confusion: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    return np.minimum((column_shares(off_diagonal(confusion)) * (similarity == 0)).sum(axis=0), 1)


def rank_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's, of each column. NaN where one side is constant."""
    left, right = _centred_ranks(first), _centred_ranks(second)
    spread = np.sqrt((left**2).sum(axis=0) * (right**2).sum(axis=0))
    return np.clip((left * right).sum(axis=0) / np.where(spread > 0, spread, np.nan), -1, 1)


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    # Equal values that were summed in another order must still tie.
    rounded = values.round(12)
    ordered = np.sort(rounded, axis=0)
    doubled = [
        own.searchsorted(column, "left") + own.searchsorted(column, "right")
        for own, column in zip(ordered.T, rounded.T, strict=True)
    ]
    return (np.transpose(doubled) - len(values)) / 2
