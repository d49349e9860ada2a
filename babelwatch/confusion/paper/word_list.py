"""The benchmark's English word list, which WPR needs."""

from functools import cache, lru_cache
from pathlib import Path

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.lcb.files import cached_word_list
from babelwatch.settings.detection import DetectionSettings

_MEND = "Name a UTF-8 file with one English word on each line, or leave the setting out."


def word_list_path(settings: DetectionSettings) -> Path | None:
    """The list in the settings, else the downloaded one, if any."""
    if settings.english_words is None:
        return cached_word_list() if cached_word_list().is_file() else None
    if not settings.english_words.is_file():
        raise InputError(f"english_words: there is no file {settings.english_words}. {_MEND}")
    return settings.english_words


def english_words(settings: DetectionSettings) -> frozenset[str] | None:
    """The list's lower-case entries of more than 3 letters. Without a list, None, and the user is told."""
    path = word_list_path(settings)
    if path is None:
        _say_that_the_list_is_missing()
        return None
    return _entries(path, path.read_bytes())


@lru_cache(maxsize=1)
def _entries(path: Path, content: bytes) -> frozenset[str]:
    try:
        entries = [line.strip() for line in content.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise InputError(f"english_words: {path} is not UTF-8 text. {_MEND}") from None
    # Replies lose their punctuation, so only entries of letters alone can ever match.
    words = frozenset(entry for entry in entries if entry.islower() and len(entry) > 3 and entry.isalnum())
    if not words:
        raise InputError(f"english_words: no line of {path} is a lower-case word of more than 3 letters. {_MEND}")
    return words


@cache
def _say_that_the_list_is_missing() -> None:
    progress.note(
        "WPR is left empty: the paper profile needs the benchmark's English word list. "
        "Run `babelwatch download lcb`, then run this again."
    )
