"""The languages that the default profile knows, and what it knows each one by."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import langcodes

from babelwatch.errors import InputError
from babelwatch.identification.characters import SCRIPT
from babelwatch.identification.detectors import load_fasttext
from babelwatch.languages import language_name, primary_subtag, script_of, standard_tag

UNKNOWN = "und"
"""The label of text that is in no accepted language, and in none that the detectors can name."""


def _by_language(**by_script: str) -> dict[str, str]:
    return {language: script for script, languages in by_script.items() for language in languages.split()}


LISTED = _by_language(
    Latn="en ca cs da de es fi fil fr hr hu id is it lt lv ms nb nl pl pt ro sk sl sv tr vi",
    Cyrl="bg mk ru sr uk",
    Arab="ar fa ur",
    Hani="zh ja",
    Hang="ko",
    Grek="el",
    Hebr="he",
    Deva="hi",
    Beng="bn",
    Taml="ta",
)
"""Languages with a list of word frequencies, and their scripts."""
BY_SCRIPT = _by_language(
    Armn="hy", Geor="ka", Guru="pa", Gujr="gu", Orya="or", Telu="te", Knda="kn", Mlym="ml", Sinh="si", Thaa="dv"
) | _by_language(Tibt="bo", Ethi="am", Thai="th", Laoo="lo", Khmr="km", Mymr="my", other=UNKNOWN)
"""Languages that their script gives away."""
BY_LINGUA = _by_language(
    Latn="af az cy eo et eu ga la lg mi nn sn so sq st sw tn ts xh yo zu", Cyrl="be kk mn", Deva="mr"
)
"""The rest of Lingua's languages."""

COLUMNS = (*LISTED, *BY_SCRIPT)
"""The languages that every word is scored in."""
COLUMN = {language: column for column, language in enumerate(COLUMNS)}

# Bosnian, Croatian and Serbian share one list, and `no` covers both written forms of Norwegian.
_KNOWN_AS = {"bs": ("hr", "sr"), "sr": ("sr", "hr"), "no": ("nb", "nn")}
# Where fastText's label is Wikipedia's code, not the language's.
_WIKIPEDIA_CODES = {"als": "gsw", "eml": "egl", "no": "nb", "sh": "hr"}
_SCRIPT_NAMES = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani", "Kore": "Hang", "Aran": "Arab"}


@dataclass(frozen=True)
class Target:
    """The languages that a reply may be in."""

    names: dict[str, str]
    """For each accepted language as the detectors know it, the label that its words get."""
    unlisted: dict[str, int]
    """Those with no column, and their scripts' numbers."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (*COLUMNS, *self.unlisted)


@cache
def target_of(expected: str, allowed: tuple[str, ...]) -> Target:
    names: dict[str, str] = {}
    unlisted: dict[str, int] = {}
    for tag in (expected, *allowed):
        label = primary_subtag(tag)
        for language in _KNOWN_AS.get(label, (label,)):
            names.setdefault(language, label)
            if language not in COLUMN:
                unlisted.setdefault(language, SCRIPT.get(_script(tag), 0))
    return Target(names, unlisted)


@cache
def check_language(tag: str, fasttext_model: Path | None) -> None:
    """Refuse a language, or a way of writing one, that would be scored as wholly confused."""
    language, script = primary_subtag(tag), _script(tag)
    at_word_level = LISTED | BY_SCRIPT | BY_LINGUA
    scripts = {at_word_level[known] for known in _KNOWN_AS.get(language, (language,)) if known in at_word_level}
    if not scripts:
        tags = fasttext_tags(fasttext_model).values()
        scripts = {_script(known) for known in tags if primary_subtag(known) == language} & SCRIPT.keys()
    if script not in scripts:
        raise InputError(
            f"The detectors don't know {language_name(tag)} ({tag}), so its replies can't be measured. "
            + ("Leave them out." if scripts else "Leave them out, or set fasttext_model to a model that knows it.")
        )


@cache
def fasttext_tags(model: Path | None) -> dict[str, str]:
    """The standard tag for each of the model's labels that names a language."""
    # Only a negative threshold lets every label through.
    labels, _ = load_fasttext(model).predict("", k=-1, threshold=-1.0)
    codes = {label: label.removeprefix("__label__") for label in labels}
    tags = {}
    for label, code in codes.items():
        try:
            tags[label] = standard_tag(_WIKIPEDIA_CODES.get(code, code))
        except InputError:
            continue
    return tags


def macrolanguage(language: str) -> str:
    """`ar` for Egyptian Arabic; for most languages, the language itself."""
    return langcodes.data_dicts.MACROLANGUAGES.get(language, language)


def _script(tag: str) -> str:
    script = script_of(tag)
    return _SCRIPT_NAMES.get(script, script)
