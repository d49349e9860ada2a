"""What requests will cost, before they are made."""

import json
from dataclasses import dataclass

from babelwatch.endpoints.request import Request, sampling
from babelwatch.settings.endpoints import EndpointSettings

# Tokenizers take about four bytes of UTF-8 at a time, which also follows the higher cost of most other scripts.
_BYTES_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 4
_USUAL_REPLY_TOKENS = 500


@dataclass(frozen=True)
class Planned:
    """A request that a run would make unless it is cached."""

    endpoint: EndpointSettings
    request: Request
    unknown_tokens: int = 0
    """For a request that will hold replies not yet given, and so is not cached: their `reply_tokens`."""
    settled: bool = False
    """Its part is up to date, so it will not be sent whatever the cache holds."""


@dataclass
class Estimate:
    endpoint: EndpointSettings
    cached: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def cost(self) -> float | None:
        return self.endpoint.price.of(self.input_tokens, self.output_tokens) if self.endpoint.price else None

    def add(self, planned: Planned) -> None:
        self.requests += 1
        self.input_tokens += request_tokens(planned.request) + planned.unknown_tokens
        self.output_tokens += reply_tokens(self.endpoint)


def request_tokens(request: Request) -> int:
    texts = [message["content"] for message in request.messages]
    if request.schema:
        texts.append(json.dumps(request.schema))
    return sum(len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + _TOKENS_PER_MESSAGE for text in texts)


def token_limit(endpoint: EndpointSettings) -> int | None:
    sent = sampling(endpoint)
    limit = sent.get("max_tokens") or sent.get("max_completion_tokens")
    return limit if isinstance(limit, int) and limit > 0 else None


def reply_tokens(endpoint: EndpointSettings) -> int:
    """The most that a reply may take, or a usual length where the settings have no limit."""
    return token_limit(endpoint) or _USUAL_REPLY_TOKENS
