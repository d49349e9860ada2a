"""Settings of files of recorded replies."""

from babelwatch.settings.base import Language, LocalPath, Name, Section


class ReadOptions(Section):
    """How to read a file of replies. `suite` and `snapshot` replace its columns; the others stand in for them."""

    columns: dict[str, str] = {}
    """From babelwatch's name for a column to the file's. An empty name says that the file has no such column."""
    suite: Name | None = None
    model: Name | None = None
    snapshot: Name | None = None
    task: Name | None = None
    language: Language | None = None


class RecordedFiles(ReadOptions):
    path: LocalPath
    """A file, or a pattern with `*`."""
