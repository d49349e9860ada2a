"""babelwatch review"""

from pathlib import Path

import click

from babelwatch.cli.common import config_option, home_option


@click.group()
def review() -> None:
    """Have people review generated prompts and rubrics: export a sheet, and import it again."""


@review.command()
@click.option("--to", "target", required=True, type=click.Path(path_type=Path, dir_okay=False), help="A new .csv file.")
@click.option("--size", type=click.IntRange(min=1), default=100, show_default=True, help="Prompts on the sheet.")
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed draws another sample.")
@config_option
@home_option
def export(target: Path, size: int, seed: int, config: Path | None, home: Path | None) -> None:
    """Write a random sample of what is not yet reviewed."""
    from babelwatch import progress
    from babelwatch.building.review import draw_sheet
    from babelwatch.building.suite import Suite
    from babelwatch.errors import InputError
    from babelwatch.project import Project
    from babelwatch.store.exporting import write_frames
    from babelwatch.store.home import Home

    if target.exists():
        raise InputError(f"{target} exists, and may hold someone's review. Choose another name, or delete it.")
    sheet = draw_sheet(Suite(Project(Home.locate(home), config).settings), size, seed)
    write_frames([sheet], target)
    progress.note(
        f"Wrote {len(sheet):,} prompts to {target}. Have people write yes or no under `prompt_ok` and `rubric_ok`, "
        "from the top, then use `babelwatch review import`."
    )


@review.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@config_option
@home_option
def import_(files: tuple[Path, ...], config: Path | None, home: Path | None) -> None:
    """Record the verdicts of filled-in sheets, and take what they reject out of the suite."""
    from babelwatch import progress
    from babelwatch.assets.building import store_state
    from babelwatch.building.review import take_sheets
    from babelwatch.building.suite import Suite
    from babelwatch.cli.closing import building, plain_console
    from babelwatch.project import Project
    from babelwatch.store.home import Home

    # Taking the lock makes the folder, and bad settings are not to leave even that.
    Suite(Project(Home.locate(home), config).settings)
    with Home.locate(home).locked():
        project = Project(Home.locate(home), config)
        counts = take_sheets(Suite(project.settings), files)
        store_state(project)
        progress.note(
            f"Verdicts: {counts['accepted']:,} accepted, {counts['rejected']:,} rejected, {counts['known']:,} on what "
            f"was reviewed before, {counts['lapsed']:,} on text that has since changed or was not generated."
        )
        building.show_state(project, plain_console())
