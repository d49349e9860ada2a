"""Getting a home ready for a run, and finding what that run has to do."""

from dataclasses import dataclass, field

import dagster as dg

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.refreshing import outdated_parts
from babelwatch.pipelines.ledger import Ledger
from babelwatch.pipelines.partitions import add_partitions, drop_other_partitions, partitions_of
from babelwatch.project import Project
from babelwatch.tables.table import BY_CELL, Part


@dataclass
class Plan:
    """Where work starts. More follows downstream."""

    summaries: bool
    """Whether a table that is not by cell needs a run."""
    cells: set[Part] = field(default_factory=set)
    """Those that are outdated in some table."""
    asking: set[Part] = field(default_factory=set)
    """Of those, the ones that are outdated in a table for which models or judges are asked."""
    unannounced: set[Part] = field(default_factory=set)
    """Cells that are up to date, which Dagster does not know."""


def register_partitions(project: Project, instance: dg.DagsterInstance, *, drop_unused: bool = False) -> None:
    """Give Dagster a partition for everything that is stored or is to be."""
    parts: dict[tuple[str, ...], set[Part]] = {}
    for asset in all_assets():
        if partitions_of(asset.tables[0]):
            known = parts.setdefault(asset.tables[0].partitioned_by, set())
            known.update(asset.wanted(project), *map(project.store.parts, asset.tables))
    for columns, known in parts.items():
        add_partitions(instance, columns, known)
        if drop_unused:
            drop_other_partitions(instance, columns, known)


def plan_run(project: Project, instance: dg.DagsterInstance) -> Plan:
    ledger = Ledger(instance, project.store)
    plan = Plan(summaries=project.home.read_state().unfinished)
    for asset in all_assets():
        wanted = asset.wanted(project)
        for table in asset.tables:
            outdated = outdated_parts(project, table, wanted)
            unannounced = ledger.unannounced(asset, table)
            if table.partitioned_by == BY_CELL:
                plan.cells |= outdated
                plan.asking |= outdated if asset.requests else set()
                plan.unannounced |= unannounced - outdated
            elif outdated or unannounced:
                plan.summaries = True
    return plan
