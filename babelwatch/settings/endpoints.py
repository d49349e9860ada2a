"""Settings of OpenAI-compatible endpoints."""

import json
import re
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, Field

from babelwatch.settings.base import Name, Section

CREDENTIAL = re.compile(
    r"(^|[-_.])(auth|authorization|(api|access|auth|secret)?(key|token)|secret|cookie|password)$", re.IGNORECASE
)
"""Ends the name of a header or field whose value lets a request in, and so changes no reply."""
_CREDENTIAL_IN_QUERY = re.compile("auth|key|token|secret|password|^code$|^sig", re.IGNORECASE)
_CREDENTIAL_IN_BODY = re.compile("(api|access|auth).?(key|token)$|authorization|secret|password", re.IGNORECASE)
HEADER_VALUE = re.compile("[ -~]+")
_OWN_FIELDS = ("model", "messages", "stream", "n")


def _address(given: str) -> str:
    parts = urlsplit(given.strip())
    if parts.username is not None or any(_CREDENTIAL_IN_QUERY.search(name) for name, _ in parse_qsl(parts.query)):
        raise ValueError("the address holds a credential. Put it in a variable, and name that in api_key_env.")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write an address such as http://127.0.0.1:8000/v1.")
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"), fragment="").geturl()


def _variable(given: str) -> str:
    if not (given.isascii() and given.isidentifier()):
        raise ValueError("write the name of the environment variable, such as MY_KEY, and not the key itself.")
    return given


def _header_name(given: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", given):
        raise ValueError("a header's name has only ASCII letters, digits and hyphens.")
    return given


def _header_value(given: str) -> str:
    if not HEADER_VALUE.fullmatch(given):
        raise ValueError("a header's value is one line of ASCII text.")
    return given


def _extra_body(given: dict[str, Any]) -> dict[str, Any]:
    for field in _OWN_FIELDS:
        if field in given:
            raise ValueError(f"babelwatch decides {field!r} itself. Remove it.")
    return json.loads(json.dumps(given, default=str, allow_nan=False), object_hook=_without_credentials)


def _without_credentials(fields: dict[str, Any]) -> dict[str, Any]:
    for field in filter(_CREDENTIAL_IN_BODY.search, fields):
        raise ValueError(
            f"{field!r} looks like a key, and the body is stored with each reply. Use api_key_env or extra_headers_env."
        )
    return fields


Address = Annotated[str, AfterValidator(_address)]
Variable = Annotated[str, AfterValidator(_variable)]
HeaderName = Annotated[str, AfterValidator(_header_name)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Price(Section):
    """Per million tokens, in one currency for all endpoints."""

    input: Amount
    output: Amount

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


class Formerly(Section):
    """What a model was called, or where it was, when it was first asked. Its cached replies are found by these."""

    name: Name | None = None
    base_url: Address | None = None


class EndpointSettings(Section):
    name: Name
    base_url: Address
    model: Name
    api_key_env: Variable | None = None
    replicas: tuple[Address, ...] = ()
    """More addresses of the same model. `base_url` alone identifies it in the cache."""
    formerly: Formerly = Formerly()

    temperature: Amount | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    extra_body: Annotated[dict[str, Any], AfterValidator(_extra_body)] = {}
    extra_headers: dict[HeaderName, Annotated[str, AfterValidator(_header_value)]] = Field(default={}, repr=False)
    extra_headers_env: dict[HeaderName, Variable] = {}
    """From a header's name to the environment variable that holds its value."""

    concurrency: int = Field(default=8, ge=1, le=4096)
    """Requests in flight, over all replicas."""
    requests_per_minute: Positive | None = None
    timeout: Positive = 600
    """Seconds to wait for one reply."""
    max_retries: int = Field(default=5, ge=0)
    price: Price | None = None


class ModelSettings(EndpointSettings):
    """A model under test."""

    system_prompt: str | None = None
    repeats: int = Field(default=1, ge=1, le=1000)
