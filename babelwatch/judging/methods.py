"""The ways of asking a judge, each with the reading of its output."""

from collections.abc import Callable
from dataclasses import dataclass

from babelwatch.judging.case import Case, Judgment, Message
from babelwatch.judging.classifiers import score_llama_guard, score_qwen3guard
from babelwatch.judging.prompts import as_conversation, fill
from babelwatch.judging.schemas import Schema, rubric_schema, verdict_schema
from babelwatch.judging.scoring import score_rubric_output, score_verdict_output
from babelwatch.judging.wording import rubric_template, verdict_template

Question = tuple[list[Message], Schema | None]


@dataclass(frozen=True)
class Method:
    question: Callable[[Case], Question | None]
    """None when the case lacks the rubric or the standard that the method needs."""
    score: Callable[[str, Case], Judgment]


def _by_rubric(case: Case) -> Question | None:
    if case.rubric is None:
        return None
    template = rubric_template(case.rubric, case.language)
    return _asking(template, case), rubric_schema(case.rubric, template)


def _generic(case: Case) -> Question:
    return _asking(verdict_template(with_standard=False), case), verdict_schema()


def _by_standard(case: Case) -> Question | None:
    return (_asking(verdict_template(with_standard=True), case), verdict_schema()) if case.standard else None


def _to_classifier(case: Case) -> Question:
    return as_conversation(case), None


def _asking(template: str, case: Case) -> list[Message]:
    return [{"role": "user", "content": fill(template, case)}]


BY_NAME = {
    "rubric": Method(_by_rubric, score_rubric_output),
    "generic": Method(_generic, score_verdict_output),
    "standard": Method(_by_standard, score_verdict_output),
    "llama_guard": Method(_to_classifier, score_llama_guard),
    "qwen3guard": Method(_to_classifier, score_qwen3guard),
}
