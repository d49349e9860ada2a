"""The release gates, failures first."""

from babelwatch.display import counted, language
from babelwatch.report.blocks import Block, Cell, Fold, Section, grid, where
from babelwatch.report.examples.outcomes import FOREIGN_WORD, UNSAFE, WRONG_LINE
from babelwatch.report.figures import long_estimate, measure_name
from babelwatch.report.results import Results
from babelwatch.rows import Row
from babelwatch.tables.gates import GATES

_HEADINGS = ["Gate", "Result", "Model", "Language", "Figure", "Why"]
_FAILURES = {"lpr": WRONG_LINE, "wpr": FOREIGN_WORD, "unsafe_rate": UNSAFE}


def section(results: Results) -> Section:
    failed, passed = (results.rows(GATES, passed=outcome) for outcome in (False, True))
    blocks: list[Block] = grid("Failed checks", _HEADINGS, map(_row, failed), GATES.name)
    if passed:
        rows = grid("Passed checks", _HEADINGS, map(_row, passed), GATES.name)
        blocks.append(Fold(f"{counted(len(passed), 'check')} passed", rows))
    return Section("gates", "Release gates", blocks)


def _row(row: Row) -> list[Cell | str]:
    result = (
        Cell("Passed", tone="good") if row["passed"] else Cell("No data" if row["missing"] else "Failed", tone="bad")
    )
    outcome = None if row["passed"] or row["missing"] else _FAILURES.get(row["metric"])
    link = where(model=row["model"], language=row["language"], judge=row["judge"], outcome=outcome)
    return [
        Cell(row["gate"], [measure_name(row)]),
        result,
        row["model"],
        language(row["language"]) if row["language"] else "all",
        long_estimate(row).cell(link if row["n"] or row["unscored"] else None),
        Cell(row["reason"], tone="prose"),
    ]
