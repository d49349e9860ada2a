"""Keys: read from the environment, sent as headers, and kept out of everything else."""

import os
import re

from babelwatch.settings.endpoints import HEADER_VALUE, EndpointSettings

_HIDDEN = "[hidden]"
# Local servers take any word as a key, and a reply may well use that word.
_SHORTEST_IN_REPLIES = 12
_SHORTEST_IN_ERRORS = 4
_PARTLY_MASKED = re.compile(r"(?<![\w-])[\w-]+\*{3,}[\w-]*")
_TELLING_LENGTH = 8
_WORD = re.compile(r"[\w+/=%\\-]+")
_SECRET_HEADER = re.compile("auth|key|token|secret|cookie|password", re.IGNORECASE)
"""Wider than CREDENTIAL, since hiding too much does no harm."""


def key_problem(endpoint: EndpointSettings) -> str | None:
    """Why the endpoint's keys cannot be sent, with the mend."""
    for variable in filter(None, [endpoint.api_key_env, *endpoint.extra_headers_env.values()]):
        # What is not spelt like a variable may be a key that was pasted in its place.
        shown = variable if variable.isupper() else "named in its settings"
        place = f"{endpoint.name} needs a key from the environment variable {shown}"
        if not _value(variable):
            return f"{place}, which is not set. Set it, as in `export NAME=key`, and run again."
        if not HEADER_VALUE.fullmatch(_value(variable)):
            return f"{place}, which holds a line break or a character outside ASCII. Set it to the key alone."
    return None


class Credentials:
    def __init__(self, endpoint: EndpointSettings) -> None:
        from_variables = {name: _value(variable) for name, variable in endpoint.extra_headers_env.items()}
        bearer = {"Authorization": f"Bearer {_value(endpoint.api_key_env)}"} if endpoint.api_key_env else {}
        self.headers = {
            name.lower(): value for name, value in (bearer | endpoint.extra_headers | from_variables).items()
        }
        written = [value for name, value in endpoint.extra_headers.items() if _SECRET_HEADER.search(name)]
        self._keys = _echoes([*bearer.values(), *from_variables.values(), *written], _SHORTEST_IN_REPLIES)
        self._all_values = _echoes(list(self.headers.values()), _SHORTEST_IN_ERRORS)

    def clean_reply(self, text: str) -> str:
        return _without(self._keys, text)

    def clean_error(self, text: str) -> str:
        """Also hides a key that the server has shortened, masked in part or escaped."""
        pieces = set().union(*map(_pieces, self._keys))
        text = _PARTLY_MASKED.sub(_HIDDEN, _without(self._all_values, text))
        return _WORD.sub(lambda word: word[0] if pieces.isdisjoint(_pieces(word[0])) else _HIDDEN, text)


def _pieces(text: str) -> set[str]:
    return {text[start : start + _TELLING_LENGTH] for start in range(len(text) - _TELLING_LENGTH + 1)}


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _echoes(values: list[str], shortest: int) -> list[str]:
    """The values with and without a scheme such as Bearer, longest first."""
    forms = {form for value in values for form in (value, value.rpartition(" ")[2])}
    return sorted((form for form in forms if len(form) >= shortest), key=len, reverse=True)


def _without(secrets: list[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, _HIDDEN)
    return text
