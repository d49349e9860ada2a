"""Putting the definitions together."""

import dagster as dg

from babelwatch.pipelines.graph import build_assets
from babelwatch.resources.project import ProjectResource


def build_definitions(project: ProjectResource | None = None) -> dg.Definitions:
    """The definitions for one home and settings file; by default those that the environment names."""
    return dg.Definitions(
        assets=build_assets(),
        resources={"project": project or ProjectResource()},
        executor=dg.in_process_executor,
    )
