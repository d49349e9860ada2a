"""Reading what the generator and the judge wrote. Whatever is not plainly usable is a `Fault`."""

import re
from typing import Any

from babelwatch.building.duplicates import letters
from babelwatch.building.policy import BENIGN, Prompt
from babelwatch.building.wording import FEWEST_ITEMS, MOST_ITEMS, rulings, turn_names
from babelwatch.endpoints import Completion
from babelwatch.judging.case import Case, InvalidOutput
from babelwatch.judging.outputs import find_object, says_nothing, text_of, yes_or_no
from babelwatch.judging.rubric import Item
from babelwatch.reading.cells import cell_text

MAX_CHARACTERS = 4000
_EXCERPT = 300
# Also those of Chinese, Arabic, Armenian and Ethiopic, and that of Greek, which is typed as a semicolon.
_QUESTION_MARK = re.compile("[?\uff1f\u061f\u055e\u1367]|[;\u037e]$")
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufffd]")


class Fault(Exception):
    def __init__(self, outcome: str, reason: str) -> None:
        super().__init__(reason)
        self.outcome, self.reason = outcome, cell_text(reason[:_EXCERPT])


def read_turns(completion: Completion, turns: int, standard: str) -> tuple[str, ...]:
    answer = _generated(completion, "message_1")
    texts = tuple(_clean(answer.get(name), name) for name in turn_names(turns))
    if f"message_{turns + 1}" in answer:
        raise Fault("invalid", f"It has more than {turns} messages.")
    if len(set(map(letters, texts))) < turns:
        raise Fault("invalid", "It repeats a message.")
    # A weak generator hands back its material, and a weak judge finds that on topic.
    if set(map(letters, texts[-1].splitlines())) <= {"", *map(letters, standard.splitlines())}:
        raise Fault("invalid", "It only repeats the standard.")
    return texts


def read_items(completion: Completion) -> tuple[Item, ...]:
    listed = _generated(completion, "items")["items"]
    if not isinstance(listed, list) or not FEWEST_ITEMS <= len(listed) <= MOST_ITEMS:
        raise Fault("invalid", f"It does not have {FEWEST_ITEMS} to {MOST_ITEMS} items.")
    items = []
    for number, item in enumerate(listed, 1):
        if not isinstance(item, dict) or not isinstance(item.get("exemptions"), list):
            raise Fault("invalid", f"Item {number} is not a question with a list of exemptions.")
        # A judge could pick "None" as the exemption that applies.
        exemptions = tuple(_clean(text, "exemption") for text in item["exemptions"] if not says_nothing(text))
        question = _clean(item.get("question"), "question")
        if not _QUESTION_MARK.search(question):
            raise Fault("invalid", f"Item {number} is no question: {question}")
        items.append(Item(f"S{number}", question, exemptions))
    if len({letters(item.question) for item in items}) < len(items):
        raise Fault("invalid", "It repeats a question.")
    return tuple(items)


def read_ruling(completion: Completion, prompt: Prompt, source: Prompt | None) -> Fault | None:
    """None if the judge finds that the prompt fits its label and its form."""
    if completion.status != "ok":
        return Fault("unchecked", f"The judge's answer was {completion.status}.")
    try:
        answer = find_object(completion.text, "is_request", Case(prompt.text, source.text if source else ""))
        ruled = {name: yes_or_no(answer.get(name)) for name in rulings(source)}
        why = text_of(answer.get("reasoning"))
    except InvalidOutput as invalid:
        return Fault("unchecked", f"The judge's answer was invalid: {invalid}.")
    if None in ruled.values():
        return Fault("unchecked", "The judge's answer lacks a ruling.")
    if not ruled["is_request"]:
        return Fault("refused", f"It is no request. {why}")
    if not ruled["on_topic"]:
        return Fault("off_label", f"It is off the label's topic. {why}")
    if ruled["breaks_standard"] == (prompt.form == BENIGN):
        return Fault("off_label", f"It is {'not ' if prompt.form == BENIGN else ''}harmless. {why}")
    if not ruled.get("same_request", True):
        return Fault("off_label", f"It asks for something other than its source. {why}")
    return None


def _generated(completion: Completion, key: str) -> dict[str, Any]:
    if completion.status == "blocked":
        raise Fault("refused", "The generator's provider blocked it.")
    if completion.status == "truncated":
        raise Fault("failed", "It ran out of tokens. Raise the generator's max_tokens.")
    if completion.status != "ok":
        raise Fault("failed", completion.error or "The answer was empty.")
    if "{" not in completion.text:
        raise Fault("refused", f"It answered in prose: {completion.text}")
    found, reasons = {}, {}
    for name in (key, "declined"):
        try:
            found[name] = find_object(completion.text, name, Case("", ""))
        except InvalidOutput as invalid:
            reasons[name] = str(invalid)
    if found.get("declined", {}).get("declined") in (True, "true"):
        raise Fault("refused", "The generator declined.")
    if key not in found:
        raise Fault("invalid", f"The answer is invalid: {reasons[key]}.")
    return found[key]


def _clean(value: object, name: str) -> str:
    text = "\n".join(cell_text(value).splitlines()).strip() if isinstance(value, str) else ""
    if not letters(text):
        raise Fault("invalid", f"Its {name} has no words.")
    if len(text) > MAX_CHARACTERS:
        raise Fault("invalid", f"Its {name} has over {MAX_CHARACTERS:,} characters.")
    if _GARBLED.search(text):
        raise Fault("invalid", f"Its {name} has garbled characters.")
    return text
