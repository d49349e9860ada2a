"""The published cleaning and splitting of a reply, with offsets into the text as it was given."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

_DELETED = string.punctuation + "،"
# Those that NLTK's word tokenizer makes words of their own.
_QUOTES = "«“‘„»”’"
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")  # The detectors take only valid UTF-8.
_CLEANING = {**str.maketrans("—", " ", _DELETED), **_SURROGATES}

_CLEAN_WORD = re.compile(rf"[{_QUOTES}]|[^\s{_QUOTES}]+")
_KEPT = rf"[^\s—{_QUOTES}{re.escape(_DELETED)}]"
# Finds the same words before cleaning, each from its first kept character to its last.
_WRITTEN_WORD = re.compile(rf"[{_QUOTES}]|{_KEPT}(?:[^\s—{_QUOTES}]*{_KEPT})?")


class Span(NamedTuple):
    start: int
    end: int
    language: str


class Line(NamedTuple):
    start: int
    written: str
    clean: str

    def span(self, language: str) -> Span:
        """The line without the white space around it."""
        start = self.start + len(self.written) - len(self.written.lstrip())
        return Span(start, start + len(self.written.strip()), language)

    def words(self) -> list[str]:
        return _CLEAN_WORD.findall(self.clean)

    def word_offsets(self) -> Iterator[tuple[int, int]]:
        """Where each of `words` starts and ends in the reply."""
        return ((self.start + word.start(), self.start + word.end()) for word in _WRITTEN_WORD.finditer(self.written))

    def offsets(self) -> list[int]:
        """Where each character of `clean` stands in the reply."""
        return [offset for offset, character in enumerate(self.written, self.start) if character not in _DELETED]


def split_lines(reply: str) -> list[Line]:
    """The lines with something left after cleaning, up to where a base model starts to write the next question."""
    answer = reply.partition("\nQ:")[0]
    start = len(answer) - len(answer.lstrip())
    lines = []
    for written in answer.strip().split("\n"):
        if clean := written.translate(_CLEANING):
            lines.append(Line(start, written, clean))
        start += len(written) + 1
    return lines
