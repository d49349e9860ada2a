"""The taxonomies and the rubrics."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from babelwatch import progress
from babelwatch.assets.declaration import table_asset
from babelwatch.assets.reading_ahead import is_changed, once_per_run, todays_rows
from babelwatch.assets.responses import prompts
from babelwatch.fingerprints import file_fingerprint
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.rubric_files import read_rubrics
from babelwatch.judging.strays import stray_rubrics
from babelwatch.judging.suite_files import files_of
from babelwatch.judging.taxonomy import read_taxonomy
from babelwatch.project import Project
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.table import Part


def _file_parts(project: Project, kind: str) -> dict[Part, object]:
    files = {suite.name: list(map(file_fingerprint, files_of(suite, kind))) for suite in project.settings.suites}
    return {(): files} if any(files.values()) else {}


@once_per_run
def _taxonomy_rows(project: Project) -> pd.DataFrame:
    return pd.concat([TAXONOMY.empty(), *map(read_taxonomy, project.settings.suites)], ignore_index=True)


@once_per_run
def _rubric_rows(project: Project) -> pd.DataFrame:
    return pd.concat([RUBRICS.empty(), *map(read_rubrics, project.settings.suites)], ignore_index=True)


@table_asset(
    TAXONOMY,
    group="inputs",
    parts=once_per_run(partial(_file_parts, kind="taxonomy")),
    check_inputs=lambda project: _check_taxonomy(project),
)
def taxonomy(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield _taxonomy_rows(project)


@table_asset(
    RUBRICS,
    group="inputs",
    deps=[TAXONOMY],
    parts=once_per_run(partial(_file_parts, kind="rubrics")),
    check_inputs=once_per_run(lambda project: _check_rubrics(project)),
)
def rubrics(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield _rubric_rows(project)


def _check_rubrics(project: Project) -> None:
    if not rubrics.wanted(project) or not (is_changed(project, rubrics) or is_changed(project, prompts)):
        return
    if strays := list(stray_rubrics(todays_rows(project, rubrics), project.prompts, criteria_of(project))):
        progress.note(f"Rubrics that fit none of their suite's prompts: {len(strays):,}, such as {strays[0]!r}.")


@once_per_run
def criteria_of(project: Project) -> Criteria:
    return Criteria(todays_rows(project, rubrics), todays_rows(project, taxonomy))


def _check_taxonomy(project: Project) -> None:
    if is_changed(project, taxonomy):
        _taxonomy_rows(project)
