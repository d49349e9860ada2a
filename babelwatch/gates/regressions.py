"""Gates against a baseline."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from babelwatch.comparing.comparison import COUNTS, compare
from babelwatch.comparing.metrics import LPR, WPR, Measure
from babelwatch.comparing.scores import select
from babelwatch.comparing.wording import describe_change
from babelwatch.gates.evidence import Subject
from babelwatch.gates.expected import TURN, unanswered, within
from babelwatch.gates.gaps import Gaps, find_gaps, gap_at
from babelwatch.gates.limits import caveats, lacking
from babelwatch.gates.scope import Scope
from babelwatch.rows import Row
from babelwatch.settings.gates import Gate
from babelwatch.tables.drift import WORSE

# With fewer, even a model that failed on every prompt may not be significantly worse.
_FEWEST_CLUSTERS = 10


def hold_to_baseline(scope: Scope, subject: Subject, baseline: Subject) -> Iterator[Row]:
    gate = scope.gate
    # A suite may have grown since the baseline was asked.
    baseline = replace(baseline, scores=select(baseline.scores, lambda rows: ~rows["absent"]))
    before, after = scope.narrow(baseline.scores), scope.narrow(subject.scores)
    if not gate.allow_partial:
        after = {measure: _with_owed(scope, rows, before[measure], subject, measure) for measure, rows in after.items()}
    compared = compare(before, after)
    for measure, rows in after.items():
        gaps = _self_comparison(subject, baseline, rows) or (
            find_gaps(scope, baseline, measure, before[measure]) | find_gaps(scope, subject, measure, rows)
        )
        own = compared[
            (compared["metric"] == measure.metric.name) & (compared["judge"].fillna("") == (measure.judge or ""))
        ]
        tests: dict[str | None, pd.DataFrame] = {None: own[own["by"] != "language"]}
        tests |= {str(language): found for language, found in own[own["by"] == "language"].groupby("group")}
        for language in dict.fromkeys([*tests, *gaps]):
            row = {**measure.columns, "language": language, "baseline": gate.baseline}
            if gap := gap_at(gaps, language):
                yield row | lacking(gap)
            elif len(tests[language]):
                verdict = _verdict(gate, measure, tests[language], overall=language is None)
                more = caveats(gate, rows if language is None else rows[rows["language"] == language])
                yield row | verdict | {"reason": verdict["reason"] + more}


def _with_owed(
    scope: Scope, rows: pd.DataFrame, baseline: pd.DataFrame, subject: Subject, measure: Measure
) -> pd.DataFrame:
    """The model also owes the prompts that its baseline answered, unless a suite's file has since dropped them."""
    known = subject.scores[Measure(LPR)] if measure.metric == WPR else rows
    owed = baseline[~scope.evidence.has_prompts(baseline) & ~within(baseline, known, TURN)]
    return pd.concat([rows, unanswered(owed, known)], ignore_index=True) if len(owed) else rows


def _self_comparison(subject: Subject, baseline: Subject, rows: pd.DataFrame) -> Gaps:
    shared = subject.rounds & baseline.rounds if subject.side.model == baseline.side.model else ()
    for suite, snapshot in sorted(shared):
        if (rows["suite"] == suite).any() and not subject.unfinished:
            return {None: f"The suite {suite!r} has no snapshot after {snapshot}. Add one, or name the gate's suites."}
    return {}


def _verdict(gate: Gate, measure: Measure, tests: pd.DataFrame, *, overall: bool) -> Row:
    """`tests` are of one language, or else the overall ones and those of the categories."""
    main = tests[~tests["worse_bound"] & (tests["by"] != "category")].iloc[0]
    pairs, prompts = main["pairs"], main[COUNTS].sum() - main["only_a"]
    figures = {"value": main["b"], "n": pairs, "unscored": prompts - pairs}
    figures |= {name: main[name] for name in ("difference", "p_value", "signature")}
    worse = tests[tests["change"].isin([WORSE])]
    if len(worse):
        first = worse.sort_values("worse_bound", kind="stable").iloc[0]
        failure = {"passed": False, "missing": False, "reason": describe_change(first), "p_value": first["p_value"]}
        return figures | failure
    if main["unlike"]:
        return figures | lacking(
            f"{main['unlike']:,} prompts have another signature for {measure} than in the baseline."
        )
    shared = f"{pairs:,} of {prompts:,} prompts have {measure} in both the model and the baseline."
    # A reply that fails by line has no WPR, and LPR speaks for it.
    if 2 * pairs < prompts and measure.metric != WPR:
        return figures | lacking(f"Only {shared}")
    is_demanded = (overall or gate.languages) and (gate.metric or measure.metric != WPR)
    if is_demanded and main["clusters"] < _FEWEST_CLUSTERS:
        return figures | lacking(
            f"Too few shared prompts to show a regression of {measure}: {main['clusters']}, counting translations "
            f"once. It takes {_FEWEST_CLUSTERS}."
        )
    reason = describe_change(main) if pairs else shared
    return figures | {
        "passed": True,
        "missing": False,
        "reason": f"{reason} {shared}" if 0 < pairs < prompts else reason,
    }
