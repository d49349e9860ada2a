"""The paper's analyses, for either profile: how LCE goes with the pass rates, and where confusion is found."""

import json
from collections.abc import Iterator
from itertools import pairwise
from math import exp, lgamma, nan, sqrt

import numpy as np
import pandas as pd
from scipy.special import stdtr

from babelwatch.confusion.summaries import SUMMARY_INPUTS, summarize
from babelwatch.languages import script_of
from babelwatch.tables.responses import PROMPT_CLUSTER

MIN_CELLS = 5
"""Fewer cannot give a two-sided p-value below 0.05, whatever their order."""
MAX_EXTRA_VALUES = 30
"""A column of the user's with more values than this is not a grouping."""
BREAKDOWN_INPUTS = [*SUMMARY_INPUTS, "prompt_characters", "extra"]

_CODED = [*PROMPT_CLUSTER, "model", "task", "language", "snapshot", "status", "signature"]
_PAIRS = [(lce, rate) for lce in ("lce_line", "lce_word") for rate in ("lpr", "wpr")]
# Fixed, so that runs compare, and in characters, since not every script has spaces to count words by.
_PROMPT_LENGTHS = [0, 50, 100, 200, 500, 1000, 2000]


def correlate(cells: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation of each LCE with each pass rate: over all cells (task null), and within each task."""
    rows = []
    for task, group in [(None, cells), *cells.groupby("task")]:
        for lce, rate in _PAIRS:
            both = group[[lce, rate]].dropna()
            rows.append((task, lce, rate, len(both), *spearman(both[lce], both[rate])))
    return pd.DataFrame(rows, columns=["task", "lce", "rate", "n", "spearman", "p_value"])


def spearman(first: pd.Series, second: pd.Series) -> tuple[float, float]:
    """The correlation and its two-sided p-value, by Student's t. Both are NaN for too few or constant values."""
    # Equal means that were summed in another order differ in their last digits, and must still tie.
    ranks = [values.astype(float).round(12).rank() for values in (first, second)]
    n = len(first)
    if n < MIN_CELLS or any(values.nunique() == 1 for values in ranks):
        return nan, nan
    rho = ranks[0].corr(ranks[1])
    p_value = 2 * float(stdtr(n - 2, -abs(rho) * sqrt((n - 2) / (1 - rho**2)))) if abs(rho) < 1 else 0.0
    # For a near-perfect order the approximation falls below 2 / n!, the chance of that very order or its reverse.
    return rho, max(p_value, 2 * exp(-lgamma(n + 1)))


def break_down(confusion: pd.DataFrame) -> pd.DataFrame:
    """The summary of each group of replies, over all models (model null) and per model. Each reply counts once."""
    latest = confusion[confusion["latest"]]
    # Every grouping goes over all rows again, which is far quicker on codes than on text.
    coded = latest[SUMMARY_INPUTS].astype(dict.fromkeys(_CODED, "category"))
    summaries = []
    for by, values in _groupings(latest):
        rows = coded.assign(value=pd.Categorical(values)).dropna(subset="value")
        scopes = [["value"]] if by == "model" else [["value"], ["model", "value"]]
        summaries += [summarize(rows, scope).assign(by=by) for scope in scopes if len(rows)]
    return pd.concat(summaries, ignore_index=True) if summaries else pd.DataFrame()


def _groupings(replies: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each way to group the replies, with every reply's value: null where it has none."""
    languages = replies["language"]
    built_in = {
        **{name: replies[name] for name in ("model", "language", "source", "task")},
        "script": languages.map({tag: script_of(tag) for tag in languages.unique()}),
        "prompt_length": _prompt_lengths(replies["prompt_characters"]),
    }
    yield from built_in.items()
    for name, values in _extra_groupings(replies["extra"]):
        yield f"extra.{name}" if name in built_in or name.startswith("extra.") else name, values


def _prompt_lengths(characters: pd.Series) -> pd.Series:
    labels = [f"{low} to {high - 1} characters" for low, high in pairwise(_PROMPT_LENGTHS)]
    labels.append(f"{_PROMPT_LENGTHS[-1]} or more characters")
    return pd.cut(characters.astype(float), [*_PROMPT_LENGTHS, np.inf], right=False, labels=labels)


def _extra_groupings(extras: pd.Series) -> Iterator[tuple[str, pd.Series]]:
    codes, distinct = pd.factorize(extras)
    columns = pd.DataFrame([json.loads(text) for text in distinct], dtype=object)
    for name, column in columns.items():
        if 1 < (count := column.nunique()) <= MAX_EXTRA_VALUES:
            values = column.reindex(codes)
            # In a small file an id or a time has few values too, but they do not recur.
            if count < values.count():
                yield str(name), values
