"""The one place that maps language codes between the detectors and the similarity sources."""

import csv
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import langcodes
from langcodes.data_dicts import NORMALIZED_MACROLANGUAGES

from babelwatch.errors import InputError
from babelwatch.identification.detectors import package_folder
from babelwatch.languages import primary_subtag, standard_tag

Key = TypeVar("Key", bound=Hashable)
Entry = tuple[Key, Iterable[str], float]
"""What a source calls a variety, its ISO 639-3 codes and Glottocodes, and how much the source knows of it."""

UNKNOWN = "und"

_GLOTTOCODE = re.compile("[a-z0-9]{4}[0-9]{4}")
# Codes that sources use for the same language, and that the registry of tags does not give.
_ALSO_CODED = {"fil": ("tgl",), "no": ("nob",), "ms": ("zlm",)}
# Where a source lacks a written standard, the language that it is a standard of stands in.
_STANDS_IN = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "nb": "nor", "nn": "nor"}
# Wiktionary takes this code from Wikipedia, where it is Alemannic. In ISO 639-3 it is Albanian.
_WIKTIONARY_CODES = {"als": "gsw"}


def urielplus_file(name: str) -> Path:
    """Importing the package would reconfigure logging."""
    return package_folder("urielplus") / "database" / name


def label_of(code: str) -> str:
    """The detectors' label for a code: `ar` for `ara`, `arb` and `arb_Arab`."""
    return primary_subtag(standard_tag(code))


@cache
def detector_languages() -> frozenset[str]:
    """Every label that the bundled detectors can give."""
    from babelwatch.identification import catalogue

    by_fasttext = map(primary_subtag, catalogue.fasttext_tags(None).values())
    return frozenset([*by_fasttext, *catalogue.COLUMNS, *catalogue.BY_LINGUA, "no", "bs"])


def wiktionary_code(code: str) -> str:
    return _WIKTIONARY_CODES.get(code, code)


def code_of_name(written: str) -> str | None:
    """The code of a language as a user's file names it: by tag, ISO code, Glottocode or name. None if unknown."""
    name = written.strip().lower()
    if name in _glottocodes() or _GLOTTOCODE.fullmatch(name):
        return _iso_codes().get(name, name)
    try:
        return _alpha3(label_of(written))
    except (InputError, LookupError):
        return None


def all_codes(languages: Iterable[str]) -> list[str]:
    """Every code under which a source may have one of the languages."""
    return [code for language in languages for codes in _source_codes(language) for code in codes]


def choose_entries(languages: Iterable[str], entries: Iterable[Entry[Key]]) -> dict[str, Key]:
    """For each language that the source has, the entry that it knows most of: URIEL's `ara`, not its `arb`."""
    by_code: dict[str, list[tuple[float, Key]]] = {}
    for key, codes, size in entries:
        for code in codes:
            by_code.setdefault(code, []).append((size, key))
    chosen = {}
    for language in languages:
        for codes in _source_codes(language):
            if candidates := [candidate for code in codes for candidate in by_code.get(code, [])]:
                chosen[language] = max(candidates, key=lambda candidate: candidate[0])[1]
                break
    return chosen


def family_of(tag: str) -> str | None:
    """The top of the language's family tree in Glottolog. An isolate is its own family."""
    families = _families()
    return next((families[code] for code in all_codes([primary_subtag(tag)]) if code in families), None)


@cache
def _source_codes(language: str) -> tuple[Sequence[str], Sequence[str]]:
    """The language's own codes, and those of its stand-in."""
    members = [member for member, macrolanguage in NORMALIZED_MACROLANGUAGES.items() if macrolanguage == language]
    own = [_alpha3(language), *members, *_ALSO_CODED.get(language, ())]
    return _with_glottocodes(own), _with_glottocodes([_STANDS_IN[language]] if language in _STANDS_IN else [])


def _alpha3(language: str) -> str:
    return language if len(language) == 3 else langcodes.Language.get(language, normalize=False).to_alpha3()


def _with_glottocodes(codes: list[str]) -> list[str]:
    return [*codes, *filter(None, map(_glottocodes().get, codes))]


@cache
def _glottocodes() -> dict[str, str]:
    return {row[0]: row[1] for row in _urielplus_rows("uriel_glottocode_map.csv")}


@cache
def _iso_codes() -> dict[str, str]:
    """Of the Glottocodes that stand for one code alone."""
    uses = Counter(_glottocodes().values())
    return {glottocode: code for code, glottocode in _glottocodes().items() if uses[glottocode] == 1}


@cache
def _families() -> dict[str, str]:
    return {
        code: lineage.partition(",")[0] or name for code, name, _, _, lineage in _urielplus_rows("lang_fam_geo.csv")
    }


def _urielplus_rows(name: str) -> list[list[str]]:
    with urielplus_file(f"urielplus_csvs/{name}").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]
