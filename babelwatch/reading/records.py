"""The one reader of users' tables, whatever they hold and whichever format they are in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.reading.columns import Column, Wanted, name_key
from babelwatch.reading.formats.delimited import read_delimited
from babelwatch.reading.formats.file_table import FileTable, no_rows
from babelwatch.reading.formats.grid import is_filled
from babelwatch.reading.formats.json_records import read_json
from babelwatch.reading.formats.parquet import read_parquet
from babelwatch.reading.formats.workbook import read_workbook

__all__ = ["EXTENSIONS", "Column", "Records", "or_else", "read_records"]

_READERS: dict[str, Callable[[Wanted], FileTable]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
    ".parquet": read_parquet,
    ".xlsx": read_workbook,
}
EXTENSIONS = tuple(_READERS)


@dataclass(frozen=True)
class Records:
    """A file's rows, numbered from 0. Every cell is text as typed: "" where there is none, JSON where it is nested."""

    path: Path
    rows: pd.DataFrame
    """The wanted columns that the file has, under the reader's names."""
    others: pd.DataFrame
    """The rest, under the file's names."""
    places: pd.Series
    """Where the user finds each row: "line 12", "row 12" or "record 12"."""
    headers: dict[str, str]
    """The file's name for each column of `rows`."""

    def cells(self, name: str) -> pd.Series:
        """A wanted column, all blank if the file lacks it."""
        return self.rows[name] if name in self.rows else pd.Series("", index=self.rows.index, dtype="string")

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.places[row]}: {problem}")

    def refuse(self, faulty: pd.Series, problem: str) -> None:
        """Raise for the first row where `faulty` is true, if any."""
        if faulty.any():
            raise self.error(faulty.index[int(faulty.argmax())], problem)

    def convert(self, cells: pd.Series, convert: Callable[[str], object]) -> pd.Series:
        """`convert` of each cell, called once per distinct text. Its InputError gains the file and the row."""
        converted = {}
        for row, cell in cells.drop_duplicates().items():
            try:
                converted[cell] = convert(cell)
            except InputError as error:
                raise self.error(row, str(error)) from None  # type: ignore[arg-type]
        return cells.map(converted)


def or_else(cells: pd.Series, default: str | pd.Series) -> pd.Series:
    """The cells, with `default` in place of the empty ones."""
    return cells.mask(cells == "", default)


def read_records(
    path: Path,
    columns: Mapping[str, Column],
    required: Sequence[str | tuple[str, ...]] = (),
    mapping: Mapping[str, str] | None = None,
) -> Records:
    """The table in a file, or an InputError that names the place and the mend.

    A tuple in `required` asks for any one of its columns. `mapping` is the user's, from our names to the file's;
    None where the settings offer none.
    """
    groups = [(group,) if isinstance(group, str) else group for group in required]
    wanted = Wanted(path, columns, groups, mapping or {}, can_be_mapped=mapping is not None)
    table = _read_table(wanted)
    where = f"{path}, {table.header_place}" if table.header_place else str(path)
    headers = [header.strip() for header in table.headers]
    _check_distinct(headers, where)
    positions = wanted.match(headers, where)
    for name, position in positions.items():
        if columns[name].plain and position in table.first_nested:
            raise InputError(
                f"{path}, {table.first_nested[position]}: {headers[position]!r} holds a list or an object, "
                f"where the {name} should be text. Put the text itself there{wanted.or_map(name)}."
            )
    filled = [is_filled(cells) for cells in zip(*table.columns, strict=True)]
    if not any(filled):
        raise no_rows(path)
    others = {
        header or f"column {position + 1}": position
        for position, header in enumerate(headers)
        if position not in positions.values() and (header or is_filled(table.columns[position]))
    }

    def frame(chosen: dict[str, int]) -> pd.DataFrame:
        cells = {name: pd.array(table.columns[position], dtype="string") for name, position in chosen.items()}
        return pd.DataFrame(cells, index=pd.RangeIndex(len(filled)))[filled].reset_index(drop=True)

    places = pd.Series(table.places, dtype="string")[filled].reset_index(drop=True)
    return Records(path, frame(positions), frame(others), places, {name: headers[at] for name, at in positions.items()})


def _read_table(wanted: Wanted) -> FileTable:
    path = wanted.path
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the files in it, such as {path / '*.csv'}.")
    if not path.exists():
        raise InputError(f"{path}: there is no such file. Check the path.")
    if path.suffix.lower() not in _READERS:
        raise InputError(f"{path}: the extension is not one of {', '.join(EXTENSIONS)}. Save the file as one of them.")
    try:
        return _READERS[path.suffix.lower()](wanted)
    except OSError as error:
        raise InputError(f"{path}: the file cannot be read ({error.strerror or error}). Check it.") from None


def _check_distinct(headers: Sequence[str], where: str) -> None:
    seen = set()
    for header in filter(None, headers):
        if (key := name_key(header) or header) in seen:
            raise InputError(f"{where}: two columns are named {header!r}. Rename or delete one.")
        seen.add(key)
