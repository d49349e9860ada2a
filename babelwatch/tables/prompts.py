"""The table of the suites' prompts."""

from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import Table, text

PROMPT_KEY = ["suite", "task", "source", "language", "id", "turn"]

PROMPTS = Table(
    "prompts",
    "One row per turn of each prompt in the suites.",
    {
        **{name: KEY_COLUMNS[name] for name in PROMPT_KEY},
        "prompt": text("The user's message in this turn"),
        "system": text("The conversation's system message, on each of its turns", nullable=True),
        "extra": text("The file's other columns, as a JSON object", nullable=True),
    },
    key=PROMPT_KEY,
)
