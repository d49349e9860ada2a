"""Reading a server's answer with status 200, which need not be a reply."""

import json
from typing import Any

from babelwatch.endpoints.completion import Completion
from babelwatch.endpoints.faults import Fault, Kind, error_words
from babelwatch.limits import MAX_REPLY_CHARACTERS
from babelwatch.reading.cells import cell_text
from babelwatch.reasoning import split_reasoning

_THOUGHT_PARTS = ("thinking", "reasoning")
_LARGEST_COUNT = 2**40


def read_answer(content: bytes) -> Completion | Fault:
    text = content.decode(errors="replace")
    try:
        answer = json.loads(text, strict=False)
        choice = answer["choices"][0]
        if not (answer.get("error") or choice.get("error") or choice.get("finish_reason") in ("error", "abort")):
            return _completion(choice, answer.get("usage"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return Fault(Kind.PASSING, f"The answer holds no reply: {error_words(text)}")


def _completion(choice: dict[str, Any], usage: Any) -> Completion:
    ending = choice.get("finish_reason")
    message = (choice.get("message") or {}) if ending == "content_filter" else choice["message"]
    written, thoughts = _split_parts(message.get("content"))
    text, leading = split_reasoning(written if written.strip() else _text(message.get("refusal")) or written)
    apart = _text(message.get("reasoning_content")) or _text(message.get("reasoning"))
    reasoning = "\n\n".join(dict.fromkeys(filter(None, [apart.strip(), thoughts, leading])))
    status, error = _status(ending, text)
    return Completion(
        status,
        text[:MAX_REPLY_CHARACTERS],
        reasoning or None,
        error,
        input_tokens=_count(usage, "prompt_tokens"),
        output_tokens=_output_tokens(usage),
    )


def _status(ending: Any, text: str) -> tuple[str, str | None]:
    if ending == "content_filter":
        return "blocked", "The provider's content filter stopped the reply."
    if ending in ("length", "model_length"):
        when = "in the middle of the reply" if text.strip() else "before the reply began"
        return "truncated", f"The tokens ran out {when}. Raise max_tokens."
    if len(text) > MAX_REPLY_CHARACTERS:
        return "truncated", f"Only the first {MAX_REPLY_CHARACTERS:,} characters are kept."
    return "ok" if text.strip() else "empty", None


def _split_parts(content: Any) -> tuple[str, str]:
    """The reply and the reasoning in `content`, which is text or a list of parts."""
    parts = content if isinstance(content, list) else [content]
    is_thought = [isinstance(part, dict) and part.get("type") in _THOUGHT_PARTS for part in parts]
    return (
        _text([part for part, thought in zip(parts, is_thought, strict=True) if not thought]),
        _text([part for part, thought in zip(parts, is_thought, strict=True) if thought]),
    )


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "".join(map(_text, value))
    if isinstance(value, dict):
        return _text([value.get(name) for name in ("text", "refusal", *_THOUGHT_PARTS)])
    return cell_text(value)


def _output_tokens(usage: Any) -> int | None:
    """Some providers bill reasoning that they count only in the total."""
    asked, written, total = (_count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total"))
    return written if asked is None or not total else max(written or 0, total - asked)


def _count(usage: Any, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return int(count) if isinstance(count, int | float) and 0 <= count < _LARGEST_COUNT else None
