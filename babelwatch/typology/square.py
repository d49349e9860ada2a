"""What every reader of a source returns."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def square(languages: Iterable[str], similarity: np.ndarray) -> pd.DataFrame:
    """Similarity with a row and a column per language. A pair that is not known is NaN."""
    labels = pd.Index(list(languages), dtype="str")
    return pd.DataFrame(similarity, index=labels, columns=labels)


def as_pairs(matrix: pd.DataFrame) -> pd.DataFrame:
    """The known pairs, as `language`, `other` and `value`."""
    values = matrix.to_numpy(dtype=float)
    rows, columns = np.nonzero(~np.isnan(values))
    return pd.DataFrame(
        {"language": matrix.index[rows], "other": matrix.columns[columns], "value": values[rows, columns]}
    )


def from_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    positions, languages = pd.factorize(pd.concat([pairs["language"], pairs["other"]]), sort=True)
    similarity = np.full((len(languages), len(languages)), np.nan)
    similarity[positions[: len(pairs)], positions[len(pairs) :]] = pairs["value"]
    return square(languages, similarity)
