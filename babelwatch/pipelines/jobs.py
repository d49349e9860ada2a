"""The job that brings everything up to date in one run. Commands, the sensor and the schedule launch it."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
from pydantic import Field

from babelwatch.pipelines.execution import execute
from babelwatch.pipelines.step import Event, Selection
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions
from babelwatch.store.home import Home

MODEL_TAG = "babelwatch/model"


class UpdateConfig(dg.Config, RunOptions):
    summaries_only: bool = Field(default=False, description="Compute no cell, and so ask no model or judge")


@dg.op(out={})
def outdated_tables(context: dg.OpExecutionContext, config: UpdateConfig, project: ProjectResource) -> Iterator[Event]:
    yield from execute(context, project, config, Selection(summaries_only=config.summaries_only))


@dg.job(executor_def=dg.in_process_executor)
def update() -> None:
    """Computes whatever is missing or outdated, as `babelwatch run` does."""
    outdated_tables()


def update_config(**options: object) -> dict[str, Any]:
    return {"ops": {outdated_tables.name: {"config": options}}}


def models_of(run: dg.DagsterRun) -> list[str]:
    config: Any = run.run_config
    return config["ops"][outdated_tables.name]["config"].get("models", [])


def update_requests(home: Home, models: list[str], **options: object) -> list[dg.RunRequest]:
    """One run for all the models, or one for each where runs work side by side."""
    if not home.locks.side_by_side:
        return [dg.RunRequest(run_config=update_config(models=models, **options))]
    return [
        dg.RunRequest(run_config=update_config(models=[model], **options), tags={MODEL_TAG: model}) for model in models
    ]
