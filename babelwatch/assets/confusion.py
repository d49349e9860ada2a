"""Language confusion, from each reply's figures to the summaries."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from babelwatch.assets.declaration import mean_figures, table_asset, upstream_versions
from babelwatch.confusion.measure import signature
from babelwatch.confusion.replies import JOINING_COLUMNS, SCORING_COLUMNS, join_scores, score_replies
from babelwatch.confusion.summaries import SUMMARY_INPUTS, summarize, summarize_models
from babelwatch.project import Project
from babelwatch.tables.confusion import CONFUSION, CONFUSION_CELLS, CONFUSION_MODELS, LINE_LCE, WORD_LCE
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.table import Part, Table

_headline = partial(
    mean_figures,
    lpr="line_pass",
    wpr="word_pass",
    off_target_share="off_target_share",
    lce_line="lce_line",
    lce_word="lce_word",
)


def _signatures(project: Project) -> list[object]:
    settings = project.settings
    tolerant = [suite.name for suite in settings.suites if suite.neutral_terms or suite.allowed_languages]
    return [
        signature(project.profile, settings.detection),
        {name: signature(project.profile, settings.detection_for(name)) for name in tolerant},
    ]


def _signed_parts(project: Project, deps: list[Table], table: Table) -> Mapping[Part, object]:
    signatures = _signatures(project)
    return {part: [versions, signatures] for part, versions in upstream_versions(project, deps, table).items()}


@table_asset(
    LINE_LCE,
    WORD_LCE,
    group="confusion",
    deps=[RESPONSES],
    parts=partial(_signed_parts, deps=[RESPONSES], table=LINE_LCE),
    figures=_headline,
)
def language_scores(project: Project, cells: list[Part]) -> Iterator[pd.DataFrame]:
    for batch in project.store.batches(RESPONSES, cells):
        yield score_replies(project.store.read(RESPONSES, batch, SCORING_COLUMNS), project.profile, project.settings)


_PER_REPLY = [RESPONSES, LINE_LCE, WORD_LCE]


@table_asset(
    CONFUSION, group="confusion", deps=_PER_REPLY, parts=partial(_signed_parts, deps=_PER_REPLY, table=CONFUSION)
)
def confusion(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    # Scores of older replies or settings are left out, and their replies count as pending.
    scored_cells = language_scores.current(project)
    for batch in project.store.batches(RESPONSES, models):
        cells = scored_cells.intersection(project.store.matching(RESPONSES, batch))
        replies = project.store.read(RESPONSES, batch, JOINING_COLUMNS)
        yield join_scores(replies, project.store.read(LINE_LCE, cells), project.store.read(WORD_LCE, cells))


@table_asset(CONFUSION_CELLS, CONFUSION_MODELS, group="confusion", deps=[CONFUSION])
def confusion_summaries(project: Project, models: list[Part]) -> Iterator[Mapping[Table, pd.DataFrame]]:
    for batch in project.store.batches(CONFUSION, models):
        rows = project.store.read(CONFUSION, batch, SUMMARY_INPUTS)
        yield {
            CONFUSION_CELLS: summarize(rows, CONFUSION_CELLS.key),
            CONFUSION_MODELS: summarize_models(rows, project.profile),
        }
