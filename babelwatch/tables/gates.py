"""The table of release gates."""

from babelwatch.tables.drift import FIGURE_COLUMNS
from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import Table, flag, number, share, text

GATES = Table(
    "gates",
    "One row per gate and each model, language, metric and judge that it covers. A gate passes if all its rows do.",
    {
        "gate": text("The gate's name, by default its rule in words"),
        "model": KEY_COLUMNS["model"],
        "language": text("The expected language; null in a row over all the gate's languages", nullable=True),
        "passed": flag("Whether the row meets the gate"),
        "reason": text("Why it passed or failed, in a sentence with the figures"),
        "missing": flag("Whether it failed for lack of data"),
        **FIGURE_COLUMNS,
        "decisive": number("What is held against limit: value or its interval's end, with unscored rows as bad", low=0),
        "limit": number("The gate's minimum or maximum; null for a gate against a baseline", low=0),
        "baseline": text("The model or snapshot that it is compared with", nullable=True),
        "difference": number("The model minus the baseline on the prompts that were scored for both"),
        "p_value": share("One-sided, of the test that reason names, corrected for the gate's many tests"),
    },
    key=["gate", "model", "metric", "judge", "language"],
    per_profile=True,
)
