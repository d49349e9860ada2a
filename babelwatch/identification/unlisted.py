"""Languages with no word list: Lingua and fastText say how they compare with those that have one."""

from functools import cache, lru_cache
from math import log10
from pathlib import Path
from typing import Any

import numpy as np

from babelwatch.identification.catalogue import BY_LINGUA, COLUMN, COLUMNS, LISTED, fasttext_tags
from babelwatch.identification.characters import SCRIPT
from babelwatch.identification.detectors import load_fasttext
from babelwatch.identification.word_costs import IMPOSSIBLE
from babelwatch.identification.words import Words
from babelwatch.languages import primary_subtag

RARE = 600
"""A word that costs more is hardly a word of that language."""

_ALWAYS_RIVAL = {"Latn": "en", "Cyrl": "ru", "Deva": "hi"}
_LINGUA_CODES = {"fil": "tl"}
_EXPLAINED = 0.7
_LINGUA_WEIGHT = 25
_MOST_FOR, _MOST_AGAINST = 200, 400
_SPREAD_WEIGHT = 0.4
_BENEFIT_OF_DOUBT = 30
_PLAUSIBLE = 0.002
_SURE, _SURE_WITHOUT_LINGUA = 0.5, 0.8


def rivals(words: Words, doubtful: np.ndarray, script: int) -> np.ndarray:
    """For each line the listed language that knows most of its words in the script, or -1 if none does."""
    counted = (words.script == script) & ~doubtful
    gaps = words.costs.gaps[words.entry, : len(LISTED)] * counted[:, None]
    likeliest = words.per_line(gaps).argmin(axis=1)
    gap = gaps[np.arange(len(gaps)), likeliest[words.line]]
    known = counted & (words.costs.best[words.entry] + gap < RARE) & (gap < 200)
    return np.where(words.per_line(known) > _EXPLAINED * words.per_line(counted), likeliest, -1)


def unlisted_gaps(words: Words, doubtful: np.ndarray, language: str, script: int, model: Path | None) -> np.ndarray:
    """How much more each word costs in the language than in its likeliest listed one; negative if less."""
    gaps = np.full(len(words.entry), IMPOSSIBLE, np.int16)
    own = np.flatnonzero(words.script == script)
    if not len(own):
        return gaps
    line_rival = rivals(words, doubtful, script)
    entry, rival = words.entry[own], line_rival[words.line[own]]
    if language in BY_LINGUA:
        pairs = zip(entry.tolist(), rival.tolist(), strict=True)
        against = np.array([_lingua_gap(words.vocabulary[word], language, column) for word, column in pairs])
    else:
        ruled_out = np.zeros(len(line_rival), bool)
        for line in np.flatnonzero(line_rival >= 0).tolist():
            ruled_out[line] = _rules_out(words.line_text(line), language, model)
        against = np.where(ruled_out[words.line[own]], _MOST_AGAINST, 0)
    # Spelling can't tell that a word is common in English and in no language besides.
    english = (words.costs.gaps[entry, COLUMN["en"]] == 0) & (words.costs.best[entry] < RARE)
    against = against + _SPREAD_WEIGHT * english * words.costs.stranger_gap[entry] - _BENEFIT_OF_DOUBT
    gaps[own] = against.clip(-_MOST_FOR, _MOST_AGAINST)
    return gaps


def unlisted_language(line: str, script: int, unknown_share: float, model: Path | None) -> str | None:
    """The language with no list that a line is clearly in, given the share of its words that its best list lacks."""
    (label,), (probability,) = load_fasttext(model).predict(line.lower())
    language = primary_subtag(fasttext_tags(model).get(label, "und"))
    if probability >= (_SURE if language in BY_LINGUA else _SURE_WITHOUT_LINGUA):
        return None if language in COLUMN or language in ("und", "bs") else language
    if unknown_share >= 0.6 and line.count(" ") >= 4:
        found = _trigram_detector(script).compute_language_confidence_values(line)[0]
        language = found.language.iso_code_639_1.name.lower()
        return language if language in BY_LINGUA and found.value >= _SURE_WITHOUT_LINGUA else None
    return None


def _rules_out(line: str, language: str, model: Path | None) -> bool:
    labels, _ = load_fasttext(model).predict(line.lower(), k=-1, threshold=_PLAUSIBLE)
    tags = fasttext_tags(model)
    return all(primary_subtag(tags.get(label, "")) != language for label in labels)


@lru_cache(maxsize=200_000)
def _lingua_gap(word: str, language: str, rival: int) -> float:
    always = _ALWAYS_RIVAL[BY_LINGUA[language]]
    detector = _detector(frozenset({language, always, COLUMNS[rival] if rival >= 0 else always}))
    confidences = {found.language: found.value for found in detector.compute_language_confidence_values(word)}
    # The last digits vary from call to call, with the order in which Lingua adds.
    own = round(confidences.pop(_lingua_language(language)), 6) + 0.005
    other = round(max(confidences.values()), 6) + 0.005
    # Lingua divides its evidence by the number of letters.
    return _LINGUA_WEIGHT * len(word) * log10(other / own)


@cache
def _detector(languages: frozenset[str]) -> Any:
    from lingua import LanguageDetectorBuilder

    return LanguageDetectorBuilder.from_languages(*map(_lingua_language, languages)).build()


@cache
def _trigram_detector(script: int) -> Any:
    """All of Lingua's languages in the script, by their trigrams alone: the full models would take a gigabyte."""
    from lingua import LanguageDetectorBuilder

    languages = [language for language, name in (LISTED | BY_LINGUA).items() if SCRIPT[name] == script]
    return LanguageDetectorBuilder.from_languages(*map(_lingua_language, languages)).with_low_accuracy_mode().build()


@cache
def _lingua_language(language: str) -> Any:
    from lingua import IsoCode639_1, Language

    return Language.from_iso_code_639_1(IsoCode639_1.from_str(_LINGUA_CODES.get(language, language)))
