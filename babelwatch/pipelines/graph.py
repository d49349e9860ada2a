"""The declared assets as Dagster assets.

They share one op. A cell needs its own event, with its own data version, and Dagster skips whatever
is downstream of an op that yields such events and no output.
"""

from collections.abc import Iterator

import dagster as dg
from pydantic import Field

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.declaration import TableAsset
from babelwatch.assets.input_checks import check_inputs
from babelwatch.pipelines.ledger import SCHEMA_CHECK
from babelwatch.pipelines.partitions import SIMILARITY_SOURCES, part_of, partitions_of
from babelwatch.pipelines.planning import register_partitions
from babelwatch.pipelines.step import Event, Selection, Step
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions
from babelwatch.tables.table import Table

TABLES_OP = "tables"


class StepConfig(dg.Config, RunOptions):
    announce_unchanged: bool = Field(default=True, description="Also log cells that were already up to date")


def build_assets() -> list[dg.AssetsDefinition]:
    specs = [_spec(asset, table) for asset in all_assets() for table in asset.tables]
    # An op takes one kind of partitions.
    ops: dict[str, list[dg.AssetSpec]] = {}
    for spec in specs:
        ops.setdefault("similarity" if spec.partitions_def == SIMILARITY_SOURCES else TABLES_OP, []).append(spec)
    return [_multi_asset(name, own_specs) for name, own_specs in ops.items()]


def _spec(asset: TableAsset, table: Table) -> dg.AssetSpec:
    columns = [
        dg.TableColumn(name, table.dtypes[name], column.description, dg.TableColumnConstraints(column.nullable))
        for name, column in table.columns.items()
    ]
    return dg.AssetSpec(
        table.name,
        deps=[dep.name for dep in asset.deps],
        description=table.description,
        group_name=asset.group,
        code_version=str(asset.version),
        partitions_def=partitions_of(table),
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
        kinds={"parquet"},
        skippable=True,
    )


def _multi_asset(name: str, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    description = "The rows fit the table's pandera schema; rows that do not are never stored."

    @dg.multi_asset(
        name=name,
        specs=specs,
        check_specs=[
            dg.AssetCheckSpec(SCHEMA_CHECK, asset=spec.key, description=description, blocking=True) for spec in specs
        ],
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def refresh_tables(
        context: dg.AssetExecutionContext, config: StepConfig, project: ProjectResource
    ) -> Iterator[Event]:
        has_partitions = context.has_partition_key or context.has_partition_key_range
        selection = Selection(
            tables={key.to_user_string() for key in context.selected_asset_keys},
            checks={key.asset_key.to_user_string() for key in context.selected_asset_check_keys},
            parts={part_of(key) for key in context.partition_keys} if has_partitions else set(),
            announce_unchanged=config.announce_unchanged,
        )
        with project.locate_home().locked():
            opened = project.open(config)
            check_inputs(opened)
            opened.save()
            register_partitions(opened, context.instance)
            yield from Step(opened, context.instance, selection).run()
            register_partitions(opened, context.instance)

    return refresh_tables
