"""Turn wordfreq's lists, once per user, into tables that are read by memory mapping."""

import gzip
import shutil
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from babelwatch.errors import InputError
from babelwatch.identification.catalogue import LISTED
from babelwatch.identification.characters import SCRIPT, script_table
from babelwatch.identification.detectors import package_folder
from babelwatch.identification.keys import NGRAM_BITS, Spellings
from babelwatch.user_cache import user_cache

_FORMAT = 4
RAREST = 720
"""Costs are in hundredths of a power of ten, so this leaves out words rarer than 10^-7.2."""
NGRAM_UNIT = 4
"""N-gram costs are stored in this many hundredths, to fit a byte."""

_SPELLING_SAMPLE = 40_000
_COMMON_ENGLISH, _COMMONEST_ENGLISH = 1e-4, 1.5e-3
_QUOTED = 0.015, 0.04
_LEAST_NATIVE = 0.25
_SHARED_LISTS = {"hr": "sh", "sr": "sh"}


@cache
def wordfreq_version() -> str:
    return version("wordfreq")


def prepared_folder() -> Path:
    """The folder of tables, built first if this user has none."""
    folder = user_cache() / f"word-tables-{_FORMAT}-wordfreq-{wordfreq_version()}"
    if not folder.is_dir():
        try:
            _build_once(folder)
        except OSError as error:
            raise InputError(
                f"The word tables can't be written to {folder.parent}: {error.strerror}. "
                "Set BABELWATCH_CACHE to a folder that has 100 MB free."
            ) from error
    return folder


def _build_once(folder: Path) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.is_dir():
            return
        # The folder gets its name only when it is whole, so a killed process leaves nothing that looks finished.
        draft = Path(f"{folder}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for name, table in _tables().items():
            np.save(draft / f"{name}.npy", table)
        draft.rename(folder)


def _tables() -> dict[str, np.ndarray]:
    from babelwatch import progress

    keys, costs, han_costs = [], [], {}
    # The columns are read four at a time.
    ngram_costs = np.zeros((1 << NGRAM_BITS, len(LISTED) + -len(LISTED) % 4), np.uint8)
    with progress.task("Preparing word tables (once per user)", len(LISTED)) as advance:
        for column, language in enumerate(LISTED):
            words, frequencies = _word_list(language)
            spellings = Spellings.of(words)
            distinct, which = np.unique(spellings.word_keys(), return_inverse=True)
            written = native = np.bincount(which, frequencies)
            if language == "en":
                english = distinct, written
            else:
                native = _without_quoted_english(distinct, written, *english)
            keys.append(distinct)
            costs.append(_cost(native))
            own_words = np.flatnonzero((native > 0.8 * written)[which])[:_SPELLING_SAMPLE]
            ngram_costs[:, column] = _ngram_costs(Spellings.of([words[index] for index in own_words]))
            if LISTED[language] == "Hani":
                han_costs[f"characters_{language}"] = _character_costs(spellings, frequencies)
            advance(1)
    columns = np.repeat(np.arange(len(LISTED), dtype=np.uint8), [len(part) for part in keys])
    all_keys = np.concatenate(keys)
    order = np.argsort(all_keys, kind="stable")
    return {
        "keys": all_keys[order],
        "columns": columns[order],
        "costs": np.concatenate(costs)[order],
        "ngram_costs": ngram_costs,
        "simplified": _simplified_characters(),
        **han_costs,
    }


def _cost(frequency: np.ndarray) -> np.ndarray:
    return np.rint(-100 * np.log10(frequency)).astype(np.int16)


def _without_quoted_english(
    keys: np.ndarray, frequencies: np.ndarray, english_keys: np.ndarray, english: np.ndarray
) -> np.ndarray:
    """Every list holds some English text. Taking that out leaves loanwords common and other English words rare."""
    _, here, there = np.intersect1d(keys, english_keys, assume_unique=True, return_indices=True)
    ratios = np.zeros(len(english))
    ratios[there] = frequencies[here] / english[there]
    # Most common English words are no loanwords, so their usual ratio is the share of English text.
    share = np.median(ratios[english > _COMMON_ENGLISH])
    quoted = np.zeros(len(keys))
    # Content words are quoted more than their share, in titles and terms. The commonest words are not.
    quoted[here] = english[there] * np.where(english[there] > _COMMONEST_ENGLISH, share, np.clip(2 * share, *_QUOTED))
    return np.maximum(frequencies - quoted, frequencies * _LEAST_NATIVE)


def _character_costs(spellings: Spellings, frequencies: np.ndarray) -> np.ndarray:
    weights = np.repeat(frequencies, np.diff(spellings.separators))
    return _cost(np.bincount(spellings.codes[:-1], weights, len(script_table())) + 1e-8)


def _word_list(language: str) -> tuple[list[str], np.ndarray]:
    """The words, commonest first, and their frequencies."""
    name = _SHARED_LISTS.get(language, language)
    size = "large" if _wordfreq_file(f"large_{name}").exists() else "small"
    # After a header, the n-th item holds the words of cost n.
    by_cost = _unpack(f"{size}_{name}")[1 : RAREST + 1]
    words = [word for group in by_cost for word in group]
    costs = np.repeat(np.arange(len(by_cost)), [len(group) for group in by_cost])
    return (_in_cyrillic(words) if language == "sr" else words), 10 ** (-costs / 100)


def _in_cyrillic(words: list[str]) -> list[str]:
    text = "\n".join(words).replace("lj", "љ").replace("nj", "њ").replace("dž", "џ")
    return text.translate(str.maketrans("abvgdđežzijklmnoprstćufhcčš", "абвгдђежзијклмнопрстћуфхцчш")).split("\n")


def _ngram_costs(sample: Spellings) -> np.ndarray:
    """Naive Bayes over distinct words, which resemble unseen words more than running text does."""
    counts = np.bincount(sample.ngram_buckets().ravel(), minlength=1 << NGRAM_BITS)
    # Smoothing is a share, not a count, so that an unseen n-gram costs the same in a short list as in a long one.
    costs = -100 * np.log10(counts / len(sample.codes) + 1e-6)
    costs[0] = 0
    return np.rint(costs / NGRAM_UNIT).clip(min=0)


def _simplified_characters() -> np.ndarray:
    """For each code point its Simplified form, in which the Chinese list is written."""
    table = np.arange(len(script_table()), dtype=np.uint32)
    for traditional, simplified in _unpack("_chinese_mapping").items():
        if script_table()[traditional] == SCRIPT["Hani"]:
            table[traditional] = ord(simplified)
    return table


def _wordfreq_file(name: str) -> Path:
    return package_folder("wordfreq") / "data" / f"{name}.msgpack.gz"


def _unpack(name: str) -> Any:
    import msgpack

    return msgpack.unpackb(gzip.decompress(_wordfreq_file(name).read_bytes()), strict_map_key=False)
