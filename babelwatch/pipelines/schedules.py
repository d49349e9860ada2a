"""The schedule that asks models again, each time into a snapshot of its own."""

from collections.abc import Iterator
from datetime import UTC

import dagster as dg
from dagster._utils.schedules import is_valid_cron_string

from babelwatch.errors import InputError
from babelwatch.pipelines.jobs import update_requests
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.resources.project import ProjectResource
from babelwatch.settings.service import ScheduleSettings
from babelwatch.watching.sources import scheduled_models

_UNSET = ScheduleSettings(cron="0 3 * * 1")


def load_schedule(resource: ProjectResource) -> ScheduleSettings | None:
    """Bad settings leave the schedule stopped, and the sensor says what is wrong."""
    try:
        return checked_schedule(resource.open())
    except InputError:
        return None


def timing_of(settings: ScheduleSettings | None) -> tuple[str, str] | None:
    """What Dagster reads only when it loads the definitions."""
    return (settings.cron, settings.timezone) if settings else None


def build_schedule(
    job: dg.JobDefinition, resource: ProjectResource, settings: ScheduleSettings | None
) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=job,
        cron_schedule=(settings or _UNSET).cron,
        execution_timezone=(settings or _UNSET).timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING if settings else dg.DefaultScheduleStatus.STOPPED,
    )
    def ask_again(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest | dg.SkipReason]:
        """Asks live models afresh, and keeps the replies as a snapshot named by the time. Set it under `schedule`."""
        try:
            opened = resource.open()
            if opened.settings.schedule is None:
                raise InputError("The settings have no `schedule`.")
            models = scheduled_models(opened)
        except InputError as error:
            yield dg.SkipReason(printable(str(error)))
            return
        snapshot = context.scheduled_execution_time.astimezone(UTC).strftime("%Y-%m-%dT%H%MZ")
        yield from update_requests(opened.home, models, snapshot=snapshot)

    return ask_again


def checked_schedule(project: Project) -> ScheduleSettings | None:
    schedule = project.settings.schedule
    if schedule and not is_valid_cron_string(schedule.cron):
        raise InputError(
            f"{project.config}, schedule.cron: {schedule.cron!r} is not a cron expression. "
            'Write minute, hour, day, month and weekday, as in "0 3 * * 1" for Mondays at 03:00.'
        )
    return schedule
