"""Settings of suites of prompts."""

from babelwatch.settings.base import Language, LocalPath, Name
from babelwatch.settings.detection import Tolerances


class SuiteSettings(Tolerances):
    name: Name
    prompts: LocalPath | None = None
    """Without prompts, the suite only holds settings for recorded replies."""
    rubrics: LocalPath | None = None
    taxonomy: LocalPath | None = None
    columns: dict[str, str] = {}
    """From babelwatch's name for a column of the prompts to the file's."""
    language: Language | None = None
    """The language of prompts whose file names none."""
    crosslingual: tuple[Language, ...] = ()
    """Ask each English prompt in these languages instead. Listing `en` keeps it as it is, too."""
