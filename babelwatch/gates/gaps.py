"""The reasons for which there is nothing to hold to a gate."""

import pandas as pd

from babelwatch.comparing.metrics import ENTROPIES, LPR, WPR, Measure
from babelwatch.gates.evidence import Subject
from babelwatch.gates.scope import Scope

Gaps = dict[str | None, str]
"""A reason for each language. None stands for all languages."""


def find_gaps(scope: Scope, subject: Subject, measure: Measure, rows: pd.DataFrame) -> Gaps:
    """Where the gate's `rows` of `subject` cannot speak for it, and why."""
    side, evidence = subject.side, scope.evidence
    if subject.unfinished:
        return {None: f"The newest snapshot of {side}, {', '.join(subject.unfinished)}, is incomplete. Run again."}
    if measure.metric.judged and measure.judge is None:
        return {None: f"No judge gives {measure} here. Add a judge, and a suite with rubrics."}
    if measure.metric in ENTROPIES and evidence.profile == "paper":
        return {None: f"The paper profile's {measure} is 0 for a reply wholly in a wrong language. Gate lpr instead."}

    # WPR leaves out some scored replies by definition, so only a gate on WPR in that very language needs one.
    lenient = measure.metric == WPR and not (scope.gate.metric and scope.gate.languages)
    needed = scope.covered(subject.scores[Measure(LPR)]) if lenient else rows
    needed = needed.assign(unasked=needed["absent"] & needed["suite"].isin(subject.live_suites))
    counts = needed.groupby("language").agg(
        rows=("value", "size"), scored=("value", "count"), pending=("pending", "any"), unasked=("unasked", "any")
    )
    gaps: Gaps = {}
    for language in scope.languages(measure):
        cell, whose = (side.model, language), f"{side} in {language}"
        if cell in evidence.stale or counts["pending"].get(language):
            gaps[language] = f"The results of {whose} are not up to date. Run without --model, --language and --limit."
        elif evidence.awaits_retry(cell, measure) and side.snapshot is None:
            gaps[language] = f"The results of {whose} are incomplete. Run again."
        elif not counts["scored"].get(language):
            gaps[language] = _nothing_scored(scope, measure, whose, counts["rows"].get(language, 0))
        elif counts["unasked"].get(language):
            gaps[language] = (
                f"Only some of the prompts were put to {whose}. Run without --limit, or give the gate allow_partial."
            )
    if gaps:
        return gaps
    scored = needed[needed["value"].notna()]
    for column, names in (("suite", scope.gate.suites), ("task", scope.gate.tasks)):
        if lacking := sorted(set(names) - set(scored[column].unique())):
            return {None: f"There is no {measure} for {side} in the {column} {lacking[0]!r}. Check the name."}
    if scored.empty or (scope.gate.metric and not rows["value"].count()):
        return {None: _nothing_scored(scope, measure, str(side), len(rows))}
    return {}


def gap_at(gaps: Gaps, language: str | None) -> str | None:
    """A figure over all languages is wanting when any of them is."""
    if found := gaps.get(language) or gaps.get(None):
        return found
    return f"The data is incomplete in {', '.join(map(str, gaps))}." if gaps and language is None else None


def _nothing_scored(scope: Scope, measure: Measure, whose: str, rows: int) -> str:
    reason = f"There is no {measure} for {whose}"
    if measure.metric == WPR and scope.evidence.profile == "paper":
        return (
            f"{reason}. The paper profile needs its word list for WPR, and has WPR only in ar, hi, ja, ko, ru and zh."
        )
    if rows:
        return f"{reason}: none of {rows:,} was {'judged' if measure.metric.judged else 'answered and scored'}."
    if measure.metric == WPR:
        return f"{reason}: it has no reply that passes by line."
    limited = " of the gate's tasks and suites" if scope.gate.tasks or scope.gate.suites else ""
    return f"{reason}: it has no {'judged ' if measure.metric.judged else ''}replies{limited}."
