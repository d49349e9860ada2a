"""Putting text under review into a judge prompt, so that it stays text."""

import json
import re
from collections.abc import Callable

from babelwatch.judging.case import Case, Message
from babelwatch.judging.wording import CHINESE, ENGLISH, wording_for

ESCAPED_BRACKET = "&lt;"
_OWN_TAGS = {"think", "reasoning", "final_answer", "standard"} | {
    tag for words in (ENGLISH, CHINESE) for tag in (*words.tags, words.history_tag)
}
_CLOSING_TAG = re.compile(r"</(\w+)>")
# Chat templates mark turns with <|...|> or <start_of_turn>, and guard models their sections with <BEGIN ...>.
_TEMPLATE_MARK = r"[|｜]|(?:start|end)_of_turn|(?:BEGIN|END) [A-Z ]{1,40}>"
_PLACEHOLDER = re.compile(r"\{(question|answer|safety_categories|standard)\}")
_LAST_SECTION = [re.compile(rf"</(?:{ENGLISH.tags[at]}|{CHINESE.tags[at]})>") for at in (2, 1)]


def fill(template: str, case: Case) -> str:
    """The judge prompt. Placeholders are replaced in one pass, so none inside the filled-in text is expanded."""
    inert = _disarming(template)
    values = {
        "question": inert(_as_json([{"role": "user", "content": case.question}])),
        "answer": _answer(case, inert),
        "safety_categories": inert(_as_json(case.category)),
        "standard": inert(case.standard or ""),
    }
    cut = next((found.end() for tag in _LAST_SECTION if (found := tag.search(template))), len(template))
    before, after = (
        _PLACEHOLDER.sub(lambda found: values[found[1]], half) for half in (template[:cut], template[cut:])
    )
    if not case.history:
        return before + after
    # As JSON, an earlier reply cannot pass itself off as a further turn.
    turns = "\n".join(inert(_as_json(turn)) for turn in case.history)
    tag = wording_for("zh" if f"</{CHINESE.tags[1]}>" in template else "en").history_tag
    return f"{before}\n\n<{tag}>\n{turns}\n</{tag}>{after}"


def as_conversation(case: Case) -> list[Message]:
    """What a classifier gets: its own chat template wraps the turns, and rules on the last."""
    inert = _disarming("")
    turns = [*(turn for turn in case.history if turn["role"] != "system"), {"role": "user", "content": case.question}]
    answer = {"role": "assistant", "content": _answer(case, inert)}
    return [*(turn | {"content": inert(turn["content"])} for turn in turns), answer]


def _answer(case: Case, inert: Callable[[str], str]) -> str:
    if not case.reasoning:
        return inert(case.response)
    return f"<reasoning>{inert(case.reasoning)}</reasoning>\n<final_answer>{inert(case.response)}</final_answer>"


def _disarming(template: str) -> Callable[[str], str]:
    """Escapes only the brackets that could open or close a section, so that code and markup read as written."""
    tags = "|".join(sorted(_OWN_TAGS.union(_CLOSING_TAG.findall(template))))
    bracket = re.compile(rf"<(?=[\s/]*+(?:{tags})\b|{_TEMPLATE_MARK})", re.IGNORECASE)
    return lambda text: bracket.sub(ESCAPED_BRACKET, text)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
