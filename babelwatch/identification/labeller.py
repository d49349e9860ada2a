"""Label the words and lines of any number of texts, in batches of bounded size."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from babelwatch.identification.catalogue import Target, target_of
from babelwatch.identification.context import decide
from babelwatch.identification.labels import NEUTRAL, Labels, Spans
from babelwatch.identification.tokens import tokenize
from babelwatch.identification.words import words_of
from babelwatch.settings.detection import DetectionSettings

BATCH_CHARACTERS = 600_000
# A text takes some memory even if it is empty.
_CHARACTERS_PER_TEXT = 20


def label_texts(texts: Sequence[str], expected: Sequence[str], settings: DetectionSettings) -> Iterator[Labels]:
    """Every text is in one batch, and its labels do not depend on the others there."""
    by_language = defaultdict(list)
    for position, (tag, text) in enumerate(zip(expected, texts, strict=True)):
        by_language[tag].append((position, text))
    for tag, group in by_language.items():
        target = target_of(tag, tuple(sorted(settings.allowed_languages)))
        for batch in _batches(group):
            positions, batch_texts = zip(*batch, strict=True)
            yield _label_batch(np.array(positions), batch_texts, target, settings)


def _batches(group: list[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    first, size = 0, 0
    for index, (_, text) in enumerate(group):
        if size > BATCH_CHARACTERS:
            yield group[first:index]
            first, size = index, 0
        size += len(text) + _CHARACTERS_PER_TEXT
    yield group[first:]


def _label_batch(positions: np.ndarray, texts: Sequence[str], target: Target, settings: DetectionSettings) -> Labels:
    tokens = tokenize(texts, settings.neutral_terms)

    def spans(start: np.ndarray, end: np.ndarray, language: np.ndarray) -> Spans:
        text = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(start, tokens.text_starts)))
        return Spans(text, start - tokens.text_starts[text], end - tokens.text_starts[text], language)

    accepted = frozenset(target.names.values())
    word_languages, word_lines = np.full((2, len(tokens.start)), NEUTRAL)
    if tokens.neutral.all():
        no_lines = spans(*np.empty((3, 0), np.intp))
        return Labels(positions, [], accepted, spans(tokens.start, tokens.end, word_languages), word_lines, no_lines)

    words = words_of(tokens)
    decision = decide(words, target, settings.fasttext_model)
    names: dict[str, int] = {}
    numbers = [names.setdefault(target.names.get(language, language), len(names)) for language in decision.languages]
    # NEUTRAL is -1, and so picks itself at the end.
    renamed = np.array([*numbers, NEUTRAL])
    word_languages[~tokens.neutral], word_lines[~tokens.neutral] = renamed[decision.words], words.line
    lines = spans(*words.line_span(), renamed[decision.lines])
    return Labels(positions, list(names), accepted, spans(tokens.start, tokens.end, word_languages), word_lines, lines)
