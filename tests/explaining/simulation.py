"""Confusion with a known cause, among the benchmark's languages."""

from functools import cache

import numpy as np

from babelwatch.explaining.comparison import Confusion, Method, Source
from babelwatch.explaining.scores import score_matrix
from babelwatch.settings.typology import SimilaritySettings
from babelwatch.typology.sources import similarity_matrix

EXPECTED = ["ar", "de", "en", "es", "fr", "hi", "id", "it", "ja", "ko", "pt", "ru", "tr", "vi", "zh"]
LANGUAGES = np.array([*EXPECTED, "bg", "ca", "el", "fa", "fi", "hu", "pl", "ro", "th", "ur"])
COUNT = len(EXPECTED)
ENGLISH = EXPECTED.index("en")


@cache
def uriel_sources():
    sources = SimilaritySettings().all_sources.items()
    return [
        Source.from_matrix(name, "", similarity_matrix(own, LANGUAGES.tolist(), "default")) for name, own in sources
    ]


@cache
def similarity_of(name):
    """A pair that the source lacks gets its mean."""
    source = next(source for source in uriel_sources() if source.name == name)
    known = np.isin(LANGUAGES, list(source.positions))
    values = np.full((len(LANGUAGES), len(LANGUAGES)), np.nan)
    values[np.ix_(known, known)] = source.between(LANGUAGES[known])
    return np.nan_to_num(values, nan=np.nanmean(values))


def drawn(weights, random, cases):
    """Each expected language's `cases` confused replies go to the other languages in proportion to `weights`."""
    counts = np.zeros((len(LANGUAGES), len(LANGUAGES)))
    for column, size in enumerate(np.broadcast_to(cases, COUNT)):
        chances = weights[:, column] * (np.arange(len(LANGUAGES)) != column)
        if chances.sum():
            counts[:, column] = random.multinomial(size, chances / chances.sum())
    values = counts + 1000 * np.diag(np.arange(len(LANGUAGES)) < COUNT)
    return Confusion(LANGUAGES, values, counts, np.arange(len(LANGUAGES)) < COUNT)


def relabelled(confusion, random):
    return Confusion(random.permutation(LANGUAGES), confusion.values, confusion.cases, confusion.is_expected)


def with_pull(pull):
    return np.outer(pull, np.ones(len(LANGUAGES)))


def scored(confusion, seed, *, by_language=False):
    return score_matrix(confusion, uriel_sources(), Method("default", 199, seed), by_language=by_language)


def attributed(confusion, seed):
    return next((row["similarity"] for row in scored(confusion, seed).overall if row.get("attributed")), None)
