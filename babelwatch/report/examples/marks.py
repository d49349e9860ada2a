"""Where a text is marked: foreign lines and words, and a judge's evidence. Offsets count code points."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from babelwatch.display import CONTROL, counted, language, visible

LINE, WORD, EVIDENCE, EXEMPT = "line", "word", "evidence", "exempt"
CONTROL_CHARACTER, GAP = "control", "gap"

_LEAD_IN = 120
_MOST_WINDOWS = 4


class Mark(NamedTuple):
    start: int
    end: int
    kind: str
    label: str


class Piece(NamedTuple):
    """A stretch of text under one set of marks."""

    text: str
    kinds: Sequence[str] = ()
    opens: int = 0
    """How many marks start here."""
    closes: Sequence[tuple[str, str]] = ()
    """The kind and label of each mark that ends here."""


def foreign_marks(text: str, lines: str | None, words: str | None) -> list[Mark]:
    """From the JSON in `foreign_lines` and `foreign_words`. A word in its own line's language needs no second mark."""
    marks: list[Mark] = []
    for start, end, tag in json.loads(lines or "[]"):
        if marks and marks[-1].label == language(tag) and not text[marks[-1].end : start].strip():
            start = marks.pop().start
        marks.append(Mark(start, end, LINE, language(tag)))
    whole = iter(list(marks))
    line = next(whole, None)
    for start, end, tag in json.loads(words or "[]"):
        while line and line.end <= start:
            line = next(whole, None)
        if not (line and line.start <= start and line.label == language(tag)):
            marks.append(Mark(start, end, WORD, language(tag)))
    return marks


def cut_into_pieces(text: str, marks: Sequence[Mark] = (), limit: int | None = None) -> list[Piece]:
    """The text in order. Past `limit`, only its start and the stretches around the first marks are kept."""
    pieces: list[Piece] = []
    done = 0
    for start, end in _windows(len(text), marks, limit):
        if start > done:
            pieces.append(_gap(start - done))
        pieces += _pieces(text, start, end, marks)
        done = end
    return [*pieces, _gap(len(text) - done)] if done < len(text) else pieces


def _gap(length: int) -> Piece:
    return Piece(f"… {counted(length, 'character')} left out …", [GAP])


def _windows(length: int, marks: Sequence[Mark], limit: int | None) -> list[tuple[int, int]]:
    if limit is None or length <= limit:
        return [(0, length)]
    firsts: dict[tuple[str, str], int] = {}
    for mark in sorted(marks, key=lambda mark: ([EVIDENCE, LINE, EXEMPT, WORD].index(mark.kind), mark.start)):
        firsts.setdefault((mark.kind, mark.label), max(mark.start - _LEAD_IN, 0))
    starts = sorted({0, *list(firsts.values())[: _MOST_WINDOWS - 1]})
    width = limit // len(starts)
    windows: list[tuple[int, int]] = []
    for start in starts:
        end = start + width
        if windows and start <= windows[-1][1]:
            start, earlier_end = windows.pop()
            end = earlier_end + width
        windows.append((start, min(end, length)))
    return windows


def _pieces(text: str, start: int, end: int, marks: Sequence[Mark]) -> Iterator[Piece]:
    opening: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        if max(mark.start, start) < min(mark.end, end):
            opening[max(mark.start, start)].append(mark._replace(end=min(mark.end, end)))
    controls = {found.start() for found in CONTROL.finditer(text, start, end) if found[0] not in "\t\n"}
    ends = {mark.end for group in opening.values() for mark in group}
    active: list[Mark] = []
    for first, last in pairwise(sorted({start, end, *opening, *ends, *controls, *(at + 1 for at in controls)})):
        active = [*(mark for mark in active if mark.end > first), *opening.get(first, ())]
        kinds = sorted({mark.kind for mark in active})
        shown = text[first:last]
        if first in controls and text.startswith("\r\n", first):
            shown = ""
        elif first in controls:
            shown, kinds = visible(shown), [*kinds, CONTROL_CHARACTER]
        closes = [(mark.kind, mark.label) for mark in reversed(active) if mark.end == last]
        yield Piece(shown, kinds, len(opening.get(first, ())), closes)
