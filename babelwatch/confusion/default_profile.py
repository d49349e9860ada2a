"""The default profile: metrics from words that were labelled in context."""

import json
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import icu4py
import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

from babelwatch.confusion.entropy import floored_entropy
from babelwatch.fingerprints import fingerprint
from babelwatch.identification import catalogue
from babelwatch.identification.detectors import fasttext_path, fasttext_version, lingua_version
from babelwatch.identification.labeller import label_texts
from babelwatch.identification.labels import NEUTRAL, Labels, Spans
from babelwatch.identification.preparation import prepared_folder, wordfreq_version
from babelwatch.settings.detection import DetectionSettings

# Raise this with every change that alters results, so that stored ones are recomputed.
_METHOD = 4
_WORDS = pa.schema(
    dict.fromkeys(["text", "start", "end"], pa.int64()) | dict.fromkeys(["word", "language"], pa.large_string())
)
_FLOATS = ("lce_line", "lce_word", "off_target_share")
_COUNTS = ("lines", "words")
_JSON = ("line_shares", "word_shares", "foreign_lines", "foreign_words")
_STRING = pd.StringDtype("pyarrow", np.nan)


def signature(settings: DetectionSettings) -> str:
    terms = sorted({term.lower() for term in settings.neutral_terms})
    parts = {
        "profile": "default",
        "method": _METHOD,
        "allowed": "+".join(sorted(set(settings.allowed_languages))) or "none",
        "terms": fingerprint(terms)[:8] if terms else "none",
        "wordfreq": wordfreq_version(),
        "lingua": lingua_version(),
        "fasttext": fasttext_version(settings.fasttext_model),
        "icu": icu4py.icu_version,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def check_language(tag: str, settings: DetectionSettings) -> None:
    # A model that is named but missing is an error at once, not at the first line that needs it.
    fasttext_path(settings.fasttext_model)
    catalogue.check_language(tag, settings.fasttext_model)


def prepare() -> None:
    prepared_folder()


def measure_replies(texts: Sequence[str], expected: Sequence[str], settings: DetectionSettings) -> pd.DataFrame:
    size = len(texts)
    columns: dict[str, np.ndarray] = {
        **{name: np.full(size, np.nan) for name in _FLOATS},
        **{name: np.zeros(size, np.int64) for name in _COUNTS},
        **{name: np.full(size, None, object) for name in _JSON},
    }
    for labels in label_texts(texts, expected, settings):
        _measure_batch(labels, columns)
    unjudged = columns["lines"] == 0
    line_pass, word_pass = pd.isna(columns["foreign_lines"]), pd.isna(columns["foreign_words"])
    return _frame(
        {
            **{name: columns[name] for name in _FLOATS},
            "line_pass": pd.arrays.BooleanArray(line_pass, unjudged),
            "word_pass": pd.arrays.BooleanArray(word_pass, unjudged | ~line_pass),
            **{name: columns[name] for name in _COUNTS},
            **{name: _strings(columns[name]) for name in _JSON},
        },
        size,
    )


def label_words(texts: Sequence[str], expected: Sequence[str], settings: DetectionSettings) -> pd.DataFrame:
    # Each batch goes into Arrow at once, since Python objects for every word would take several times the result.
    batches = []
    for labels in label_texts(texts, expected, settings):
        words = labels.words
        places = [labels.positions[words.text], words.start, words.end]
        spans = zip(*(column.tolist() for column in places), strict=True)
        written = [texts[position][first:last] for position, first, last in spans]
        # NEUTRAL is -1, and so picks the None at the end.
        names = np.array([*labels.languages, None], object)[words.language]
        batches.append(pa.record_batch([*places, written, names], schema=_WORDS))
    rows = pa.Table.from_batches(batches, _WORDS).sort_by("text")
    batches.clear()
    return rows.to_pandas(use_threads=False)


def _frame(columns: dict[str, Any], size: int) -> pd.DataFrame:
    """As `pd.DataFrame(columns)`, whose checks would take a tenth of a call on one reply."""
    arrays = (array[None] if isinstance(array, np.ndarray) else array for array in columns.values())
    blocks = [(array, np.array([place])) for place, array in enumerate(arrays)]
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(size), pd.Index(_strings(list(columns))))


def _strings(values: np.ndarray | list[str]) -> pd.arrays.ArrowStringArray:
    """As `pd.array(values, "str")`, and likewise without its checks."""
    # The stubs lack `dtype`, which pandas 3 added.
    return pd.arrays.ArrowStringArray(pa.array(values, pa.large_string()), dtype=_STRING)  # type: ignore[call-arg]


def _measure_batch(labels: Labels, columns: dict[str, np.ndarray]) -> None:
    """Fill the batch's rows of the columns."""
    is_foreign = np.array([language not in labels.accepted for language in labels.languages], bool)
    for level, spans in (("line", labels.lines), ("word", labels.words)):
        counts = _counts(spans.where(spans.language != NEUTRAL), labels)
        totals = counts.sum(axis=1)
        judged = np.flatnonzero(totals)
        rows = labels.positions[judged]
        columns[f"{level}s"][rows] = totals[judged]
        shares = counts[judged] / totals[judged, None]
        # Most replies are in one language, so there are few distinct mixes to describe.
        which, mixes = pd.factorize(np.array([row.tobytes() for row in shares], object))
        summaries = [_summary(np.frombuffer(mix), labels) for mix in mixes]
        columns[f"lce_{level}"][rows] = np.array([entropy for entropy, _ in summaries])[which]
        columns[f"{level}_shares"][rows] = np.array([written for _, written in summaries], object)[which]
        if level == "word":
            columns["off_target_share"][rows] = counts[judged][:, is_foreign].sum(axis=1) / totals[judged]
            spans = _merge_neighbours(labels.words, labels.word_lines)
        _list_spans(spans.where(np.append(is_foreign, False)[spans.language]), labels, columns[f"foreign_{level}s"])


def _counts(spans: Spans, labels: Labels) -> np.ndarray:
    """A row per text and a column per language."""
    height, width = len(labels.positions), len(labels.languages)
    return np.bincount(spans.text * width + spans.language, minlength=height * width).reshape(height, width)


def _summary(mix: np.ndarray, labels: Labels) -> tuple[float, str]:
    """The LCE and the JSON of a share for each of the batch's languages."""
    shares = dict(sorted((labels.languages[index], mix.item(index)) for index in mix.nonzero()[0].tolist()))
    # Shares of several accepted languages need not sum to exactly 1 in floating point.
    entropy = 0.0 if labels.accepted >= shares.keys() else floored_entropy(shares, labels.accepted)
    return entropy, json.dumps(shares)


def _merge_neighbours(words: Spans, lines: np.ndarray) -> Spans:
    """One span for each run of words that share a line and a language."""
    if not len(lines):
        return words
    changes = (lines[1:] != lines[:-1]) | (words.language[1:] != words.language[:-1])
    first, last = np.append(True, changes), np.append(changes, True)
    return Spans(words.text[first], words.start[first], words.end[last], words.language[first])


def _list_spans(spans: Spans, labels: Labels, column: np.ndarray) -> None:
    arrays = labels.positions[spans.text], spans.start, spans.end, spans.language
    for row, group in groupby(zip(*(array.tolist() for array in arrays), strict=True), itemgetter(0)):
        items = [f'[{start}, {end}, "{labels.languages[language]}"]' for _, start, end, language in group]
        column[row] = f"[{', '.join(items)}]"
