"""Every similarity source against a set of confusion matrices, as rows of the KL tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd

from babelwatch.explaining.comparison import Confusion, Figures, Method, Source, compare
from babelwatch.explaining.permutation import ALPHA
from babelwatch.statistics.multiplicity import holm
from babelwatch.tables.matrices import LEVELS, SETTINGS
from babelwatch.tables.similarity import WITHOUT_ENGLISH
from babelwatch.typology.square import from_pairs

_LEFT_OUT = {"": [], WITHOUT_ENGLISH: ["en"]}


@dataclass(frozen=True)
class Scores:
    overall: list[Figures] = field(default_factory=list)
    by_language: list[Figures] = field(default_factory=list)


def stored_sources(descriptions: pd.DataFrame, pairs: pd.DataFrame) -> list[Source]:
    """From the rows of `similarity_sources` and `similarity_matrices`."""
    by_source = dict(iter(pairs.groupby("similarity")))
    return [
        Source.from_matrix(name, signature, from_pairs(by_source[name]))
        for name, signature in descriptions[["similarity", "signature"]].to_numpy()
    ]


def score_matrices(
    cells: pd.DataFrame,
    sources: Sequence[Source],
    method: Method,
    *,
    settings: Sequence[str] = SETTINGS,
    by_language: bool = False,
) -> Scores:
    """A row for each source, level and setting, also where `cells` has no such matrix."""
    scores = Scores()
    matrices = dict(iter(cells.groupby(["level", "setting"])))
    for level, setting in product(LEVELS, settings):
        confusion = Confusion.from_cells(matrices.get((level, setting), cells[:0]))
        own = score_matrix(confusion, sources, method, by_language=by_language)
        scores.overall.extend({"level": level, "setting": setting, **row} for row in own.overall)
        scores.by_language.extend({"level": level, "setting": setting, **row} for row in own.by_language)
    return scores


def score_matrix(confusion: Confusion, sources: Sequence[Source], method: Method, *, by_language: bool) -> Scores:
    lacking = [source.lacking(confusion) for source in sources]
    tested = f"permutations:{method.permutations}|seed:{method.seed}"
    overall: list[Figures] = [
        {"similarity": source.name, "lacking": " ".join(lacks), "signature": f"{source.signature}|{tested}"}
        for source, lacks in zip(sources, lacking, strict=True)
    ]
    per_language: dict[tuple[str, str], Figures] = defaultdict(dict)
    for suffix, left_out in _LEFT_OUT.items():
        comparisons = [
            compare(confusion.without([*lacks, *left_out]), source, method, by_language=by_language)
            for source, lacks in zip(sources, lacking, strict=True)
        ]
        for row, figures in zip(overall, _ranked(_corrected([found.overall for found in comparisons])), strict=True):
            row |= _suffixed(figures, suffix)
        for language in confusion.languages[confusion.is_expected & by_language].tolist():
            absent = {"cases": 0, "reason": "English is left out" if language in left_out else "the source lacks it"}
            corrected = _corrected([found.by_language.get(language, absent) for found in comparisons])
            for source, figures in zip(sources, corrected, strict=True):
                per_language[source.name, language] |= _suffixed(figures, suffix)
    return Scores(overall, [{"similarity": key[0], "language": key[1], **row} for key, row in per_language.items()])


def _corrected(rows: list[Figures]) -> list[Figures]:
    p_values = holm(np.array([row.get("p_unadjusted", np.nan) for row in rows]))
    return [{**row, "p_value": p_value} for row, p_value in zip(rows, p_values, strict=True)]


def _ranked(rows: list[Figures]) -> list[Figures]:
    # Many sources reach the smallest p-value that the permutations can give, so it cannot order them.
    scored = [row for row in rows if "association" in row]
    for rank, row in enumerate(sorted(scored, key=lambda row: (row["p_value"] > ALPHA, -row["association"])), 1):
        row |= {"rank": rank, "attributed": bool(rank == 1 and row["p_value"] <= ALPHA)}
    return rows


def _suffixed(figures: Figures, suffix: str) -> Figures:
    return {f"{name}{suffix}": value for name, value in figures.items()}
