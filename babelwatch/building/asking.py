"""Putting a build's requests to the generator and the judge."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from babelwatch.building.answers import Fault, read_ruling
from babelwatch.building.policy import Prompt
from babelwatch.building.suite import Suite
from babelwatch.building.wording import PROTOCOL, check_request, subject
from babelwatch.endpoints import Client, Completion, Request
from babelwatch.endpoints.request import sampling

UNANSWERED = "unanswered"
"""The outcome of a failure that a retry could mend. It is not held against the draft, and enters no history."""


class Asker:
    def __init__(self, suite: Suite, client: Client) -> None:
        self._suite, self._client = suite, client
        self.generator, self.judge = suite.building.generator, suite.judge
        self.unanswered: Counter[str] = Counter()
        """By cause."""

    @property
    def made_by(self) -> dict[str, Any]:
        """The address is left out, since these files get committed and shared."""
        settings = sampling(self.generator) | {"protocol": PROTOCOL}
        return {"generator": self.generator.model, "generator_settings": settings}

    def generate(self, description: str, requests: Sequence[Request]) -> list[Completion]:
        if not requests:
            return []
        jobs = (self._client.complete(self.generator, request) for request in requests)
        [completions] = self._client.run(description, len(requests), [(self.generator, jobs)])
        self.unanswered.update(f"{self.generator.name}: {done.error}" for done in completions if done.retryable)
        return completions

    def check(self, prompts: Sequence[tuple[Prompt, Prompt | None]]) -> list[Fault | None]:
        """The judge's ruling on each prompt, which comes with the source whose request it should keep."""
        if not prompts:
            return []
        jobs = (self._check(prompt, source) for prompt, source in prompts)
        return self._client.run("Checking prompts", len(prompts), [(self.judge, jobs)])[0]

    async def _check(self, prompt: Prompt, source: Prompt | None) -> Fault | None:
        about, fault = subject(prompt, self._suite.building.assistant), None
        for attempt in range(self._suite.settings.judging.attempts):
            completion = await self._client.complete(self.judge, check_request(prompt, about, source, attempt))
            if completion.retryable:
                self.unanswered[f"{self.judge.name}: {completion.error}"] += 1
                return Fault(UNANSWERED, "")
            fault = read_ruling(completion, prompt, source)
            if completion.status != "ok" or fault is None or fault.outcome != "unchecked":
                break
        return fault
