"""The benchmark's line and word checks of one reply, which give LPR and WPR."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babelwatch.confusion.paper.identify import MIN_CONFIDENCE, UNKNOWN, fasttext_guess, fasttext_languages
from babelwatch.confusion.paper.text import Line, Span

WPR_LANGUAGES = frozenset({"ar", "hi", "ja", "ko", "ru", "zh"})

_MIN_TOKENS = 5
# The segmenters' time grows with the square of a run's length. The benchmark's longest line has 684 characters.
_SEGMENTED_AT_ONCE = 1000


class Checks(NamedTuple):
    line_pass: bool | None = None
    word_pass: bool | None = None
    failed_lines: tuple[Span, ...] = ()
    failed_words: tuple[Span, ...] = ()


def check_reply(lines: list[Line], language: str, model: Path | None, english: frozenset[str] | None) -> Checks:
    if language not in fasttext_languages(model):
        return Checks()
    tokenized = [(line, tokens) for line in lines if len(tokens := _tokens(line.clean, language)) >= _MIN_TOKENS]
    if not tokenized:
        return Checks()
    labelled = [(line, _line_language(line, model)) for line, _ in tokenized]
    if failed_lines := tuple(line.span(found) for line, found in labelled if found != language):
        return Checks(line_pass=False, failed_lines=failed_lines)
    if english is None or language not in WPR_LANGUAGES:
        return Checks(line_pass=True)
    failed_words = tuple(span for line, tokens in tokenized for span in _english_words(line, tokens, english))
    return Checks(line_pass=True, word_pass=not failed_words, failed_words=failed_words)


def _line_language(line: Line, model: Path | None) -> str:
    guess, score = fasttext_guess(line.clean, model)
    return guess if score > MIN_CONFIDENCE else UNKNOWN


def _english_words(line: Line, tokens: list[str], english: frozenset[str]) -> Iterator[Span]:
    if english.isdisjoint(tokens):
        return
    offsets, end = line.offsets(), 0
    for token in tokens:
        start = line.clean.index(token, end)
        end = start + len(token)
        if token in english:
            yield Span(offsets[start], offsets[end - 1] + 1, "en")


def _tokens(line: str, language: str) -> list[str]:
    if language not in ("zh", "ja"):
        return line.split()
    segment = _chinese_segmenter() if language == "zh" else _japanese_segmenter()
    pieces = (line[start : start + _SEGMENTED_AT_ONCE] for start in range(0, len(line), _SEGMENTED_AT_ONCE))
    return [token for piece in pieces for token in segment(piece)]


@cache
def _chinese_segmenter() -> Callable[[str], list[str]]:
    import jieba

    # A tokenizer of our own is deaf to words that the user's program adds to jieba. Filling it by hand keeps
    # `initialize` from logging, and from trusting a cache file in the shared temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer.lcut


@cache
def _japanese_segmenter() -> Callable[[str], list[str]]:
    import fugashi
    import unidic_lite

    # Named, because fugashi would prefer the full UniDic where that is installed.
    folder = Path(unidic_lite.DICDIR)
    tagger = fugashi.GenericTagger(f'-Owakati -r "{folder / "mecabrc"}" -d "{folder}"')
    # MeCab stops reading at a NUL.
    return lambda line: tagger.parse(line.replace("\0", " ")).split()
