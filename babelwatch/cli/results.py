"""Opening a home to read its results."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from babelwatch.cli.common import ExitCode
from babelwatch.errors import InputError
from babelwatch.store.home import Home
from babelwatch.store.tables import Store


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
