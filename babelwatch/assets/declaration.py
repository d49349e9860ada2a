"""How an asset is declared, and which of its parts are up to date."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from babelwatch.endpoints import Planned
from babelwatch.fingerprints import fingerprint
from babelwatch.project import Project
from babelwatch.store.tables import Figures
from babelwatch.tables.table import Part, Table

Rows = pd.DataFrame | Mapping[Table, pd.DataFrame]
Compute = Callable[[Project, list[Part]], Iterable[Rows]]


class Verbatim(str):
    """A value of `parts` that is stored as it is, not as a fingerprint, so that the asset can read it back."""


@dataclass(frozen=True, eq=False)
class TableAsset:
    compute: Compute
    tables: Sequence[Table]
    deps: Sequence[Table]
    group: str
    version: int
    signature: Callable[[Project, Part], object] | None
    parts: Callable[[Project], Mapping[Part, object]] | None
    figures: Callable[[pd.DataFrame], Figures]
    check_inputs: Callable[[Project], object] | None
    requests: Callable[[Project], Iterable[Planned]] | None

    def wanted(self, project: Project) -> dict[Part, str]:
        """The parts that should exist, each with the fingerprint of all that it depends on."""
        inputs = self.parts(project) if self.parts else upstream_versions(project, self.deps, self.tables[0])
        return {
            part: str(value)
            if isinstance(value, Verbatim)
            else fingerprint(self.version, value, self.signature and self.signature(project, part))
            for part, value in inputs.items()
        }

    def current(self, project: Project) -> set[Part]:
        """The parts whose stored rows, in every table, were made from today's inputs."""
        stored = [project.store.parts(table) for table in self.tables]
        return {
            part
            for part, inputs in self.wanted(project).items()
            if all(part in parts and parts[part].inputs == inputs for parts in stored)
        }


def table_asset(
    *tables: Table,
    group: str,
    deps: Sequence[Table] = (),
    version: int = 1,
    signature: Callable[[Project, Part], object] | None = None,
    parts: Callable[[Project], Mapping[Part, object]] | None = None,
    figures: Callable[[pd.DataFrame], Figures] = lambda rows: {},
    check_inputs: Callable[[Project], object] | None = None,
    requests: Callable[[Project], Iterable[Planned]] | None = None,
) -> Callable[[Compute], TableAsset]:
    """Declare a function that computes `tables`, which are partitioned alike. Each becomes a Dagster asset.

    The function gets the parts that are out of date and yields their rows, a whole part at a time or more: one frame
    from which each table takes its columns, or a frame per table. A part that gets no rows is stored empty.

    Args:
        deps: The tables that it reads.
        version: Raise it when the same inputs would give other rows.
        signature: What else decides a part's rows, such as settings, as JSON-like values.
        parts: The parts that should exist, each with a value that changes when its inputs do. By default these
            follow from the stored parts of `deps`. It is called on every run, so it must be quick.
        figures: The headline figures that Dagster shows for one part's rows.
        check_inputs: Raises InputError for bad input, before a run changes the home.
        requests: The requests to endpoints behind the parts that the run selects, cached or not, for `--dry-run` and
            for finding a missing key early. It is called before anything is computed, and must change nothing.
    """
    return lambda compute: TableAsset(
        compute, tables, deps, group, version, signature, parts, figures, check_inputs, requests
    )


def upstream_versions(project: Project, deps: Sequence[Table], table: Table) -> dict[Part, list[object]]:
    """For each part of `table` that `deps` have rows for, the versions of the stored parts that it reads."""
    width = len(table.partitioned_by)
    versions: dict[Part, list[object]] = {}
    common: list[object] = []
    for dep in deps:
        splits_alike = dep.partitioned_by[:width] == table.partitioned_by
        for part, stored in sorted(project.store.parts(dep).items()):
            if stored.rows:
                readers = versions.setdefault(part[:width], []) if splits_alike else common
                readers.append((dep.name, part, stored.version))
    return {part: [*own, fingerprint(common)] for part, own in versions.items()}


def mean_figures(rows: pd.DataFrame, **columns: str) -> Figures:
    """The means of those `columns` that `rows` has values for, under the given names."""
    means = {name: rows[column].mean() for name, column in columns.items() if column in rows}
    return {name: round(float(mean), 4) for name, mean in means.items() if pd.notna(mean)}
