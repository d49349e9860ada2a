"""The body of every run, from the command line, the UI, the sensor, the schedule or a backfill."""

from collections.abc import Collection, Iterator
from contextlib import nullcontext
from functools import cache
from itertools import groupby

import dagster as dg
from dagster._core.events import AssetMaterializationPlannedData

from babelwatch import progress
from babelwatch.assets.catalog import all_assets
from babelwatch.assets.declaration import TableAsset
from babelwatch.assets.input_checks import check_inputs
from babelwatch.errors import InputError
from babelwatch.pipelines.liveness import alive
from babelwatch.pipelines.partitions import key_of
from babelwatch.pipelines.planning import register_partitions
from babelwatch.pipelines.step import Event, Selection, Step
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions
from babelwatch.tables.table import BY_CELL, Part, Table


class BadInput(dg.Failure):
    """An InputError, as Dagster shows it."""


class Incomplete(dg.Failure):
    """All is stored and summed up, but some rows are missing that running again could mend."""


def execute(
    context: dg.OpExecutionContext, resource: ProjectResource, options: RunOptions, selection: Selection
) -> Iterator[Event]:
    """Refresh the selected cells, then every summary, so that a finished run never leaves one behind its cells."""
    home = resource.locate_home()
    try:
        with (
            progress.copied_to(context.log.info),
            alive(context.instance, context.run_id, home),
            home.locked(_models_to_lock(options, selection)),
        ):
            yield from _run_stages(context, resource, options, selection)
    except InputError as error:
        raise BadInput(progress.printable(str(error)), allow_retries=False) from None


def _run_stages(
    context: dg.OpExecutionContext, resource: ProjectResource, options: RunOptions, selection: Selection
) -> Iterator[Event]:
    home, instance = resource.locate_home(), context.instance
    with home.still():
        project = resource.open(options)
        check_inputs(project, will_send=not selection.summaries_only)
        project.save()
        register_partitions(project, instance)
        home.update_state(unfinished=True)
    step = Step(project, instance, selection)
    incomplete: dict[tuple[Table, Part], int] = {}
    stages = _stages()
    for position, assets in enumerate(stages):
        with nullcontext() if _is_by_cell(assets[0]) else home.still():
            if position and home.locks.side_by_side and not _is_by_cell(assets[0]):
                # A summary is of what all runs have stored by now.
                project = resource.open(options)
                step = Step(project, instance, selection)
            yield from step.run(assets)
            incomplete |= step.incomplete
            if assets is stages[-1]:
                register_partitions(project, instance, drop_unused=True)
                home.update_state(unfinished=False)
    if incomplete:
        _fail_cells(context, incomplete)


@cache
def _stages() -> list[list[TableAsset]]:
    """The assets in order, by turns those that are and are not by cell, with the summaries last."""
    needed: set[Table] = set()
    early: list[TableAsset] = []
    for asset in reversed(all_assets()):
        if _is_by_cell(asset) or needed.intersection(asset.tables):
            needed.update(asset.deps)
            early.insert(0, asset)
    summaries = [asset for asset in all_assets() if asset not in early]
    return [*(list(assets) for _, assets in groupby(early, _is_by_cell)), summaries]


def _is_by_cell(asset: TableAsset) -> bool:
    return asset.tables[0].partitioned_by == BY_CELL


def _models_to_lock(options: RunOptions, selection: Selection) -> Collection[str] | None:
    if selection.summaries_only:
        return ()
    if selection.parts is not None:
        return {part[0] for part in selection.parts if len(part) == len(BY_CELL)}
    return options.models or None


def _fail_cells(context: dg.OpExecutionContext, incomplete: dict[tuple[Table, Part], int]) -> None:
    """Dagster shows a cell as failed if a failed run still meant to make it."""
    for table, cell in incomplete:
        planned = AssetMaterializationPlannedData(dg.AssetKey(table.name), partition=key_of(cell))
        event = dg.DagsterEvent.build_asset_materialization_planned_event(context.job_name, context.op.name, planned)
        context.instance.report_dagster_event(event, context.run_id)
    models = ", ".join(sorted({model for _, (model, _) in incomplete}))
    message = (
        f"Incomplete: {sum(incomplete.values()):,} rows are missing for {models}. Run again to ask for only those."
    )
    raise Incomplete(progress.printable(message), allow_retries=False)
