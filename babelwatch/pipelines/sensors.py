"""The sensor that keeps results current, and pays only for models that are news."""

import time
from collections.abc import Collection
from datetime import UTC, datetime

import dagster as dg

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.input_checks import check_inputs
from babelwatch.assets.responses import known_cells
from babelwatch.errors import InputError
from babelwatch.pipelines.jobs import MODEL_TAG, models_of, update_config, update_requests
from babelwatch.pipelines.ledger import Ledger, source_of
from babelwatch.pipelines.liveness import fail_killed_runs, unfinished_runs
from babelwatch.pipelines.planning import plan_run, register_partitions
from babelwatch.pipelines.schedules import checked_schedule, timing_of
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.resources.project import ProjectResource
from babelwatch.settings.service import ScheduleSettings
from babelwatch.watching.discovery import discover, unreachable
from babelwatch.watching.files import refuse_growing_files, watched_files
from babelwatch.watching.memory import SECONDS_BETWEEN_PROBES, SUMMARIES, Memory
from babelwatch.watching.sources import costs_money, mark_seen, news

_NAME = "new_models"


def build_sensor(
    job: dg.JobDefinition, resource: ProjectResource, loaded_schedule: ScheduleSettings | None
) -> dg.SensorDefinition:
    @dg.sensor(name=_NAME, job=job, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
    def new_models(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Runs models that are added to the settings or discovered, and files of replies that are new or changed."""
        memory = Memory.model_validate_json(context.cursor or "{}")
        try:
            requests = _tick(context.instance, resource, memory, loaded_schedule)
            reason = " ".join([*memory.discovery_problems, *memory.reasons]) or "All results are current."
        except InputError as error:
            requests, reason = [], str(error)
        return dg.SensorResult(requests, None if requests else printable(reason), memory.model_dump_json())

    return new_models


def take_stock(project: Project, instance: dg.DagsterInstance) -> None:
    """Make the partitions, so that they can be chosen. What a home has at first sight is no news. Hold its lock."""
    check_inputs(project, will_send=False)
    register_partitions(project, instance)
    if project.home.read_state().seen is None:
        mark_seen(project)


def _tick(
    instance: dg.DagsterInstance, resource: ProjectResource, memory: Memory, loaded_schedule: ScheduleSettings | None
) -> list[dg.RunRequest]:
    home = resource.locate_home()
    with home.locks.lull() as is_quiet:
        if not is_quiet:
            raise InputError("A run is at work. The sensor looks again afterwards.")
        fail_killed_runs(instance, home)
        busy = {run.tags.get(MODEL_TAG) for run in unfinished_runs(instance)}
        if None in busy:
            raise InputError("A run is at work. The sensor looks again afterwards.")
        project = resource.open()
        if not project.settings.discover:
            memory.discovery_problems = []
        elif home.read_state().seen is not None and memory.is_time_to_discover():
            memory.discovery_problems = discover(project)
            project = resource.open()
        files = watched_files(project)
        state = home.read_state()
        dagsters_state = [instance.get_run_ids(limit=1), sorted(map(str, busy)), timing_of(loaded_schedule)]
        if not memory.should_look(files, [project.profile, state.removed, state.discovered], dagsters_state):
            return []
        try:
            refuse_growing_files(files)
            if timing_of(checked_schedule(project)) != timing_of(loaded_schedule):
                memory.reasons.append("The schedule has changed. To apply it, reload the definitions or restart.")
            take_stock(project, instance)
            return _look(project, instance, memory, busy)
        except InputError as error:
            # The cause may pass with no change to a file, as when storage was down.
            memory.wait(SECONDS_BETWEEN_PROBES, str(error))
            return []


def _look(
    project: Project, instance: dg.DagsterInstance, memory: Memory, busy: Collection[str | None]
) -> list[dg.RunRequest]:
    _respect_cancelling(project, instance, memory)
    ledger = Ledger(instance, project.store)
    for asset in all_assets():
        if source := source_of(asset):
            ledger.report_changed_source(asset, source, asset.wanted(project))
    plan = plan_run(project, instance)
    known = {model for model, _ in known_cells(project)}
    behind = {model for model, _ in plan.cells} & known
    mark_seen(project, known - behind - set(busy))
    behind.difference_update(busy)

    asking = behind.intersection(model for model, _ in plan.asking) - news(project)
    if unpaid := {model for model in asking if costs_money(project, model)}:
        memory.reasons.append(
            f"Left to you, as it may cost money: outdated cells of {', '.join(sorted(unpaid))}. "
            "Materialize them, or do `babelwatch run`."
        )
    tasks = behind - unpaid
    memory.keep_attempts_of({*tasks, *filter(None, busy), *([SUMMARIES] if plan.summaries or plan.unannounced else [])})
    tasks = set(filter(memory.may_try, sorted(tasks)))
    to_ask = tasks.intersection(model for model, _ in plan.asking)
    for model, problem in unreachable([model for model in project.settings.models if model.name in to_ask]).items():
        tasks.remove(model)
        memory.wait(SECONDS_BETWEEN_PROBES, problem)
    if tasks:
        memory.count_attempt(tasks)
        return update_requests(project.home, sorted(tasks))
    if (plan.summaries or plan.unannounced) and not busy and memory.may_try(SUMMARIES):
        memory.count_attempt([SUMMARIES])
        return [dg.RunRequest(run_config=update_config(summaries_only=True))]
    return []


def _respect_cancelling(project: Project, instance: dg.DagsterInstance, memory: Memory) -> None:
    """A run that someone has stopped is not launched again."""
    since = datetime.fromtimestamp(memory.cancellations_heeded_until, UTC)
    memory.cancellations_heeded_until = time.time()
    tags = {"dagster/sensor_name": _NAME}
    for run in instance.get_runs(
        dg.RunsFilter(statuses=[dg.DagsterRunStatus.CANCELED], tags=tags, updated_after=since)
    ):
        models = models_of(run)
        mark_seen(project, models)
        memory.give_up(models or [SUMMARIES])
