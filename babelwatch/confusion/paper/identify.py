"""The published labelling of a line or a word on its own: by Lingua, else by fastText."""

import re
import unicodedata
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
# Where three or more scripts meet, Lingua breaks ties at random. Such a unit is asked about this often,
# and the answer that sorts last is kept, so that a rerun gives the same label.
_DRAWS = 20
_JAPANESE = {"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA"}


def identify(units: Iterable[str], model: Path | None, description: str) -> dict[str, str]:
    """The language of each distinct unit."""
    distinct = list(dict.fromkeys(units))
    # Lingua ignores letter case; fastText does not.
    by_lingua = _lingua_labels(list(dict.fromkeys(unit.lower() for unit in distinct)), description)
    labels = {}
    for unit in distinct:
        language = by_lingua[unit.lower()]
        if language == UNKNOWN:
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


def _lingua_labels(units: list[str], description: str) -> dict[str, str]:
    asked = [unit for unit in units for _ in range(_DRAWS if _may_tie(unit) else 1)]
    labels: dict[str, str] = {}
    with progress.task(description, len(asked)) as advance:
        for first in range(0, len(asked), _BATCH):
            batch = asked[first : first + _BATCH]
            answers = _lingua().compute_language_confidence_values_in_parallel([_break_words(unit) for unit in batch])
            for unit, values in zip(batch, answers, strict=True):
                best = values[0]
                label = _lingua_label(best.language) if best.value >= MIN_CONFIDENCE else UNKNOWN
                labels[unit] = max(label, labels.get(unit, label))
            advance(len(batch))
    return labels


def _may_tie(unit: str) -> bool:
    scripts = set(map(_script, filter(str.isalpha, set(unit))))
    return len(scripts) >= 3 and not scripts <= _JAPANESE


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _break_words(unit: str) -> str:
    return " ".join(_WORD_PIECE.findall(unit)) if len(unit) > _LONGEST_WORD else unit


@cache
def _lingua() -> LanguageDetector:
    return LanguageDetectorBuilder.from_all_spoken_languages().build()


@cache
def _lingua_label(language: Language) -> str:
    return standard_tag(language.iso_code_639_1.name.lower())
