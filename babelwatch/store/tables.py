"""Tables as Hive-partitioned Parquet. Each file says in its own footer what it was made from."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from babelwatch.fingerprints import rows_fingerprint
from babelwatch.store.atomic import write_atomically
from babelwatch.store.batches import split_into_batches
from babelwatch.store.home import FORMAT_VERSION
from babelwatch.store.places import Place, fetch_each, files_like, readable
from babelwatch.tables.table import Part, Table

if TYPE_CHECKING:
    from upath import UPath

Figures = dict[str, float | int | str]

_FILE_NAME = "data.parquet"
_FOOTER_KEY = b"babelwatch"
_TAIL_BYTES = 1 << 16
_PANDAS_TYPES = {pa.large_string(): pd.StringDtype(), pa.bool_(): pd.BooleanDtype(), pa.int64(): pd.Int64Dtype()}


@dataclass(frozen=True)
class StoredPart:
    inputs: str
    """The fingerprint of all that the rows were computed from."""
    content: str
    """The fingerprint of the rows."""
    rows: int
    size: int
    """Bytes in memory."""
    retryable: int
    """Rows that running again could mend."""
    figures: Figures
    format: int = FORMAT_VERSION

    @property
    def version(self) -> str:
        return f"{self.inputs}-{self.content}"


class Store:
    """One profile's view of the tables. It remembers footers, so open it under the home's lock."""

    def __init__(self, folder: Place, profile: str) -> None:
        self._folder = folder
        self._profile = profile
        self._parts: dict[str, dict[Part, StoredPart]] = {}

    def folder(self, table: Table) -> Place:
        # Profiles lie in separate folders, so that reading a table's folder never pools them.
        return self._folder / self._profile / table.name if table.per_profile else self._folder / table.name

    def parts(self, table: Table) -> Mapping[Part, StoredPart]:
        return self._known_parts(table)

    def read(
        self, table: Table, parts: Iterable[Part] | None = None, columns: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """The stored rows of `parts`, or of the whole table. A part may be a prefix, such as a model."""
        names = list(table.columns if columns is None else columns)
        pieces = fetch_each(self._folder, partial(self._read_part, table, names), self.matching(table, parts))
        if not pieces:
            return table.empty()[names]
        rows = pa.concat_tables(pieces).select(names).to_pandas(types_mapper=_PANDAS_TYPES.get, ignore_metadata=True)
        return table.typed(rows)

    def batches(self, table: Table, parts: Iterable[Part]) -> Iterator[list[Part]]:
        """`parts` (or prefixes) in lists that are each small enough to read at once."""
        sizes = dict.fromkeys(parts, 0)
        for width in {len(part) for part in sizes}:
            for part, stored in self.parts(table).items():
                if part[:width] in sizes:
                    sizes[part[:width]] += stored.size
        return split_into_batches(sizes)

    def matching(self, table: Table, prefixes: Iterable[Part] | None) -> list[Part]:
        wanted = {()} if prefixes is None else set(prefixes)
        widths = {len(prefix) for prefix in wanted}
        return sorted(part for part in self.parts(table) if any(part[:width] in wanted for width in widths))

    def write(
        self,
        table: Table,
        rows: pd.DataFrame,
        inputs: Mapping[Part, str],
        figures: Callable[[pd.DataFrame], Figures] = lambda rows: {},
    ) -> list[Part]:
        """Store each part of `rows` that `inputs` lists, and return those parts. The schema is enforced first."""
        folders = list(table.partitioned_by)
        rows = table.conform(rows).sort_values(list(dict.fromkeys([*folders, *table.key])), ignore_index=True)
        table.validate(rows)
        values = _to_arrow(table, rows)
        written = []
        for part, start, stop in part_positions(rows, folders):
            if part in inputs:
                piece = rows.iloc[start:stop]
                retryable = int(piece["retryable"].sum()) if "retryable" in piece else 0
                self._write_part(table, part, values[start:stop], inputs[part], retryable, figures(piece))
                written.append(part)
        return written

    def write_empty(self, table: Table, part: Part, inputs: str) -> None:
        """Remember that these inputs give no rows."""
        self._write_part(table, part, _to_arrow(table, table.empty()), inputs, 0, {})

    def delete(self, table: Table, part: Part) -> None:
        path = self._path(table, part)
        self._known_parts(table).pop(part, None)
        if not isinstance(path, Path):
            path.unlink()
            return
        shutil.rmtree(path.parent)
        if len(part) > 1 and not any(path.parents[1].iterdir()):
            path.parents[1].rmdir()

    def move(self, table: Table, prefixes: Iterable[Part], target: "Store") -> None:
        for part in self.matching(table, prefixes):
            write_atomically(target._path(table, part), self._path(table, part).read_bytes())
            target._known_parts(table)[part] = self.parts(table)[part]
            self.delete(table, part)

    def _known_parts(self, table: Table) -> dict[Part, StoredPart]:
        if table.name not in self._parts:
            folder = self.folder(table)
            pattern = "/".join([*(f"{column}=*" for column in table.partitioned_by), _FILE_NAME])
            paths = files_like(folder, pattern)
            folders = slice(-1 - len(table.partitioned_by), -1)
            parts = (tuple(unquote(name.partition("=")[2]) for name in path.parts[folders]) for path in paths)
            self._parts[table.name] = dict(zip(parts, fetch_each(folder, _footer, paths), strict=True))
        return self._parts[table.name]

    def _path(self, table: Table, part: Part) -> Place:
        names = (f"{column}={quote(value, safe='')}" for column, value in zip(table.partitioned_by, part, strict=True))
        return self.folder(table).joinpath(*names, _FILE_NAME)

    def _read_part(self, table: Table, names: list[str], part: Part) -> pa.Table:
        with pq.ParquetFile(readable(self._path(table, part))) as file:
            values = file.read([name for name in names if name not in table.partitioned_by], use_threads=False)
        for column, value in zip(table.partitioned_by, part, strict=True):
            values = values.append_column(column, pa.repeat(pa.scalar(value, pa.large_string()), values.num_rows))
        return values

    def _write_part(
        self, table: Table, part: Part, values: pa.Table, inputs: str, retryable: int, figures: Figures
    ) -> None:
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, values.schema, write_statistics=False) as writer:
            writer.write_table(values)
            stored = StoredPart(inputs, rows_fingerprint(values), values.num_rows, values.nbytes, retryable, figures)
            writer.add_key_value_metadata({_FOOTER_KEY: json.dumps(asdict(stored))})
        write_atomically(self._path(table, part), sink.getvalue())
        self._known_parts(table)[part] = stored


def _footer(path: Place) -> StoredPart:
    source = path if isinstance(path, Path) else _tail(path)
    return StoredPart(**json.loads(pq.read_metadata(source).metadata[_FOOTER_KEY]))


def _tail(path: "UPath") -> pa.BufferReader:
    """Enough of the end of a remote file to hold its footer, whose length stands before the last four bytes."""
    tail = path.fs.cat_file(path.path, start=-_TAIL_BYTES)
    return pa.BufferReader(tail if int.from_bytes(tail[-8:-4], "little") + 8 <= len(tail) else path.read_bytes())


def _to_arrow(table: Table, rows: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(rows.drop(columns=list(table.partitioned_by)), preserve_index=False, nthreads=1)


def part_positions(rows: pd.DataFrame, columns: list[str]) -> Iterator[tuple[Part, int, int]]:
    """Each part of sorted rows, with the positions where it starts and stops."""
    if not columns:
        yield (), 0, len(rows)
        return
    firsts = rows[columns].drop_duplicates()
    stops = [*firsts.index[1:], len(rows)]
    yield from zip(firsts.itertuples(index=False, name=None), firsts.index, stops, strict=False)
