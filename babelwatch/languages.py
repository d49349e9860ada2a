"""Language tags as users write them, turned into BCP 47."""

from functools import cache

import langcodes

from babelwatch.errors import InputError
from babelwatch.reading.columns import shown

# Valid tags that name no one language.
_NOT_LANGUAGES = {None, "und", "mul", "mis", "zxx"}


@cache
def standard_tag(written: str) -> str:
    """`fra`, `fra_Latn` and `French` give `fr`. A region, or a script that is not the usual one, is kept."""
    text = written.strip()
    language = _from_code(text) or _from_name(text)
    if language is None or language.language in _NOT_LANGUAGES:
        raise InputError(
            f"{shown(written)} is not a language. Write a tag such as fr or pt-BR, or a name such as French."
        )
    return langcodes.standardize_tag(language, macro=True)


def primary_subtag(tag: str) -> str:
    """`pt` for `pt-BR`: the label that words in that language get."""
    return tag.partition("-")[0]


def language_name(tag: str) -> str:
    return langcodes.Language.get(tag).display_name()


def script_of(tag: str) -> str:
    """The ISO 15924 code of the script that the language is usually written in."""
    return langcodes.Language.get(tag).maximize().script or "Zzzz"


def _from_code(text: str) -> langcodes.Language | None:
    return langcodes.Language.get(text) if langcodes.tag_is_valid(text) else None


def _from_name(text: str) -> langcodes.Language | None:
    name, _, place = text.rstrip(")").partition("(")
    language = _named("language", text)
    if language is None and place:
        base, region = _named("language", name), _named("territory", place)
        return base.update(region) if base and region else None
    return language


def _named(kind: str, text: str) -> langcodes.Language | None:
    from language_data import names

    # langcodes.find would also take a name that merely starts the text, such as "French fries".
    name = names.normalize_name(text)
    for speaker in ("en", "und"):
        trie = names.load_trie(names.data_filename(f"trie/{speaker}/name_to_{kind}.marisa"))
        if name in trie:
            code = names.get_trie_value(trie, name)
            return langcodes.Language.get(code) if kind == "language" else langcodes.Language.make(territory=code)
    return None
