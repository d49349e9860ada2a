"""What a server's error means, and so what to do about it."""

import json
import math
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from babelwatch.endpoints.request import Body

LONGEST_WAIT = 60.0


class Kind(Enum):
    PASSING = auto()
    """Try again."""
    BUSY = auto()
    """Try again, more slowly."""
    SILENT = auto()
    """No answer came in time."""
    UNREACHABLE = auto()
    FATAL = auto()
    """No request to this endpoint can succeed until its user acts."""
    FIELD = auto()
    """The server refuses `Fault.field`, and there is another way to ask."""
    BLOCKED = auto()
    HOPELESS = auto()
    """The server will never take this request."""
    REJECTED = auto()
    """For a reason that may lie in the request or in the account, so only a later run asks again."""


@dataclass(frozen=True)
class Fault:
    kind: Kind
    message: str
    """May echo a key."""
    mend: str = ""
    field: str = ""
    wait: float | None = None


_NO_CREDIT = re.compile("insufficient_quota|insufficient.balance|credit balance", re.IGNORECASE)
_BAD_KEY = re.compile("invalid_api_key|api_key_invalid|api key not valid", re.IGNORECASE)
_NO_MODEL = re.compile("model_not_found|invalid model|not a valid model", re.IGNORECASE)
_POLICY = re.compile(
    "content.?(filter|policy|management policy|exists risk)|ResponsibleAIPolicy|data_inspection_failed|was flagged"
    "|for safety reasons",
    re.IGNORECASE,
)
_CONTEXT = re.compile(
    "context.(length|size|window|limit)|(prompt|input) is too long|maximum (model|prompt) length|range of input length"
    "|exceeds the maximum number of tokens|`inputs` (tokens|must have less than)|string_above_max_length",
    re.IGNORECASE,
)
_SCHEMA = re.compile("response.format|json.schema|structured.output|grammar", re.IGNORECASE)


def fault_of(status: int, text: str, retry_after: str | None, body: Body) -> Fault:
    """The meaning of an HTTP error in answer to `body`."""
    said = error_words(text)
    message = f"HTTP {status}: {said}".removesuffix(": ")
    if status in (400, 403, 422, 451) and _POLICY.search(said):
        return Fault(Kind.BLOCKED, message)
    if mend := _fatal_mend(status, said):
        return Fault(Kind.FATAL, message, mend)
    if status in (429, 503, 529):
        return Fault(Kind.BUSY, message, wait=seconds_to_wait(retry_after))
    if status == 413 or (status in (400, 422) and _CONTEXT.search(said)):
        return Fault(Kind.HOPELESS, message, "The prompt and max_tokens do not fit the model's context.")
    if "response_format" in body and _SCHEMA.search(said):
        return Fault(Kind.FIELD, message, field="response_format")
    if status >= 500 or status in (408, 409, 425):
        return Fault(Kind.PASSING, message, wait=seconds_to_wait(retry_after))
    if "max_tokens" in body and "max_tokens" in said:
        return Fault(Kind.FIELD, message, field="max_tokens")
    for field in sorted(body.keys() - {"model", "messages", "response_format"}):
        if re.search(rf"\b{re.escape(field)}\b", said):
            setting = field.replace("max_completion_tokens", "max_tokens")
            return Fault(Kind.FATAL, message, f"Change or remove its setting {setting}.")
    if any(earlier["role"] == "assistant" and not earlier["content"].strip() for earlier in body["messages"]):
        return Fault(Kind.HOPELESS, message, "An earlier turn's reply is empty, which some servers do not take.")
    return Fault(Kind.REJECTED, message)


def _fatal_mend(status: int, said: str) -> str | None:
    if status == 402 or _NO_CREDIT.search(said):
        return "Add credit to the account."
    if status in (401, 403) or _BAD_KEY.search(said):
        return "Check the key in the variable that api_key_env names."
    if status in (404, 405) or _NO_MODEL.search(said):
        return "Check its model, and its base_url, which mostly ends in /v1."
    if 300 <= status < 400:
        return "Redirects are not followed, so set base_url to the final address."
    return None


def error_words(text: str) -> str:
    """An error's message with its codes, or the whole text if it is not in OpenAI's form."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return text.strip()
    error = document.get("error", document) if isinstance(document, dict) else document
    if not isinstance(error, dict) or not isinstance(error.get("message"), str):
        return error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)
    codes = dict.fromkeys(code for name in ("type", "code", "param") if isinstance(code := error.get(name), str))
    return error["message"] + (f" ({', '.join(codes)})" if codes else "")


def seconds_to_wait(retry_after: str | None) -> float | None:
    """A Retry-After header, which holds seconds or a date."""
    if not retry_after:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return None if math.isnan(seconds) else min(max(seconds, 0), LONGEST_WAIT)
