"""babelwatch export"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option


@click.command()
@click.argument("table")
@click.option(
    "--to", "target", required=True, type=click.Path(path_type=Path, dir_okay=False), help=".csv, .jsonl or .parquet"
)
@home_option
def export(table: str, target: Path, home: Path | None) -> None:
    """Write a table, such as confusion or confusion_cells, to a file."""
    from babelwatch import progress
    from babelwatch.assets.catalog import all_tables
    from babelwatch.cli.results import existing_home, finished_results, refuse_overwriting_input
    from babelwatch.errors import InputError, did_you_mean
    from babelwatch.store.exporting import export_table

    tables = all_tables()
    if table not in tables:
        raise InputError(f"There is no table {table!r}.{did_you_mean(table, tables)} The tables: {', '.join(tables)}.")
    refuse_overwriting_input(target, existing_home(home))
    with finished_results(home) as store:
        rows = export_table(store, tables[table], target)
    progress.note(f"Wrote {rows:,} rows to {target}")
