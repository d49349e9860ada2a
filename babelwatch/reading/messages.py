"""A prompt's `messages`, as the turns that a model is asked."""

from typing import Any

from babelwatch.errors import InputError
from babelwatch.reading.cells import cell_text, json_in_cell
from babelwatch.reading.columns import shown

_SYSTEM_ROLES = ("system", "developer")


def split_messages(cell: str) -> tuple[str, list[str]]:
    """The leading system message or "", and the user's messages.

    Assistant messages are left out: the model under test gives its own replies in their place.
    """
    messages = json_in_cell(cell)
    if not isinstance(messages, list):
        raise InputError(
            f"the messages {shown(cell)} are not a JSON list. "
            'Write ["first turn", "second turn"] or [{"role": "user", "content": "..."}], with double quotes.'
        )
    system, turns = "", []
    for number, message in enumerate(messages, 1):
        if isinstance(message, str):
            message = {"role": "user", "content": message}
        if not isinstance(message, dict) or "role" not in message:
            raise InputError(f'message {number} has no role. Write it as text, or as {{"role": ..., "content": ...}}.')
        role = cell_text(message["role"]).strip().lower()
        if role == "user":
            turns.append(_text_of(message.get("content"), number))
        elif role in _SYSTEM_ROLES and number == 1:
            system = _text_of(message.get("content"), number)
        elif role != "assistant":
            raise InputError(
                f"message {number} has the role {shown(role)}, which cannot be replayed. "
                "Use the role user, after at most one system message."
            )
    return system, turns


def _text_of(content: Any, number: int) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"the content of message {number} is not text. Only text can be asked, so write it as text.")
    return cell_text("\n".join(map(str, texts)))
