"""Settings of language identification."""

from typing import Annotated

from pydantic import AfterValidator

from babelwatch.settings.base import Language, LocalPath, Name, Section


def _refuse_curly_quotes(term: str) -> str:
    if term[0] in "“„‘" and term[-1] in "”“’":
        raise ValueError(f"{term} is in curly quotes, which YAML takes as part of the term. Use straight ones.")
    return term


class Tolerances(Section):
    """What a team does not count as confusion. A suite's own entries add to those under `detection`."""

    neutral_terms: tuple[Annotated[Name, AfterValidator(_refuse_curly_quotes)], ...] = ()
    allowed_languages: tuple[Language, ...] = ()


class DetectionSettings(Tolerances):
    fasttext_model: LocalPath | None = None
    english_words: LocalPath | None = None
    """The benchmark's word list, which the paper profile's WPR needs."""
