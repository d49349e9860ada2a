"""Putting the definitions together."""

import dagster as dg

from babelwatch.pipelines.graph import build_assets
from babelwatch.pipelines.jobs import update
from babelwatch.pipelines.schedules import build_schedule, load_schedule
from babelwatch.pipelines.sensors import build_sensor
from babelwatch.pipelines.suite_job import build
from babelwatch.resources.project import ProjectResource


def build_definitions(project: ProjectResource | None = None) -> dg.Definitions:
    """The definitions for one home and settings file; by default those that the environment names."""
    project = project or ProjectResource()
    job = update.with_top_level_resources({"project": project.get_resource_definition()})
    schedule = load_schedule(project)
    return dg.Definitions(
        assets=build_assets(project),
        jobs=[job, build],
        sensors=[build_sensor(job, project, schedule)],
        schedules=[build_schedule(job, project, schedule)],
        resources={"project": project},
        executor=dg.in_process_executor,
    )
