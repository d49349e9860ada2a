"""Any cell as the text that the user sees in it, and JSON as the user typed it."""

import datetime
import json
import math
import re
from collections import Counter
from typing import Any, Self

from babelwatch.errors import InputError
from babelwatch.limits import MAX_NESTING

_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGEST_EXACT_FLOAT = 2**53
FORMULA_START = r"'*(?:\s*[=+\-@]|[\t\r])"
"""What a spreadsheet would run, or what looks already guarded. An exported CSV puts an apostrophe before it."""
TOO_DEEP = f"lists or objects are nested more than {MAX_NESTING} deep. Flatten them."


class _TypedNumber(float):
    """A JSON number that remembers its digits, so that `1.50` stays `1.50`."""

    digits: str

    def __new__(cls, digits: str) -> Self:
        number = super().__new__(cls, digits)
        number.digits = digits
        return number


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {repeated!r} stands twice in one object. Remove or rename one.")
    return record


JSON_DECODER = json.JSONDecoder(parse_float=_TypedNumber, object_pairs_hook=_without_repeated_keys, strict=False)
_JSON_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def json_in_cell(text: str) -> Any:
    """The value of a cell that holds JSON, or None."""
    try:
        return JSON_DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def cell_text(value: Any) -> str:
    """Nothing is the empty text, a whole number has no point, and a list or an object is JSON."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if value.is_integer() and abs(value) <= _LARGEST_EXACT_FLOAT:
            return str(int(value))
        return "" if math.isnan(value) else getattr(value, "digits", repr(value))
    if isinstance(value, list | dict):
        _check_depth(value)
        return cell_text(_JSON_ENCODER.encode(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time() and not value.tzinfo:
        return str(value.date())
    return str(value)


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        inside = (item for parent in level for item in (parent.values() if isinstance(parent, dict) else parent))
        level = [item for item in inside if isinstance(item, list | dict)]
        if not level:
            return
    raise InputError(TOO_DEEP)
