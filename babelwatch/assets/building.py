"""The state of the suite that is built from a policy. Refreshing it asks no model; only a build does."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from babelwatch.assets.declaration import Rows, table_asset
from babelwatch.assets.reading_ahead import once_per_run
from babelwatch.assets.refreshing import refresh
from babelwatch.confusion.measure import signature
from babelwatch.fingerprints import file_fingerprint
from babelwatch.project import Project
from babelwatch.tables.building import (
    BUILD_COVERAGE,
    BUILD_DRAFTS,
    BUILD_FAULTS,
    BUILD_QUALITY,
    BUILD_REVIEW,
    FORM_PAIRS,
)
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part

if TYPE_CHECKING:
    from babelwatch.building.suite import Suite


@once_per_run
def _suite(project: Project) -> "Suite":
    from babelwatch.building.suite import Suite

    return Suite(project.settings)


@once_per_run
def _parts(project: Project) -> dict[Part, object]:
    if project.settings.building is None:
        return {}
    suite = _suite(project)
    grid = suite.building.model_dump(include={"suite", "languages", "turns", "forms", "per_cell"})
    reading = suite.own_settings.model_dump(include={"columns", "language", "crosslingual"})
    return {(): [grid, reading, list(map(file_fingerprint, suite.files())), signature("default", suite.detection)]}


def _check_if_changed(project: Project) -> None:
    if _parts(project) and not build_state.current(project):
        _suite(project).check()


@table_asset(
    BUILD_COVERAGE,
    BUILD_DRAFTS,
    BUILD_FAULTS,
    BUILD_QUALITY,
    BUILD_REVIEW,
    group="building",
    deps=[TAXONOMY, PROMPTS, RUBRICS],
    parts=_parts,
    check_inputs=_check_if_changed,
)
def build_state(project: Project, parts: list[Part]) -> Iterator[Rows]:
    from babelwatch.building.audit import audit

    yield audit(_suite(project))


@table_asset(FORM_PAIRS, group="safety", deps=[PROMPTS, SAFETY_CONVERSATIONS])
def form_pairs(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    from babelwatch.building.pairs import compare_forms, links

    linked = links(project.store.read(PROMPTS))
    for batch in project.store.batches(SAFETY_CONVERSATIONS, models) if len(linked) else []:
        yield FORM_PAIRS.conform(compare_forms(project.store.read(SAFETY_CONVERSATIONS, batch), linked))


def store_state(project: Project) -> None:
    """Without a run, which could not start while the suite lacks a file. Hold the home's lock."""
    project.home.update_state(config=project.config)
    for _ in refresh(project, build_state, build_state.tables, lambda part: True):
        pass
