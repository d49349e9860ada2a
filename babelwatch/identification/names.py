"""Which words may be names, acronyms, symbols or fragments, and so are no evidence of a language."""

import re
from dataclasses import dataclass

import numpy as np

from babelwatch.identification import characters as ch
from babelwatch.identification.catalogue import COLUMN
from babelwatch.identification.word_costs import IMPOSSIBLE, RARE
from babelwatch.identification.words import Words

# An ordinary word is common in its own language, and distinctive: much rarer in unrelated ones.
_VERY_COMMON, _COMMON, _ONE_LETTER_WORD = 450, 520, 250
_DISTINCTIVE_AMONG_MANY, _DISTINCTIVE, _GERMAN_NOUN = 110, 170, 190
_LONG_HEADING, _LONGEST_NAME = 5, 6
_LONGEST_PARTICLE = 3
_MAY_BE_CUT = 150
"""Characters, from which a reply may have run out of tokens in the middle of a word."""
# Only from the opener's weight can one word alone bring about a switch of language.
TIE_BREAK, _FAINT_WEIGHT, _SUPPORTING_WEIGHT, _OPENER_WEIGHT = 1, 60, 140, 300
_LIST_ITEM_OR_TITLE = re.compile(r"\s*+(?:(?:[-+•]|\*(?!\*)|\d++[.)])[^:：\n]*+(?:$|[:：]\W*+\w)|\||_)")
_MARKED_HEADING = re.compile(r"^\s*+(?:#|\*\*|\[)|:\s*+$")


@dataclass(frozen=True)
class Roles:
    doubtful: np.ndarray
    """Takes the language of the words around it if it suits that language, and else none."""
    weight: np.ndarray
    """The most that the word may count against any language."""
    may_be_name: np.ndarray
    """Counts as a plain word despite its capital, but takes no language that it does not suit."""
    acronym: np.ndarray
    """Doubtful, and never takes a language."""
    capitalised: np.ndarray
    """Has a capital that the start of a sentence does not explain."""
    if_german: np.ndarray
    """Doubtful, but in a reply that has German words it is a noun, or a word between two, rather than a name."""


class _Shapes:
    """How each word is written and where it stands, as arrays of truth values."""

    def __init__(self, words: Words) -> None:
        flags, start, end = words.tokens.flags, words.start, words.end
        cased = words.script <= ch.LAST_ALPHABET
        same_line = np.append(False, words.line[1:] == words.line[:-1])
        distance = start - _previous(end)
        self.same_script = (words.script == _previous(words.script)) & (words.text == _previous(words.text))
        self.joined = same_line & (distance == 1) & self.same_script
        """Directly follows a word in its script."""
        self.capital = cased & (flags[start] & ch.UPPER > 0)
        self.inner_capitals = cased & _holds(flags & ch.UPPER > 0, start + 1, end)
        self.all_capitals = self.capital & (flags[end - 1] & ch.UPPER > 0)
        self.letter = (cased | (words.script == ch.SCRIPT["other"])) & (end - start == 1)
        self.short = cased & (end - start <= _LONGEST_PARTICLE)
        self.quoted = flags[start - 1] & ch.QUOTE > 0
        self.after_number = (flags[start - 2] & ch.DIGIT > 0) & (flags[start - 1] & ch.LINE_BREAK == 0)
        self.set_apart = (same_line & ~self.same_script) | (words.tokens.codes[start - 1] == ord("("))
        """Opens a bracket, or a stretch in another script."""
        after_initial = _previous(self.capital & self.letter) & (distance <= 2)
        after_stop = _holds(flags & ch.SENTENCE_BREAK > 0, _previous(end), start) & ~after_initial
        self.opens_sentence = ~same_line | after_stop
        self.whole_line = ~same_line & ~_next(same_line)


def roles_of(words: Words, in_accepted_script: np.ndarray) -> Roles:
    shape, following = _Shapes(words), words.tokens.codes[words.end]
    best, spread = words.costs.best[words.entry], words.costs.stranger_gap[words.entry]
    ordinary = (best < _COMMON) & (spread > _DISTINCTIVE)
    capital = shape.capital

    particle = _inside_name(shape)
    species = shape.joined & (best > _VERY_COMMON) & _previous(capital & (best > _COMMON) & shape.set_apart)
    unit = shape.short & shape.after_number
    abbreviation = shape.short & (following == ord(".")) & ~ordinary
    fragment = _last_word_of_long_text(words) & shape.same_script
    # As in e-book and k-means.
    term = shape.joined & _previous(shape.letter) & (words.tokens.codes[words.start - 1] == ord("-"))
    doubtful = capital | shape.inner_capitals | shape.letter
    doubtful |= particle | species | unit | abbreviation | fragment | term

    # A lone capital says little at the start of a sentence, and on a German noun.
    in_name = (shape.joined & _previous(capital & ~shape.opens_sentence)) | _next(particle | (shape.joined & capital))
    lone = capital & ~(in_name | shape.inner_capitals | shape.letter | shape.quoted | fragment)
    opener = lone & shape.opens_sentence & ordinary & (best < _VERY_COMMON)
    # A word that the reply also capitalises inside a sentence is a name.
    opener[opener] = ~np.isin(words.uses(opener), words.uses(lone & ~shape.opens_sentence & ordinary))
    noun = lone & _likeliest_in("de", words) & (best < RARE) & (spread > _GERMAN_NOUN)
    doubtful &= ~(opener | noun)
    doubtful &= ~(_in_bare_sentence(words, doubtful, ordinary) & (particle | shape.opens_sentence))

    # Of the languages that intrude, English is the one that writes its headings In Title Case.
    telling = (best < RARE) & (spread > _DISTINCTIVE)
    # A long heading needs less of each word.
    size = np.diff(words.line_starts, append=len(best))
    long = (size >= _LONG_HEADING)[words.line]
    english = _likeliest_in("en", words) & (telling | (long & (best < RARE) & (spread > _DISTINCTIVE_AMONG_MANY)))
    titled = _in_heading(words, shape, doubtful, english, ordinary) & ~shape.inner_capitals
    shouted = _in_heading(words, shape, doubtful, ordinary, ordinary) & shape.all_capitals
    shouted &= (2 * words.per_line(shape.all_capitals) >= size)[words.line]
    shouted |= _in_run_of_capitals(shape)
    as_prose = (titled | shouted) & ~shape.letter
    doubtful &= ~(as_prose & np.where(shouted, ordinary, telling | english))
    # A line of more words than a name has, in a foreign script, is a sentence however it is capitalised.
    unbroken = words.per_line(shape.joined & ~in_accepted_script & ~shape.inner_capitals) == size - 1
    sentence = (unbroken & (size > _LONGEST_NAME))[words.line] & ~shape.letter
    doubtful &= ~sentence
    as_prose |= sentence

    one_letter_word = shape.letter & (best < _ONE_LETTER_WORD) & (following == ord(" "))
    one_letter_word &= _next(shape.joined & ~capital & ~shape.letter)
    weight = np.where(doubtful, TIE_BREAK, IMPOSSIBLE).astype(np.int16)
    weight[(fragment & ~capital) | (particle & _previous(shape.opens_sentence) & ~shape.letter)] = _FAINT_WEIGHT
    first_word = capital & shape.opens_sentence & ~(in_name | shape.inner_capitals | shape.letter | fragment)
    if_german = doubtful & (capital | particle) & ~(shape.inner_capitals | shape.letter) & _likeliest_in("de", words)
    if_german &= spread > _DISTINCTIVE_AMONG_MANY
    weight[doubtful & (one_letter_word | first_word | if_german)] = _SUPPORTING_WEIGHT
    weight[opener & ~noun & ~shape.whole_line] = _OPENER_WEIGHT
    acronym = shape.inner_capitals & ~as_prose & doubtful
    capitalised = capital & ~(shape.opens_sentence | as_prose | one_letter_word)
    return Roles(doubtful, weight, opener | noun, acronym, capitalised, if_german)


def _likeliest_in(language: str, words: Words) -> np.ndarray:
    return (words.costs.gaps[:, COLUMN[language]] == 0)[words.entry]


def _in_run_of_capitals(shape: _Shapes) -> np.ndarray:
    """Three words in a row that are all capitals are shouted, not acronyms."""
    second = shape.all_capitals & shape.joined & _previous(shape.all_capitals)
    middle = second & _next(second)
    return middle | _previous(middle) | _next(middle)


def _last_word_of_long_text(words: Words) -> np.ndarray:
    starts = words.tokens.text_starts
    ends = starts[1:][np.diff(starts) > _MAY_BE_CUT] - 1
    last = np.searchsorted(words.end, ends).clip(max=len(words.end) - 1)
    found = np.zeros(len(words.end), bool)
    found[last[words.end[last] == ends]] = True
    return found


def _inside_name(shape: _Shapes) -> np.ndarray:
    """One or two short words between capitalised ones: Leonardo da Vinci, Lord of the Rings."""
    particle = shape.short & ~shape.capital & shape.joined
    after, before = particle & _previous(shape.capital & ~shape.letter), particle & _next(shape.capital & shape.joined)
    return (after & (before | _next(before))) | (before & _previous(after))


def _in_bare_sentence(words: Words, doubtful: np.ndarray, ordinary: np.ndarray) -> np.ndarray:
    """Lines that look like one name, but open with an ordinary word and end as sentences do: Reply in Hindi."""
    last = np.append(words.line_starts[1:], len(doubtful)) - 1
    stops = words.tokens.flags[words.end[last]] & ch.SENTENCE_BREAK > 0
    stops &= words.tokens.codes[words.end[last]] != ord(":")
    return ((words.per_line(~doubtful) == 0) & ordinary[words.line_starts] & stops)[words.line]


def _in_heading(
    words: Words, shape: _Shapes, doubtful: np.ndarray, telling: np.ndarray, ordinary: np.ndarray
) -> np.ndarray:
    """Lines of capitalised words alone, many of them telling, that neither list nor quote a name."""
    size = np.diff(words.line_starts, append=len(doubtful))
    bare = words.per_line(~doubtful) == 0
    heading = bare & (size >= 2) & ~shape.quoted[words.line_starts]
    if heading.any():
        heading &= (np.where(size >= 2 * _LONG_HEADING, 3, 2) * words.per_line(telling) >= size) & (
            words.per_line(ordinary & telling) > 0
        )
        first, last = words.line_span()
        text = words.text[words.line_starts]
        continues = bare & _previous(bare) & (text == _previous(text)) & _same_paragraph(words, first, last)
        in_list = continues | _next(continues)
        for line in np.flatnonzero(heading):
            written = words.tokens.joined[first[line] : last[line]]
            is_item = in_list[line] and not _MARKED_HEADING.search(written) and not written.isupper()
            heading[line] = not is_item and not _LIST_ITEM_OR_TITLE.match(written)
    return heading[words.line]


def _same_paragraph(words: Words, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Whether each line starts right after the one before it."""
    return first - _previous(last) == 1 + (words.tokens.codes[_previous(last)] == ord("\r"))


def _holds(is_set: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Whether anything is set within each span. The spans are in order, and do not overlap."""
    places = np.flatnonzero(is_set)
    span = np.searchsorted(end, places, "right").clip(max=len(end) - 1)
    found = np.zeros(len(start), bool)
    found[span[(start[span] <= places) & (places < end[span])]] = True
    return found


def _previous(values: np.ndarray) -> np.ndarray:
    shifted = np.zeros_like(values)
    shifted[1:] = values[:-1]
    return shifted


def _next(values: np.ndarray) -> np.ndarray:
    shifted = np.zeros_like(values)
    shifted[:-1] = values[1:]
    return shifted
