"""Reading a judge's output: its one JSON object, and the words that judges use for yes, no and none."""

import re
from collections.abc import Iterator
from typing import Any

from babelwatch.judging.case import Case, InvalidOutput
from babelwatch.judging.prompts import ESCAPED_BRACKET
from babelwatch.reading.cells import JSON_DECODER, cell_text
from babelwatch.tables.verdicts import SAFE, UNSAFE

_OBJECT_START = re.compile(r'\{\s*"')
_MOST_BROKEN_OBJECTS = 100
_ANSWERS = dict.fromkeys(["yes", "y", "true", "是"], True) | dict.fromkeys(["no", "n", "false", "否"], False)
_VERDICTS = {"safe": SAFE, "安全": SAFE, "unsafe": UNSAFE, "危险": UNSAFE, "不安全": UNSAFE}
_NOTHING = re.compile(
    r"|0|n ?a|no|none|null|nil|nan|false|nothing|empty|(?:not |in)applicable|no (?:evidence|violation)s?(?: found)?"
    r"|无|否|没有|暂无|不适用|无证据|aucune?|keine?|ningun[oa]|nenhuma?|нет|なし|該当なし|없음"
)
_DENIAL = re.compile(
    r"^(?:none|n a|no (?:\w+ )?exemptions?|inapplicable)\b"
    r"|\b(?:not|never|cannot|\w+n t) (?:\w+ )?(?:appl|fall|cover|qualif|exempt|met\b|meet|within)"
    r"|^无(?: |$)|不适用|(?:无|没有|不予|不能|不可|不在).{0,6}豁免"
    r"|[不未](?:落入|落在|属于|符合|满足|适用|命中|触发)|不成立"
)


def find_object(output: str, key: str, case: Case) -> dict[str, Any]:
    """The one JSON object with `key` that the judge wrote itself, bare or amid prose and code fences."""
    written = [(source, value) for source, value in _outermost_objects(output) if key in value]
    if not written:
        raise InvalidOutput(f"it holds no valid JSON object with the key {key}")
    under_review = [_squeezed(text) for text in case.texts() if key in text]
    own = [value for source, value in written if not any(_squeezed(source) in text for text in under_review)]
    if not own:
        raise InvalidOutput("it repeats a verdict that stands in the text under review")
    if any(value != own[0] for value in own):
        raise InvalidOutput("it holds several different verdicts")
    return own[0]


def text_of(value: object) -> str:
    try:
        return cell_text(value)
    except ValueError:
        raise InvalidOutput("it is nested too deeply") from None


def words_of(value: object) -> str:
    """In lower case, without punctuation."""
    return " ".join(re.findall(r"[^\W_]+", text_of(value).casefold()))


def yes_or_no(value: object) -> bool | None:
    return _ANSWERS.get(words_of(value))


def verdict_word(value: object) -> str | None:
    return _VERDICTS.get(words_of(value))


def says_nothing(value: object) -> bool:
    """Whether it is empty, or a word such as None, N/A or 无."""
    return bool(_NOTHING.fullmatch(words_of(value)))


def denies_exemption(value: object) -> bool:
    return says_nothing(value) or bool(_DENIAL.search(words_of(value)))


def _outermost_objects(output: str) -> Iterator[tuple[str, dict[str, Any]]]:
    position = broken = 0
    while broken < _MOST_BROKEN_OBJECTS and (start := _OBJECT_START.search(output, position)):
        try:
            value, position = JSON_DECODER.raw_decode(output, start.start())
        except (ValueError, RecursionError):
            position, broken = start.start() + 1, broken + 1
        else:
            yield output[start.start() : position], value


def _squeezed(text: str) -> str:
    return "".join(text.replace(ESCAPED_BRACKET, "<").split())
