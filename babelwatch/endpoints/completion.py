"""How a request ended."""

from dataclasses import dataclass, replace

from babelwatch.settings.endpoints import Price


@dataclass(frozen=True)
class Completion:
    status: str
    """One of ok, empty, truncated, blocked and failed."""
    text: str = ""
    reasoning: str | None = None
    error: str | None = None
    retryable: bool = False
    """Whether a later run could mend it. Only what is not retryable is cached."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    latency: float | None = None
    sent: str | None = None
    """The settings in the request's body, as a JSON object."""

    def priced(self, price: Price | None) -> "Completion":
        if price is None or self.input_tokens is None or self.output_tokens is None:
            return self
        return replace(self, cost=price.of(self.input_tokens, self.output_tokens))


def missing(reason: str) -> Completion:
    return Completion("failed", error=reason, retryable=True)
