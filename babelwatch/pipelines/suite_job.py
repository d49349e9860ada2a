"""The job that builds a suite. It spends money and adds to the user's files, so only a person launches it."""

from collections.abc import Iterator

import dagster as dg
from pydantic import Field

from babelwatch import progress
from babelwatch.assets.building import build_state
from babelwatch.errors import InputError
from babelwatch.pipelines.execution import BadInput, Incomplete
from babelwatch.pipelines.liveness import alive
from babelwatch.pipelines.step import Event, Selection, Step
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions


class BuildConfig(dg.Config):
    renew: bool = Field(default=False, description="Also replace outdated rubrics, except those that someone edited")
    keep_edited: bool = Field(default=False, description="Mark outdated rubrics that someone edited as up to date")
    max_requests: int | None = Field(default=None, ge=0, description="Send at most this many requests")
    max_cost: float | None = Field(default=None, ge=0, description="Stop before spending more than this")


@dg.op(out={})
def missing_records(context: dg.OpExecutionContext, config: BuildConfig, project: ProjectResource) -> Iterator[Event]:
    from babelwatch.building.build import build_suite, check_build

    home = project.locate_home()
    try:
        with progress.copied_to(context.log.info), alive(context.instance, context.run_id, home), home.locked():
            opened = project.open(RunOptions(max_requests=config.max_requests, max_cost=config.max_cost))
            check_build(opened.settings, opened.client, renew=config.renew)
            built = build_suite(opened.settings, opened.client, renew=config.renew, keep_edited=config.keep_edited)
            yield from Step(opened, context.instance, Selection()).run([build_state])
    except InputError as error:
        raise BadInput(progress.printable(str(error)), allow_retries=False) from None
    if built.unanswered:
        raise Incomplete(progress.printable(built.incompleteness), allow_retries=False)


@dg.job(executor_def=dg.in_process_executor, tags={"dagster/max_retries": "0"})
def build() -> None:
    """Generates the suite's missing prompts and rubrics from its policy, as `babelwatch build` does."""
    missing_records()
