"""The published labelling of a line or a word on its own: by Lingua, else by fastText."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lingua import Language, LanguageDetector, LanguageDetectorBuilder

from babelwatch import progress
from babelwatch.identification.catalogue import fasttext_tags
from babelwatch.identification.detectors import load_fasttext
from babelwatch.languages import primary_subtag, standard_tag

UNKNOWN = "und"
MIN_CONFIDENCE = 0.3

# Lingua returns a value for each of its languages, so batches bound the memory.
_BATCH = 2000
# Lingua's time grows with the square of a word's length. The benchmark's longest has 276 characters.
_LONGEST_WORD = 1000
_WORD_PIECE = re.compile(rf"\S{{1,{_LONGEST_WORD}}}")


def identify(units: Iterable[str], model: Path | None, description: str) -> dict[str, str]:
    """The language of each distinct unit."""
    distinct = list(dict.fromkeys(units))
    # Lingua ignores letter case; fastText does not.
    by_lingua = _confident_lingua_labels(list(dict.fromkeys(unit.lower() for unit in distinct)), description)
    labels = {}
    for unit in distinct:
        language = by_lingua.get(unit.lower())
        if language is None:
            guess, score = fasttext_guess(unit, model)
            language = guess if score >= MIN_CONFIDENCE else UNKNOWN
        labels[unit] = language
    return labels


def fasttext_guess(unit: str, model: Path | None) -> tuple[str, float]:
    labels, scores = load_fasttext(model).predict(unit)
    return (primary_subtag(fasttext_tags(model).get(labels[0], UNKNOWN)), scores[0]) if labels else (UNKNOWN, 0.0)


@cache
def fasttext_languages(model: Path | None) -> frozenset[str]:
    return frozenset(map(primary_subtag, fasttext_tags(model).values()))


def detector_label(tag: str) -> str:
    """What the detectors call an expected language."""
    language = primary_subtag(tag)
    return "nb" if language == "no" else language


def _confident_lingua_labels(units: list[str], description: str) -> dict[str, str]:
    labels = {}
    with progress.task(description, len(units)) as advance:
        for first in range(0, len(units), _BATCH):
            batch = units[first : first + _BATCH]
            answers = _lingua().compute_language_confidence_values_in_parallel([_break_words(unit) for unit in batch])
            for unit, values in zip(batch, answers, strict=True):
                if values[0].value >= MIN_CONFIDENCE:
                    labels[unit] = _lingua_label(values[0].language)
            advance(len(batch))
    return labels


def _break_words(unit: str) -> str:
    return " ".join(_WORD_PIECE.findall(unit)) if len(unit) > _LONGEST_WORD else unit


@cache
def _lingua() -> LanguageDetector:
    return LanguageDetectorBuilder.from_all_spoken_languages().build()


@cache
def _lingua_label(language: Language) -> str:
    return standard_tag(language.iso_code_639_1.name.lower())
