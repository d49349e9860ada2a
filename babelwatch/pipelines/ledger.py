"""What Dagster has been told about the store, and the events that tell it the rest."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from babelwatch.assets.declaration import TableAsset
from babelwatch.fingerprints import fingerprint
from babelwatch.pipelines.partitions import key_of, part_of, partitions_of
from babelwatch.store.tables import Store
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.table import BY_CELL, Part, Table

SCHEMA_CHECK = "schema"
_DATA_VERSION = "dagster/data_version"
# What Dagster takes the data version of an asset to be until it is first materialized.
_NO_VERSION = "NULL"
# With no pointer, Dagster would compare the first event upstream with itself, and see no change.
_BEFORE_ANY_EVENT = "1"


def parents_of(asset: TableAsset) -> Sequence[Table]:
    """The UI's "Materialize all" would start from a partitioned asset with no parent, and leave out the cells."""
    return asset.deps or ([PROMPTS] if partitions_of(asset.tables[0]) else [])


def source_of(asset: TableAsset) -> str | None:
    """The asset outside the store that stands for the settings and files behind each of this one's cells."""
    if asset.tables[0].partitioned_by != BY_CELL:
        return None
    return "sources" if RESPONSES in asset.tables else f"{asset.group}_inputs"


def as_output(event: dg.AssetMaterialization) -> dg.MaterializeResult:
    version = dg.DataVersion((event.tags or {})[_DATA_VERSION])
    return dg.MaterializeResult(
        asset_key=event.asset_key, metadata=event.metadata, data_version=version, tags=event.tags
    )


class Ledger:
    """Parts here are Dagster's partitions: a table that Dagster does not partition has the one part ()."""

    def __init__(self, instance: dg.DagsterInstance, store: Store) -> None:
        self._instance = instance
        self._store = store
        self._announced: dict[Table, dict[Part, str]] = {}
        self._latest_events: dict[Table, dg.EventLogRecord | None] = {}
        self._observed: dict[str, dict[Part, str]] = {}
        self._observation_pointers: dict[str, str] = {}

    def unannounced(self, asset: TableAsset, table: Table) -> set[Part]:
        """Parts that Dagster knows in another version than the stored one, as after a killed run."""
        stored = self._store.parts(table)
        announced = self._versions(table)
        parts = set(stored) if partitions_of(table) or not stored else {()}
        return {
            part
            for part in parts | {part for part, version in announced.items() if version != _NO_VERSION}
            if announced.get(part) != self._version(asset, table, part)
        }

    def announce(self, asset: TableAsset, table: Table, part: Part, recomputed: bool) -> dg.AssetMaterialization:
        """The event for a part as it is now stored, with the tags by which the UI tells fresh from stale."""
        version = self._versions(table)[part] = self._version(asset, table, part)
        tags = {_DATA_VERSION: version, "dagster/code_version": str(asset.version)}
        for dep in parents_of(asset):
            latest = self.latest_event(dep)
            tags[f"dagster/input_data_version/{dep.name}"] = self._upstream_version(dep, part)
            tags[f"dagster/input_event_pointer/{dep.name}"] = str(latest.storage_id) if latest else _BEFORE_ANY_EVENT
        if source := source_of(asset):
            tags[f"dagster/input_data_version/{source}"] = self._changes(source).get(part, _NO_VERSION)
            tags[f"dagster/input_event_pointer/{source}"] = self._latest_observation(source)
        self._latest_events.pop(table, None)
        metadata = {**self._metadata(table, part), "recomputed": recomputed}
        return dg.AssetMaterialization(
            table.name, partition=key_of(part) if part else None, metadata=metadata, tags=tags
        )

    def report_changed_source(self, asset: TableAsset, source: str, wanted: Mapping[Part, str]) -> None:
        """Make Dagster show as stale the stored cells whose inputs are no longer the `wanted` ones."""
        changed: dict[Part, list[str | None]] = {}
        for table in asset.tables:
            for cell, stored in self._store.parts(table).items():
                if stored.inputs != wanted.get(cell):
                    changed.setdefault(cell, []).extend([stored.version, self._versions(table).get(cell)])
        for cell, versions in changed.items():
            if (change := fingerprint(versions, wanted.get(cell))) != self._changes(source).get(cell):
                observation = dg.AssetObservation(source, partition=key_of(cell), tags={_DATA_VERSION: change})
                self._instance.report_runless_asset_event(observation)

    def is_unchecked(self, table: Table) -> bool:
        key = dg.AssetCheckKey(dg.AssetKey(table.name), SCHEMA_CHECK)
        return not self._instance.event_log_storage.get_asset_check_execution_history(key, limit=1)

    def latest_event(self, table: Table) -> dg.EventLogRecord | None:
        if table not in self._latest_events:
            records = self._instance.fetch_materializations(dg.AssetKey(table.name), limit=1).records
            self._latest_events[table] = records[0] if records else None
        return self._latest_events[table]

    def _metadata(self, table: Table, part: Part) -> Mapping[str, Any]:
        parts = self._store.parts(table)
        stored = [parts[part]] if part in parts else [] if part else list(parts.values())
        rows = sum(found.rows for found in stored)
        metadata: dict[str, Any] = {"dagster/partition_row_count" if part else "dagster/row_count": rows, "rows": rows}
        if retryable := sum(found.retryable for found in stored):
            metadata["incomplete"] = f"{retryable:,} rows will be tried again by the next run"
        return {**metadata, **(parts[part].figures if part in parts else {})}

    def _version(self, asset: TableAsset, table: Table, part: Part) -> str:
        parts = self._store.parts(table)
        own = [parts[part].version] if part in parts else [] if part else sorted(p.version for p in parts.values())
        upstream = [self._upstream_version(dep, part) for dep in parents_of(asset)]
        if (source := source_of(asset)) and part in self._changes(source):
            upstream.append(self._changes(source)[part])
        # Dagster calls a part stale once anything upstream has a new version, so it then needs a new one too.
        return fingerprint(own, upstream) if own else _NO_VERSION

    def _upstream_version(self, dep: Table, part: Part) -> str:
        versions = self._versions(dep)
        if not partitions_of(dep):
            return versions.get((), _NO_VERSION)
        return versions.get(part, _NO_VERSION) if part else fingerprint(sorted(versions.items()))

    def _versions(self, table: Table) -> dict[Part, str]:
        if table not in self._announced:
            self._announced[table] = self._fetch_versions(table)
        return self._announced[table]

    def _fetch_versions(self, table: Table) -> dict[Part, str]:
        if partitions_of(table):
            return self._partition_versions(table.name, dg.DagsterEventType.ASSET_MATERIALIZATION)
        latest = self.latest_event(table)
        event = latest.asset_materialization if latest else None
        return {(): (event.tags or {}).get(_DATA_VERSION, "")} if event else {}

    def _changes(self, source: str) -> dict[Part, str]:
        if source not in self._observed:
            self._observed[source] = self._partition_versions(source, dg.DagsterEventType.ASSET_OBSERVATION)
        return self._observed[source]

    def _latest_observation(self, source: str) -> str:
        if source not in self._observation_pointers:
            records = self._instance.fetch_observations(dg.AssetKey(source), limit=1).records
            self._observation_pointers[source] = str(records[0].storage_id) if records else _BEFORE_ANY_EVENT
        return self._observation_pointers[source]

    def _partition_versions(self, name: str, kind: dg.DagsterEventType) -> dict[Part, str]:
        tags = self._instance.event_log_storage.get_latest_tags_by_partition(dg.AssetKey(name), kind, [_DATA_VERSION])
        return {part_of(key): found[_DATA_VERSION] for key, found in tags.items()}
