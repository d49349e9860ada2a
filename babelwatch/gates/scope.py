"""What one gate covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from babelwatch.comparing.metrics import ENTROPIES, METRICS, Measure
from babelwatch.comparing.scores import Scores, judged_metrics
from babelwatch.gates.evidence import Evidence
from babelwatch.languages import primary_subtag
from babelwatch.settings.gates import EVERY, Gate


@dataclass(frozen=True)
class Scope:
    gate: Gate
    evidence: Evidence

    @cached_property
    def measures(self) -> list[Measure]:
        """What the gate names is always among them, and fails if there is no data for it."""
        gate, methods = self.gate, self.evidence.judges
        measures = []
        for metric in [METRICS[gate.metric]] if gate.metric else METRICS.values():
            if metric.judged:
                named = gate.judges or list(filter(self._concerns, methods))
                able = [judge for judge in named if metric in judged_metrics(methods.get(judge, ""))]
                judges: Sequence[str | None] = (gate.judges or able or [None]) if gate.metric else able
                measures += [Measure(metric, judge) for judge in judges]
            elif gate.metric or self.evidence.profile != "paper" or metric not in ENTROPIES:
                measures.append(Measure(metric))
        return measures

    def languages(self, measure: Measure) -> list[str]:
        """Those in which each model must have scores, whichever of them it has."""
        known = set(self._limited(self.evidence.groups(measure.judge))["language"])
        if not (measure.metric.judged or self.gate.tasks or self.gate.suites):
            known |= {language for _, language in self.evidence.cells}
        listed = set(self.gate.languages) - {EVERY}
        absent = {tag for tag in listed if not any(_is_one_of(language, [tag]) for language in known)}
        return sorted(language for language in known | absent if covers(self.gate, language))

    def narrow(self, scores: Scores) -> Scores:
        nothing = next(iter(scores.values()))[:0]
        return {measure: self.covered(scores.get(measure, nothing)) for measure in self.measures}

    def covered(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = self._limited(rows[~rows["absent"] & ~rows["unheard"]] if self.gate.allow_partial else rows)
        return rows[rows["language"].isin([tag for tag in rows["language"].unique() if covers(self.gate, tag)])]

    def _concerns(self, judge: str) -> bool:
        """A judge of other suites does not. One that has nothing at all to judge does, so that this is noticed."""
        groups = self.evidence.groups(judge)
        return groups.empty or not self._limited(groups).empty

    def _limited(self, rows: pd.DataFrame) -> pd.DataFrame:
        for column, names in (("task", self.gate.tasks), ("suite", self.gate.suites)):
            rows = rows[rows[column].isin(names)] if names else rows
        return rows


def covers(gate: Gate, language: str) -> bool:
    return not gate.languages or EVERY in gate.languages or _is_one_of(language, gate.languages)


def _is_one_of(language: str, tags: Sequence[str]) -> bool:
    return language in tags or primary_subtag(language) in tags
