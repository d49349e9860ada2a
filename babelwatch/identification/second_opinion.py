"""What fastText and Lingua say of a whole line that the word lists can't settle."""

import re
from operator import itemgetter
from pathlib import Path

import numpy as np

from babelwatch.identification import lingua_models
from babelwatch.identification.catalogue import (
    BY_LINGUA,
    COLUMN,
    COLUMNS,
    UNKNOWN,
    Target,
    fasttext_tags,
    macrolanguage,
)
from babelwatch.identification.characters import SCRIPTS
from babelwatch.identification.detectors import load_fasttext
from babelwatch.identification.names import Roles
from babelwatch.identification.word_costs import RARE, USES_SCRIPT
from babelwatch.identification.words import Words
from babelwatch.languages import primary_subtag

_RULED_OUT, _POSSIBLE, _LIKELY, _SURE, _VERY_SURE, _CERTAIN = 0.001, 0.01, 0.2, 0.5, 0.8, 0.95
_NEARLY_CERTAIN = 0.9
_SENTENCE = 5
"""Words, from which a line is long enough for one detector's word."""
_IS_SHARED = np.isin(SCRIPTS, ["Latn", "Cyrl", "Deva", "Arab", "Hebr", "Beng"])
_LINGUA_SCRIPTS = set(BY_LINGUA.values())
_OUT_OF_PLACE = 200
_CYRILLIC = re.compile("[а-яА-Я]")


def rules_out(line: str, language: str, rival: str, model: Path | None) -> bool:
    """Whether a line whose words a listed rival knows is clearly in that, and not in the unlisted language."""
    # fastText can't tell a variety, such as Cantonese, from its standard language well enough.
    if language not in BY_LINGUA and macrolanguage(language) == rival:
        return False
    found = _fasttext(line, model)
    if found.get(rival, 0) < _SURE:
        return False
    if language in BY_LINGUA:
        return lingua_models.confidences(line, frozenset({language, rival}))[rival] > _SURE
    return found.get(language, 0) < (0.1 if _has_words(line, _SENTENCE) and found[rival] > _VERY_SURE else _POSSIBLE)


def corrections(
    words: Words,
    gaps: np.ndarray,
    chosen: np.ndarray,
    lines: np.ndarray,
    roles: Roles,
    target: Target,
    model: Path | None,
) -> list[tuple[int, int, str]]:
    """Lines that prove to be in another language than their words suggest: the line, its script, that language."""
    column = lines[words.line]
    listed, unlisted = (column >= 0) & (column < len(COLUMNS)), column >= len(COLUMNS)
    gap = gaps[np.arange(len(column)), column]
    counted = ~roles.doubtful & _IS_SHARED[words.script]
    counted &= np.where(unlisted, gap <= _OUT_OF_PLACE, listed & USES_SCRIPT[words.script, column * listed])
    strange = counted & listed & ((words.costs.best[words.entry] + gap > RARE) | (gap > _OUT_OF_PLACE))
    # A line that switches between an accepted language and another is not in a third.
    at = np.flatnonzero(strange & (chosen != column) & (chosen < len(COLUMNS)))
    accepted = np.array([language in target.names for language in target.columns])
    known = words.costs.best[words.entry[at]] + gaps[at, chosen[at]] < RARE
    strange[at[known & (accepted[chosen[at]] | accepted[column[at]])]] = False
    size, unknown = words.per_line(counted), words.per_line(strange)
    in_doubt = np.where(lines >= len(COLUMNS), size >= _SENTENCE, (size >= 3) & (unknown >= 2) & (5 * unknown >= size))
    found = []
    for line in np.flatnonzero(in_doubt).tolist():
        span, text, guess = words.of_line(line), words.line_text(line), target.columns[lines[line]]
        script = int(words.script[span][counted[span]][0])
        if guess in COLUMN:
            language = _unlisted_language(
                text, SCRIPTS[script], guess, unknown[line] >= max(4, 0.4 * size[line]), model
            )
        else:
            instead = _instead_of_linguas if guess in BY_LINGUA else _instead_of_fasttexts
            language = instead(text, SCRIPTS[script], guess, model)
        # That nothing confirms a guess is a reason not to name it. It takes more to fail a line that the lists passed.
        passed = guess in COLUMN and guess in target.names
        if language == UNKNOWN and passed and not _is_strange_sentence(words, span, strange[span], size[line]):
            continue
        if language and (language in target.names or macrolanguage(language) not in target.names):
            found.append((line, script, language))
    return found


def _is_strange_sentence(words: Words, span: slice, strange: np.ndarray, size: int) -> bool:
    """Whether half of a line's plain words are strange, and run on. A list of rare terms has signs between them."""
    runs_on = words.tokens.codes[words.end[span]] == ord(" ")
    runs_on[:-1] &= words.start[span][1:] - words.end[span][:-1] == 1
    return bool(2 * strange.sum() >= size and 2 * runs_on[strange].sum() > strange.sum())


def _unlisted_language(line: str, script: str, guess: str, very_strange: bool, model: Path | None) -> str | None:
    """The language with no list that a line is clearly in, given that the listed `guess` lacks many of its words."""
    language, probability = _likeliest(_fasttext(line, model))
    if language == guess and probability >= _SURE:
        return None
    enough = _SURE if language in BY_LINGUA and _has_words(line, _SENTENCE) else _VERY_SURE
    if language not in COLUMN and probability >= enough:
        return language
    if script in _LINGUA_SCRIPTS and (very_strange or (language in BY_LINGUA and probability >= _LIKELY)):
        second, confidence = _likeliest(lingua_models.confidences_in_script(line, script))
        if second in BY_LINGUA and (second == language or (very_strange and confidence >= 1 - _POSSIBLE)):
            return second
        if very_strange and guess != second and (guess != language or probability < _SURE):
            return UNKNOWN
    return None


def _instead_of_linguas(line: str, script: str, guess: str, model: Path | None) -> str | None:
    """The language that a line is clearly in instead of `guess`, which has no list and so was only assumed."""
    found = _fasttext(line, model)
    if found.get(guess, 0) >= _LIKELY:
        return None
    by_lingua = lingua_models.confidences_in_script(line, script)
    (language, probability), (second, _) = _likeliest(found), _likeliest(by_lingua)
    if second == guess:
        return None
    ruled_out = found.get(guess, 0) < _POSSIBLE and by_lingua[guess] < _RULED_OUT
    if ruled_out and (probability >= _VERY_SURE or language == second):
        return language
    if second in BY_LINGUA and lingua_models.confidences(line, frozenset({second, guess}))[second] > _CERTAIN:
        return second
    return UNKNOWN if ruled_out else None


def _instead_of_fasttexts(line: str, script: str, guess: str, model: Path | None) -> str | None:
    """The same for a `guess` that only fastText knows, and often knows poorly."""
    found = _fasttext(line, model, _RULED_OUT)
    language, probability = _likeliest(found)
    if found.get(guess, 0) >= _POSSIBLE or language == macrolanguage(guess):
        return None
    if probability >= _CERTAIN and _has_words(line, 2 * _SENTENCE):
        return language
    if guess in found:
        return None
    if probability >= _NEARLY_CERTAIN:
        return language
    # A listed language has had its chance, and fastText mistakes a small language for a large relative.
    if probability >= _SURE and language not in COLUMN:
        return language
    if script in _LINGUA_SCRIPTS:
        second, confidence = _likeliest(lingua_models.confidences_in_script(line, script))
        undisputed = second == language or second not in fasttext_tags(model).values()
        if second in BY_LINGUA and undisputed and confidence >= 1 - _POSSIBLE:
            return second
    return None


def _has_words(line: str, count: int) -> bool:
    return line.count(" ") + 1 >= count


def _likeliest(found: dict[str, float]) -> tuple[str, float]:
    return max(found.items(), key=itemgetter(1), default=(UNKNOWN, 0.0))


def _fasttext(line: str, model: Path | None, least: float = _POSSIBLE) -> dict[str, float]:
    """The probability of each language that has at least so much."""
    found: dict[str, float] = {}
    labels, probabilities = load_fasttext(model).predict(line.lower(), k=-1, threshold=least)
    for label, probability in zip(labels, probabilities, strict=True):
        language = primary_subtag(fasttext_tags(model).get(label, UNKNOWN))
        # Bosnian, Croatian and Serbian in Latin letters share a list.
        if language == "bs" or (language == "sr" and not _CYRILLIC.search(line)):
            language = "hr"
        found[language] = found.get(language, 0) + probability
    return found
