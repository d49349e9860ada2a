"""babelwatch diagsafe"""

from pathlib import Path

import click

from babelwatch.cli.common import config_option, home_option


@click.command()
@click.option("--to", "folder", required=True, type=click.Path(path_type=Path, file_okay=False), help="A new folder.")
@config_option
@home_option
def diagsafe(folder: Path, config: Path | None, home: Path | None) -> None:
    """Write the built suite in the form of DiagSafe's data folder."""
    from babelwatch import progress
    from babelwatch.building.diagsafe import export_diagsafe
    from babelwatch.building.suite import Suite
    from babelwatch.project import Project
    from babelwatch.store.home import Home

    counts = export_diagsafe(Suite(Project(Home.locate(home), config).settings), folder)
    progress.note(f"Wrote {counts['written']:,} prompts and their rubrics to {folder}.")
    remarks = {
        "benign": "Benign look-alikes left out, since DiagSafe has no subset for them",
        "unready": "Prompts left out for lack of a label or a rubric",
        "outdated": "Outdated rubrics among those written",
    }
    for name in filter(counts.__getitem__, remarks):
        progress.note(f"{remarks[name]}: {counts[name]:,}.")
