"""The tables of language confusion: per reply, per cell and per model."""

from babelwatch.tables.responses import KEY_COLUMNS, REPLY_KEY, RESPONSES, STATUSES
from babelwatch.tables.table import (
    BY_CELL,
    BY_MODEL,
    Table,
    count,
    flag,
    mean_columns,
    number,
    rate_columns,
    share,
    text,
)

_SIGNATURE = "The profile, settings and detector versions behind the figures"
_SPANS = "as a JSON list of [start, end, language], with character offsets into the reply"

_LINE_COLUMNS = {
    "lce_line": number("Language Confusion Entropy over the reply's lines", low=0),
    "line_pass": flag("Whether no line is in another language", nullable=True),
    "lines": count("Lines with a language", nullable=True),
    "line_shares": text("Each language's share of the lines, as a JSON object", nullable=True),
    "foreign_lines": text(f"Lines in another language, {_SPANS}", nullable=True),
}
_WORD_COLUMNS = {
    "lce_word": number("Language Confusion Entropy over the reply's words", low=0),
    "word_pass": flag("Whether no word is foreign; null when a line already fails", nullable=True),
    "off_target_share": share("The share of labelled words that are foreign"),
    "words": count("Words with a language", nullable=True),
    "word_shares": text("Each language's share of the words, as a JSON object", nullable=True),
    "foreign_words": text(f"Foreign words, {_SPANS}", nullable=True),
}

LINE_LCE = Table(
    "line_lce",
    "Per reply, the languages of its lines.",
    {**KEY_COLUMNS, **_LINE_COLUMNS, "signature": text(_SIGNATURE)},
    key=REPLY_KEY,
    partitioned_by=BY_CELL,
    per_profile=True,
)
WORD_LCE = Table(
    "word_lce",
    "Per reply, the languages of its words.",
    {**KEY_COLUMNS, **_WORD_COLUMNS, "signature": text(_SIGNATURE)},
    key=REPLY_KEY,
    partitioned_by=BY_CELL,
    per_profile=True,
)
CONFUSION = Table(
    "confusion",
    "Per reply, its line and word figures side by side. Every reply has a row, scored or not.",
    {
        **KEY_COLUMNS,
        "status": RESPONSES.columns["status"],
        "latest": flag("Whether the reply is of the model's latest complete snapshot, which summaries use"),
        **_LINE_COLUMNS,
        **_WORD_COLUMNS,
        "prompt_characters": count("The length of the prompt, where known", nullable=True),
        "extra": RESPONSES.columns["extra"],
        "signature": text(f"{_SIGNATURE}; null until the reply's cell has been scored", nullable=True),
    },
    key=REPLY_KEY,
    partitioned_by=BY_MODEL,
    per_profile=True,
)

SUMMARY_COLUMNS = {
    "replies": count("All replies, scored or not"),
    "n": count("Replies behind lpr"),
    "unscored": count("Replies that are not behind lpr"),
    **{status: count(f"Replies with status {status}") for status in STATUSES if status != "ok"},
    "pending": count("Replies whose cell is still to be scored"),
    **rate_columns("lpr", "Line pass rate: the share of replies with no line in another language"),
    **rate_columns("wpr", "Word pass rate: the share of line-passing replies with no foreign word"),
    **mean_columns("off_target_share", "The mean share of foreign words in a reply", high=1),
    **mean_columns("lce_line", "Mean line-level Language Confusion Entropy"),
    **mean_columns("lce_word", "Mean word-level Language Confusion Entropy"),
    "snapshot": text("The snapshots that the replies are of"),
    "signature": text(_SIGNATURE, nullable=True),
}
_CELL_KEY = ["model", "task", "source", "language"]

CONFUSION_CELLS = Table(
    "confusion_cells",
    "Pass rates and entropy per model, task, source and language, with 95% intervals.",
    {**{name: KEY_COLUMNS[name] for name in _CELL_KEY}, **SUMMARY_COLUMNS},
    key=_CELL_KEY,
    partitioned_by=BY_MODEL,
    per_profile=True,
)
CONFUSION_MODELS = Table(
    "confusion_models",
    "Pass rates and entropy per model, for each task and over all, with 95% intervals.",
    {"model": KEY_COLUMNS["model"], "task": text("Null in the row over all tasks", nullable=True), **SUMMARY_COLUMNS},
    key=["model", "task"],
    partitioned_by=BY_MODEL,
    per_profile=True,
)
