"""Writing tables to files for other programs."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from babelwatch.errors import InputError
from babelwatch.reading.cells import FORMULA_START
from babelwatch.store.atomic import replacing
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.table import Table

# Some readers of JSON Lines split records at these, so they are written as escapes.
_OTHER_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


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
    # Without the byte order mark, Excel garbles every script but Latin.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for position, rows in enumerate(frames):
            texts = rows.select_dtypes(["string", "str"])
            guarded = {
                str(name): column.mask(column.str.match(FORMULA_START, na=False), "'" + column)
                for name, column in texts.items()
            }
            rows.assign(**guarded).to_csv(file, index=False, header=position == 0, lineterminator="\r\n")


def _write_json_lines(frames: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for rows in frames:
            for record in pa.Table.from_pandas(rows, preserve_index=False).to_pylist():
                line = json.dumps(record, ensure_ascii=False)
                file.write(_OTHER_LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")


def _write_parquet(frames: Iterable[pd.DataFrame], path: Path) -> None:
    pieces = (pa.Table.from_pandas(rows, preserve_index=False) for rows in frames)
    first = next(pieces)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for piece in pieces:
            writer.write_table(piece)


_WRITERS: dict[str, Callable[[Iterable[pd.DataFrame], Path], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
