"""babelwatch forget"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@home_option
def forget(files: tuple[Path, ...], home: Path | None) -> None:
    """Stop using files of recorded replies.

    The next run takes their rows out of the results. The files themselves stay as they are.
    """
    from babelwatch import progress
    from babelwatch.cli.results import existing_home
    from babelwatch.recorded.register import Register

    found = existing_home(home)
    with found.locked():
        register = Register(found)
        for path in dict.fromkeys(path.resolve() for path in files):
            register.forget(path)
        register.save()
    progress.note("Forgotten. `babelwatch run` updates the results; a file that the settings name is read again.")
