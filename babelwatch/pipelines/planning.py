"""Getting a home ready for a run, and finding what that run has to do."""

from dataclasses import dataclass

import dagster as dg

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.refreshing import outdated_parts
from babelwatch.pipelines.ledger import Ledger
from babelwatch.pipelines.partitions import partitions_of, set_partitions
from babelwatch.project import Project
from babelwatch.tables.table import BY_CELL, Part, Table


@dataclass(frozen=True)
class Plan:
    tables: set[Table]
    """Those that are outdated, or downstream of one that is."""
    cells: set[Part]


def register_partitions(project: Project, instance: dg.DagsterInstance) -> None:
    """Give Dagster a partition for everything that is stored or is to be."""
    parts: dict[tuple[str, ...], set[Part]] = {}
    for asset in all_assets():
        if partitions_of(asset.tables[0]):
            known = parts.setdefault(asset.tables[0].partitioned_by, set())
            known.update(asset.wanted(project), *map(project.store.parts, asset.tables))
    for columns, known in parts.items():
        set_partitions(instance, columns, known)


def plan_run(project: Project, instance: dg.DagsterInstance) -> Plan:
    ledger = Ledger(instance, project.store)
    plan = Plan(set(), set())
    for asset in all_assets():
        wanted = asset.wanted(project)
        changing_deps = plan.tables.intersection(asset.deps)
        for table in asset.tables:
            outdated = outdated_parts(project, table, wanted)
            unannounced = ledger.unannounced(asset, table)
            if table.partitioned_by == BY_CELL:
                # Only a cell with a partition can be told of, and a removed model has none.
                outdated |= unannounced & wanted.keys()
                if any(dep.partitioned_by != BY_CELL for dep in changing_deps):
                    outdated |= wanted.keys()
                outdated = set(filter(project.options.selects, outdated))
                plan.cells.update(outdated)
            else:
                outdated |= unannounced
            if outdated or changing_deps:
                plan.tables.add(table)
    return plan
