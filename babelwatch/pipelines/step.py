"""The body of every run, from the command line, the UI, a sensor or a backfill."""

from collections.abc import Iterator
from dataclasses import dataclass

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.declaration import TableAsset
from babelwatch.assets.refreshing import refresh
from babelwatch.pipelines.ledger import SCHEMA_CHECK, Ledger
from babelwatch.pipelines.partitions import partitions_of
from babelwatch.project import Project
from babelwatch.tables.table import BY_CELL, Part, SchemaViolation, Table

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation


@dataclass(frozen=True)
class Selection:
    tables: set[str]
    checks: set[str]
    """The tables whose schema check was asked for."""
    parts: set[Part]
    """The run's partitions."""
    announce_unchanged: bool
    """A backfill fails unless each of its partitions gets an event, also an empty or unchanged one."""


class Step:
    """Refreshes the selected cells, then every summary, so that a finished run never leaves one behind its cells."""

    def __init__(self, project: Project, instance: dg.DagsterInstance, selection: Selection) -> None:
        self._project = project
        self._selection = selection
        self._ledger = Ledger(instance, project.store)

    def run(self) -> Iterator[Event]:
        self._project.home.update_state(unfinished=True)
        try:
            for asset in all_assets():
                yield from self._refresh(asset)
        except SchemaViolation as violation:
            yield self._evaluation(violation.table, passed=False, description=str(violation))
            raise
        self._project.home.update_state(unfinished=False)

    def _refresh(self, asset: TableAsset) -> Iterator[Event]:
        by_cell = asset.tables[0].partitioned_by == BY_CELL
        tables = [table for table in asset.tables if not by_cell or table.name in self._selection.tables]
        selects = self._selects_cell if by_cell else lambda part: True
        recomputed: dict[Table, set[Part]] = {table: set() for table in asset.tables}
        for table, part in refresh(self._project, asset, tables, selects):
            recomputed[table].add(part)
            if partitions_of(table):
                yield self._ledger.announce(asset, table, part, recomputed=True)

        for table in tables:
            due = set(filter(selects, self._ledger.unannounced(asset, table))) | self._asked_for(table)
            if partitions_of(table):
                for part in sorted(due - recomputed[table]):
                    yield self._ledger.announce(asset, table, part, recomputed=False)
            elif due or recomputed[table]:
                yield self._ledger.announce(asset, table, (), recomputed=bool(recomputed[table]))
        for table, parts in recomputed.items():
            if parts or table.name in self._selection.checks:
                yield self._check(table, parts)

    def _selects_cell(self, cell: Part) -> bool:
        return cell in self._selection.parts and self._project.options.selects(cell)

    def _asked_for(self, table: Table) -> set[Part]:
        if not self._selection.announce_unchanged or table.name not in self._selection.tables:
            return set()
        return self._selection.parts if partitions_of(table) else {()}

    def _check(self, table: Table, recomputed: set[Part]) -> Event:
        """The store has validated what was just written. With nothing new, validate what is stored."""
        store = self._project.store
        parts = recomputed
        if not recomputed:
            parts = set(store.parts(table))
            if table.partitioned_by == BY_CELL and self._selection.parts:
                parts &= self._selection.parts
            for batch in store.batches(table, parts):
                table.validate(store.read(table, batch))
        rows = sum(store.parts(table)[part].rows for part in parts if part in store.parts(table))
        return self._evaluation(table, passed=True, description=f"{rows:,} rows fit the schema")

    def _evaluation(self, table: Table, passed: bool, description: str) -> Event:
        latest = self._ledger.latest_event(table)
        target = latest and AssetCheckEvaluationTargetMaterializationData(
            storage_id=latest.storage_id, run_id=latest.run_id, timestamp=latest.timestamp
        )
        return dg.AssetCheckEvaluation(
            dg.AssetKey(table.name),
            SCHEMA_CHECK,
            passed,
            target_materialization_data=target,
            description=description,
            blocking=True,
        )
