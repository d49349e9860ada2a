"""Tokens, cost and latency per live model."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.collecting.cell_inputs import stored_live_cells
from babelwatch.collecting.usage import USAGE_INPUTS, total_usage
from babelwatch.project import Project
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.table import Part
from babelwatch.tables.usage import USAGE


def _live_models(project: Project) -> dict[Part, list[str]]:
    versions: dict[Part, list[str]] = {}
    for (model, _), stored in sorted(stored_live_cells(project.store).items()):
        versions.setdefault((model,), []).append(stored.version)
    return versions


@table_asset(USAGE, group="replies", deps=[RESPONSES], parts=_live_models)
def usage(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    for batch in project.store.batches(RESPONSES, models):
        yield total_usage(project.store.read(RESPONSES, batch, USAGE_INPUTS))
