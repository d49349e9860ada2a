"""Refreshing assets and telling Dagster of each part, check and gap."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)

from babelwatch.assets.declaration import TableAsset
from babelwatch.assets.refreshing import outdated_parts, refresh
from babelwatch.pipelines.gate_checks import publish_gates
from babelwatch.pipelines.ledger import SCHEMA_CHECK, Ledger, as_output
from babelwatch.pipelines.partitions import partitions_of
from babelwatch.pipelines.suite_checks import suite_checks
from babelwatch.project import Project
from babelwatch.tables.building import BUILD_QUALITY
from babelwatch.tables.gates import GATES
from babelwatch.tables.table import BY_CELL, Part, SchemaViolation, Table

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation | dg.MaterializeResult


@dataclass(frozen=True)
class Selection:
    """What was chosen in Dagster's graph. By default nothing was, and the run does whatever is outdated."""

    tables: frozenset[str] | None = None
    checks: frozenset[str] = frozenset()
    """The tables whose schema check was asked for."""
    parts: frozenset[Part] | None = None
    """The run's partitions."""
    summaries_only: bool = False


class Step:
    def __init__(self, project: Project, instance: dg.DagsterInstance, selection: Selection) -> None:
        self._project = project
        self._selection = selection
        self._ledger = Ledger(instance, project.store)
        self.incomplete: dict[tuple[Table, Part], int] = {}
        """The selected cells that running again could mend, with the number of such rows."""

    def run(self, assets: Iterable[TableAsset]) -> Iterator[Event]:
        try:
            for asset in assets:
                yield from self._refresh(asset)
        except SchemaViolation as violation:
            yield self._evaluation(violation.table, passed=False, description=str(violation))
            raise

    def _refresh(self, asset: TableAsset) -> Iterator[Event]:
        by_cell = asset.tables[0].partitioned_by == BY_CELL
        tables = [table for table in asset.tables if not by_cell or self._selects_cells_of(table)]
        selects = self._selects_cell if by_cell else lambda part: True
        recomputed: dict[Table, set[Part]] = {table: set() for table in asset.tables}
        for table, part in refresh(self._project, asset, tables, selects) if tables else ():
            recomputed[table].add(part)
            if partitions_of(table):
                yield self._ledger.announce(asset, table, part, recomputed=True)

        for table, parts in recomputed.items():
            due: set[Part] = set()
            if table in tables:
                due = set(filter(selects, self._ledger.unannounced(asset, table))) | self._asked_for(table)
                if by_cell:
                    self._note_incomplete(table)
            elif self._selection.summaries_only:
                wanted = asset.wanted(self._project)
                due = self._ledger.unannounced(asset, table) - outdated_parts(self._project, table, wanted)
            yield from self._announce_rest(asset, table, due, parts)
            if parts or table.name in self._selection.checks or (due and self._ledger.is_unchecked(table)):
                yield self._check(table, parts)
            if table is BUILD_QUALITY and (parts or due or table.name in self._selection.checks):
                for name, passed, description in suite_checks(self._project):
                    yield self._evaluation(table, passed, description, name)
            if table is GATES:
                for name, passed, description in publish_gates(self._project, changed=bool(parts)):
                    yield self._evaluation(table, passed, description, name)

    def _announce_rest(self, asset: TableAsset, table: Table, due: set[Part], recomputed: set[Part]) -> Iterator[Event]:
        announce = partial(self._ledger.announce, asset, table)
        if partitions_of(table):
            yield from (announce(part, recomputed=False) for part in sorted(due - recomputed))
        elif self._asked_for(table):
            # Dagster runs a user's own asset downstream only after an output.
            yield as_output(announce((), recomputed=bool(recomputed)))
        elif due or recomputed:
            yield announce((), recomputed=bool(recomputed))

    def _selects_cells_of(self, table: Table) -> bool:
        chosen = self._selection.tables
        return not self._selection.summaries_only and (chosen is None or table.name in chosen)

    def _selects_cell(self, cell: Part) -> bool:
        chosen = self._selection.parts
        return (chosen is None or cell in chosen) and self._project.options.selects(cell)

    def _asked_for(self, table: Table) -> set[Part]:
        """A backfill fails unless each of its partitions gets an event, also an empty or unchanged one."""
        if table.name not in (self._selection.tables or ()):
            return set()
        return set(self._selection.parts or ()) if partitions_of(table) else {()}

    def _note_incomplete(self, table: Table) -> None:
        for cell, stored in self._project.store.parts(table).items():
            if stored.retryable and self._selects_cell(cell):
                self.incomplete[table, cell] = stored.retryable

    def _check(self, table: Table, recomputed: set[Part]) -> Event:
        """The store has validated what was just written. With nothing new, validate what is stored."""
        store = self._project.store
        parts = recomputed
        if not recomputed:
            parts = set(store.parts(table))
            if table.partitioned_by == BY_CELL:
                parts = set(filter(self._selects_cell, parts))
            for batch in store.batches(table, parts):
                table.validate(store.read(table, batch))
        rows = sum(store.parts(table)[part].rows for part in parts if part in store.parts(table))
        return self._evaluation(table, passed=True, description=f"{rows:,} rows fit the schema")

    def _evaluation(self, table: Table, passed: bool, description: str, check: str = SCHEMA_CHECK) -> Event:
        latest = self._ledger.latest_event(table)
        target = latest and AssetCheckEvaluationTargetMaterializationData(
            storage_id=latest.storage_id, run_id=latest.run_id, timestamp=latest.timestamp
        )
        return dg.AssetCheckEvaluation(
            dg.AssetKey(table.name),
            check,
            passed,
            target_materialization_data=target,
            description=description,
            blocking=check == SCHEMA_CHECK,
        )
