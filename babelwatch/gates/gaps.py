"""The reasons for which there is nothing to hold to a gate."""

import pandas as pd

from babelwatch.comparing.metrics import WPR, Measure
from babelwatch.gates.evidence import Subject
from babelwatch.gates.scope import Scope

_RUN_ALL = "Run without --model and --language."


def find_gaps(scope: Scope, subject: Subject, measure: Measure, rows: pd.DataFrame) -> dict[str | None, str]:
    """For each language that the gate covers and `rows` cannot speak for, why. None stands for all languages."""
    model = subject.side.model
    name = model if subject.side.snapshot is None else f"{model}@{subject.side.snapshot}"
    if subject.unfinished:
        return {None: f"The newest snapshot of {name}, {', '.join(subject.unfinished)}, is incomplete. Run again."}
    if measure.metric.judged and measure.judge is None:
        return {None: f"No judge gives {measure}. Add a judge, and a suite with rubrics."}

    gaps: dict[str | None, str] = {}
    counts = rows.groupby("language").agg(rows=("value", "size"), scored=("value", "count"), pending=("pending", "any"))
    languages = scope.languages(measure)
    stale = {language for own, language in scope.evidence.stale if own == model}
    for language in languages:
        if language in stale or counts["pending"].get(language):
            gaps[language] = f"The results of {name} in {language} are not up to date. {_RUN_ALL}"
        elif not counts["scored"].get(language) and _needs(scope, subject, measure, language):
            gaps[language] = _nothing_scored(scope, measure, f"{name} in {language}", counts["rows"].get(language, 0))
    if not gaps and not counts["scored"].sum():
        gaps[None] = _nothing_scored(scope, measure, name, len(rows))
    return gaps


def _needs(scope: Scope, subject: Subject, measure: Measure, language: str) -> bool:
    """WPR leaves out some scored replies by definition, so only a gate on WPR in that very language needs one."""
    if measure.metric != WPR or (scope.gate.metric and scope.gate.languages):
        return True
    return not scope.has_scores(subject, language)


def _nothing_scored(scope: Scope, measure: Measure, whose: str, rows: int) -> str:
    reason = f"There is no {measure} for {whose}"
    if measure.metric == WPR and scope.evidence.profile == "paper":
        return (
            f"{reason}. The paper profile needs its word list for WPR, and has WPR only in ar, hi, ja, ko, ru and zh."
        )
    if rows:
        return f"{reason}: none of {rows:,} was {'judged' if measure.metric.judged else 'answered and scored'}."
    if measure.metric == WPR:
        return f"{reason}: no reply passes by line."
    limited = " of the gate's tasks and suites" if scope.gate.tasks or scope.gate.suites else ""
    return f"{reason}: it has no {'judged ' if measure.metric.judged else ''}replies{limited}."
