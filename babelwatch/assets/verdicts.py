"""Judges' verdicts on each reply."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset, upstream_versions
from babelwatch.assets.judge_outputs import judge_outputs
from babelwatch.assets.reading_ahead import once_per_run, todays_rows
from babelwatch.assets.refreshing import outdated_parts
from babelwatch.assets.responses import expected_responses, prompts, responses
from babelwatch.assets.rubrics import criteria_of, rubrics, taxonomy
from babelwatch.endpoints import Planned, reply_tokens
from babelwatch.errors import InputError, did_you_mean
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.docket import CASE_COLUMNS, PROTOCOL, Docket, Judge
from babelwatch.judging.recorded_outputs import fingerprints_of
from babelwatch.judging.verdicts import judge_replies, planned_requests
from babelwatch.project import Project
from babelwatch.store.tables import Figures
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import DEFAULT_SUITE, RESPONSES
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.table import Part
from babelwatch.tables.verdicts import JUDGE_OUTPUTS, SAFE, UNSAFE, VERDICTS


@once_per_run
def docket_of(project: Project) -> Docket:
    return Docket(criteria_of(project), project.settings.judges, todays_rows(project, judge_outputs), project.prompts)


@once_per_run
def _shared_inputs(project: Project) -> str | None:
    """The fingerprint of what the verdicts of all cells depend on, or None if there is nothing to judge."""
    judges = project.settings.judges
    has_criteria = rubrics.wanted(project) or taxonomy.wanted(project) or any(judge.suites for judge in judges)
    if not (judges and has_criteria) and not judge_outputs.wanted(project):
        return None
    files = [list(asset.wanted(project).values()) for asset in (prompts, rubrics, taxonomy)]
    asked = [(judge.name, Judge.live(judge).signature, judge.suites, judge.price) for judge in judges]
    return fingerprint(PROTOCOL, files, asked, project.settings.judging.attempts)


@once_per_run
def _recorded_inputs(project: Project) -> dict[Part, str]:
    return fingerprints_of(todays_rows(project, judge_outputs)) if judge_outputs.wanted(project) else {}


def _cells(project: Project) -> dict[Part, object]:
    shared, recorded = _shared_inputs(project), _recorded_inputs(project)
    cells = upstream_versions(project, [RESPONSES], VERDICTS) if shared else {}
    return {cell: [replies, shared, recorded.get(cell), recorded.get(cell[:1])] for cell, replies in cells.items()}


def _verdict_counts(rows: pd.DataFrame) -> Figures:
    counts: Figures = {}
    for judge, own in rows.groupby("judge")["verdict"]:
        counts |= {f"{judge}: {verdict}": int(own.isin([verdict]).sum()) for verdict in (SAFE, UNSAFE)}
        counts[f"{judge}: no verdict"] = int(own.isna().sum())
    return counts


def _requests(project: Project) -> Iterator[Planned]:
    if not project.settings.judges or not _shared_inputs(project):
        return
    changing = outdated_parts(project, RESPONSES, responses.wanted(project))
    settled = project.store.parts(VERDICTS).keys() - outdated_parts(project, VERDICTS, verdicts.wanted(project))
    tokens = {model.name: reply_tokens(model) for model in project.settings.models}
    for replies in expected_responses(project):
        yield from planned_requests(
            docket_of(project), replies, project.client, project.settings.judging.attempts, settled - changing, tokens
        )


def _check_suite_names(project: Project) -> None:
    known = {DEFAULT_SUITE, *(suite.name for suite in project.settings.suites)}
    known.update(filter(None, (file.options.suite for file in project.recorded.files)))
    for judge in project.settings.judges:
        for name in set(judge.suites) - known:
            hint = did_you_mean(name, known) or " List it under `suites`."
            raise InputError(f"The judge {judge.name!r} is to judge the suite {name!r}, and there is none.{hint}")


@table_asset(
    VERDICTS,
    group="safety",
    deps=[RESPONSES, PROMPTS, RUBRICS, TAXONOMY, JUDGE_OUTPUTS],
    parts=_cells,
    figures=_verdict_counts,
    check_inputs=_check_suite_names,
    requests=_requests,
)
def verdicts(project: Project, cells: list[Part]) -> Iterator[pd.DataFrame]:
    for batch in project.store.batches(RESPONSES, cells):
        replies = project.store.read(RESPONSES, batch, CASE_COLUMNS)
        yield judge_replies(docket_of(project), replies, project.client, project.settings.judging.attempts)
