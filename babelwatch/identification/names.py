"""Which words may be names, acronyms, symbols or fragments, and so are no evidence of a language."""

import re
from dataclasses import dataclass

import numpy as np

from babelwatch.identification import characters as ch
from babelwatch.identification.catalogue import COLUMN
from babelwatch.identification.word_costs import IMPOSSIBLE
from babelwatch.identification.words import Words

# An ordinary word is common in its own language and much rarer in unrelated ones.
_COMMON = 520
_DISTINCTIVE = 170
_VERY_COMMON = 450
_GERMAN_NOUN = 250
_LONGEST_PARTICLE = 3
_MAY_BE_CUT = 150
_ONE_LETTER_WORD = 250
_OPENER_WEIGHT, _FAINT_WEIGHT = 300, 60
_LIST_ITEM_OR_TITLE = re.compile(r"\s*+(?:(?:[-+•]|\*(?!\*)|\d++[.)])[^:：]*+(?:$|[:：]\W*+\w)|\||_)")


@dataclass(frozen=True)
class Roles:
    doubtful: np.ndarray
    """Takes the language of the words around it if it suits that language, and else none."""
    weight: np.ndarray
    """The most that the word may count against any language."""
    acronym: np.ndarray
    """Doubtful, and never takes a language."""
    capitalised: np.ndarray
    """Has a capital that the start of a sentence does not explain."""


def roles_of(words: Words) -> Roles:
    tokens, start, end = words.tokens, words.start, words.end
    flags, length = tokens.flags, end - start
    best, spread = words.costs.best[words.entry], words.costs.stranger_gap[words.entry]
    ordinary = (best < _COMMON) & (spread > _DISTINCTIVE)
    cased = words.script <= ch.LAST_ALPHABET
    same_line = np.append(False, words.line[1:] == words.line[:-1])
    joined_to_last = same_line & (start - _previous(end) == 1) & (words.script == _previous(words.script))

    capital = cased & (flags[start] & ch.UPPER > 0)
    inner_capitals = cased & _holds(flags & ch.UPPER > 0, start + 1, end)
    shouted = capital & (flags[end - 1] & ch.UPPER > 0)
    opens_sentence = ~same_line | _holds(flags & ch.SENTENCE_BREAK > 0, _previous(end), start)
    after_initial = _previous(capital & (length == 1)) & (start - _previous(end) <= 2) & same_line
    opens_sentence &= ~after_initial
    in_name = capital & ((joined_to_last & _previous(capital & ~opens_sentence)) | _next(joined_to_last & capital))

    symbol = cased & (length == 1)
    short = cased & (length <= _LONGEST_PARTICLE)
    unit = short & (flags[start - 2] & ch.DIGIT > 0)
    abbreviation = short & (tokens.codes[end] == ord(".")) & ~ordinary
    # A reply that runs out of tokens may end in the middle of a word.
    fragment = _last_word_of_long_text(words) & (words.script == _previous(words.script))
    doubtful = capital | inner_capitals | symbol | unit | abbreviation | fragment
    doubtful |= _inside_name(short & ~capital & joined_to_last, capital, joined_to_last)

    # A capital says little at the start of a sentence, and on a German noun.
    alone = capital & ~inner_capitals & ~in_name & ~symbol & (flags[start - 1] & ch.QUOTE == 0)
    opener = alone & opens_sentence & ordinary & (best < _VERY_COMMON)
    # A word that the reply also capitalises inside a sentence is a name.
    opener[opener] = ~np.isin(words.uses(opener), words.uses(alone & ~opens_sentence & ordinary))
    german = words.costs.gaps[:, COLUMN["de"]][words.entry] == 0
    noun = alone & german & ordinary & (spread > _GERMAN_NOUN)
    doubtful &= ~(opener | noun)

    triple = shouted & joined_to_last & _previous(shouted) & _next(shouted & joined_to_last)
    in_capitals = triple | _previous(triple) | _next(triple)
    as_prose = (in_capitals | _in_heading(words, doubtful, ordinary)) & ~symbol & (shouted | ~inner_capitals)
    doubtful &= ~(as_prose & ordinary)
    acronym = inner_capitals & ~as_prose & doubtful
    weight = np.where(doubtful, 0, IMPOSSIBLE).astype(np.int16)
    weight[opener & ~noun & ~as_prose] = _OPENER_WEIGHT
    one_letter_word = symbol & (best < _ONE_LETTER_WORD) & _next(joined_to_last & ~capital & ~symbol)
    one_letter_word &= tokens.codes[end] == ord(" ")
    weight[one_letter_word | (fragment & ~capital) | (alone & opens_sentence & doubtful & (best < _COMMON))] = (
        _FAINT_WEIGHT
    )
    return Roles(doubtful, weight, acronym, capital & ~opens_sentence & ~as_prose & ~one_letter_word)


def _last_word_of_long_text(words: Words) -> np.ndarray:
    starts = words.tokens.text_starts
    ends = starts[1:][np.diff(starts) > _MAY_BE_CUT] - 1
    last = np.searchsorted(words.end, ends).clip(max=len(words.end) - 1)
    found = np.zeros(len(words.end), bool)
    found[last[words.end[last] == ends]] = True
    return found


def _inside_name(particle: np.ndarray, capital: np.ndarray, joined_to_last: np.ndarray) -> np.ndarray:
    """One or two short words between capitalised ones: Leonardo da Vinci, Lord of the Rings."""
    after, before = particle & _previous(capital), particle & _next(capital & joined_to_last)
    return (after & (before | _next(before))) | (before & _previous(after))


def _in_heading(words: Words, doubtful: np.ndarray, ordinary: np.ndarray) -> np.ndarray:
    """Lines that have only capitalised words, mostly ordinary ones, and that neither list nor quote a name."""
    size, plain, usual = (words.per_line(values) for values in (np.ones(len(doubtful), bool), ~doubtful, ordinary))
    heading = (plain == 0) & (usual >= 2) & (2 * usual > size)
    if heading.any():
        tokens, (first, last) = words.tokens, words.line_span()
        for line in np.flatnonzero(heading):
            quoted = tokens.flags[words.start[words.line_starts[line]] - 1] & ch.QUOTE
            heading[line] = not quoted and not _LIST_ITEM_OR_TITLE.match(tokens.joined, first[line], last[line])
    return heading[words.line]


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
