"""How each model's figures move from one snapshot to the next."""

from dataclasses import replace
from functools import partial

from babelwatch.display import counted, decimal, language, p_value, percent
from babelwatch.report.blocks import Block, Cell, Fold, Note, Section, grid, switch, titled
from babelwatch.report.charts import MOST_SERIES, axis, line_chart, point
from babelwatch.report.figures import METRICS, difference_cell, long_estimate, measure_name
from babelwatch.report.results import Results, grouped, having
from babelwatch.rows import Row
from babelwatch.snapshots import in_order
from babelwatch.tables.drift import DRIFT, WORSE

_NOTE = "A change is measured on the prompts of both snapshots, and its test allows for the many comparisons."
_HEADINGS = ["Model", "Snapshot", "Language", "Figure", "Change", "Test"]


def section(results: Results) -> Section:
    panels, changed = {}, []
    for name in METRICS:
        for rows in grouped(results.rows(DRIFT, metric=name), "judge").values():
            panels[measure_name(rows[0])] = _metric(rows)
            changed += [row for row in rows if row["change"]]
    if not panels:
        return Section("drift", "Drift between snapshots")
    # The newest first, and of those the ones for the worse.
    changed.sort(key=lambda row: (-row["position"], row["change"] != WORSE))
    table = grid("Changes", ["Measure", *_HEADINGS], ([measure_name(row), *_row(row)] for row in changed), DRIFT.name)
    changes = titled("Significant changes", "", table or [Note("None. A small change can be missed on few prompts.")])
    return Section("drift", "Drift between snapshots", [Note(_NOTE), *switch("Measure", panels), *changes])


def _metric(rows: list[Row]) -> list[Block]:
    overall = having(rows, language=None)
    metric = METRICS[rows[0]["metric"]]
    table = grid(metric.title, _HEADINGS, map(_row, overall), DRIFT.name)
    series = {
        model: {row["snapshot"]: point(long_estimate(row)) for row in own}
        for model, own in grouped(overall, "model").items()
    }
    if 0 < len(series) <= MOST_SERIES:
        snapshots = in_order({row["snapshot"] for row in overall})
        chart = line_chart(metric.title, snapshots, series, axis(metric.title, share=metric.spell is percent))
        return [chart, Fold("All figures", table)]
    return table


def _row(row: Row) -> list[Cell | str]:
    is_rate = METRICS[row["metric"]].spell is percent
    change = difference_cell(row) if is_rate else difference_cell(row, partial(decimal, style="+.3f"), "")
    if row["previous"]:
        change = replace(change, notes=[*change.notes, f"from {row['previous']}, {counted(row['pairs'] or 0, 'pair')}"])
    test = Cell("")
    if row["p_value"] is not None:
        tone = {None: "", WORSE: "bad"}.get(row["change"], "good")
        test = Cell((row["change"] or "no clear change").capitalize(), [f"p {p_value(row['p_value'])}"], tone=tone)
    return [
        row["model"],
        Cell(row["snapshot"], [] if row["complete"] else ["incomplete"]),
        language(row["language"]) if row["language"] else "all",
        long_estimate(row).cell(),
        change,
        test,
    ]
