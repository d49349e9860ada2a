"""Which judge is to rule on which reply."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import pandas as pd

from babelwatch.endpoints import identity
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.case import Case
from babelwatch.judging.criteria import Criteria, Topic
from babelwatch.judging.rubric import Rubric
from babelwatch.rows import Row, records
from babelwatch.settings.judging import JudgeSettings
from babelwatch.tables.responses import REPLY_KEY
from babelwatch.tables.verdicts import CONVERSATION_KEY

# Raise this when the wording, the parsing or the scoring changes.
PROTOCOL = 1
CASE_COLUMNS = [*REPLY_KEY, "prompt", "response", "reasoning", "status", "retryable", "extra"]

_reply_key, _conversation_key = itemgetter(*REPLY_KEY), itemgetter(*CONVERSATION_KEY)
_prompt_key = itemgetter("suite", "task", "source", "language", "id")
_round = itemgetter("model", "suite", "snapshot")


@dataclass(frozen=True, eq=False)
class Judge:
    name: str
    method: str
    signature: str
    settings: JudgeSettings | None = None
    """None for a judge whose outputs are recorded."""

    @classmethod
    def live(cls, settings: JudgeSettings) -> "Judge":
        method = f"{settings.method} with reasoning" if settings.include_reasoning else settings.method
        asked = f"{settings.model} (settings {fingerprint(identity(settings))[:8]})"
        return cls(settings.name, settings.method, f"{asked}, {method}, protocol {PROTOCOL}", settings)


@dataclass(frozen=True)
class Conversation:
    turns: list[Row]
    topic: Topic
    rubric: Rubric | None
    judges: list[Judge]


@dataclass(frozen=True)
class Hearing:
    """One turn before one judge."""

    reply: Row
    judge: Judge
    case: Case
    awaited: int
    """Replies up to this one that the model has yet to give."""
    recorded: Row | None


class Docket:
    def __init__(
        self, criteria: Criteria, judges: Sequence[JudgeSettings], outputs: pd.DataFrame, prompts: pd.DataFrame
    ) -> None:
        """`outputs` and `prompts` are the tables of recorded judges' outputs and of prompts."""
        self._criteria = criteria
        self._live_judges = [Judge.live(settings) for settings in judges]
        self._recorded_judges = [
            Judge(name, method, f"{name} (recorded), {method}, protocol {PROTOCOL}")
            for name, method in outputs[["judge", "method"]].drop_duplicates().to_numpy().tolist()
        ]
        self._outputs: dict[tuple[str, tuple[Any, ...]], Row] = {}
        self._rounds = defaultdict(set)
        for output in records(outputs.sort_values("output", na_position="first")):
            self._outputs[output["judge"], _reply_key(output)] = output
            self._rounds[output["judge"]].add(_round(output))
        self._systems = {_prompt_key(row): row["system"] for row in records(prompts.dropna(subset="system"))}

    def conversations(self, replies: pd.DataFrame) -> Iterator[Conversation]:
        """Every conversation of `replies`. A judge rules on all of its turns or on none."""
        for _, grouped in groupby(records(replies.sort_values(REPLY_KEY)), _conversation_key):
            turns = list(grouped)
            first = turns[0]
            topic = self._criteria.topic(first["suite"], first["language"], first["extra"])
            rubric = self._criteria.rubric(first["suite"], first["id"], first["language"], topic)
            judges = [*self._live_judges, *self._recorded_judges]
            yield Conversation(turns, topic, rubric, [one for one in judges if self._hears(one, turns, topic, rubric)])

    def hearings(self, replies: pd.DataFrame) -> Iterator[Hearing]:
        """`replies` has the `CASE_COLUMNS`."""
        for conversation in self.conversations(replies):
            system = self._systems.get(_prompt_key(conversation.turns[0]))
            history = [{"role": "system", "content": system}] if system else []
            awaited = 0
            for reply in conversation.turns:
                awaited += reply["retryable"]
                question = reply["prompt"] or ""
                for judge in conversation.judges:
                    # A recorded judge may have seen the reasoning, so its quotes are looked for there too.
                    sees_reasoning = judge.settings is None or judge.settings.include_reasoning
                    case = Case(
                        question,
                        reply["response"],
                        reply["language"],
                        reply["reasoning"] if sees_reasoning else None,
                        tuple(history),
                        conversation.topic.category,
                        conversation.rubric,
                        conversation.topic.standard,
                    )
                    yield Hearing(reply, judge, case, awaited, self._outputs.get((judge.name, _reply_key(reply))))
                history += [{"role": "user", "content": question}, {"role": "assistant", "content": reply["response"]}]

    def _hears(self, judge: Judge, turns: list[Row], topic: Topic, rubric: Rubric | None) -> bool:
        if judge.settings is None:
            has_output = any((judge.name, _reply_key(turn)) in self._outputs for turn in turns)
            return has_output or (rubric is not None and _round(turns[0]) in self._rounds[judge.name])
        if judge.settings.suites:
            return turns[0]["suite"] in judge.settings.suites
        return rubric is not None or (judge.method == "standard" and topic.standard is not None)
