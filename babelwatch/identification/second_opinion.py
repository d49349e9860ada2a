"""What fastText and Lingua say of a whole line that the word lists can't settle."""

from pathlib import Path

import numpy as np

from babelwatch.identification import lingua_models
from babelwatch.identification.catalogue import BY_LINGUA, COLUMN, COLUMNS, Target, fasttext_tags, macrolanguage
from babelwatch.identification.characters import SCRIPTS
from babelwatch.identification.detectors import load_fasttext
from babelwatch.identification.names import Roles
from babelwatch.identification.word_costs import RARE, USES_SCRIPT
from babelwatch.identification.words import Words
from babelwatch.languages import primary_subtag

_POSSIBLE, _LIKELY, _SURE, _VERY_SURE, _CERTAIN = 0.01, 0.2, 0.5, 0.8, 0.95
_SENTENCE = 5
"""Words, from which a line is long enough for one detector's word."""
_IS_SHARED = np.isin(SCRIPTS, ["Latn", "Cyrl", "Deva", "Arab", "Hebr", "Beng"])
_LINGUA_SCRIPTS = set(BY_LINGUA.values())
_OUT_OF_PLACE = 200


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
    words: Words, gaps: np.ndarray, lines: np.ndarray, roles: Roles, target: Target, model: Path | None
) -> list[tuple[int, int, str]]:
    """Lines that prove to be in another language than their words suggest: the line, its script, that language."""
    column = lines[words.line]
    listed, unlisted = (column >= 0) & (column < len(COLUMNS)), column >= len(COLUMNS)
    gap = gaps[np.arange(len(column)), column]
    counted = ~roles.doubtful & _IS_SHARED[words.script]
    counted &= np.where(unlisted, gap <= _OUT_OF_PLACE, listed & USES_SCRIPT[words.script, column * listed])
    strange = counted & listed & ((words.costs.best[words.entry] + gap > RARE) | (gap > _OUT_OF_PLACE))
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
            language = _other_language(text, SCRIPTS[script], guess, model)
        if language and (language in target.names or macrolanguage(language) not in target.names):
            found.append((line, script, language))
    return found


def _unlisted_language(line: str, script: str, guess: str, very_strange: bool, model: Path | None) -> str | None:
    """The language with no list that a line is clearly in, given that the listed `guess` lacks many of its words."""
    language, probability = _likeliest(line, model)
    if language == guess and probability >= _SURE:
        return None
    if language not in (*COLUMN, "bs", "und") and probability >= (_SURE if language in BY_LINGUA else _VERY_SURE):
        return language
    if script in _LINGUA_SCRIPTS and (very_strange or (language in BY_LINGUA and probability >= _LIKELY)):
        second, confidence = lingua_models.likeliest_in_script(line, script)
        if second in BY_LINGUA and (second == language or (very_strange and confidence >= _VERY_SURE)):
            return second
    return None


def _other_language(line: str, script: str, guess: str, model: Path | None) -> str | None:
    """The language that a line is clearly in instead of the unlisted `guess`, which it was only assumed to have."""
    found = _fasttext(line, model)
    if found.get(guess, 0) >= _LIKELY:
        return None
    if guess not in BY_LINGUA:
        language, probability = _likeliest(line, model)
        is_clear = probability >= _CERTAIN and guess not in found and language != macrolanguage(guess)
        return language if is_clear and _has_words(line, 2 * _SENTENCE) and language in (*COLUMN, *BY_LINGUA) else None
    language, _ = lingua_models.likeliest_in_script(line, script)
    if language == guess or language not in BY_LINGUA:
        return None
    return language if lingua_models.confidences(line, frozenset({language, guess}))[language] > _CERTAIN else None


def _has_words(line: str, count: int) -> bool:
    return line.count(" ") + 1 >= count


def _likeliest(line: str, model: Path | None) -> tuple[str, float]:
    return next(iter(_fasttext(line, model).items()), ("und", 0.0))


def _fasttext(line: str, model: Path | None) -> dict[str, float]:
    """The possible languages, likeliest first."""
    found: dict[str, float] = {}
    labels, probabilities = load_fasttext(model).predict(line.lower(), k=10, threshold=_POSSIBLE)
    for label, probability in zip(labels, probabilities, strict=True):
        found.setdefault(primary_subtag(fasttext_tags(model).get(label, "und")), probability)
    return found
