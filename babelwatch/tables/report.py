"""The report, and the tables that are made for it."""

from babelwatch.tables.confusion import SUMMARY_COLUMNS
from babelwatch.tables.responses import KEY_COLUMNS, REPLY_KEY
from babelwatch.tables.table import BY_MODEL, Table, count, text

CONFUSION_LANGUAGES = Table(
    "confusion_languages",
    "Pass rates and entropy per model and language, for each task and over all, with 95% intervals.",
    {
        "model": KEY_COLUMNS["model"],
        "task": text("Null in the rows over all tasks", nullable=True),
        "language": KEY_COLUMNS["language"],
        **SUMMARY_COLUMNS,
        "commonest_foreign": text("The language of a foreign line in the most failing replies", nullable=True),
    },
    key=["model", "task", "language"],
    partitioned_by=BY_MODEL,
    per_profile=True,
)

REPORT_EXAMPLES = Table(
    "report_examples",
    "The replies that the report may show, each with its marks and verdicts.",
    {
        **KEY_COLUMNS,
        "priority": count("Lower ones go in first; null if it only stands by for a confusion matrix", nullable=True),
        "found": text("The foreign languages of its lines and words, such as line:en, separated by spaces"),
        "card": text("All that the report shows of it, as a JSON object"),
    },
    key=REPLY_KEY,
    partitioned_by=BY_MODEL,
    per_profile=True,
)

REPORT = Table(
    "report",
    "One page with all results and the replies behind them: report/index.html in the home.",
    {
        "file": text("The page's path within the home"),
        "profile": text("The profile whose results it shows"),
        "bytes": count("Its size"),
        "examples": count("The replies that it shows"),
    },
    key=["file"],
)
