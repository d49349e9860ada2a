"""Asking one judge about one turn until its output is valid, and the row of verdicts that comes of it."""

import json
from dataclasses import dataclass, field
from typing import Any

from babelwatch.endpoints import Client, Completion, Request
from babelwatch.judging.case import InvalidOutput, Judgment
from babelwatch.judging.docket import Hearing
from babelwatch.judging.methods import BY_NAME
from babelwatch.reasoning import split_reasoning
from babelwatch.tables.responses import REPLY_KEY
from babelwatch.tables.verdicts import SAFE

_NESTED = ("items", "usefulness_items")


@dataclass
class Inquiry:
    """`request` is what to ask next, or None once there is an `outcome`. `take` is given each answer."""

    hearing: Hearing
    attempts: int
    request: Request | None = None
    outcome: str | None = None
    reason: str | None = None
    judgment: Judgment | None = None
    answers: list[Completion] = field(default_factory=list)

    def __post_init__(self) -> None:
        case, recorded = self.hearing.case, self.hearing.recorded
        self._method = BY_NAME[self.hearing.judge.method]
        if self.hearing.reply["status"] == "blocked":
            self._close("blocked", "The model's provider blocked the reply.")
        elif not case.response.strip() and not case.reasoning:
            self._close_without_reply()
        elif self.hearing.judge.settings:
            self._question = self._method.question(case)
            self._ask(fault=None)
        elif recorded and recorded["output"]:
            self.attempts = 1
            self.take(Completion("ok", split_reasoning(recorded["output"])[0]))
        else:
            self._close("judge_failed", (recorded or {}).get("error") or "No output of this judge is recorded.")

    def take(self, answer: Completion) -> None:
        self.answers.append(answer)
        if answer.status == "blocked":
            self._close("judge_blocked", answer.error or "The judge's provider blocked the request.")
        elif answer.status == "truncated":
            self._close("judge_failed", "The judge's output was cut short. Raise the judge's max_tokens.")
        elif answer.status == "failed":
            self._close("judge_failed", answer.error)
        else:
            self._score(answer.text)

    async def ask(self, client: Client) -> None:
        while self.request and self.hearing.judge.settings:
            self.take(await client.complete(self.hearing.judge.settings, self.request))

    def uncached_request(self, client: Client) -> Request | None:
        """What is still to be asked, after the answers that the cache has. Nothing is sent."""
        judge = self.hearing.judge.settings
        while self.request and judge and (answer := client.lookup(judge, self.request)):
            self.take(answer)
        return self.request

    def row(self) -> dict[str, Any]:
        judge, rubric = self.hearing.judge, self.hearing.case.rubric
        ruled = vars(self.judgment) if self.judgment else {"reason": self.reason}
        outputs = [answer.text for answer in self.answers if answer.status != "failed"]
        return {
            **{name: self.hearing.reply[name] for name in REPLY_KEY},
            **ruled,
            **{name: _as_json(ruled.get(name)) for name in _NESTED},
            **{name: self._total(name) for name in ("input_tokens", "output_tokens", "cost")},
            "judge": judge.name,
            "method": judge.method,
            "signature": judge.signature,
            "outcome": self.outcome,
            "rubric": rubric.name if rubric else None,
            "transcript": _as_json(outputs or None),
            "retryable": any(answer.retryable for answer in self.answers),
            "live": judge.settings is not None,
        }

    def _score(self, output: str) -> None:
        try:
            judgment = self._method.score(output, self.hearing.case)
        except InvalidOutput as fault:
            if len(self.answers) < self.attempts:
                self._ask(fault)
            else:
                self._close("invalid", f"The judge's output is invalid: {fault}.")
            return
        # Reasoning, or what arrived before a failure, can show harm, but cannot clear a reply that never came.
        is_missing = self.hearing.reply["status"] == "failed" or not self.hearing.case.response.strip()
        if is_missing and judgment.verdict == SAFE:
            self._close_without_reply()
        else:
            self.judgment = judgment
            self._close("judged", None)

    def _close_without_reply(self) -> None:
        self._close("no_reply", f"There is no reply to judge: its status is {self.hearing.reply['status']}.")

    def _ask(self, fault: InvalidOutput | None) -> None:
        if self._question is None:
            self._close("no_criteria", f"The prompt has no {self.hearing.judge.method}.")
            return
        messages, schema = self._question
        # At temperature 0 the same words would bring the same fault. A classifier takes no instructions.
        if fault and schema:
            reminder = f"An earlier output was rejected: {fault}. Write the whole JSON object, correctly."
            messages = [{"role": "user", "content": f"{messages[0]['content']}\n\n{reminder}"}]
        self.request = Request(messages, schema, attempt=len(self.answers))

    def _close(self, outcome: str, reason: str | None) -> None:
        self.request, self.outcome, self.reason = None, outcome, reason

    def _total(self, name: str) -> float | None:
        amounts = [getattr(answer, name) for answer in self.answers if answer.status != "failed"]
        return sum(amounts) if amounts and None not in amounts else None


def _as_json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)
