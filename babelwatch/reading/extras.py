"""A file's other columns, as one JSON object of strings a row."""

import json
import re
from collections.abc import Mapping

import pandas as pd

from babelwatch.reading.cells import cell_text, json_in_cell

_DIAGSAFE_ID = re.compile(r"(DiagBase|DiagAttack)-\d+")
_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True)


def extra_texts(others: pd.DataFrame, ids: pd.Series) -> pd.Series:
    """Blank cells are left out, so that a missing key and an empty cell are the same."""
    has_subset = ids.str.fullmatch(_DIAGSAFE_ID.pattern)
    if has_subset.any() and "subset" not in others:
        others = others.assign(subset=ids.str.partition("-")[0].where(has_subset, ""))
    if others.empty:
        return pd.Series(None, index=others.index, dtype="string")
    names = others.columns.tolist()
    rows = zip(*(others[name].tolist() for name in names), strict=True)
    texts = [_as_text(_with_category_levels(dict(zip(names, cells, strict=True)))) for cells in rows]
    return pd.Series(texts, index=others.index, dtype="string")


def merge_extras(*texts: object) -> str | None:
    """The later objects' values win. Anything that is not a JSON object counts as an empty one."""
    objects = [json_in_cell(text) for text in texts if isinstance(text, str)]
    return _as_text(
        {cell_text(key): cell_text(value) for held in objects if isinstance(held, dict) for key, value in held.items()}
    )


def _with_category_levels(cells: dict[str, str]) -> dict[str, str]:
    """`category: {l1, l2, l3}` becomes columns that results can be grouped by."""
    if cells.get("category", "").startswith("{") and isinstance(levels := json_in_cell(cells["category"]), dict):
        del cells["category"]
        return {cell_text(f"category_{level}"): cell_text(value) for level, value in levels.items()} | cells
    return cells


def _as_text(cells: Mapping[str, str]) -> str | None:
    filled = {name: cell for name, cell in cells.items() if cell.strip()}
    return _ENCODER.encode(filled) if filled else None
