"""The test of whether confusion goes with similarity. Matrices are laid out as in `divergence`.

Some languages, English above all, draw confusion from everywhere, and some resemble many others. A test on the raw
matrices would take that for an explanation. So each matrix is first reduced to what is particular to a pair of
languages, and then the labels are permuted.
"""

from functools import lru_cache

import numpy as np

from babelwatch.explaining.divergence import column_shares, off_diagonal, smoothed, without_diagonal

ALPHA = 0.05

_FITTING_ROUNDS = 1000
_TOLERANCE = 1e-7
# Residuals this small are left over from fitting.
_NEGLIGIBLE = 1e-4
# Permutations are scored in blocks of about this many cells.
_BLOCK_CELLS = 2**18


def particular_confusion(confusion: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """A column counts by its `cases`, so that a language with few, and so with noisy shares, counts little."""
    return _residuals(column_shares(off_diagonal(confusion)) * cases)


def particular_similarity(similarity: np.ndarray) -> np.ndarray:
    return _residuals(smoothed(similarity))


def association(confusion: np.ndarray, similarity: np.ndarray, axis: int | None = None) -> np.ndarray:
    """The cosine of the particular parts, or of each of their columns; 0 where one has nothing particular."""
    lengths = np.linalg.norm(confusion, axis=axis) * np.linalg.norm(similarity, axis=axis)
    return np.clip((confusion * similarity).sum(axis=axis) / np.where(lengths > 0, lengths, 1), -1, 1)


def overall_p_value(confusion: np.ndarray, similarity: np.ndarray, permutations: int, seed: int) -> float:
    """The largest of three p-values: for shuffling the expected labels, the found labels, and both alike.

    Each shuffle alone is fooled by what it destroys. Moving one side counts fr-es and es-fr as two pieces of evidence,
    or four Romance languages that behave alike as four. Moving both scatters the languages that draw confusion.
    """
    shuffled = (
        _with_columns_shuffled(confusion, similarity, permutations, seed),
        _with_columns_shuffled(confusion.T, similarity.T, permutations, seed),
        _with_names_swapped(confusion, similarity, permutations, seed),
    )
    return float(max(_p_value(totals, (confusion * similarity).sum()) for totals in shuffled))


def p_value_by_column(confusion: np.ndarray, similarity: np.ndarray, permutations: int, seed: int) -> np.ndarray:
    """How often a column's association is as high when its found labels are shuffled."""
    found, alike = (np.ascontiguousarray(without_diagonal(side)) for side in (confusion, similarity))
    blocks = _blocks(len(found), permutations, seed, found.size)
    totals = [np.einsum("prc,rc->pc", alike.take(orders, axis=0), found) for orders in blocks]
    return _p_value(np.concatenate(totals), (found * alike).sum(axis=0))


def _residuals(table: np.ndarray) -> np.ndarray:
    """Pearson's residuals, scaled to length 1, from the table in which each language has one pull on all others.

    The empty diagonal rules out the usual product of the margins, so that table is fitted by iteration.
    """
    table = table / table.sum()
    count = table.shape[1]
    row_sums, column_sums = table.sum(axis=1), table.sum(axis=0)
    # If everything goes to or comes from one language, the fit is perfect, but only after endless rounds.
    if (row_sums[:count] + column_sums).max() > 1 - 1e-12:
        return np.zeros_like(table)
    pull = row_sums
    for _ in range(_FITTING_ROUNDS):
        scale = column_sums / (pull.sum() - pull[:count])
        reach = np.full(len(pull), scale.sum())
        reach[:count] -= scale
        earlier, pull = pull, row_sums / reach
        if np.abs(pull - earlier).max() < _TOLERANCE:
            break
    fitted = off_diagonal(np.outer(pull, scale))
    residuals = (table - fitted) / np.sqrt(np.where(fitted > 0, fitted, 1))
    length = np.linalg.norm(residuals)
    return residuals / length if length > _NEGLIGIBLE else np.zeros_like(table)


def _with_columns_shuffled(confusion: np.ndarray, similarity: np.ndarray, permutations: int, seed: int) -> np.ndarray:
    orders, inverses = _orders(confusion.shape[1], permutations, seed)
    whole = _sum_picked(confusion.T @ similarity, orders)
    # In each row one cell lands on the empty diagonal and one is left unmatched. They are matched with each other.
    own = np.arange(min(confusion.shape))
    return whole + (confusion[own, inverses[:, own]] * similarity[own, orders[:, own]]).sum(axis=1)


def _with_names_swapped(confusion: np.ndarray, similarity: np.ndarray, permutations: int, seed: int) -> np.ndarray:
    """An expected language takes its new name both as a column and as a row."""
    count = confusion.shape[1]
    found, alike = confusion[:count].ravel(), similarity[:count].ravel()
    with_the_rest = confusion[count:].T @ similarity[count:]
    totals = []
    for orders in _blocks(count, permutations, seed, count * count):
        cells = (orders[:, :, None] * count + orders[:, None, :]).reshape(len(orders), -1)
        totals.append(np.einsum("pc,c->p", alike.take(cells), found) + _sum_picked(with_the_rest, orders))
    return np.concatenate(totals)


def _sum_picked(products: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """For each order, the sum of one cell per row, in the column that the order names."""
    return products.take(orders + np.arange(len(products)) * len(products)).sum(axis=1)


def _blocks(count: int, permutations: int, seed: int, cells: int) -> list[np.ndarray]:
    orders, _ = _orders(count, permutations, seed)
    return np.array_split(orders, min(permutations, 1 + permutations * cells // _BLOCK_CELLS))


@lru_cache(maxsize=32)
def _orders(count: int, permutations: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Random orders of `count` things, and the orders that undo them."""
    orders = np.random.default_rng(seed).permuted(np.tile(np.arange(count), (permutations, 1)), axis=1)
    inverses = np.empty_like(orders)
    np.put_along_axis(inverses, orders, np.arange(count), axis=1)
    return orders, inverses


def _p_value(permuted: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """Ties count against the source, and so does the observed order itself."""
    return (1 + (permuted >= observed - 1e-9).sum(axis=0)) / (1 + len(permuted))
