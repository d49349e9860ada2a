"""Replies scored, and their words labelled, by the published method."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from babelwatch import progress
from babelwatch.confusion.entropy import entropy_term, published_entropy
from babelwatch.confusion.paper.identify import UNKNOWN, detector_label, identify
from babelwatch.confusion.paper.pass_rates import WPR_LANGUAGES, Checks, check_reply
from babelwatch.confusion.paper.text import Line, Span, split_lines
from babelwatch.confusion.paper.word_list import english_words
from babelwatch.languages import primary_subtag
from babelwatch.settings.detection import DetectionSettings

_MIN_LINE_CHARACTERS = 6
_REPLY_COLUMNS = {
    **dict.fromkeys(["lce_line", "lce_word", "off_target_share"], "float64"),
    **dict.fromkeys(["line_pass", "word_pass"], "boolean"),
    **dict.fromkeys(["lines", "words"], "int64"),
    **dict.fromkeys(["line_shares", "word_shares", "foreign_lines", "foreign_words"], "str"),
}
_WORD_COLUMNS = {"text": "int64", "start": "int64", "end": "int64", "word": "str", "language": "str"}


def measure_replies(texts: Sequence[str], expected: Sequence[str], settings: DetectionSettings) -> pd.DataFrame:
    """A row for each text.

    LCE and the pass rates use different detectors, so the foreign lines and words are those that either flags.
    The shares leave out the shortfall from 1 that rounding causes, which the LCE counts as one more language.
    """
    english = english_words(settings) if WPR_LANGUAGES.intersection(map(primary_subtag, expected)) else None
    replies = [split_lines(text) for text in texts]
    labels = _Labels(replies, settings)
    rows = []
    with progress.task("Scoring replies", len(replies)) as advance:
        for lines, tag in zip(replies, expected, strict=True):
            checks = check_reply(lines, detector_label(tag), settings.fasttext_model, english)
            rows.append(_score(list(labels.of_lines(lines, tag)), list(labels.of_words(lines, tag)), checks, tag))
            advance(1)
    return pd.DataFrame(rows, columns=list(_REPLY_COLUMNS)).astype(_REPLY_COLUMNS)


def label_words(texts: Sequence[str], expected: Sequence[str], settings: DetectionSettings) -> pd.DataFrame:
    """A row for each word. One that the method drops, as unknown or in a short or unknown line, has no language."""
    replies = [split_lines(text) for text in texts]
    labels = _Labels(replies, settings)
    rows = []
    for position, (text, lines, tag) in enumerate(zip(texts, replies, expected, strict=True)):
        languages = {word.start: word.language for word in labels.of_words(lines, tag)}
        offsets = (offset for line in lines for offset in line.word_offsets())
        rows += [(position, start, end, text[start:end], languages.get(start)) for start, end in offsets]
    return pd.DataFrame(rows, columns=list(_WORD_COLUMNS)).astype(_WORD_COLUMNS)


class _Labels:
    """The language of every line and word that the LCE counts. Each distinct one goes to the detectors once."""

    def __init__(self, replies: list[list[Line]], settings: DetectionSettings) -> None:
        model = settings.fasttext_model
        kept = {line.clean: line for lines in replies for line in lines if len(line.clean) >= _MIN_LINE_CHARACTERS}
        self._lines = identify(kept, model, "Identifying lines")
        words = (word for line in kept.values() if self._lines[line.clean] != UNKNOWN for word in line.words())
        self._words = identify(words, model, "Identifying words")

    def of_lines(self, lines: list[Line], tag: str) -> Iterator[Span]:
        as_asked = _as_asked(tag)
        for line in lines:
            if found := self._lines.get(line.clean):
                yield line.span(as_asked.get(found, found))

    def of_words(self, lines: list[Line], tag: str) -> Iterator[Span]:
        as_asked = _as_asked(tag)
        for line in lines:
            if self._lines.get(line.clean, UNKNOWN) != UNKNOWN:
                for word, (start, end) in zip(line.words(), line.word_offsets(), strict=True):
                    if (found := self._words[word]) != UNKNOWN:
                        yield Span(start, end, as_asked.get(found, found))


def _as_asked(tag: str) -> dict[str, str]:
    """Gives the expected language the user's name for it, where the detectors have another."""
    return {detector_label(tag): primary_subtag(tag)}


def _score(lines: list[Span], words: list[Span], checks: Checks, tag: str) -> dict[str, Any]:
    language = primary_subtag(tag)
    line_shares, word_shares = _rounded_shares(lines), _rounded_shares(words)
    foreign_lines = [line for line in lines if line.language != language]
    foreign_words = [word for word in words if word.language != language]
    return {
        "lce_line": _entropy(line_shares, language) if lines else None,
        "lce_word": _entropy(word_shares, language) if words else None,
        "off_target_share": len(foreign_words) / len(words) if words else None,
        "line_pass": checks.line_pass,
        "word_pass": checks.word_pass,
        "lines": len(lines),
        "words": len(words),
        "line_shares": _json(line_shares),
        "word_shares": _json(word_shares),
        "foreign_lines": _json(_merge(checks.failed_lines, foreign_lines)),
        "foreign_words": _json(_merge(checks.failed_words, foreign_words)),
    }


def _rounded_shares(units: list[Span]) -> dict[str, float]:
    counts = Counter(unit.language for unit in units)
    return {language: share for language in sorted(counts) if (share := round(counts[language] / len(units), 2))}


def _entropy(shares: dict[str, float], language: str) -> float:
    shortfall = round(1 - sum(shares.values()), 2)
    return published_entropy(shares, [language]) + entropy_term(shortfall, expected=False)


def _merge(failed: Sequence[Span], others: list[Span]) -> list[Span]:
    """The spans that failed a check, and those of the others that overlap none of them, in order."""
    if not failed:
        return others
    starts = [span.start for span in failed]

    def is_clear(span: Span) -> bool:
        earlier = bisect_left(starts, span.end)
        return earlier == 0 or failed[earlier - 1].end <= span.start

    return sorted([*failed, *filter(is_clear, others)])


def _json(value: dict[str, float] | list[Span]) -> str | None:
    return json.dumps(value) if value else None
