"""Settings of language identification."""

from babelwatch.settings.base import Language, LocalPath, Name, Section


class Tolerances(Section):
    """What a team does not count as confusion. A suite's own entries add to those under `detection`."""

    neutral_terms: tuple[Name, ...] = ()
    allowed_languages: tuple[Language, ...] = ()


class DetectionSettings(Tolerances):
    fasttext_model: LocalPath | None = None
    english_words: LocalPath | None = None
    """The benchmark's word list, which the paper profile's WPR needs."""
