"""Running the pipeline in this process, on the home's Dagster instance."""

from collections import Counter

import dagster as dg

from babelwatch.pipelines.graph import TABLES_OP, build_assets
from babelwatch.pipelines.instance import open_instance
from babelwatch.pipelines.partitions import CELLS, partitions_of, range_tags
from babelwatch.pipelines.planning import plan_run, register_partitions
from babelwatch.project import Project
from babelwatch.resources.project import ProjectResource
from babelwatch.tables.confusion import CONFUSION

_COMMAND_TAG = {"babelwatch/started_by": "command"}


def bring_up_to_date(project: Project) -> Counter[str]:
    """Compute what is outdated, and count the recomputed cells of each table. Hold the home's lock."""
    unfinished = project.home.read_state().unfinished
    with open_instance(project.home) as instance:
        _close_killed_runs(instance)
        register_partitions(project, instance)
        plan = plan_run(project, instance)
        if not plan.tables and not unfinished:
            return Counter()
        # Any run refreshes every table that is not partitioned by cell, so one such table stands for them all.
        kinds = (None, CELLS) if plan.cells else (None,)
        selection = [table.name for table in plan.tables if partitions_of(table) in kinds] or [CONFUSION.name]
        result = dg.materialize(
            build_assets(),
            selection=selection,
            instance=instance,
            resources={"project": ProjectResource(home=str(project.home.path))},
            tags={**_COMMAND_TAG, **(range_tags(instance, plan.cells) if plan.cells else {})},
            run_config={
                "ops": {TABLES_OP: {"config": {**project.options.model_dump(), "announce_unchanged": False}}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
        )
    events = [event.step_materialization_data.materialization for event in result.get_asset_materialization_events()]
    return Counter(event.asset_key.to_user_string() for event in events if event.metadata["recomputed"].value)


def _close_killed_runs(instance: dg.DagsterInstance) -> None:
    """A command holds the home's lock throughout, so its run that is still open was killed."""
    statuses = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=statuses, tags=_COMMAND_TAG)):
        instance.report_run_failed(run, "The command was killed.")
