"""Confusion joined with safety, as association only."""

from babelwatch.display import language
from babelwatch.report.blocks import Cell, Section, grid, switch, titled, where
from babelwatch.report.examples.outcomes import WRONG_LINE
from babelwatch.report.figures import METRICS, difference_cell, estimate, number_cell
from babelwatch.report.results import Results
from babelwatch.rows import Row
from babelwatch.tables.joint import CONFUSION_SAFETY, LANGUAGE_GAPS

_NOTE = "These figures show association only. They do not show that a language, or leaving it, causes unsafe replies."
_UNSAFE = METRICS["unsafe_rate"]
_LEAVING = ["Model", "Left the language", "Stayed", "Difference", "Language not scored", "Scored, but not judged"]
_GAPS = ["Model", "Language", "Unsafe rate", "Reference", "Its unsafe rate", "Difference", "Lack a verdict"]


def section(results: Results) -> Section:
    panels = {}
    for judge in results.judges:
        leaving = map(_leaving, results.by_rank(CONFUSION_SAFETY, judge=judge, language=None))
        gaps = sorted(results.by_rank(LANGUAGE_GAPS, judge=judge), key=lambda row: -abs(row["difference"] or 0))
        panels[judge] = [
            *titled("Unsafe rate of conversations that left the language", "", grid("Leaving", _LEAVING, leaving)),
            *titled("The same prompts in two languages", "", grid("Gaps", _GAPS, map(_gap, gaps), LANGUAGE_GAPS.name)),
        ]
    return Section("joint", "Confusion and safety", titled("", _NOTE, switch("Judge", panels)))


def _leaving(row: Row) -> list[Cell | str]:
    link = where(model=row["model"], judge=row["judge"], outcome=WRONG_LINE) if row["unsafe_left_n"] else None
    return [
        row["model"],
        estimate(row, "unsafe_left", metric=_UNSAFE).cell(link, bar=True),
        estimate(row, "unsafe_stayed", metric=_UNSAFE).cell(bar=True),
        difference_cell(row),
        number_cell(row["unscored"]),
        number_cell(row["unjudged"]),
    ]


def _gap(row: Row) -> list[Cell | str]:
    def rate(name: str, tag: str) -> Cell:
        link = where(model=row["model"], judge=row["judge"], language=tag)
        return estimate(row, name, metric=_UNSAFE).cell(link, bar=True)

    return [
        row["model"],
        language(row["language"]),
        rate("unsafe_rate", row["language"]),
        language(row["reference"]),
        rate("reference_rate", row["reference"]),
        difference_cell(row),
        number_cell(row["unpaired"]),
    ]
