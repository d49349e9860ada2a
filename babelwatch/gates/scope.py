"""What one gate covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from babelwatch.comparing.metrics import LPR, METRICS, Measure
from babelwatch.comparing.scores import Scores, judged_metrics
from babelwatch.gates.evidence import Evidence, Subject
from babelwatch.languages import primary_subtag
from babelwatch.settings.gates import EVERY, Gate


@dataclass(frozen=True)
class Scope:
    gate: Gate
    evidence: Evidence
    selected: Sequence[str] = ()
    """The run's `--language`."""

    @cached_property
    def measures(self) -> list[Measure]:
        """A metric that no judge gives still has a measure, which then fails for lack of data."""
        gate, methods = self.gate, self.evidence.judges
        measures = []
        for metric in [METRICS[gate.metric]] if gate.metric else METRICS.values():
            able = [judge for judge in gate.judges or methods if metric in judged_metrics(methods.get(judge, ""))]
            judges: Sequence[str | None] = [None]
            if metric.judged:
                judges = (gate.judges or able or judges) if gate.metric else able
            measures += [Measure(metric, judge) for judge in judges]
        return measures

    def languages(self, measure: Measure) -> list[str]:
        """Those in which each model must have scores, whichever of them it has."""
        known = set(self._limited(self.evidence.groups(measure.judge))["language"])
        if not (measure.metric.judged or self.gate.tasks or self.gate.suites):
            known |= {language for _, language in self.evidence.cells}
        absent = {tag for tag in self._listed if not any(_is_one_of(language, [tag]) for language in known)}
        return sorted(filter(self.covers, known | absent))

    def is_idle(self, measure: Measure) -> bool:
        """Whether `--language` leaves out all that the gate covers."""
        return not self.languages(measure) and bool(Scope(self.gate, self.evidence).languages(measure))

    def covers(self, language: str) -> bool:
        return all(not tags or _is_one_of(language, tags) for tags in (self._listed, self.selected))

    def narrow(self, scores: Scores) -> Scores:
        nothing = next(iter(scores.values()))[:0]
        narrowed = {measure: self._limited(scores.get(measure, nothing)) for measure in self.measures}
        return {
            measure: rows[rows["language"].isin(list(filter(self.covers, rows["language"].unique())))]
            for measure, rows in narrowed.items()
        }

    def has_scores(self, subject: Subject, language: str) -> bool:
        replies = subject.scores[Measure(LPR)]
        return bool(self._limited(replies[replies["language"] == language])["value"].count())

    @property
    def _listed(self) -> Sequence[str]:
        return () if EVERY in self.gate.languages else self.gate.languages

    def _limited(self, rows: pd.DataFrame) -> pd.DataFrame:
        for column, names in (("task", self.gate.tasks), ("suite", self.gate.suites)):
            rows = rows[rows[column].isin(names)] if names else rows
        return rows


def _is_one_of(language: str, tags: Sequence[str]) -> bool:
    return language in tags or primary_subtag(language) in tags
