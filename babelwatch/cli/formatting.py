"""Figures and tables for the terminal."""

from collections.abc import Iterable, Sequence

import pandas as pd
from rich import box
from rich.table import Table

from babelwatch.display import NO_FIGURE, percent
from babelwatch.progress import printable


def rate_with_interval(row: pd.Series, name: str) -> str:
    if pd.isna(row[name]):
        return NO_FIGURE
    return f"{percent(row[name])} ({100 * row[f'{name}_low']:.1f}–{100 * row[f'{name}_high']:.1f})"


def text_table(title: str, labels: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """A table whose `labels` columns are set left and whose `figures` columns are set right."""
    table = Table(title=printable(title), title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, padding=0)
    for heading in labels:
        table.add_column(heading, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    return table
