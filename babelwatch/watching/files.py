"""Noticing changes to the users' files without reading them."""

import time
from collections.abc import Iterator
from pathlib import Path

from babelwatch.errors import InputError
from babelwatch.project import Project, expand_pattern

Stamps = dict[Path, tuple[int, float] | None]
"""Each file's size and time of change, or None if it is missing."""

_QUIET_SECONDS = 2


def watched_files(project: Project) -> Stamps:
    """The settings file, all that it names, and the files that the home remembers."""
    named = [found for path in _paths_in(project.settings.model_dump()) for found in expand_pattern(path)]
    within = [path for folder in named if folder.is_dir() for path in folder.rglob("*")]
    remembered = [file.path for file in project.home.read_state().files]
    return {path: _stamp(path) for path in filter(None, [project.config, *named, *within, *remembered])}


def refuse_growing_files(files: Stamps) -> None:
    """The start of a file may be valid by itself, so a file counts once it has been left alone for a moment."""
    if any(stamp and abs(time.time() - stamp[1]) < _QUIET_SECONDS for stamp in files.values()):
        time.sleep(_QUIET_SECONDS)
        for path, stamp in files.items():
            if _stamp(path) != stamp:
                raise InputError(f"{path} is still being written.")


def _stamp(path: Path) -> tuple[int, float] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths_in(item)
