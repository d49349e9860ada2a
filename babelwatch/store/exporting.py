"""Writing tables to files for other programs."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv
from pydantic_core import to_json

from babelwatch.errors import InputError
from babelwatch.reading.cells import FORMULA_START
from babelwatch.store.atomic import replacing
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.table import Table

# Some readers of JSON Lines split records at these, so they are written as escapes.
_OTHER_LINE_BREAKS = {mark.encode(): f"\\u{ord(mark):04x}".encode() for mark in "\x85\u2028\u2029"}
_ROWS_AT_ONCE = 1000


def export_table(store: Store, table: Table, target: Path) -> int:
    """Write the table in the format of the target's extension, and return its number of rows."""
    write_frames(_frames(store, table), target)
    return sum(stored.rows for stored in store.parts(table).values())


def write_frames(frames: Iterable[pd.DataFrame], target: Path) -> None:
    """Write one or more frames with the same columns as one file."""
    write = _WRITERS.get(target.suffix.lower())
    if write is None:
        raise InputError(f"{target}: end the name in {', '.join(_WRITERS)}, which chooses the format.")
    with replacing(target) as draft:
        write(frames, draft)


def _frames(store: Store, table: Table) -> Iterator[pd.DataFrame]:
    sized_by = RESPONSES if table is CONFUSION else table
    for batch in list(store.batches(sized_by, store.parts(table))) or [[]]:
        rows = store.read(table, batch)
        if table is CONFUSION:
            # The text is stored once, in `responses`, but belongs beside its figures.
            rows = rows.merge(store.read(RESPONSES, batch, [*REPLY_KEY, "prompt", "response"]), "left", REPLY_KEY)
        yield rows


def _write_csv(frames: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        # Without the byte order mark, Excel garbles every script but Latin.
        file.write(codecs.BOM_UTF8)
        for position, rows in enumerate(frames):
            guarded = {str(name): _guarded(column) for name, column in rows.select_dtypes(["string", "str"]).items()}
            csv.write_csv(_to_arrow(rows.assign(**guarded)), file, csv.WriteOptions(include_header=position == 0))


def _guarded(texts: pd.Series) -> pd.Series:
    risky = texts.str.match(FORMULA_START, na=False)
    return texts.mask(risky, "'" + texts) if risky.any() else texts


def _write_json_lines(frames: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for rows in frames:
            for batch in _to_arrow(rows).to_batches(_ROWS_AT_ONCE):
                lines = b"".join([to_json(record) + b"\n" for record in batch.to_pylist()])
                for line_break, escape in _OTHER_LINE_BREAKS.items():
                    lines = lines.replace(line_break, escape)
                file.write(lines)


def _write_parquet(frames: Iterable[pd.DataFrame], path: Path) -> None:
    pieces = map(_to_arrow, frames)
    first = next(pieces)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for piece in pieces:
            writer.write_table(piece)


def _to_arrow(rows: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(rows, preserve_index=False)


_WRITERS: dict[str, Callable[[Iterable[pd.DataFrame], Path], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
