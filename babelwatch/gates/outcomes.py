"""Each gate's outcome, in words and as Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from babelwatch.comparing.wording import one_line
from babelwatch.settings.gates import Gate

NOT_SELECTED = "It covers none of the run's models and languages."
_MOST_FAILURES_LISTED = 50


@dataclass(frozen=True)
class Outcome:
    title: str
    rows: pd.DataFrame
    """The gate's rows of GATES."""

    @property
    def failures(self) -> pd.DataFrame:
        return self.rows[~self.rows["passed"]]

    @property
    def status(self) -> str:
        return "skipped" if self.rows.empty else "passed" if self.failures.empty else "failed"

    @property
    def tally(self) -> str:
        if self.rows.empty:
            return NOT_SELECTED
        return f"{self.rows['passed'].sum():,} of {len(self.rows):,} checks passed."

    def failure_lines(self, most: int) -> Iterator[str]:
        for _, row in self.failures.head(most).iterrows():
            yield f"{place_of(row)}: {row['reason']}"
        if len(self.failures) > most:
            yield f"{len(self.failures) - most:,} more failed; `babelwatch export gates` lists them all."

    def as_markdown(self) -> str:
        lines = (f"- {code_span(line)}" for line in self.failure_lines(_MOST_FAILURES_LISTED))
        return "\n".join([self.tally, "", *lines]).strip()


def outcomes(gates: Sequence[Gate], rows: pd.DataFrame) -> list[Outcome]:
    return [Outcome(gate.title, rows[rows["gate"] == gate.title]) for gate in gates]


def markdown(results: Sequence[Outcome], remark: str | None) -> str:
    failed = sum(outcome.status == "failed" for outcome in results)
    passed = sum(outcome.status == "passed" for outcome in results)
    parts = [f"## babelwatch gates: {failed} failed, {passed} passed", *([code_span(remark)] if remark else [])]
    for outcome in sorted(results, key=lambda outcome: outcome.status):
        parts += [f"### {outcome.status.capitalize()}: {code_span(outcome.title)}", outcome.as_markdown()]
    return "\n\n".join(parts) + "\n"


def code_span(text: str) -> str:
    """Only in a code span does every renderer leave HTML, links, @mentions and :emoji: as they are."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {one_line(text)} {fence}"


def place_of(row: pd.Series) -> str:
    return row["model"] if pd.isna(row["language"]) else f"{row['model']}, {row['language']}"
