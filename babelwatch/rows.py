"""Rows of a table as plain values."""

from typing import Any

import pandas as pd

Row = dict[str, Any]


def records(frame: pd.DataFrame) -> list[Row]:
    """The rows as plain values, with None for every kind of null."""
    null: Any = None  # pandas takes None here, though its stubs do not.
    columns = [column.to_numpy(object, na_value=null).tolist() for _, column in frame.items()]
    names = list(frame.columns)
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
