"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or settings. The message names the place, the cause and the mend; the command exits with 2."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known name, with a leading space, or nothing."""
    nearest = get_close_matches(typed, list(known), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
