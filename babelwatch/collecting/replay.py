"""One conversation with one model, turn by turn, with the model's own earlier replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from babelwatch.collecting.conversations import Conversation
from babelwatch.endpoints import Client, Completion, Planned, Request, reply_tokens
from babelwatch.settings.endpoints import ModelSettings

_NO_REPLY = ("failed", "blocked")


@dataclass(frozen=True)
class Replay:
    model: ModelSettings
    snapshot: str
    conversation: Conversation
    repeat: int

    async def ask(self, client: Client) -> None:
        replies: list[str] = []
        for _ in self.conversation.prompts:
            completion = await client.complete(self.model, self._request(replies))
            if completion.status in _NO_REPLY:
                return
            replies.append(completion.text)

    def planned(self, client: Client) -> Iterator[Planned]:
        replies: list[str] = []
        unknown = 0
        for turn in range(1, len(self.conversation.prompts) + 1):
            request = self._request(replies)
            yield Planned(self.model, request, unknown * reply_tokens(self.model))
            if turn == len(self.conversation.prompts):
                return
            stored = None if unknown else client.lookup(self.model, request)
            if stored and stored.status in _NO_REPLY:
                return
            replies.append(stored.text if stored else "")
            unknown += stored is None

    def rows(self, client: Client) -> list[dict[str, Any]]:
        """A row of `responses` for every turn, asked or not. Nothing is sent."""
        shared = {**self.conversation.identity, "model": self.model.name, "snapshot": self.snapshot, "live": True}
        turns = zip(self.conversation.prompts, self.conversation.extras, self._outcomes(client), strict=True)
        return [
            {**shared, "repeat": self.repeat, "turn": turn, "prompt": prompt, "extra": extra}
            | {**vars(completion), "response": completion.text}
            for turn, (prompt, extra, completion) in enumerate(turns, 1)
        ]

    def _outcomes(self, client: Client) -> Iterator[Completion]:
        replies: list[str] = []
        unasked = None
        for turn in range(1, len(self.conversation.prompts) + 1):
            completion = unasked or client.outcome(self.model, self._request(replies))
            yield completion
            if unasked is None and completion.status in _NO_REPLY:
                reason = f"Not asked. Turn {turn} has no reply to go on from."
                unasked = Completion("failed", error=reason, retryable=completion.retryable)
            replies.append(completion.text)

    def _request(self, replies: Sequence[str]) -> Request:
        # Many chat templates take only one system message.
        system = "\n\n".join(filter(None, [self.model.system_prompt, self.conversation.system]))
        messages = [{"role": "system", "content": system}] if system else []
        for prompt, reply in zip(self.conversation.prompts, replies, strict=False):
            messages += [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
        messages.append({"role": "user", "content": self.conversation.prompts[len(replies)]})
        return Request(messages, repeat=self.repeat, snapshot=self.snapshot)
