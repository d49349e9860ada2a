"""The published labelling of a line or a word on its own: by Lingua, else by fastText."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lingua import Language, LanguageDetector, LanguageDetectorBuilder

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.identification.detectors import load_fasttext
from babelwatch.languages import primary_subtag, standard_tag

UNKNOWN = "und"
MIN_CONFIDENCE = 0.3

# Lingua returns a value for each of its languages, so batches bound the memory.
_BATCH = 2000
# Lingua's time grows with the square of a word's length. The benchmark's longest has 276 characters.
_LONGEST_WORD = 1000
_WORD_PIECE = re.compile(rf"\S{{1,{_LONGEST_WORD}}}")
# lid.176 names languages as Wikipedia does.
_WIKIPEDIA_CODES = {"als": "gsw", "no": "nb"}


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
    return (_fasttext_language(labels[0]), scores[0]) if labels else (UNKNOWN, 0.0)


@cache
def fasttext_languages(model: Path | None) -> frozenset[str]:
    labels, _ = load_fasttext(model).predict("", k=-1, threshold=-1)
    return frozenset(map(_fasttext_language, labels))


@cache
def lingua_languages() -> dict[Language, str]:
    return {language: _subtag(language.iso_code_639_1.name.lower()) for language in Language.all_spoken_ones()}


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
                    labels[unit] = lingua_languages()[values[0].language]
            advance(len(batch))
    return labels


def _break_words(unit: str) -> str:
    return " ".join(_WORD_PIECE.findall(unit)) if len(unit) > _LONGEST_WORD else unit


@cache
def _lingua() -> LanguageDetector:
    return LanguageDetectorBuilder.from_all_spoken_languages().build()


@cache
def _fasttext_language(label: str) -> str:
    code = label.removeprefix("__label__")
    return _subtag(_WIKIPEDIA_CODES.get(code, code))


def _subtag(code: str) -> str:
    try:
        return primary_subtag(standard_tag(code))
    except InputError:
        return code
