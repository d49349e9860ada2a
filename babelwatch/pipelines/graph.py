"""The declared assets as Dagster assets.

They share one op. A cell needs its own event, with its own data version, and Dagster skips whatever
is downstream of an op that yields such events and no output.
"""

import os
from collections.abc import Iterator

import dagster as dg

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.declaration import TableAsset
from babelwatch.pipelines.execution import execute
from babelwatch.pipelines.gate_checks import gate_check_specs
from babelwatch.pipelines.ledger import SCHEMA_CHECK, parents_of, source_of
from babelwatch.pipelines.partitions import CELLS, part_of, partitions_of
from babelwatch.pipelines.step import Event, Selection
from babelwatch.pipelines.suite_checks import suite_check_specs
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions
from babelwatch.tables.table import Table
from babelwatch.watching.report_server import REPORT_VARIABLE


class StepConfig(dg.Config, RunOptions):
    pass


def build_assets(resource: ProjectResource) -> list[dg.AssetsDefinition | dg.AssetSpec]:
    home = resource.locate_home()
    report = dg.MetadataValue.url(os.environ.get(REPORT_VARIABLE) or home.report.as_uri())
    specs = [_spec(asset, table, report) for asset in all_assets() for table in asset.tables]
    description = "The settings and files behind each cell. A change that the sensor sees makes the cell stale."
    sources = [
        dg.AssetSpec(name, description=description, group_name="inputs", partitions_def=CELLS)
        for name in dict.fromkeys(filter(None, map(source_of, all_assets())))
    ]
    return [*sources, _multi_asset(specs, gate_check_specs(resource))]


def _spec(asset: TableAsset, table: Table, report: dg.MetadataValue) -> dg.AssetSpec:
    columns = [
        dg.TableColumn(name, str(table.dtypes[name]), column.description, dg.TableColumnConstraints(column.nullable))
        for name, column in table.columns.items()
    ]
    return dg.AssetSpec(
        table.name,
        deps=[*(dep.name for dep in parents_of(asset)), *filter(None, [source_of(asset)])],
        description=table.description,
        group_name=asset.group,
        code_version=str(asset.version),
        partitions_def=partitions_of(table),
        metadata={"dagster/column_schema": dg.TableSchema(columns), "report": report},
        kinds={"parquet"},
        skippable=True,
    )


def _multi_asset(specs: list[dg.AssetSpec], gate_checks: list[dg.AssetCheckSpec]) -> dg.AssetsDefinition:
    description = "The rows fit the table's pandera schema; rows that do not are never stored."

    @dg.multi_asset(
        name="tables",
        specs=specs,
        check_specs=[
            dg.AssetCheckSpec(SCHEMA_CHECK, asset=spec.key, description=description, blocking=True) for spec in specs
        ]
        + suite_check_specs()
        + gate_checks,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def refresh_tables(
        context: dg.AssetExecutionContext, config: StepConfig, project: ProjectResource
    ) -> Iterator[Event]:
        has_partitions = context.has_partition_key or context.has_partition_key_range
        chooses_cells = any(spec.partitions_def == CELLS for spec in specs if spec.key in context.selected_asset_keys)
        selection = Selection(
            tables=frozenset(key.to_user_string() for key in context.selected_asset_keys),
            checks=frozenset(key.asset_key.to_user_string() for key in context.selected_asset_check_keys),
            parts=frozenset(map(part_of, context.partition_keys)) if has_partitions else None,
            summaries_only=not chooses_cells,
        )
        yield from execute(context.op_execution_context, project, config, selection)

    return refresh_tables
