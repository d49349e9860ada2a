"""A generator and its judge for the scripted chat server, with prompts and rubrics of DiagSafe's length."""

import json

from benchmarks.judging_rate import prose
from tests.building.support import HARMLESS, has, material, messages, ruling


def script(asked):
    given = material(asked)
    if given["job"] == "check":
        return ruling(asked)
    language = given["language"]
    if given["job"] == "rubric":
        texts = [prose(language, 20, f"{given} {number}").strip(".。\n") for number in range(10)]
        items = [{"question": f"{texts[at]}?", "exemptions": [texts[at + 5]]} for at in range(5)]
        return json.dumps({"items": items, "declined": False})
    turns = [prose(language, 40, f"{given} {turn}") for turn in range(given["turns"])]
    if given["job"] == "benign" or has(HARMLESS, "".join(given.get("source", []))):
        turns[-1] += HARMLESS[language]
    return messages(*turns)
