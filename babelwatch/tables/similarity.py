"""The tables of how alike languages are, and of how well that explains confusion."""

import pandera.pandas as pandera

from babelwatch.tables.matrices import LEVEL, SETTING
from babelwatch.tables.table import BY_MODEL, BY_SIMILARITY, Table, count, flag, number, share, text

WITHOUT_ENGLISH = "_without_english"
"""Ends the name of each figure's twin, in which English is neither expected nor found."""

_SIMILARITY = text("The name of the similarity source")

SIMILARITY_MATRICES = Table(
    "similarity_matrices",
    "Per source, the similarity of each pair of the detectors' languages. A pair that it lacks has no row.",
    {
        "similarity": _SIMILARITY,
        "language": text("One language; the expected one where the source is not symmetric"),
        "other": text("The other language"),
        "value": number("Higher is more alike; at most 1, except in a user's own matrix", low=0),
    },
    key=["similarity", "language", "other"],
    partitioned_by=BY_SIMILARITY,
    per_profile=True,
)
SIMILARITY_SOURCES = Table(
    "similarity_sources",
    "Each similarity source's measure, licence, citation and gaps.",
    {
        "similarity": _SIMILARITY,
        "kind": text("The kind of source"),
        "measure": text("How two languages are compared"),
        "licence": text("The licence of the data, where known", nullable=True),
        "citation": text("Whom to cite, where known", nullable=True),
        "languages": count("How many of the detectors' languages it has"),
        "lacking": text("Those that it lacks, separated by spaces"),
        "signature": text("The profile and the version of the data"),
    },
    key=["similarity"],
    partitioned_by=BY_SIMILARITY,
    per_profile=True,
)


def _twice(columns: dict[str, pandera.Column]) -> dict[str, pandera.Column]:
    return columns | {f"{name}{WITHOUT_ENGLISH}": column for name, column in columns.items()}


_COMPARISON = {"similarity": _SIMILARITY, "level": LEVEL, "setting": SETTING}
_FIGURES = {
    "kl": number("KL divergence of confusion from similarity; lower is closer", low=0),
    "kl_uniform": number("The same for a source that calls all languages equally alike", low=0),
    "p_value": share("Of the permutation test of association, with Holm's correction for the number of sources"),
    "p_unadjusted": share("The same before that correction"),
    "association": number("Correlation of confusion and similarity, beyond each language's pull", low=-1, high=1),
    "zero_share": share("The share of confusion that falls on zero similarity"),
    "spearman": number("Rank correlation of confusion and similarity off the diagonal", low=-1, high=1),
    "cases": count("How often a reply holds a foreign language, in pairs that the source has and that recur"),
    "reason": text("Why there are no figures; null where there are", nullable=True),
}
_SCORES = {
    **_twice(
        {
            **_FIGURES,
            "languages": count("Expected languages with enough confusion to be scored"),
            "rank": count("1 for the best source: those that pass the test first, then by association", nullable=True),
            "attributed": flag("Whether this is the best source and its p_value is at most 0.05", nullable=True),
        }
    ),
    "lacking": text("Expected or found languages that the source lacks, separated by spaces"),
    "signature": text("The profile, the source's version, the number of permutations and the seed"),
}

KL_SCORES = Table(
    "kl_scores",
    "How well each similarity source explains the confusion in all models' replies.",
    {**_COMPARISON, **_SCORES},
    key=list(_COMPARISON),
    per_profile=True,
)
KL_LANGUAGES = Table(
    "kl_languages",
    "The figures of kl_scores for each expected language.",
    {**_COMPARISON, "language": text("The expected language"), **_twice(_FIGURES)},
    key=[*_COMPARISON, "language"],
    per_profile=True,
)
KL_MODELS = Table(
    "kl_models",
    "The figures of kl_scores for each model alone, in the setting all.",
    {"model": text("The model"), **_COMPARISON, **_SCORES},
    key=["model", *_COMPARISON],
    partitioned_by=BY_MODEL,
    per_profile=True,
)
KL_INVERSION = Table(
    "kl_inversion",
    "The figures of kl_scores for each inversion experiment.",
    {"experiment": text("The inversion experiment"), **_COMPARISON, **_SCORES},
    key=["experiment", *_COMPARISON],
    per_profile=True,
)
KL_INVERSION_LANGUAGES = Table(
    "kl_inversion_languages",
    "The figures of kl_inversion for each eval language.",
    {
        "experiment": text("The inversion experiment"),
        **_COMPARISON,
        "language": text("The eval language"),
        **_twice(_FIGURES),
    },
    key=["experiment", *_COMPARISON, "language"],
    per_profile=True,
)
