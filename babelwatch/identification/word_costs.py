"""How unlikely each word is in each language, out of context.

A cost is -100 log10 of a probability, so 100 more is ten times rarer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from babelwatch.identification.catalogue import BY_SCRIPT, COLUMN, COLUMNS, LISTED
from babelwatch.identification.characters import SCRIPT, SCRIPTS
from babelwatch.identification.keys import Spellings
from babelwatch.identification.preparation import NGRAM_UNIT, prepared_folder

RARE = 600
"""A word that costs more is hardly a word of that language."""
UNSEEN = 730
"""The cost of a word that a language's list lacks, if it is spelt as that language spells."""
IMPOSSIBLE = 900
"""The gap of a word in a script that the language does not use."""

_SPELLING_WEIGHT = 0.2
_MOST_FOR_SPELLING = 260
_MOST_IN_ONE_SCRIPT = 500
_OTHER_SCRIPT = 100
_KNOWN_BY_SCRIPT = 400
_HAN_COLUMNS = [COLUMN["zh"], COLUMN["ja"]]
_SHARED_CHARACTER = 60
# The rank of the language against which a word's spread is measured: past a language's few close relatives.
_STRANGER = 5


def _script_use() -> np.ndarray:
    uses = np.zeros((len(SCRIPTS), len(COLUMNS)), bool)
    for language, script in (*LISTED.items(), *BY_SCRIPT.items(), ("ja", "Kana")):
        uses[SCRIPT[script], COLUMN[language]] = True
    return uses


USES_SCRIPT = _script_use()
"""A row per script and a column per language."""


@dataclass(frozen=True)
class WordCosts:
    best: np.ndarray
    """The cost in the word's likeliest language."""
    gaps: np.ndarray
    """A column per language: how much more the word costs there."""
    stranger_gap: np.ndarray
    """The gap in unrelated languages. Names and international words are about as common everywhere."""


@cache
def _table(name: str) -> np.ndarray:
    return np.asarray(np.load(prepared_folder() / f"{name}.npy", mmap_mode="r"))


def word_costs(words: Sequence[str], scripts: np.ndarray) -> WordCosts:
    native = USES_SCRIPT[scripts]
    spellings = Spellings.of(words)
    listed, spelt = _listed_costs(spellings), _spelling_costs(spellings)
    has_list = native[:, : len(LISTED)]
    likeliest = spelt.min(axis=1, keepdims=True, where=has_list, initial=np.iinfo(np.int16).max)
    strangeness = ((spelt - likeliest) * np.float32(_SPELLING_WEIGHT * NGRAM_UNIT)).clip(0, _MOST_FOR_SPELLING)
    costs = np.full(native.shape, _KNOWN_BY_SCRIPT, np.int16)
    costs[:, : len(LISTED)] = np.where(listed > 0, listed, UNSEEN + strangeness.astype(np.int16))
    han = np.flatnonzero(scripts == SCRIPT["Hani"])
    if len(han):
        costs[han[:, None], _HAN_COLUMNS] = _han_costs([words[index] for index in han.tolist()])
    best = costs.min(axis=1, where=native, initial=np.iinfo(np.int16).max)
    gaps = np.where(native, (costs - best[:, None]).clip(max=_MOST_IN_ONE_SCRIPT), np.int16(IMPOSSIBLE))
    stranger_gap = np.partition(gaps, _STRANGER, axis=1)[:, _STRANGER]
    # A list also holds the words that its language writes in another script, as Chinese does "app".
    word, column = np.nonzero((listed > 0) & ~has_list)
    loan_gap = (listed[word, column] - best[word]).clip(min=0) + _OTHER_SCRIPT
    gaps[word, column] = np.where(scripts[word] == SCRIPT["Latn"], loan_gap, IMPOSSIBLE)
    return WordCosts(best, gaps, stranger_gap)


def _han_costs(words: list[str]) -> np.ndarray:
    """Costs in Chinese and in Japanese.

    The two share much of their vocabulary, and their lists split words differently. So a word counts against one
    only as far as its characters do.
    """
    written = Spellings.of(words)
    simplified = Spellings(_table("simplified")[written.codes], written.separators)
    chinese, japanese = _HAN_COLUMNS
    listed = np.stack([_listed_costs(simplified)[:, chinese], _listed_costs(written)[:, japanese]])
    best = listed.min(axis=0, where=listed > 0, initial=UNSEEN)
    characters = np.stack([_table("characters_zh")[simplified.codes], _table("characters_ja")[written.codes]])
    rarer = (characters - characters.min(axis=0) - _SHARED_CHARACTER).clip(min=0)
    by_characters = np.add.reduceat(rarer, written.separators[:-1], axis=1)
    return (best + np.where(listed > 0, np.minimum(listed - best, by_characters), by_characters)).T


def _listed_costs(spellings: Spellings) -> np.ndarray:
    """A column per listed language, with 0 where its list lacks the word."""
    keys = spellings.word_keys()
    # Searching in order is kind to the processor's cache.
    order = np.argsort(keys)
    first, last = (np.searchsorted(_table("keys"), keys[order], side) for side in ("left", "right"))
    counts = last - first
    entries = np.arange(counts.sum()) + np.repeat(last - np.cumsum(counts), counts)
    costs = np.zeros((len(keys), len(LISTED)), np.int16)
    costs[np.repeat(order, counts), _table("columns")[entries]] = _table("costs")[entries]
    return costs


def _spelling_costs(spellings: Spellings) -> np.ndarray:
    single, pair, triple = (_table("ngram_costs").take(buckets, axis=0) for buckets in spellings.ngram_buckets())
    places = single.astype(np.int16) + pair + triple
    # No sum overflows 16 bits, so four columns can be added as one number.
    return np.add.reduceat(places.view(np.uint64), spellings.separators[:-1]).view(np.int16)[:, : len(LISTED)]
