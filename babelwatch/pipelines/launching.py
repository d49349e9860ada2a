"""Running the pipeline in this process, on the home's Dagster instance."""

from collections import Counter

import dagster as dg

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.pipelines.execution import BadInput, Incomplete
from babelwatch.pipelines.instance import open_instance
from babelwatch.pipelines.jobs import update, update_config
from babelwatch.pipelines.liveness import COMMAND_TAG, fail_killed_runs
from babelwatch.pipelines.planning import plan_run, register_partitions
from babelwatch.project import Project
from babelwatch.resources.project import OpenedProject
from babelwatch.watching.sources import mark_seen


def bring_up_to_date(project: Project, *, summaries_only: bool = False) -> Counter[str]:
    """Compute what is outdated, and count the recomputed cells of each table. Hold the home's lock."""
    if not summaries_only:
        # What this command leaves out, as with --limit, the sensor is not to pay for.
        mark_seen(project)
        if removed := project.home.read_state().removed:
            progress.note(
                f"Removed models stay out: {', '.join(removed)}. `babelwatch remove --undo` lets one back in."
            )
    with open_instance(project.home) as instance:
        fail_killed_runs(instance, project.home)
        register_partitions(project, instance, drop_unused=True)
        plan = plan_run(project, instance)
        if not plan.summaries and not any(map(project.options.selects, plan.cells | plan.unannounced)):
            return Counter()
        try:
            update.execute_in_process(
                {
                    **update_config(**project.options.model_dump(), summaries_only=summaries_only),
                    "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
                },
                instance=instance,
                resources={"project": OpenedProject(project)},
                tags={**COMMAND_TAG, "dagster/max_retries": "0"},
            )
        except BadInput as failure:
            raise InputError(failure.description) from None
        except Incomplete:
            pass  # The command finds these rows in the store, and says so itself.
        return _recomputed(instance)


def _recomputed(instance: dg.DagsterInstance) -> Counter[str]:
    (run_id,) = instance.get_run_ids(dg.RunsFilter(tags=COMMAND_TAG), limit=1)
    entries = instance.all_logs(run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION)
    events = filter(None, (entry.asset_materialization for entry in entries))
    return Counter(event.asset_key.to_user_string() for event in events if event.metadata["recomputed"].value)
