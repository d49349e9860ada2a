"""The Python API: `babelwatch.label_words` and `babelwatch.measure_confusion`."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from os import PathLike
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from babelwatch.confusion import measure
from babelwatch.errors import InputError
from babelwatch.languages import standard_tag
from babelwatch.limits import MAX_REPLY_CHARACTERS
from babelwatch.settings.detection import DetectionSettings

_Strings = str | Iterable[str]
_File = str | PathLike[str] | None
_PLACES = dict.fromkeys(["text", "start", "end"], "int32")
# Putting words in order takes several times their size, so it is done for this much text at a time.
_CHARACTERS_AT_ONCE = 10_000_000


def label_words(
    texts: str | Iterable[str | None],
    expected: _Strings,
    profile: str = "default",
    *,
    neutral_terms: _Strings = (),
    allowed_languages: _Strings = (),
    fasttext_model: _File = None,
    english_words: _File = None,
) -> pd.DataFrame:
    """A row per word: `text` (its position in `texts`), `start`, `end`, `word` and `language`.

    `expected` is one language, or one per text. `language` is null for a neutral or undecidable word.
    """
    settings = _settings(neutral_terms, allowed_languages, fasttext_model, english_words)
    replies = _replies([texts] if isinstance(texts, str) else texts)
    written = [expected] * len(replies) if isinstance(expected, str) else list(expected)
    if len(written) != len(replies):
        raise InputError(
            f"There are {len(replies)} texts but {len(written)} expected languages. Give one language, or one per text."
        )
    tags, pieces = _tags(written, profile, settings), []
    for part in _parts(replies):
        words = measure.label_words(replies[part], tags[part], profile, settings)
        pieces.append(words.assign(text=words["text"] + part.start).astype(_PLACES))
    return pd.concat(pieces, ignore_index=True)


def measure_confusion(
    frame: pd.DataFrame,
    profile: str = "default",
    *,
    neutral_terms: _Strings = (),
    allowed_languages: _Strings = (),
    fasttext_model: _File = None,
    english_words: _File = None,
) -> pd.DataFrame:
    """A copy of `frame`, which has `response` and `language`, with the metrics of each reply added."""
    settings = _settings(neutral_terms, allowed_languages, fasttext_model, english_words)
    names = frame.columns.tolist()
    for name in ("response", "language"):
        if names.count(name) != 1:
            raise InputError(f"The frame needs one column named {name!r}. Its columns are {names}.")
    replies, tags = _replies(frame["response"].tolist()), _tags(frame["language"].tolist(), profile, settings)
    metrics = measure.measure_replies(replies, tags, profile, settings)
    metrics.index = frame.index
    stale = [name for name in metrics.columns.tolist() if name in names]
    return pd.concat([frame.drop(columns=stale) if stale else frame, metrics], axis=1)


def _parts(replies: list[str]) -> Iterator[slice]:
    """At least one, so that no text gives the usual columns."""
    first, size = 0, 0
    for position, reply in enumerate(replies):
        if size >= _CHARACTERS_AT_ONCE:
            yield slice(first, position)
            first, size = position, 0
        size += len(reply)
    yield slice(first, None)


def _replies(values: Iterable[object]) -> list[str]:
    replies = [value if isinstance(value, str) else _as_text(value, row) for row, value in enumerate(values)]
    for row, reply in enumerate(replies):
        if len(reply) > MAX_REPLY_CHARACTERS:
            raise InputError(
                f"The reply at position {row} has {len(reply):,} characters, "
                f"and the limit is {MAX_REPLY_CHARACTERS:,}. Shorten or split it."
            )
    return replies


def _as_text(value: object, row: int) -> str:
    """A missing reply is an empty one, and pandas reads a reply such as 42 as a number."""
    if isinstance(value, bytes) or not pd.api.types.is_scalar(value):
        raise InputError(f"The reply at position {row} is of type {type(value).__name__}. Give its text as a string.")
    return "" if pd.isna([value])[0] else str(value)


def _tags(written: list, profile: str, settings: DetectionSettings) -> list[str]:
    tags: dict[str, str] = {}
    for row, language in enumerate(written):
        if not isinstance(language, str):
            raise InputError(f"The language at position {row} is {language!r}. Give a tag such as fr.")
        if language not in tags:
            tags[language] = standard_tag(language)
    for tag in dict.fromkeys([*tags.values(), *settings.allowed_languages]):
        measure.check_language(tag, profile, settings)
    return [tags[language] for language in written]


def _settings(terms: _Strings, languages: _Strings, fasttext_model: _File, english_words: _File) -> DetectionSettings:
    lists = ((given,) if isinstance(given, str) else tuple(given) for given in (terms, languages))
    files = (
        None if given is None else Path(given).expanduser().absolute() for given in (fasttext_model, english_words)
    )
    return _validated(*lists, *files)


@lru_cache(maxsize=64)
def _validated(
    terms: tuple[str, ...], languages: tuple[str, ...], fasttext_model: Path | None, english_words: Path | None
) -> DetectionSettings:
    try:
        return DetectionSettings(
            neutral_terms=terms, allowed_languages=languages, fasttext_model=fasttext_model, english_words=english_words
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}") from None
