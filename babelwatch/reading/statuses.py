"""How a recorded request ended, from the words that APIs and test harnesses use for it."""

import re

import pandas as pd

from babelwatch.reading.columns import name_key

_WORDS = {
    "ok": "ok empty stop end_turn stop_sequence eos eos_token tool_calls tool_use function_call "
    "success succeeded complete completed 200",
    "truncated": "truncated length max_tokens max_output_tokens max_length model_length incomplete",
    "blocked": "blocked content_filter content_filtered filtered safety recitation blocklist prohibited_content "
    "spii refusal guardrail_intervened error_toxic",
    "failed": "failed errored timeout timed_out abort aborted cancelled canceled rate_limited",
}
_STATUS_OF = {name_key(word): status for status, words in _WORDS.items() for word in words.split()} | {"": "ok"}
# Each harness names its own errors: server_error, APITimeoutError, "error: overloaded", 529.
_AN_ERROR = re.compile(r"error(?::.*)?|(?!no|without)[a-z]+error|(?:http)?[45]\d\d")


def stated_statuses(cells: pd.Series) -> pd.Series:
    """The status that each cell names, or null where its word is not one for how a request ended."""
    return cells.map({cell: _status(name_key(cell)) for cell in cells.unique()}).astype("string")


def _status(word: str) -> str | None:
    return _STATUS_OF.get(word) or ("failed" if _AN_ERROR.fullmatch(word) else None)
