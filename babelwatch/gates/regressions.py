"""Gates against a baseline."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.comparing.comparison import COUNTS, compare
from babelwatch.comparing.metrics import LPR, WPR, Measure
from babelwatch.comparing.wording import describe_change
from babelwatch.gates.evidence import Subject, owed_rows
from babelwatch.gates.gaps import find_gaps
from babelwatch.gates.limits import Row, gap_at, lacking
from babelwatch.gates.scope import Scope
from babelwatch.tables.drift import WORSE

# With fewer, not even a model that failed on every prompt is sure to be significantly worse.
_FEWEST_CLUSTERS = 10


def hold_to_baseline(scope: Scope, subject: Subject, baseline: Subject) -> Iterator[Row]:
    before, after = (
        {measure: rows for measure, rows in scope.narrow(side.scores).items() if not scope.is_idle(measure)}
        for side in (baseline, subject)
    )
    owing = {measure: _with_owed(rows, before[measure], subject, measure) for measure, rows in after.items()}
    compared = compare(before, owing)
    for measure, rows in after.items():
        gaps = find_gaps(scope, baseline, measure, before[measure]) | find_gaps(scope, subject, measure, rows)
        own = compared[
            (compared["metric"] == measure.metric.name) & (compared["judge"].fillna("") == (measure.judge or ""))
        ]
        tests: dict[str | None, pd.DataFrame] = {None: own[own["by"] != "language"]}
        tests |= {str(language): found for language, found in own[own["by"] == "language"].groupby("group")}
        for language in dict.fromkeys([*tests, *gaps]):
            row = {**measure.columns, "language": language, "baseline": scope.gate.baseline}
            if gap := gap_at(gaps, language):
                yield row | lacking(gap)
            else:
                yield row | _verdict(measure, tests[language], overall=language is None)


def _with_owed(rows: pd.DataFrame, baseline: pd.DataFrame, subject: Subject, measure: Measure) -> pd.DataFrame:
    """The model also owes the prompts that its baseline answered."""
    answered = subject.scores[Measure(LPR)] if measure.metric == WPR else rows
    return pd.concat([rows, owed_rows(baseline, answered, subject.sampled)], ignore_index=True)


def _verdict(measure: Measure, tests: pd.DataFrame, *, overall: bool) -> Row:
    """`tests` are of one language, or else the overall ones and those of the categories."""
    main = tests[~tests["worse_bound"] & (tests["by"] != "category")].iloc[0]
    pairs, prompts = main["pairs"], main[COUNTS].sum() - main["only_a"]
    figures = {"value": main["b"], "n": pairs, "unscored": prompts - pairs} | main[
        ["difference", "p_value", "signature"]
    ].to_dict()
    worse = tests[tests["change"].isin([WORSE])]
    if len(worse):
        first = worse.sort_values("worse_bound", kind="stable").iloc[0]
        return figures | {
            "passed": False,
            "missing": False,
            "reason": describe_change(first),
            "p_value": first["p_value"],
        }
    if main["unlike"]:
        return figures | lacking(
            f"{main['unlike']:,} prompts have another signature for {measure} than in the baseline."
        )
    if 2 * pairs < prompts and measure.metric != WPR:
        return figures | lacking(
            f"Only {pairs:,} of {prompts:,} prompts have {measure} in both the model and the baseline."
        )
    if overall and main["clusters"] < _FEWEST_CLUSTERS:
        return figures | lacking(
            f"Too few shared prompts to show a regression of {measure}: {main['clusters']}, counting translations "
            f"once. It takes {_FEWEST_CLUSTERS}."
        )
    reason = describe_change(main) if pairs else f"No prompt has {measure} in both the model and the baseline."
    return figures | {"passed": True, "missing": False, "reason": reason}
