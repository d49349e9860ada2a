"""The prompts, and the replies to them."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.fingerprints import rows_fingerprint
from babelwatch.project import Project
from babelwatch.store.tables import Figures
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.table import Part


def _prompt_parts(project: Project) -> dict[Part, object]:
    return {(): rows_fingerprint(project.prompts)} if len(project.prompts) else {}


@table_asset(PROMPTS, group="inputs", parts=_prompt_parts)
def prompts(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield project.prompts


def _response_cells(project: Project) -> dict[Part, object]:
    return {cell: sorted(share.fingerprint for share in shares) for cell, shares in project.recorded.cells().items()}


def _status_counts(rows: pd.DataFrame) -> Figures:
    return {str(status): int(count) for status, count in rows["status"].value_counts().items()}


@table_asset(RESPONSES, group="replies", deps=[PROMPTS], parts=_response_cells, figures=_status_counts)
def responses(project: Project, cells: list[Part]) -> Iterator[pd.DataFrame]:
    for batch in project.recorded.batches(cells):
        yield project.recorded.replies(batch)
