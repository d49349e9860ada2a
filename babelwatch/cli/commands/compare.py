"""babelwatch compare"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option
from babelwatch.errors import InputError


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--to",
    "target",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Also write every comparison to a .csv, .jsonl or .parquet file.",
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    default=10,
    help="Print at most N of the prompts that got worse.  [default: 10]",
)
@home_option
def compare(a: str, b: str, target: Path | None, limit: int, home: Path | None) -> None:
    """Show how B differs from the baseline A, on the prompts that both answered.

    Each is a MODEL, which stands for its latest complete snapshot, or MODEL@SNAPSHOT.
    """
    from babelwatch import progress
    from babelwatch.cli import comparing as terminal
    from babelwatch.cli.closing import plain_console
    from babelwatch.cli.results import existing_home, finished_results, refuse_overwriting_input
    from babelwatch.comparing import comparison
    from babelwatch.comparing.sides import comparable, count_reworded, label_of, read_side
    from babelwatch.comparing.worse import describe_worse, find_worse
    from babelwatch.display import visible
    from babelwatch.store.exporting import write_frames

    if target:
        refuse_overwriting_input(target, existing_home(home))
    with finished_results(home) as store:
        before, after = comparable(read_side(store, a), read_side(store, b))
        compared = comparison.compare(before, after)
        if not compared.loc[~compared["worse_bound"], "pairs"].any():
            raise InputError(f"{a} and {b} have no prompt that is scored for both, under one signature.")
        reworded = count_reworded(store, before, after)
        worse = find_worse(before, after)
        prompts = describe_worse(store, before, after, worse, limit)
    labels = {"side_a": label_of(before), "side_b": label_of(after)}
    if target:
        write_frames([compared.assign(**labels)], target)
        progress.note(f"Wrote {len(compared):,} rows to {target}")

    console = plain_console()
    for side, label in zip("AB", labels.values(), strict=True):
        console.print(visible(f"{side}: {label}"), soft_wrap=True)
    for table in terminal.tables(compared):
        console.print(table)
    listed = terminal.worse_lines(prompts, worse["prompt_code"].nunique())
    for line in [*terminal.remarks(compared, reworded), "", *listed, "", terminal.conclusion(compared)]:
        console.print(visible(line), soft_wrap=True)
