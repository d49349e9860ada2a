"""Word costs in an accepted language that has no word list, from how it compares with those that have one."""

from functools import lru_cache
from math import log10
from pathlib import Path

import numpy as np

from babelwatch.identification import lingua_models
from babelwatch.identification.catalogue import BY_LINGUA, COLUMN, COLUMNS, LISTED
from babelwatch.identification.characters import SCRIPT
from babelwatch.identification.second_opinion import rules_out
from babelwatch.identification.word_costs import IMPOSSIBLE, RARE
from babelwatch.identification.words import Words

_ALWAYS_RIVAL = {"Latn": "en", "Cyrl": "ru", "Deva": "hi"}
_EXPLAINED, _EXPLAINED_WITHOUT_LINGUA = 0.7, 0.85
_LINGUA_WEIGHT = 25
_MOST_FOR, _MOST_AGAINST = 200, 400
_RULED_OUT = 200
_SPREAD_WEIGHT, _SPREAD_WEIGHT_WITHOUT_LINGUA = 0.5, 0.65
_OTHER_SPREAD_WEIGHT, _FREQUENCY_WEIGHT, _COMMON = 0.4, 0.12, 500
_BENEFIT_OF_DOUBT = 30


def unlisted_gaps(words: Words, doubtful: np.ndarray, language: str, script: int, model: Path | None) -> np.ndarray:
    """How much more each word costs in the language than in its likeliest listed one; negative if less."""
    gaps = np.full(len(words.entry), IMPOSSIBLE, np.int16)
    own = np.flatnonzero(words.script == script)
    rivals = _rivals(words, doubtful, script, _EXPLAINED if language in BY_LINGUA else _EXPLAINED_WITHOUT_LINGUA)
    ruled_out = np.zeros(len(rivals), bool)
    for number in np.flatnonzero(rivals >= 0).tolist():
        ruled_out[number] = rules_out(words.line_text(number), language, COLUMNS[rivals[number]], model)
    entry, line = words.entry[own], words.line[own]
    # Spelling can't tell that a word is common in English and in no language besides.
    english = (words.costs.gaps[entry, COLUMN["en"]] == 0) & (words.costs.best[entry] < RARE)
    against = english * words.costs.stranger_gap[entry]
    if language in BY_LINGUA:
        pairs = zip(entry.tolist(), rivals[line].tolist(), strict=True)
        by_lingua = np.array([_lingua_gap(words.vocabulary[word], language, rival) for word, rival in pairs])
        against = _SPREAD_WEIGHT * against + by_lingua
        # The same holds for another language, unless it is a relative that shares the line's words.
        best, spread = words.costs.best[entry], words.costs.stranger_gap[entry]
        elsewhere = ~english & (best < _COMMON) & (rivals[line] < 0) & (script == SCRIPT["Latn"])
        against += elsewhere * (_OTHER_SPREAD_WEIGHT * spread + _FREQUENCY_WEIGHT * (RARE - best))
    else:
        against = _SPREAD_WEIGHT_WITHOUT_LINGUA * against
    gaps[own] = (against + _RULED_OUT * ruled_out[line] - _BENEFIT_OF_DOUBT).clip(-_MOST_FOR, _MOST_AGAINST)
    return gaps


def _rivals(words: Words, doubtful: np.ndarray, script: int, share: float) -> np.ndarray:
    """For each line the listed language that knows that share of its words in the script, or -1 if none does."""
    counted = (words.script == script) & ~doubtful
    gaps = words.costs.gaps[words.entry, : len(LISTED)] * counted[:, None]
    likeliest = words.per_line(gaps).argmin(axis=1)
    gap = gaps[np.arange(len(gaps)), likeliest[words.line]]
    known = counted & (words.costs.best[words.entry] + gap < RARE) & (gap < 200)
    return np.where(words.per_line(known) > share * words.per_line(counted), likeliest, -1)


@lru_cache(maxsize=200_000)
def _lingua_gap(word: str, language: str, rival: int) -> float:
    always = _ALWAYS_RIVAL[BY_LINGUA[language]]
    found = lingua_models.confidences(word, frozenset({language, always, COLUMNS[rival] if rival >= 0 else always}))
    own = found.pop(language)
    # Lingua divides its evidence by the number of letters, and gives 0 where a letter is foreign to a language.
    return _LINGUA_WEIGHT * len(word) * log10((max(found.values()) + 0.005) / (own + 0.005))
