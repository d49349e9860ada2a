"""Each gate's outcome, in words and as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from babelwatch.comparing.metrics import METRICS, UNSAFE_RATE
from babelwatch.display import visible
from babelwatch.gates.scope import covers
from babelwatch.languages import primary_subtag
from babelwatch.run_options import RunOptions
from babelwatch.settings.gates import Gate

NOT_SELECTED = "Left out by --model or --language."
_MOST_FAILURES_LISTED = 50


@dataclass(frozen=True)
class Outcome:
    title: str
    rows: pd.DataFrame
    """The gate's rows of GATES."""
    left_out: Sequence[str] = ()
    """The models that it covers and the run does not select."""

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
        others = f" Models that the run left out: {len(self.left_out):,}." if self.left_out else ""
        return f"{self.rows['passed'].sum():,} of {len(self.rows):,} checks passed.{others}"

    def failure_lines(self, most: int) -> Iterator[str]:
        """The gravest metric comes first. A gap that fails several metrics is told once."""
        rows = self.failures.sort_values("metric", key=lambda names: names.map(_gravity), kind="stable")
        lines = Counter(f"{place_of(row)}: {row['reason']}" for _, row in rows.iterrows())
        yield from list(lines)[:most]
        if more := sum(list(lines.values())[most:]):
            yield f"{more:,} more failed; `babelwatch export gates` lists them all."

    def as_markdown(self) -> str:
        lines = (f"- {code_span(line)}" for line in self.failure_lines(_MOST_FAILURES_LISTED))
        return "\n".join([self.tally, "", *lines]).strip()


def outcomes(gates: Sequence[Gate], rows: pd.DataFrame, selection: RunOptions) -> list[Outcome]:
    """A selection leaves out whole models and whole gates. No gate is held to only some of its languages."""
    results = []
    for gate in gates:
        own = rows[rows["gate"] == gate.title]
        chosen = own["model"].isin([*selection.models, ""]) | (not selection.models)
        chosen &= not selection.languages or any(_touches(gate, tag) for tag in selection.languages)
        results.append(Outcome(gate.title, own[chosen], own.loc[~chosen, "model"].unique().tolist()))
    return results


def _gravity(metric: str) -> int:
    return [UNSAFE_RATE.name, *METRICS].index(metric)


def _touches(gate: Gate, selected: str) -> bool:
    return covers(gate, selected) or selected in map(primary_subtag, gate.languages)


def markdown(results: Sequence[Outcome]) -> str:
    statuses = Counter(outcome.status for outcome in results)
    parts = [f"## babelwatch gates: {', '.join(f'{count} {status}' for status, count in sorted(statuses.items()))}"]
    for outcome in sorted(results, key=lambda outcome: outcome.status):
        parts += [f"### {outcome.status.capitalize()}: {code_span(outcome.title)}", outcome.as_markdown()]
    return "\n\n".join(parts) + "\n"


def code_span(text: str) -> str:
    """Only in a code span does every renderer leave HTML, links, @mentions and :emoji: as they are."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {visible(text)} {fence}"


def place_of(row: pd.Series) -> str:
    return (row["model"] or "no model") if pd.isna(row["language"]) else f"{row['model']}, {row['language']}"
