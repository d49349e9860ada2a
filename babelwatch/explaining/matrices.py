"""Confusion matrices, from the language shares of replies or of inverted texts."""

import json
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from babelwatch.confusion.entropy import entropy_term
from babelwatch.languages import primary_subtag
from babelwatch.settings.root import Settings
from babelwatch.tables.matrices import LEVELS, MATRIX_CELL, SETTINGS

REPLY_INPUTS = ["suite", "model", "task", "language", "latest", "line_shares", "word_shares"]

_COLUMN = ["level", "setting", "expected"]
_CELL_COLUMNS = ["model", *MATRIX_CELL, "total", "occurrences", "replies"]


def reply_matrices(replies: pd.DataFrame, profile: str, settings: Settings) -> pd.DataFrame:
    """Each model's matrices, from rows of `confusion`."""
    latest = replies[replies["latest"]]
    # The published matrix weights English as expected, although the published LCE does not.
    also_expected = {
        suite: "en" if profile == "paper" else "+".join(settings.detection_for(suite).allowed_languages)
        for suite in latest["suite"].unique()
    }
    return count_matrices(latest.assign(also_expected=latest["suite"].map(also_expected)), profile)


def inversion_matrices(results: pd.DataFrame, profile: str) -> pd.DataFrame:
    """Each model's matrices, from one experiment's rows of `inversion_lce`."""
    names = {"setting": "task", "eval_language": "language", "train_languages": "also_expected"}
    return count_matrices(results.rename(columns=names), profile)


def count_matrices(results: pd.DataFrame, profile: str) -> pd.DataFrame:
    """`results` has model, task, language, also_expected (tags joined by +), line_shares and word_shares."""
    # Most replies have the same few mixes of languages, so each distinct one is worked through once.
    mixes: dict[tuple, dict[str, int]] = defaultdict(dict)
    for level in LEVELS:
        counts = results.groupby(["model", "task", "language", "also_expected", f"{level}_shares"], sort=False).size()
        for (*group, mix), count in zip(counts.index.tolist(), counts.tolist(), strict=True):
            mixes[level, *group][mix] = count
    columns = []
    for (level, model, task, tag, also), own in mixes.items():
        expected = primary_subtag(tag)
        sums = _sum_cells(own, expected, {expected, *map(primary_subtag, also.split("+"))}, profile)
        columns += [
            (model, level, setting, expected, sum(own.values()), sums)
            for setting in SETTINGS
            if setting in (task, "all")
        ]
    return _combine(columns, profile)


def pool_models(matrices: pd.DataFrame, profile: str) -> pd.DataFrame:
    """The matrices of all models together, in which every reply counts once."""
    totals = matrices.assign(total=matrices["value"] * matrices[_denominator(profile)])
    replies = matrices.drop_duplicates(["model", *_COLUMN]).groupby(_COLUMN, as_index=False)[["replies"]].sum()
    pooled = totals.groupby(MATRIX_CELL, as_index=False)[["total", "occurrences"]].sum().merge(replies, on=_COLUMN)
    return _with_value(pooled, profile)


def _sum_cells(mixes: dict[str, int], expected: str, accepted: set[str], profile: str) -> dict[str, list[float]]:
    """For each found language, the sum of its values and its occurrences. `mixes` counts each distinct JSON text."""
    sums: dict[str, list[float]] = defaultdict(lambda: [0.0, 0])
    for shares, count in zip(json.loads(f"[{','.join(mixes)}]"), mixes.values(), strict=True):
        for found, value in _values(shares, expected, accepted, profile):
            cell = sums[found]
            cell[0] += value * count
            cell[1] += count
    return sums


def _values(shares: dict[str, float], expected: str, accepted: set[str], profile: str) -> Iterator[tuple[str, float]]:
    on_target = 0.0
    for found, share in shares.items():
        if profile == "paper":
            yield found, entropy_term(share, found in accepted)
        elif found in accepted:
            on_target += share
        else:
            yield found, share
    if on_target:
        yield expected, on_target


def _combine(columns: list[tuple], profile: str) -> pd.DataFrame:
    """Add up the pieces of each column: its tasks, suites and regional tags."""
    replies: dict[tuple, int] = defaultdict(int)
    for *column, count, _ in columns:
        replies[tuple(column)] += count
    rows = [
        (*column, found, *cell, replies[tuple(column)]) for *column, _, sums in columns for found, cell in sums.items()
    ]
    pieces = pd.DataFrame(rows, columns=_CELL_COLUMNS)
    return _with_value(pieces.groupby(["model", *MATRIX_CELL, "replies"], as_index=False).sum(), profile)


def _with_value(cells: pd.DataFrame, profile: str) -> pd.DataFrame:
    return cells.assign(value=cells["total"] / cells[_denominator(profile)]).drop(columns="total")


def _denominator(profile: str) -> str:
    return "occurrences" if profile == "paper" else "replies"
