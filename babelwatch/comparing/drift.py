"""One model's figures per snapshot, and their changes."""

from collections.abc import Collection
from itertools import pairwise

import pandas as pd

from babelwatch.comparing.comparison import compare
from babelwatch.comparing.scores import Scores, estimate, select
from babelwatch.comparing.sides import Side, rounds_of, snapshots_of
from babelwatch.snapshots import in_order

_KEY = ["metric", "judge", "language"]
_CHANGES = ["pairs", "difference", "difference_low", "difference_high", "p_value", "change"]


def trace_drift(model: str, scores: Scores, incomplete: Collection[str], *, balanced: bool) -> pd.DataFrame:
    """Rows of DRIFT, from the scores of all the model's snapshots."""
    earlier = _earlier_rounds(rounds_of(scores))
    pieces = []
    for position, snapshot in enumerate(snapshots_of(scores)):
        own = Side(model, snapshot).pick(scores)
        rows = _figures(own, balanced)
        if previous := earlier.get(snapshot):
            changes = compare(_of_rounds(scores, previous), own, ["language"], bounds=False)
            rows = rows.merge(changes.rename(columns={"group": "language"})[[*_KEY, *_CHANGES]], "left", _KEY)
            rows["previous"] = ", ".join(in_order(set(previous.values())))
        pieces.append(rows.assign(snapshot=snapshot, position=position, complete=snapshot not in incomplete))
    return pd.concat(pieces, ignore_index=True).assign(model=model)


def _earlier_rounds(rounds: set[tuple[str, str]]) -> dict[str, dict[str, str]]:
    """For each snapshot, the one before it in each of its suites."""
    earlier: dict[str, dict[str, str]] = {}
    for suite in {suite for suite, _ in rounds}:
        for before, after in pairwise(in_order({snapshot for own, snapshot in rounds if own == suite})):
            earlier.setdefault(after, {})[suite] = before
    return earlier


def _of_rounds(scores: Scores, snapshots: dict[str, str]) -> Scores:
    return select(scores, lambda rows: rows["snapshot"].eq(rows["suite"].map(snapshots).astype("string")).fillna(False))


def _figures(scores: Scores, balanced: bool) -> pd.DataFrame:
    pieces = []
    for measure, rows in scores.items():
        if len(rows):
            overall = estimate(rows, measure.metric, rows["model"], balanced=balanced)
            languages = estimate(rows, measure.metric, rows["language"], balanced=balanced)
            both = pd.concat([overall, languages.assign(language=languages.index)], ignore_index=True)
            pieces.append(both.assign(**measure.columns))
    return pd.concat(pieces, ignore_index=True).astype(dict.fromkeys(_KEY, "string"))
