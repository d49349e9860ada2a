"""Judges' outputs that were recorded elsewhere."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.assets.reading_ahead import is_changed, once_per_run, todays_rows
from babelwatch.fingerprints import file_fingerprint
from babelwatch.judging.recorded_outputs import (
    may_hold_judgments,
    read_diagsafe_results,
    read_output_table,
    refuse_clashes,
)
from babelwatch.project import Project
from babelwatch.recorded.entry import RecordedFile
from babelwatch.tables.responses import DEFAULT_SUITE, RESPONSES
from babelwatch.tables.table import Part
from babelwatch.tables.verdicts import JUDGE_OUTPUTS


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
        pieces.append(read_output_table(path, project.recorded.all_replies(), file_fingerprint(path)))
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
    if is_changed(project, judge_outputs) or (live_judges and _output_parts(project)):
        refuse_clashes(todays_rows(project, judge_outputs), live_judges)
