"""Options and exit codes that commands share."""

from enum import IntEnum
from pathlib import Path

import click


class ExitCode(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3


home_option = click.option(
    "--home",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where results are kept.  [default: $BABELWATCH_HOME, else .babelwatch]",
)
config_option = click.option(
    "--config",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The settings.  [default: those of the home's latest run, else babelwatch.yaml]",
)
