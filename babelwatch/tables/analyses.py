"""The tables of the paper's analyses."""

from babelwatch.tables.confusion import SUMMARY_COLUMNS
from babelwatch.tables.table import Table, count, number, share, text

CONFUSION_CORRELATIONS = Table(
    "confusion_correlations",
    "Spearman's correlation between LCE and the pass rates, over the rows of confusion_cells.",
    {
        "task": text("The task whose cells are correlated; null for all cells", nullable=True),
        "lce": text("Which LCE", one_of=["lce_line", "lce_word"]),
        "rate": text("Which pass rate", one_of=["lpr", "wpr"]),
        "n": count("Cells that have both figures"),
        "spearman": number("The rank correlation; null for under 5 cells or a constant figure", low=-1, high=1),
        "p_value": share("Two-sided, taking the cells as independent"),
    },
    key=["task", "lce", "rate"],
    per_profile=True,
)

CONFUSION_BREAKDOWN = Table(
    "confusion_breakdown",
    "LCE and pass rates for groups of replies. Each reply counts once.",
    {
        "model": text("The model; null for all models together", nullable=True),
        "by": text("model, language, script, source, task, prompt_length, or a column of the user's with few values"),
        "value": text("What the group's replies have in common"),
        **SUMMARY_COLUMNS,
    },
    key=["by", "model", "value"],
    per_profile=True,
)
