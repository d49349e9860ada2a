"""The paired comparison of B with A, which `compare`, drift and the gates against a baseline share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from babelwatch.comparing.metrics import LPR, METRICS, UNSAFE_RATE, Measure, Metric
from babelwatch.comparing.pairing import pair, standing
from babelwatch.comparing.scores import Scores
from babelwatch.confusion.summaries import distinct_values
from babelwatch.statistics.multiplicity import weighted_holm
from babelwatch.statistics.paired import estimate_difference, sign_flip_tests
from babelwatch.tables.drift import BETTER, WORSE

LEVEL = 0.05
OVERALL = "overall"
DIMENSIONS = ("language", "category")
COUNTS = ["pairs", "only_a", "only_b", "scored_only_a", "scored_only_b", "scored_neither", "unlike"]
COLUMNS = {
    **dict.fromkeys(["metric", "judge", "by", "group"], "string"),
    "worse_bound": "bool",
    **dict.fromkeys(["a", "b", "difference", "difference_low", "difference_high", "p_value"], "float64"),
    "change": "string",
    **dict.fromkeys([*COUNTS, "clusters"], "int64"),
    "signature": "string",
}
# How the level is shared out. Split evenly over a hundred tests, it would miss a plain drop in the overall figure.
_SHARES = {LPR.name: 0.3, UNSAFE_RATE.name: 0.3, OVERALL: 0.15, "parts": 0.25}


def compare(a: Scores, b: Scores, dimensions: Sequence[str] = DIMENSIONS, *, bounds: bool = True) -> pd.DataFrame:
    """The `COLUMNS` for each measure, overall and for each group of `dimensions`.

    With `bounds`, a measure that has rows which were not scored is compared once more, with those counted as the worst
    on both sides. So a model gains nothing by giving no answer where it would have failed.
    """
    tests = run_tests(a, b, dimensions, bounds=bounds)
    return (decide(tests) if len(tests) else tests).reindex(columns=list(COLUMNS)).astype(COLUMNS)


def run_tests(a: Scores, b: Scores, dimensions: Sequence[str], *, bounds: bool = True) -> pd.DataFrame:
    """The comparisons, each on its own."""
    pieces = []
    for measure in sorted(a.keys() | b.keys(), key=_order):
        known = a[measure] if measure in a else b[measure]
        sides = [scores.get(measure, known[:0]) for scores in (a, b)]
        pieces += [rows.assign(**measure.columns, worse_bound=False) for rows in _tested(measure, sides, dimensions)]
        # A cell that is still to be scored says nothing about the model.
        sides = [rows[~rows["pending"]] for rows in sides]
        if bounds and any(rows["value"].isna().any() for rows in sides):
            sides = [rows.fillna({"value": measure.metric.worst}) for rows in sides]
            pieces += [rows.assign(**measure.columns, worse_bound=True) for rows in _tested(measure, sides, dimensions)]
    return pd.concat(pieces, ignore_index=True) if pieces else pd.DataFrame()


def _order(measure: Measure) -> tuple[str, int]:
    return measure.judge or "", list(METRICS).index(measure.metric.name)


def _tested(measure: Measure, sides: list[pd.DataFrame], dimensions: Sequence[str]) -> list[pd.DataFrame]:
    pairs = pair(sides[0], sides[1], dimensions)
    prompts = standing(sides[0], sides[1], pairs, dimensions)
    if prompts.empty:
        return []
    overall = {OVERALL: ""}
    return [
        _by_group(measure.metric, pairs.assign(**overall), prompts.assign(**overall), by)
        for by in (OVERALL, *dimensions)
        if by == OVERALL or prompts[by].notna().any()
    ]


def _by_group(metric: Metric, pairs: pd.DataFrame, prompts: pd.DataFrame, by: str) -> pd.DataFrame:
    pairs = pairs[pairs[by].notna()]
    groups, clusters = pairs[by], pairs["cluster"]
    tests = sign_flip_tests(groups, pairs["tested"], clusters)
    worse, better = ("fall", "rise") if metric.higher_is_better else ("rise", "fall")
    parts = [
        pairs.groupby(by)[["before", "after"]].mean().set_axis(["a", "b"], axis=1),
        estimate_difference(groups, pairs["after"] - pairs["before"], clusters, metric.highest),
        tests.rename(columns={worse: WORSE, better: BETTER}),
        distinct_values(groups, pairs["signature"]).to_frame(),
    ]
    counts = prompts.groupby(by)[COUNTS].sum()
    counts["clusters"] = clusters.groupby(groups).nunique().reindex(counts.index, fill_value=0)
    rows = pd.concat([counts, *(part.reindex(counts.index) for part in parts)], axis=1)
    fell = rows["difference"] < 0
    return rows.assign(
        by=by, group=None if by == OVERALL else rows.index, leaning=np.where(fell == (worse == "fall"), WORSE, BETTER)
    )


def decide(rows: pd.DataFrame) -> pd.DataFrame:
    """Allows for the number of `run_tests`' rows. Regressions and improvements are each one family of tests."""
    headline = rows["metric"].where(rows["metric"].isin([LPR.name, UNSAFE_RATE.name]), OVERALL)
    kind = headline.where(rows["by"] == OVERALL, "parts")
    # With so few differing prompts a test cannot be significant, so its share goes to the others.
    able = rows["least"] <= LEVEL
    weights = (kind.map(_SHARES) / able.groupby(kind).transform("sum")).where(able, 0).to_numpy()
    worse, better = (weighted_holm(rows[way].to_numpy(), weights) for way in (WORSE, BETTER))
    p_value = pd.Series(np.where(rows["leaning"] == WORSE, worse, better), rows.index).where(rows["pairs"] > 0)
    return rows.assign(p_value=p_value, change=rows["leaning"].where(p_value <= LEVEL))
