"""Drift between a model's snapshots."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.comparing.drift import trace_drift
from babelwatch.comparing.scores import read_scores
from babelwatch.project import Project
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.drift import DRIFT
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part


@table_asset(DRIFT, group="release", deps=[CONFUSION, SAFETY_CONVERSATIONS])
def drift(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    for part in models:
        if project.store.read(CONFUSION, [part], ["snapshot"])["snapshot"].nunique() > 1:
            replies = project.store.read(RESPONSES, [part], ["snapshot", "retryable"])
            incomplete = set(replies.loc[replies["retryable"], "snapshot"])
            scores = read_scores(project.store, part[0])
            yield trace_drift(part[0], scores, incomplete, balanced=project.profile == "paper")
