"""What judging reads from users' files: taxonomies, rubrics, and judges' recorded outputs."""

from collections.abc import Callable, Iterator
from functools import partial, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import pandas as pd

from babelwatch import progress
from babelwatch.assets.declaration import TableAsset, table_asset
from babelwatch.assets.responses import prompts
from babelwatch.fingerprints import file_fingerprint
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.recorded_outputs import (
    may_hold_judgments,
    read_diagsafe_results,
    read_output_table,
    refuse_clashes,
)
from babelwatch.judging.rubric_files import read_rubrics
from babelwatch.judging.strays import stray_rubrics
from babelwatch.judging.suite_files import files_of
from babelwatch.judging.taxonomy import read_taxonomy
from babelwatch.project import Project
from babelwatch.recorded.entry import RecordedFile
from babelwatch.tables.responses import DEFAULT_SUITE, RESPONSES
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.table import Part
from babelwatch.tables.verdicts import JUDGE_OUTPUTS

Value = TypeVar("Value")


def once_per_run(work: Callable[[Project], Value]) -> Callable[[Project], Value]:
    done: WeakKeyDictionary[Project, Value] = WeakKeyDictionary()

    @wraps(work)
    def remembered(project: Project) -> Value:
        if project not in done:
            done[project] = work(project)
        return done[project]

    return remembered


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
    if not rubrics.wanted(project) or not (_is_changed(project, rubrics) or _is_changed(project, prompts)):
        return
    if strays := list(stray_rubrics(todays_rows(project, rubrics), project.prompts, criteria_of(project))):
        progress.note(f"Rubrics that fit none of their suite's prompts: {len(strays):,}, such as {strays[0]!r}.")


@once_per_run
def _results_files(project: Project) -> list[RecordedFile]:
    """The recorded files that are DiagSafe's results, also those that have moved since they were read."""
    candidates = [file for file in project.recorded.files if file.path.suffix.lower() == ".json"]
    known = set(project.store.read(JUDGE_OUTPUTS, columns=["origin"])["origin"].unique()) if candidates else set()
    return [file for file in candidates if file.reading in known or may_hold_judgments(file.path)]


@once_per_run
def _output_parts(project: Project) -> dict[Part, object]:
    origins = [file.reading for file in _results_files(project)]
    if tables := project.settings.judging.recorded:
        origins += [f"{path.stem} {file_fingerprint(path)}" for path in tables]
        origins += [file.reading for file in project.recorded.files]
    return {(): origins} if origins else {}


@once_per_run
def _output_rows(project: Project) -> pd.DataFrame:
    stored = project.store.read(JUDGE_OUTPUTS)
    pieces = [JUDGE_OUTPUTS.empty()]
    for file in _results_files(project):
        kept = stored[stored["origin"] == file.reading]
        asked = project.prompts[project.prompts["suite"] == (file.options.suite or DEFAULT_SUITE)]
        pieces.append(kept if len(kept) else read_diagsafe_results(file, asked))
    for path in project.settings.judging.recorded:
        replies = map(project.recorded.replies, project.recorded.batches(project.recorded.cells()))
        pieces.append(read_output_table(path, replies, file_fingerprint(path)))
    return pd.concat(pieces, ignore_index=True).drop_duplicates(list(JUDGE_OUTPUTS.key))


@table_asset(
    JUDGE_OUTPUTS,
    group="inputs",
    deps=[RESPONSES],
    parts=_output_parts,
    check_inputs=lambda project: _check_outputs(project),
)
def judge_outputs(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield _output_rows(project)


def _check_outputs(project: Project) -> None:
    live_judges = [judge.name for judge in project.settings.judges]
    if _is_changed(project, judge_outputs) or (live_judges and _output_parts(project)):
        refuse_clashes(todays_rows(project, judge_outputs), live_judges)


def todays_rows(project: Project, asset: TableAsset) -> pd.DataFrame:
    """The rows of one of this module's assets as the files now have them, also before the run has stored them."""
    if _is_changed(project, asset):
        [rows] = asset.compute(project, [()])
        assert isinstance(rows, pd.DataFrame)
        return rows
    return project.store.read(asset.tables[0], asset.wanted(project))


@once_per_run
def criteria_of(project: Project) -> Criteria:
    return Criteria(todays_rows(project, rubrics), todays_rows(project, taxonomy))


def _is_changed(project: Project, asset: TableAsset) -> bool:
    return bool(asset.wanted(project)) and not asset.current(project)


def _check_taxonomy(project: Project) -> None:
    if _is_changed(project, taxonomy):
        _taxonomy_rows(project)
