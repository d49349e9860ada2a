"""Putting the definitions together."""

import dagster as dg

from babelwatch.pipelines.graph import build_assets
from babelwatch.pipelines.jobs import update
from babelwatch.pipelines.schedules import build_schedule
from babelwatch.pipelines.sensors import new_models
from babelwatch.resources.project import ProjectResource


def build_definitions(project: ProjectResource | None = None) -> dg.Definitions:
    """The definitions for one home and settings file; by default those that the environment names."""
    project = project or ProjectResource()
    return dg.Definitions(
        assets=build_assets(),
        jobs=[update],
        sensors=[new_models],
        schedules=[build_schedule(project)],
        resources={"project": project},
        executor=dg.in_process_executor,
        # The UI has every event of a run. On the terminal they would bury the service's own messages.
        loggers={"console": dg.colored_console_logger.configured({"log_level": "CRITICAL"})},
    )
