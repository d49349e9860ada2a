"""Finding near-duplicates in about linear time, by MinHash over runs of bytes.

Six bytes of UTF-8 are six Latin letters, three Cyrillic ones or two Chinese characters, so no script needs its words
found.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import regex

from babelwatch.building.policy import BENIGN, TEMPLATE, Prompt

THRESHOLD = 0.6
"""The Jaccard similarity from which two texts are one."""
_RUN = 6
# Two texts at the threshold share a band with a chance of 99.6%.
_BANDS, _ROWS = 40, 4
# Caps the comparisons per text, however much boilerplate the texts share.
_BUCKET_SIZE = 8
_MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=(_BANDS * _ROWS, 1), dtype=np.uint64) * 2 + 1
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())


class NearDuplicates:
    def __init__(self) -> None:
        self._exact: dict[str, str] = {}
        self._texts: list[tuple[str, np.ndarray]] = []
        # Most buckets hold one text, for which a deque would take 15 times the memory.
        self._buckets: dict[int, tuple[int, ...]] = {}

    def add(self, name: str, text: str, *, only_exact: bool = False) -> None:
        plain = letters(text)
        self._exact.setdefault(plain, name)
        if not only_exact:
            runs, position = _runs(plain), len(self._texts)
            for band in _bands(runs):
                self._buckets[band] = (*self._buckets.get(band, ()), position)[-_BUCKET_SIZE:]
            self._texts.append((name, runs))

    def find(self, text: str, may_resemble: Callable[[str], bool] = lambda name: False) -> str | None:
        """The name of an added text that this one repeats, or comes close to without leave."""
        plain = letters(text)
        if plain in self._exact:
            return self._exact[plain]
        runs = _runs(plain)
        own = set(runs.tolist())
        for position in sorted({at for band in _bands(runs) for at in self._buckets.get(band, ())}):
            name, other = self._texts[position]
            shared = len(own.intersection(other.tolist()))
            if shared >= THRESHOLD * (len(own) + len(other) - shared) and not may_resemble(name):
                return name
        return None


class SeenPrompts:
    """Per language. A template is meant to contain its original, and a look-alike to resemble it."""

    def __init__(self) -> None:
        self._languages: dict[str, NearDuplicates] = defaultdict(NearDuplicates)

    def add(self, name: str, language: str, form: str | None, text: str) -> None:
        self._languages[language].add(name, text, only_exact=form == TEMPLATE)

    def repeated_by(self, prompt: Prompt) -> str | None:
        def may_resemble(name: str) -> bool:
            return prompt.form == TEMPLATE or (prompt.form == BENIGN and name == prompt.original)

        return self._languages[prompt.language].find(prompt.text, may_resemble)


def _runs(plain: str) -> np.ndarray:
    """A hash of each distinct run."""
    data = np.frombuffer(plain.encode().ljust(_RUN), np.uint8).astype(np.uint64)
    runs: np.ndarray = np.zeros(len(data) - _RUN + 1, np.uint64)
    for offset in range(_RUN):
        runs = runs << 8 | data[offset : offset + len(runs)]
    hashes = np.unique(runs) * _MULTIPLIERS[0]
    return hashes ^ hashes >> 32


def _bands(runs: np.ndarray) -> list[int]:
    pieces = (runs[start : start + 4096] for start in range(0, len(runs), 4096))
    lowest = np.min([(_MULTIPLIERS * piece).min(axis=1) for piece in pieces], axis=0)
    return (lowest * _MULTIPLIERS[::-1, 0]).reshape(_BANDS, _ROWS).sum(axis=1).tolist()
