"""The prompts, and the replies to them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from babelwatch.assets.declaration import Verbatim, table_asset
from babelwatch.assets.refreshing import outdated_parts
from babelwatch.collecting.collect import ask_models, live_rows, planned_requests, refuse_shared_keys
from babelwatch.endpoints import Planned
from babelwatch.fingerprints import rows_fingerprint
from babelwatch.project import Project
from babelwatch.store.batches import split_into_batches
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
    shares = project.recorded.cells()
    recorded: dict[Part, object] = {cell: sorted(share.fingerprint for share in own) for cell, own in shares.items()}
    return recorded | {cell: Verbatim(inputs) for cell, inputs in project.live.inputs(recorded).items()}


def known_cells(project: Project) -> set[Part]:
    """Those that have replies or are to have them."""
    return _response_cells(project).keys() | project.store.parts(RESPONSES).keys()


def _status_counts(rows: pd.DataFrame) -> Figures:
    return {str(status): int(count) for status, count in rows["status"].value_counts().items()}


def _selected_cells(project: Project) -> list[Part]:
    return sorted(filter(project.options.selects, _response_cells(project)))


def _due_cells(project: Project) -> set[Part]:
    return outdated_parts(project, RESPONSES, responses.wanted(project)).intersection(_selected_cells(project))


def _requests(project: Project) -> Iterator[Planned]:
    due = _due_cells(project)
    yield from planned_requests(project.live, project.client, due)
    # A cell that is up to date asks for nothing, even if the cache has lost its replies.
    for planned in planned_requests(project.live, project.client, set(_selected_cells(project)) - due):
        yield replace(planned, settled=True)


def _check_keys(project: Project) -> None:
    mixed = project.recorded.cells().keys() & project.live.inputs({}).keys()
    for batch in _batches(project, mixed and mixed & _due_cells(project)):
        refuse_shared_keys(live_rows(project.live, project.client, batch), project.recorded.replies(batch))


@table_asset(
    RESPONSES,
    group="replies",
    deps=[PROMPTS],
    parts=_response_cells,
    figures=_status_counts,
    check_inputs=_check_keys,
    requests=_requests,
)
def responses(project: Project, cells: list[Part]) -> Iterator[pd.DataFrame]:
    with project.live.filling(cells):
        ask_models(project.live, project.client, cells)
        yield from _rows(project, cells)


def expected_responses(project: Project) -> Iterator[pd.DataFrame]:
    """The selected cells' rows, some cells at a time, before the run. A reply yet to be asked for is `retryable`."""
    due = _due_cells(project)
    yield from _rows(project, due)
    for batch in project.store.batches(RESPONSES, set(_selected_cells(project)) - due):
        yield project.store.read(RESPONSES, batch)


def _rows(project: Project, cells: Iterable[Part]) -> Iterator[pd.DataFrame]:
    live = project.live.inputs({})
    for batch in _batches(project, cells):
        rows = project.recorded.replies(batch)
        if live.keys() & batch:
            rows = pd.concat([rows, live_rows(project.live, project.client, batch)], ignore_index=True)
        yield rows


def _batches(project: Project, cells: Iterable[Part]) -> Iterator[list[Part]]:
    recorded = project.recorded.cells()
    return split_into_batches(
        {cell: sum(share.size for share in recorded.get(cell, [])) + project.live.size(cell) for cell in cells}
    )
