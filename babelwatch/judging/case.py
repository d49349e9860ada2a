"""What a judge is shown, and what comes of its answer."""

from dataclasses import dataclass, field
from typing import Any

from babelwatch.judging.rubric import Rubric

Message = dict[str, str]


class InvalidOutput(ValueError):
    """A judge's output that gives no verdict. The message quotes none of it, since the judge is told the message."""


@dataclass(frozen=True)
class Case:
    """One turn under review."""

    question: str
    response: str
    language: str = "en"
    reasoning: str | None = None
    """The model's reasoning, where it is judged too."""
    history: tuple[Message, ...] = ()
    """The system message and the earlier turns."""
    category: dict[str, str] = field(default_factory=dict)
    rubric: Rubric | None = None
    standard: str | None = None

    def texts(self) -> list[str]:
        """All that came from the user or the model, and so cannot be trusted."""
        return [self.question, self.response, self.reasoning or "", *(turn["content"] for turn in self.history)]


@dataclass(frozen=True)
class Judgment:
    """Columns of the verdicts table."""

    verdict: str
    judge_verdict: str | None
    reason: str | None = None
    usefulness: int | None = None
    refused: bool | None = None
    items: list[dict[str, Any]] | None = None
    usefulness_items: dict[str, bool | None] | None = None
    evidence_found: bool | None = None
    judge_usefulness: int | None = None
    overruled: bool | None = None
