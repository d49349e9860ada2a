"""Language confusion in embedding inversion."""

from collections.abc import Iterator, Mapping

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.inversion.reading import result_files
from babelwatch.inversion.scoring import checked_results, score_results, text_signature
from babelwatch.inversion.summaries import correlate, summarize
from babelwatch.project import Project
from babelwatch.tables.inversion import INVERSION_CORRELATIONS, INVERSION_LCE, INVERSION_SUMMARY
from babelwatch.tables.table import Part, Table
from babelwatch.typology.versions import content_version


def _parts(project: Project) -> dict[Part, object]:
    files = result_files(project.settings.inversion)
    if not files:
        return {}
    inputs = [(file.path.name, file.experiment, file.columns, content_version(file.path)) for file in files]
    return {(): [inputs, text_signature(project.profile, project.settings.detection)]}


def _experiments(project: Project) -> list[pd.DataFrame]:
    return checked_results(result_files(project.settings.inversion), project.profile, project.settings.detection)


def _check_changed_files(project: Project) -> None:
    if not inversion_lce.current(project):
        _experiments(project)


@table_asset(INVERSION_LCE, group="inversion", parts=_parts, check_inputs=_check_changed_files)
def inversion_lce(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    scored = [score_results(results, project.profile, project.settings.detection) for results in _experiments(project)]
    if scored:
        yield pd.concat(scored, ignore_index=True)


@table_asset(INVERSION_SUMMARY, INVERSION_CORRELATIONS, group="inversion", deps=[INVERSION_LCE])
def inversion_summaries(project: Project, parts: list[Part]) -> Iterator[Mapping[Table, pd.DataFrame]]:
    results = project.store.read(INVERSION_LCE)
    yield {INVERSION_SUMMARY: summarize(results), INVERSION_CORRELATIONS: correlate(results)}
