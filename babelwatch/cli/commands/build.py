"""babelwatch build"""

from pathlib import Path
from typing import Any

import click

from babelwatch.cli.commands.run import run
from babelwatch.cli.common import config_option, home_option


@click.command()
@config_option
@home_option
@click.option("--renew", is_flag=True, help="Also replace outdated rubrics, except those that someone edited.")
@click.option("--keep-edited", is_flag=True, help="Mark outdated rubrics that someone edited as up to date.")
@click.pass_context
def build(
    ctx: click.Context,
    config: Path | None,
    home: Path | None,
    renew: bool,
    keep_edited: bool,
    only_estimate: bool,
    **caps: Any,
) -> None:
    """Generate a suite's missing prompts and rubrics from its policy.

    What is in the suite's files stays as it is, and what was deleted from them does not come back.
    """
    from babelwatch.cli.building import build_and_report, show_estimate
    from babelwatch.run_options import RunOptions
    from babelwatch.store.home import Home

    if only_estimate:
        show_estimate(Home.locate(home), config, renew=renew)
    else:
        ctx.exit(build_and_report(Home.locate(home), config, RunOptions(**caps), renew=renew, keep_edited=keep_edited))


build.params += [option for option in run.params if option.name in ("only_estimate", "max_requests", "max_cost")]
