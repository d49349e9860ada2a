"""Bringing an asset's stored parts up to date. Dagster skips no work itself, so the caching is here."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from babelwatch import progress
from babelwatch.assets.declaration import TableAsset
from babelwatch.project import Project
from babelwatch.tables.table import Part, Table


def outdated_parts(project: Project, table: Table, wanted: Mapping[Part, str]) -> set[Part]:
    """Parts that are missing, made from other inputs, incomplete, or no longer wanted."""
    stored = project.store.parts(table)
    fresh = {part for part, found in stored.items() if found.inputs == wanted.get(part) and not found.retryable}
    return (wanted.keys() | stored.keys()) - fresh


def refresh(
    project: Project, asset: TableAsset, tables: Sequence[Table], selects: Callable[[Part], bool]
) -> Iterator[tuple[Table, Part]]:
    """Recompute or delete the selected parts of `tables` that are outdated, and yield each as it is done."""
    wanted = asset.wanted(project)
    pending: dict[Table, dict[Part, str]] = {table: {} for table in tables}
    for table in tables:
        for part in sorted(filter(selects, outdated_parts(project, table, wanted))):
            if part in wanted:
                pending[table][part] = wanted[part]
            else:
                with project.home.changing():
                    project.store.delete(table, part)
                yield table, part

    parts = sorted({part for inputs in pending.values() for part in inputs})
    if not parts:
        return
    with progress.task(", ".join(table.name for table in tables), sum(map(len, pending.values()))) as advance:
        for rows in asset.compute(project, parts):
            for table, inputs in pending.items():
                own_rows = rows if isinstance(rows, pd.DataFrame) else rows.get(table)
                if own_rows is None:
                    continue
                with project.home.changing():
                    written = project.store.write(table, own_rows, inputs, asset.figures)
                for part in written:
                    del inputs[part]
                    advance(1)
                    yield table, part
    for table, inputs in pending.items():
        for part, fingerprint in inputs.items():
            with project.home.changing():
                project.store.write_empty(table, part, fingerprint)
            yield table, part
