"""The entry point: finds the commands, and turns errors into messages and exit codes."""

import atexit
import errno
import gc
import pkgutil
from importlib import import_module
from typing import Any

import click

from babelwatch import __version__
from babelwatch.cli import commands
from babelwatch.cli.common import ExitCode
from babelwatch.errors import InputError
from babelwatch.garbage import collect_less_often


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            _fail(ctx, str(error), ExitCode.BAD_INPUT)
        except KeyboardInterrupt:
            _fail(ctx, "Interrupted. Run again to go on from here.", ExitCode.INCOMPLETE)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                _fail(ctx, "The disk is full. Free some space and run again.", ExitCode.INCOMPLETE)
            if error.filename is None:
                raise
            _fail(ctx, f"{error.filename}: {error.strerror}. Check the path and its permissions.", ExitCode.BAD_INPUT)


def _fail(ctx: click.Context, message: str, code: ExitCode) -> None:
    from babelwatch.progress import printable

    click.echo(f"Error: {printable(message)}", err=True)
    ctx.exit(code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="babelwatch")
def main() -> None:
    """For every LLM and language: does it answer in the right language, safely and usefully?

    Exit codes: 0 done, 1 a gate failed, 2 bad input or settings, 3 incomplete, so run again.
    """
    collect_less_often()
    # A last search for garbage would only delay the exit.
    atexit.register(gc.freeze)
