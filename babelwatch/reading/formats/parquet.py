"""Parquet."""

import pyarrow as pa
import pyarrow.parquet as pq

from babelwatch.errors import InputError
from babelwatch.reading.columns import Wanted
from babelwatch.reading.formats.file_table import FileTable


def read_parquet(wanted: Wanted) -> FileTable:
    try:
        with wanted.path.open("rb") as file:
            stored = pq.ParquetFile(file).read()
        table = FileTable(wanted.path, [f"row {number + 1}" for number in range(stored.num_rows)])
        for name, column in zip(stored.column_names, stored.columns, strict=True):
            if not name.startswith("__index_level_"):
                table.add_values(name, _as_text_if_possible(column).to_pylist())
    except (pa.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"{wanted.path}: this is not Parquet that can be read ({error}). Write it again.") from None
    return table


def _as_text_if_possible(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Some writers store text as bare bytes."""
    is_bytes = pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type)
    return column.cast(pa.large_string()) if is_bytes else column
