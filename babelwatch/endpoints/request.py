"""What is asked, the body that asks it, and its place in the cache."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from babelwatch.settings.endpoints import CREDENTIAL, EndpointSettings
from babelwatch.tables.responses import DEFAULT_SNAPSHOT

Message = Mapping[str, str]
Body = dict[str, Any]

_CANONICAL_JSON = json.JSONEncoder(sort_keys=True, check_circular=False)


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    """Each with a `role` and its `content`."""
    schema: Mapping[str, Any] | None = None
    """The JSON schema that the reply is to follow. The caller still has to check that it does."""
    repeat: int = 0
    snapshot: str = DEFAULT_SNAPSHOT
    attempt: int = 0
    """Raise it to ask again after a reply that was of no use."""


def sampling(endpoint: EndpointSettings) -> Body:
    """Only what the user gave, since servers differ in their defaults and in what they accept."""
    named = {"temperature": endpoint.temperature, "top_p": endpoint.top_p, "max_tokens": endpoint.max_tokens}
    return {name: value for name, value in named.items() if value is not None} | endpoint.extra_body


def identity(endpoint: EndpointSettings) -> list[object]:
    """All of an endpoint's settings that can change a reply. A header may choose the model behind a gateway."""
    headers = endpoint.extra_headers | endpoint.extra_headers_env
    routing = {name.lower(): value for name, value in headers.items() if not CREDENTIAL.search(name)}
    # The name counts too: a server keeps its address and its model's id when it is given other weights.
    name, address = endpoint.formerly.name or endpoint.name, endpoint.formerly.base_url or endpoint.base_url
    return [name, address, endpoint.model, sampling(endpoint), routing]


def cache_key(endpoint: EndpointSettings, request: Request) -> str:
    """Changing this makes every user pay for every reply again."""
    asked = [request.messages, request.schema, request.repeat, request.snapshot, request.attempt]
    return hashlib.sha256(_CANONICAL_JSON.encode([identity(endpoint), asked]).encode()).hexdigest()


def body_for(endpoint: EndpointSettings, request: Request, refused: set[str]) -> Body:
    """The request in the terms of a server that has refused the fields in `refused`."""
    body = {"model": endpoint.model, "messages": list(request.messages), **sampling(endpoint)}
    if "max_tokens" in refused and "max_tokens" in body:
        body["max_completion_tokens"] = body.pop("max_tokens")
    if request.schema is None:
        return body
    if "response_format" in refused:
        body.pop("response_format", None)
        last = request.messages[-1]
        demand = "Reply with one JSON value that follows this JSON schema, and with nothing else:"
        schema = json.dumps(request.schema, ensure_ascii=False)
        body["messages"][-1] = {**last, "content": f"{last['content']}\n\n{demand}\n{schema}"}
    else:
        constraint = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": constraint}
    return body


def settings_sent(body: Body) -> str:
    """The body without the model, the messages and the schema, as JSON."""
    sent = {name: value for name, value in body.items() if name not in ("model", "messages")}
    if isinstance(sent.get("response_format"), dict):
        sent["response_format"] = sent["response_format"].get("type")
    return json.dumps(sent, sort_keys=True)
