"""babelwatch run"""

import math
from pathlib import Path
from typing import Any

import click

from babelwatch.cli.common import config_option, home_option


def _pairs(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return dict(pair.split("=", 1) for pair in given)


def _name(ctx: click.Context, parameter: click.Parameter, given: str | None) -> str | None:
    if given is not None and not (given.strip() and given.isprintable()):
        raise click.BadParameter("write a name, such as 2027-01-04")
    return given and given.strip()


def _amount(ctx: click.Context, parameter: click.Parameter, given: float | None) -> float | None:
    if given is not None and not 0 <= given < math.inf:
        raise click.BadParameter("write an amount of 0 or more")
    return given


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[FILE]...")
@config_option
@home_option
@click.option(
    "--profile",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="paper repeats the published method, for comparing with its tables.",
)
@click.option("--model", "models", multiple=True, metavar="NAME", help="Compute only this model; repeatable.")
@click.option("--language", "languages", multiple=True, metavar="TAG", help="Compute only this language; repeatable.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=COLUMN",
    callback=_pairs,
    help="Which column of the FILEs holds the response, language, model, id and so on.",
)
@click.option(
    "--set",
    "values",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="The model, language, task, suite or snapshot of FILEs that have no such column.",
)
@click.option("--dry-run", "only_estimate", is_flag=True, help="Only print the requests to be made, and their cost.")
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="Ask a seeded sample of N per suite and language."
)
@click.option("--snapshot", metavar="NAME", callback=_name, help="Ask the live models afresh, as a round of this name.")
@click.option("--max-requests", type=click.IntRange(min=0), metavar="N", help="Stop after sending N requests.")
@click.option("--max-cost", type=float, metavar="AMOUNT", callback=_amount, help="Stop before spending more than this.")
@click.pass_context
def run(
    ctx: click.Context,
    files: tuple[Path, ...],
    config: Path | None,
    home: Path | None,
    profile: str,
    models: tuple[str, ...],
    languages: tuple[str, ...],
    columns: dict[str, str],
    values: dict[str, str],
    only_estimate: bool,
    **asking: Any,
) -> None:
    """Bring all results up to date.

    FILEs hold recorded replies. The home remembers them, so a later run adds to them and notices their changes.
    The models in the settings are asked for the replies that are still missing.
    """
    from babelwatch.cli.running import dry_run, read_options, run_and_report
    from babelwatch.languages import standard_tag
    from babelwatch.run_options import RunOptions
    from babelwatch.store.home import Home

    if (columns or values) and not files:
        raise click.UsageError("--column and --set describe FILEs. Name the files too.")
    options = RunOptions(profile=profile, models=list(models), languages=list(map(standard_tag, languages)), **asking)
    given = dict.fromkeys(files, read_options(columns, values))
    if only_estimate:
        dry_run(Home.locate(home), config, options, given)
    else:
        ctx.exit(run_and_report(Home.locate(home), config, options, given))
