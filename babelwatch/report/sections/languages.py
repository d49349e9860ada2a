"""Model × language heat maps of confusion."""

from babelwatch.report.blocks import Block, Section, switch, titled, where
from babelwatch.report.examples.outcomes import FOREIGN_WORD, WRONG_LINE
from babelwatch.report.figures import METRICS, confusion_estimate
from babelwatch.report.heat_maps import ENTROPY, FAILING, MOST_CELLS, PASSING, heat_map, square
from babelwatch.report.results import Results, language_labels
from babelwatch.tables.report import CONFUSION_LANGUAGES

_MAPS = {
    "lpr": (PASSING, WRONG_LINE),
    "wpr": (PASSING, FOREIGN_WORD),
    "off_target_share": (FAILING, None),
    "lce_line": (ENTROPY, WRONG_LINE),
    "lce_word": (ENTROPY, None),
}


def section(results: Results) -> Section:
    # Many models get the two rates only, which keeps the page small.
    names = list(_MAPS)[: 2 if len(results.rows(CONFUSION_LANGUAGES)) > MOST_CELLS else None]
    panels = {
        label: switch("Measure", {METRICS[name].title: _map(results, task, name) for name in names})
        for label, task in results.tasks.items()
    }
    note = "Darker is worse. Choose a cell to read the replies behind it."
    return Section("languages", "Confusion by language", titled("", note, switch("Task", panels)))


def _map(results: Results, task: str | None, name: str) -> list[Block]:
    rows = results.rows(CONFUSION_LANGUAGES, task=task)
    scale, outcome = _MAPS[name]
    squares = ((row["model"], row["language"], square(confusion_estimate(row, name), scale, outcome)) for row in rows)
    columns = language_labels(row["language"] for row in rows)
    return heat_map(METRICS[name].title, results.models, columns, squares, scale, where(task=task))
