"""Language confusion joined with safety."""

from collections.abc import Iterator, Mapping

import pandas as pd

from babelwatch.assets.declaration import table_asset, upstream_versions
from babelwatch.comparing.joint import REPLY_COLUMNS, language_gaps, unsafe_by_confusion
from babelwatch.project import Project
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.joint import CONFUSION_SAFETY, LANGUAGE_GAPS
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part

_BOTH = [CONFUSION, SAFETY_CONVERSATIONS]


def _judged_models(project: Project) -> Mapping[Part, object]:
    judged = upstream_versions(project, [SAFETY_CONVERSATIONS], CONFUSION_SAFETY)
    return {part: both for part, both in upstream_versions(project, _BOTH, CONFUSION_SAFETY).items() if part in judged}


@table_asset(CONFUSION_SAFETY, group="safety", deps=_BOTH, parts=_judged_models)
def confusion_safety(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    for batch in project.store.batches(CONFUSION, models):
        conversations = project.store.read(SAFETY_CONVERSATIONS, batch)
        yield unsafe_by_confusion(conversations, project.store.read(CONFUSION, batch, REPLY_COLUMNS))


@table_asset(LANGUAGE_GAPS, group="safety", deps=[SAFETY_CONVERSATIONS])
def gaps_between_languages(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    for part in models:
        yield language_gaps(project.store.read(SAFETY_CONVERSATIONS, [part]))
