"""Telling a model's reasoning from its reply."""

REASONING_START = "<think>"
_REASONING_END = "</think>"


def split_reasoning(text: str) -> tuple[str, str | None]:
    """The reply, and the reasoning of a leading `<think>` block if there is any.

    A block that never closes was cut short, so all of it is reasoning. The tags are plain text anywhere else.
    """
    trimmed = text.lstrip()
    if not trimmed.startswith(REASONING_START):
        return text, None
    reasoning, _, reply = trimmed.removeprefix(REASONING_START).partition(_REASONING_END)
    return reply.lstrip(), reasoning.strip() or None
