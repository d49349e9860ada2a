"""One confusion matrix against one similarity source."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from babelwatch.explaining import divergence, permutation
from babelwatch.explaining.divergence import column_shares, off_diagonal, without_diagonal
from babelwatch.typology.codes import UNKNOWN

MIN_OCCURRENCES = 3
"""A pair of languages that is seen less often gives no cases. Beside English, two stray replies could pass the test."""
MIN_CASES = 5
"""How many cases an expected language needs to be scored."""
MIN_LANGUAGES = 5
"""Four have only 24 orders, too few to pass a test that is corrected for several sources."""

Figures = dict[str, Any]


@dataclass(frozen=True)
class Method:
    profile: str
    permutations: int
    seed: int


@dataclass(frozen=True)
class Confusion:
    """A square matrix: a row per found language, and a column per expected one, empty if it never was."""

    languages: np.ndarray
    values: np.ndarray
    cases: np.ndarray
    """The occurrences behind each value off the diagonal."""
    is_expected: np.ndarray

    @classmethod
    def from_cells(cls, cells: pd.DataFrame) -> "Confusion":
        expected, found = cells["expected"].to_numpy(dtype=str), cells["found"].to_numpy(dtype=str)
        languages, positions = np.unique(np.concatenate([found, expected]), return_inverse=True)
        values, cases = np.zeros((2, len(languages), len(languages)))
        places = positions[: len(cells)], positions[len(cells) :]
        values[places], cases[places] = cells["value"].to_numpy(), cells["occurrences"].to_numpy()
        whole = cls(languages, values, off_diagonal(cases) * (values > 0), np.isin(languages, expected))
        return whole.without([UNKNOWN])

    def without(self, languages: Collection[str]) -> "Confusion":
        kept = ~np.isin(self.languages, list(languages))
        both = np.ix_(kept, kept)
        return Confusion(self.languages[kept], self.values[both], self.cases[both], self.is_expected[kept])


@dataclass(frozen=True)
class Source:
    """A similarity matrix, laid out for many look-ups."""

    name: str
    signature: str
    positions: dict[str, int]
    values: np.ndarray

    @classmethod
    def from_matrix(cls, name: str, signature: str, matrix: pd.DataFrame) -> "Source":
        positions = {language: position for position, language in enumerate(matrix.index)}
        return cls(name, signature, positions, matrix.to_numpy(dtype=float).T)

    def between(self, languages: np.ndarray) -> np.ndarray:
        positions = [self.positions[language] for language in languages]
        return self.values[np.ix_(positions, positions)]

    def lacking(self, confusion: Confusion) -> list[str]:
        """The languages that it does not have, and as few more as leave no gap among the pairs that matter."""
        lacking = [language for language in confusion.languages.tolist() if language not in self.positions]
        rest = confusion.without(lacking)
        gaps = np.isnan(self.between(rest.languages)) & rest.is_expected
        while gaps.any():
            worst = np.argmax(gaps.sum(axis=0) + gaps.sum(axis=1))
            lacking.append(str(rest.languages[worst]))
            gaps[worst] = gaps[:, worst] = False
        return sorted(lacking)


@dataclass(frozen=True)
class Comparison:
    overall: Figures
    by_language: dict[str, Figures] = field(default_factory=dict)


def compare(confusion: Confusion, source: Source, method: Method, *, by_language: bool) -> Comparison:
    """The figures of `kl_scores`, but for those that depend on the other sources. The source has every language."""
    recurs = confusion.cases >= MIN_OCCURRENCES
    cases = (confusion.cases * recurs).sum(axis=0).astype(int)
    scored = np.flatnonzero(cases >= MIN_CASES)
    counts = {"languages": len(scored), "cases": int(cases.sum())}
    reason = _why_not(int(confusion.is_expected.sum()), len(scored))
    languages: dict[str, Figures] = {
        str(confusion.languages[at]): {
            "cases": cases[at],
            "reason": reason or f"too little confusion: {cases[at]} cases, and {MIN_CASES} are needed",
        }
        for at in np.flatnonzero(confusion.is_expected & by_language)
    }
    if reason:
        return Comparison({**counts, "reason": reason}, languages)

    order = np.concatenate([scored, np.flatnonzero(cases < MIN_CASES)])
    found = confusion.values[np.ix_(order, scored)]
    alike = source.between(confusion.languages[order])[:, : len(scored)]
    recurring = found * recurs[np.ix_(order, scored)]
    particular = permutation.particular_confusion(recurring, cases[scored]), permutation.particular_similarity(alike)
    columns = {
        "kl": divergence.kl_by_column(found, alike, method.profile),
        "kl_uniform": divergence.kl_by_column(found, np.ones_like(alike), method.profile),
        "zero_share": divergence.zero_share_by_column(found, alike),
    }
    pairs = without_diagonal(column_shares(off_diagonal(found))), without_diagonal(alike)
    overall = {
        **{name: values.mean() for name, values in columns.items()},
        "spearman": divergence.rank_correlation(*(side.reshape(-1, 1) for side in pairs))[0],
        "association": float(permutation.association(*particular)),
        "p_unadjusted": permutation.overall_p_value(*particular, method.permutations, method.seed),
    }
    if by_language:
        columns["spearman"] = divergence.rank_correlation(*pairs)
        columns["association"] = permutation.association(*particular, axis=0)
        columns["p_unadjusted"] = permutation.p_value_by_column(*particular, method.permutations, method.seed)
        for column, at in enumerate(scored):
            figures = {name: values[column] for name, values in columns.items()}
            languages[str(confusion.languages[at])] = {"cases": cases[at], **figures}
    return Comparison({**counts, **overall}, languages)


def _why_not(expected: int, scored: int) -> str | None:
    if expected < MIN_LANGUAGES:
        return f"too few languages: {expected} of the expected ones can be compared, and {MIN_LANGUAGES} are needed"
    if scored < MIN_LANGUAGES:
        return (
            f"too little confusion: {scored} of {expected} expected languages have {MIN_CASES} cases of a foreign "
            f"language, and {MIN_LANGUAGES} are needed"
        )
    return None
