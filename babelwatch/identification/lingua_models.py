"""Lingua, asked about a few languages at a time, so that only their models are loaded."""

from functools import cache
from typing import Any

from babelwatch.identification.catalogue import BY_LINGUA, LISTED

_CODES = {"fil": "tl"}


def confidences(text: str, languages: frozenset[str]) -> dict[str, float]:
    return _ask(_detector(languages, False), text)


def confidences_in_script(text: str, script: str) -> dict[str, float]:
    """All of Lingua's languages in the script, by trigrams alone: the full models would take a gigabyte."""
    return dict(sorted(_ask(_detector(_languages_in(script), True), text).items()))


def _ask(detector: Any, text: str) -> dict[str, float]:
    # The last digits vary from call to call, with the order in which Lingua adds.
    return {
        _tags()[found.language]: round(found.value, 6) for found in detector.compute_language_confidence_values(text)
    }


@cache
def _languages_in(script: str) -> frozenset[str]:
    return frozenset(language for language, its in (LISTED | BY_LINGUA).items() if its == script)


@cache
def _detector(languages: frozenset[str], trigrams_only: bool) -> Any:
    from lingua import LanguageDetectorBuilder

    builder = LanguageDetectorBuilder.from_languages(*(known for known, tag in _tags().items() if tag in languages))
    return (builder.with_low_accuracy_mode() if trigrams_only else builder).build()


@cache
def _tags() -> dict[Any, str]:
    from lingua import IsoCode639_1, Language

    return {
        Language.from_iso_code_639_1(IsoCode639_1.from_str(_CODES.get(tag, tag))): tag for tag in LISTED | BY_LINGUA
    }
