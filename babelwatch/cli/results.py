"""Opening a home to read its results, and to write them elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from babelwatch.cli.common import ExitCode
from babelwatch.errors import InputError
from babelwatch.project import Project
from babelwatch.store.home import Home
from babelwatch.store.tables import Store
from babelwatch.watching.files import watched_files


class _Unfinished(click.ClickException):
    exit_code = ExitCode.INCOMPLETE


def existing_home(path: Path | None) -> Home:
    home = Home.locate(path)
    if not home.exists():
        raise InputError(f"{home.path} holds no results. Do `babelwatch run` first, or name the home with --home.")
    return home


@contextmanager
def finished_results(path: Path | None) -> Iterator[Store]:
    """The tables of the latest run's profile, once no run is changing them."""
    home = existing_home(path)
    with home.locked():
        state = home.read_state()
        if state.unfinished:
            raise _Unfinished("The latest run did not finish, so the tables are partly old. Do `babelwatch run` again.")
        yield Store(home.tables, state.profile)


def refuse_overwriting_input(target: Path, home: Home) -> None:
    if not target.exists():
        return
    inputs = [file.path for file in home.read_state().files]
    # Results can be read also when the settings are broken or gone.
    with suppress(InputError):
        inputs += watched_files(Project(home))
    if any(path.exists() and path.samefile(target) for path in inputs):
        raise InputError(f"{target} is one of this home's input files, and would be overwritten. Choose another name.")
