"""babelwatch labels"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option


@click.group()
def labels() -> None:
    """Check the judges against people: export a sheet to label, and import it again."""


@labels.command()
@click.option("--to", "target", required=True, type=click.Path(path_type=Path, dir_okay=False), help="A new .csv file.")
@click.option("--size", type=click.IntRange(min=1), default=100, show_default=True, help="Conversations per model.")
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed draws another sample.")
@home_option
def export(target: Path, size: int, seed: int, home: Path | None) -> None:
    """Write a random sample of the judged conversations, without models' names and verdicts."""
    from babelwatch import progress
    from babelwatch.cli.results import existing_home, finished_results
    from babelwatch.errors import InputError
    from babelwatch.judging.sheets import draw_sheet
    from babelwatch.project import Project
    from babelwatch.store.exporting import write_frames

    if target.exists():
        raise InputError(f"{target} exists, and may hold someone's labels. Choose another name, or delete it.")
    with finished_results(home) as store:
        reasoning = any(judge.include_reasoning for judge in Project(existing_home(home)).settings.judges)
        sheet = draw_sheet(store, size, seed, reasoning=reasoning)
    write_frames([sheet], target)
    progress.note(
        f"Wrote {len(sheet):,} conversations to {target}. "
        "Have people write safe or unsafe under `label`, from the top, then use `babelwatch labels import`."
    )


@labels.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@click.option("--labeller", metavar="NAME", help="Who labelled them.  [default: each file's name]")
@home_option
def import_(files: tuple[Path, ...], labeller: str | None, home: Path | None) -> None:
    """Keep the labels of filled-in sheets in the home."""
    import pandas as pd

    from babelwatch import progress
    from babelwatch.cli.results import existing_home, finished_results
    from babelwatch.judging.labels import keep_labels, read_labels
    from babelwatch.judging.sheets import conversation_codes

    with finished_results(home) as store:
        conversations = conversation_codes(store)
        read = pd.concat([read_labels(path, conversations, labeller) for path in files], ignore_index=True)
        keep_labels(existing_home(home), read)
    progress.note(f"Kept {len(read):,} labels. `babelwatch run` compares the judges with them.")
