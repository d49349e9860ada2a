"""babelwatch ui"""

from pathlib import Path

import click

from babelwatch.cli.common import config_option, home_option


@click.command()
@config_option
@home_option
@click.option("--port", type=click.IntRange(1, 65535), default=3000, metavar="N", help="On 127.0.0.1.  [default: 3000]")
def ui(config: Path | None, home: Path | None, port: int) -> None:
    """Start Dagster's UI, and keep the results current.

    While it runs, new models and new or changed files of replies are noticed and run. Stop it with Ctrl-C.
    """
    from babelwatch.pipelines.serving import serve
    from babelwatch.store.home import Home

    serve(Home.locate(home), config, port)
