"""Numbers that stand for words and for their character n-grams, computed for many words at once."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from babelwatch.identification.characters import code_points

NGRAM_BITS = 19

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)
_SERIES = 1024
_SEPARATOR = "\n"
# Stress marks, optional vowel signs and invisible joiners, which writers use or leave out as they like.
_OPTIONAL = re.compile("[\u00ad\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u200c\u200d]")
# Capital I stands for both Turkish letters, and Romanian is typed with either hook.
_SAME_LETTER = {"’": "'", "ʼ": "'", "ı": "i", "ș": "ş", "ț": "ţ"}


def span_keys(codes: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A 64-bit polynomial hash of each span, which does not depend on where the span lies."""
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(_powers(_BASE, len(codes)) * codes, out=sums[1:])
    return (sums[end] - sums[start]) * _powers(_INVERSE, len(codes) + 1)[start]


def _powers(base: int, count: int) -> np.ndarray:
    """As products of two short series, which is quicker than one long chain of multiplications."""
    low, high = _power_series(base, count // _SERIES + 1)
    return np.outer(high, low[:count]).ravel()[:count]


@lru_cache(maxsize=16)
def _power_series(base: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    low = np.cumprod(np.full(_SERIES, base, np.uint64))
    high = np.cumprod(np.full(length, pow(base, _SERIES, 1 << 64), np.uint64))
    return low, high


@dataclass(frozen=True)
class Spellings:
    """Words in the form in which they are looked up, each between two separators."""

    codes: np.ndarray
    separators: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        text = unicodedata.normalize("NFKC", _SEPARATOR.join(["", *words, ""])).casefold()
        for letter, same in _SAME_LETTER.items():
            text = text.replace(letter, same)
        codes = code_points(_OPTIONAL.sub("", text))
        return cls(codes, np.flatnonzero(codes == ord(_SEPARATOR)))

    def word_keys(self) -> np.ndarray:
        return span_keys(self.codes, self.separators[:-1] + 1, self.separators[1:])

    def ngram_buckets(self) -> np.ndarray:
        """Three rows: the character, the pair and the triple at each place from a word's separator to its last letter.

        Bucket 0 stands for none, where an n-gram would reach into another word.
        """
        base = np.uint64(_BASE)
        here, after = self.codes[:-1].astype(np.uint64), self.codes[1:]
        single = (here + np.uint64(1)) * base
        pair = (single + after) * base
        triple = (pair + np.roll(here, 1)) * base
        hashes = np.stack([single, pair, triple])
        buckets = ((hashes ^ (hashes >> np.uint64(29))) * base >> np.uint64(64 - NGRAM_BITS)).astype(np.intp)
        buckets[::2, self.separators[:-1]] = 0
        return buckets
