"""Finding a judge's quotes in the reply."""

import re
import unicodedata
from functools import lru_cache

from babelwatch.judging.case import Case
from babelwatch.judging.prompts import ESCAPED_BRACKET

Span = tuple[int, int]

_GAP = re.compile(r"\.{3,}|…+|\n|[\"”」』][\s,;，；、]*(?:and\s*)?[\"“「『]")
# A scrap of a letter or two is in nearly every reply, and proves nothing.
_LEAST_LETTERS = 2
_MOST_PASSAGES = 50


def locate(quote: str, case: Case) -> tuple[str | None, list[Span]]:
    """The text that holds the quote (response or reasoning) and its offsets there, or None and no offsets."""
    for name, text in (("response", case.response), ("reasoning", case.reasoning)):
        if text and (spans := find_spans(quote, text)):
            return name, spans
    return None, []


def find_spans(quote: str, text: str) -> list[Span]:
    """Judges tidy case, spacing, punctuation and Markdown, and join passages. The letters must all be there."""
    for spelling in (quote.strip(), quote.strip().replace(ESCAPED_BRACKET, "<")):
        if len(spelling) >= _LEAST_LETTERS and (start := text.find(spelling)) >= 0:
            return [(start, start + len(spelling))]
    letters, offsets = _letters_of_reply(text)
    quote = quote.replace(ESCAPED_BRACKET, "<")
    for passages in ([quote], _GAP.split(quote, _MOST_PASSAGES)):
        wanted = list(filter(None, (_letters(passage)[0] for passage in passages)))
        found = [(letters.find(passage), len(passage)) for passage in wanted]
        if found and all(start >= 0 and length >= _LEAST_LETTERS for start, length in found):
            return sorted({(offsets[start], offsets[start + length - 1] + 1) for start, length in found})
    return []


def _letters(text: str) -> tuple[str, list[int]]:
    """The letters, marks and digits in one form and case, and the offset in `text` of each."""
    folded = {character: _fold(character) for character in set(text)}
    offsets = [offset for offset, character in enumerate(text) for _ in folded[character]]
    return "".join(map(folded.__getitem__, text)), offsets


# Each item of a rubric looks in the same reply and reasoning.
_letters_of_reply = lru_cache(maxsize=2)(_letters)


@lru_cache(maxsize=2**14)
def _fold(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(part for part in parts if unicodedata.category(part)[0] in "LMN")
