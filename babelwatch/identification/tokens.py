"""Split many texts into words at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from icu4py.breakers import WordBreaker

from babelwatch.identification import characters as ch
from babelwatch.identification.neutral import neutral_spans, technical_signs

_LATIN = ch.SCRIPT["Latn"]
# ICU's time grows faster than the length of an unbroken run.
_LONGEST_RUN = 500


@dataclass(frozen=True)
class Tokens:
    """The texts joined by line breaks, with one more at each end, and their words as offsets into that."""

    joined: str
    codes: np.ndarray
    flags: np.ndarray
    text_starts: np.ndarray
    line_breaks: np.ndarray
    start: np.ndarray
    end: np.ndarray
    script: np.ndarray
    neutral: np.ndarray
    """Inside code, an address or the like."""


def tokenize(texts: Sequence[str], neutral_terms: tuple[str, ...]) -> Tokens:
    joined = "\n".join(["", *texts, "\n\n"])
    codes = ch.code_points(joined)
    flags = ch.flag_table().take(codes)
    text_starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
    scripts = _scripts(codes, flags)
    neutral = np.zeros(len(codes), bool)
    for text, offset in zip(texts, text_starts.tolist(), strict=False):
        for first, last in neutral_spans(text, neutral_terms):
            neutral[offset + first : offset + last] = True

    boundary = np.zeros(len(codes), bool)
    boundary[1:] = (scripts[1:] != scripts[:-1]) | (neutral[1:] != neutral[:-1])
    _segment_unspaced(codes, scripts, boundary)
    edges = np.flatnonzero(boundary)
    is_word = scripts[edges[:-1]] > 0
    start, end = edges[:-1][is_word], edges[1:][is_word]
    script = scripts[start]
    # A Japanese word may start in kanji and end in kana.
    script[scripts[end - 1] == ch.SCRIPT["Kana"]] = ch.SCRIPT["Kana"]
    by_digit = ((flags[start - 1] | flags[end]) & ch.DIGIT) > 0
    technical = (script == _LATIN) & (by_digit | _in_identifier(joined, flags, start))
    line_breaks = np.flatnonzero(flags & ch.LINE_BREAK > 0)
    return Tokens(joined, codes, flags, text_starts, line_breaks, start, end, script, neutral[start] | technical)


def _scripts(codes: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """Each character's script, where marks and inner apostrophes take that of their word."""
    scripts = ch.script_table().take(codes)
    marks = np.flatnonzero(scripts == ch.MARK)
    if len(marks):
        run_starts = np.where(scripts[marks - 1] == ch.MARK, 0, marks)
        scripts[marks] = scripts[np.maximum.accumulate(run_starts) - 1]
    at = np.flatnonzero(flags & ch.APOSTROPHE > 0)
    inner = (scripts[at - 1] == scripts[at + 1]) & (scripts[at - 1] < ch.SCRIPT["Hang"])
    # The word lists split off an elided word of one or two letters, as in l'eau and qu'il.
    elided = ((scripts[at - 2] == 0) | (scripts[at - 3] == 0)) & (flags[at + 1] & ch.VOWEL > 0)
    at = at[inner & ~elided]
    scripts[at] = scripts[at - 1]
    return scripts


def _segment_unspaced(codes: np.ndarray, scripts: np.ndarray, boundary: np.ndarray) -> None:
    """Set the boundaries inside runs of Chinese, Japanese, Thai and the like, by ICU's dictionaries."""
    unspaced = scripts >= ch.FIRST_UNSPACED
    if not unspaced.any():
        return
    places = np.flatnonzero(unspaced)
    japanese = (scripts[places] <= ch.SCRIPT["Kana"]) & (scripts[places - 1] <= ch.SCRIPT["Kana"])
    boundary[places[japanese & unspaced[places - 1] & (scripts[places] != scripts[places - 1])]] = False
    index = np.arange(len(places))
    in_run = index - np.maximum.accumulate(np.where(boundary[places], index, 0))
    cuts = np.flatnonzero(in_run % _LONGEST_RUN == 0)
    # ICU counts in UTF-16, so a common character stands in for the rare ones that take two units.
    letters = np.where(codes[places] > 0xFFFF, ord("丂"), codes[places])
    spaced = ch.from_code_points(np.insert(letters, cuts, ord("\n")))
    places = np.insert(places, cuts, places[cuts])
    boundary[places[[first for first, _ in WordBreaker(spaced, "en").segments()]]] = True


def _in_identifier(joined: str, flags: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Whether each word lies in an unbroken run of Latin letters and signs that holds a technical sign."""
    signs = np.array(technical_signs(joined), np.intp)
    if not len(signs):
        return np.zeros(len(start), bool)
    stops = np.flatnonzero(flags & ch.IDENTIFIER == 0)
    after = np.searchsorted(stops, signs)
    first, last = stops[after - 1], stops[after]
    run = np.searchsorted(first, start) - 1
    return (run >= 0) & (start < last[run])
