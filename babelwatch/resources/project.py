"""The resource through which runs and sensors reach the store, the settings and the users' files."""

import os
from pathlib import Path

import dagster as dg
from pydantic import Field

from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.store.home import HOME_VARIABLE, Home


class ProjectResource(dg.ConfigurableResource):
    home: str | None = Field(default=None, description=f"The home; by default ${HOME_VARIABLE}, else .babelwatch")
    config: str | None = Field(default=None, description="The settings file; by default the home's latest run's")

    def locate_home(self) -> Home:
        return Home.locate(self.home) if self.home else home_for(os.environ.get("DAGSTER_HOME"))

    def open(self, options: RunOptions | None = None) -> Project:
        return Project(self.locate_home(), Path(self.config) if self.config else None, options)


class OpenedProject:
    """Stands in for the resource in a command's own run, which need not read again what the command has checked.

    The command holds the home's lock alone, and gives the run its project's options.
    """

    def __init__(self, project: Project) -> None:
        self._project = project

    def locate_home(self) -> Home:
        return self._project.home

    def open(self, options: RunOptions | None = None) -> Project:
        return self._project


def home_for(dagster_folder: str | None) -> Home:
    """The home that holds this Dagster folder, else the default one."""
    if dagster_folder:
        holder = Home.locate(Path(dagster_folder).parent)
        if holder.exists() and holder.dagster == Path(dagster_folder).resolve():
            return holder
    return Home.locate()
