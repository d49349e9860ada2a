"""The table of replies, and the key that every per-reply table shares."""

from babelwatch.tables.table import BY_CELL, Table, count, flag, number, text

DEFAULT_SUITE = "recorded"
DEFAULT_SNAPSHOT = "initial"
DEFAULT_TASK = "monolingual"
STATUSES = ("ok", "empty", "truncated", "blocked", "failed")

KEY_COLUMNS = {
    "suite": text("The set of prompts"),
    "model": text("The model that replied"),
    "snapshot": text("The round of asking"),
    "task": text("monolingual (the prompt is in the expected language), crosslingual, or the file's own word"),
    "source": text("Where the prompt comes from; the suite's name unless the file says otherwise"),
    "language": text("The expected language, as a BCP 47 tag"),
    "id": text("The prompt's id; translations of one prompt share it"),
    "repeat": count("Which asking of the same prompt, from 0"),
    "turn": count("The turn of the conversation, from 1"),
}
REPLY_KEY = list(KEY_COLUMNS)
PROMPT_CLUSTER = ["suite", "source", "id"]
"""Repeats, turns and translations of one prompt share these, and are not independent."""

RESPONSES = Table(
    "responses",
    "One row per reply to one turn, recorded in a file or collected from a live model.",
    {
        **KEY_COLUMNS,
        "prompt": text("The user's message in this turn, where known", nullable=True),
        "response": text("The reply's text, without its reasoning; empty when there is none"),
        "status": text("How the request ended", one_of=STATUSES),
        "reasoning": text("The model's reasoning, which is not scored", nullable=True),
        "error": text("Why the reply is missing or cut short", nullable=True),
        "retryable": flag("Whether running again could mend this row"),
        "live": flag("Whether babelwatch collected the reply itself"),
        "extra": text("The file's other columns, as a JSON object", nullable=True),
        "sent": text("The sampling settings that were sent, as a JSON object", nullable=True),
        "input_tokens": count("Tokens that the server counted in the request", nullable=True),
        "output_tokens": count("Tokens that the server counted in the reply", nullable=True),
        "cost": number("The price of the request, where prices are set", low=0),
        "latency": number("Seconds that the successful request took", low=0),
    },
    key=REPLY_KEY,
    partitioned_by=BY_CELL,
)
