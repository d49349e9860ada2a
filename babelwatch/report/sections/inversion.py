"""Language confusion in embedding inversion."""

from babelwatch.display import language, p_value
from babelwatch.report.blocks import Block, Cell, Fold, Section, grid, switch, titled
from babelwatch.report.charts import MOST_DOT_ROWS, axis, dot_chart, point
from babelwatch.report.figures import METRICS, Estimate, estimate, number_cell
from babelwatch.report.results import Results, grouped, having
from babelwatch.rows import Row
from babelwatch.tables.inversion import INVERSION_CORRELATIONS, INVERSION_SUMMARY

_NOTE = "How mixed the languages are in texts rebuilt from embeddings. The eval and train languages are expected."
_GROUPINGS = {"step": "Step", "training": "Training", "eval_language": "Eval language", "train_languages": "Trained on"}
_LEVELS = ["lce_line", "lce_word"]


def section(results: Results) -> Section:
    panels = {}
    for name, rows in grouped(results.rows(INVERSION_SUMMARY), "experiment").items():
        settings = {
            "Both" if setting == "all" else setting: switch(
                "By", {title: _groups(having(own, by=by), title) for by, title in _GROUPINGS.items()}
            )
            for setting, own in grouped(rows, "setting").items()
        }
        panels[name] = [*switch("Setting", settings), *_correlations(results, name)]
    return Section("inversion", "Embedding inversion", titled("", _NOTE, switch("Experiment", panels)))


def _lce(row: Row, level: str) -> Estimate:
    return estimate(row, level, row["results"] - row[f"{level}_n"])


def _groups(rows: list[Row], title: str) -> list[Block]:
    rows = having(rows, step=None) or rows
    named = {_name(row): row for row in rows}
    table = grid(
        title,
        [title, *(METRICS[level].title for level in _LEVELS), "BLEU", "Cosine"],
        (
            [
                name,
                *(_lce(row, level).cell() for level in _LEVELS),
                *(number_cell(row[n], ".2f") for n in ("bleu", "cosine")),
            ]
            for name, row in named.items()
        ),
        INVERSION_SUMMARY.name,
    )
    if not 0 < len(named) <= MOST_DOT_ROWS:
        return table
    series = {METRICS[level].title: {name: point(_lce(row, level)) for name, row in named.items()} for level in _LEVELS}
    chart = dot_chart(f"LCE by {title.lower()}", list(named), series, axis("Mean LCE", rangemode="tozero"))
    return [chart, Fold("All figures", table)]


def _name(row: Row) -> str:
    return f"{language(row['value'])} ({row['value']})" if row["by"] == "eval_language" else row["value"]


def _correlations(results: Results, experiment: str) -> list[Block]:
    rows = (
        [
            Cell("BLEU" if row["quality"] == "bleu" else "Cosine"),
            row["level"],
            row["setting"],
            number_cell(row["spearman"], ".2f"),
            Cell(p_value(row["p_value"]), value=row["p_value"]),
            number_cell(row["n"]),
        ]
        for row in results.rows(INVERSION_CORRELATIONS, experiment=experiment)
        if row["spearman"] is not None
    )
    headings = ["Quality", "Level", "Setting", "Spearman", "p", "n"]
    return titled("LCE against the quality of the rebuilt text", "", grid("Correlations", headings, rows))
