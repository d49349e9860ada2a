"""JSON and JSON Lines. Either may stand under the other's extension."""

import json
import re
from collections.abc import Iterator
from typing import Any

from babelwatch.errors import InputError
from babelwatch.reading.cells import JSON_DECODER, TOO_DEEP
from babelwatch.reading.columns import Wanted, name_key
from babelwatch.reading.formats.file_table import FileTable, no_rows
from babelwatch.reading.formats.lines import read_lines

_SPACE = re.compile(r"[\s\ufeff]*")


def read_json(wanted: Wanted) -> FileTable:
    records = list(_values(wanted))
    if len(records) == 1 and (held := _records_in(records[0][1], wanted)) is not None:
        records = [(f"record {number}", record) for number, record in enumerate(held, 1)]
    records = [(place, record) for place, record in records if record not in (None, {})]
    if not records:
        raise no_rows(wanted.path)
    return _tabulate(records, wanted)


def _values(wanted: Wanted) -> Iterator[tuple[str, Any]]:
    """Each top-level value, with the line that it starts on."""
    text = "".join(read_lines(wanted.path))
    line, previous, end = 1, 0, 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, previous = line + text.count("\n", previous, start), start
        try:
            value, end = JSON_DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # In JSON Lines, a record that was cut off is only noticed on the next line.
            whole_lines = start > 0 or _is_lines(wanted)
            raise InputError(
                f"{wanted.path}, line {line if whole_lines else error.lineno}: this is not valid JSON "
                f"({error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}). "
                "Mend it, or delete the record if it was cut off."
            ) from None
        except RecursionError:
            raise InputError(f"{wanted.path}, line {line}: {TOO_DEEP}") from None
        except ValueError as error:
            raise InputError(f"{wanted.path}, line {line}: {error}") from None
        yield f"line {line}", value


def _is_lines(wanted: Wanted) -> bool:
    return wanted.path.suffix.lower() != ".json"


def _records_in(value: Any, wanted: Wanted) -> list[Any] | None:
    """The array of records in a file's only value, or None if that value is itself the record."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or (_is_lines(wanted) and wanted.is_met_by(value)):
        return None
    arrays = {key: held for key, held in value.items() if isinstance(held, list) and held and isinstance(held[0], dict)}
    tables = [key for key, held in arrays.items() if wanted.is_met_by(held[0])]
    if len(tables) > 1:
        raise InputError(
            f"{wanted.path}: the arrays {tables[0]!r} and {tables[1]!r} could each be the table. "
            "Save each as a file of its own."
        )
    if tables:
        return arrays[tables[0]]
    return None if wanted.is_met_by(value) else max(arrays.values(), key=len, default=None)


def _tabulate(records: list[tuple[str, Any]], wanted: Wanted) -> FileTable:
    headers: dict[str, str] = {}
    layouts: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    rows = []
    for place, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{wanted.path}, {place}: this is not a record. Write an object: {{"name": "value"}}.')
        if (names := tuple(record)) not in layouts:
            keys = [headers.setdefault(name_key(name), name) for name in names]
            if len(set(keys)) < len(keys):
                repeated = next(key for position, key in enumerate(keys) if key in keys[:position])
                raise InputError(f"{wanted.path}, {place}: two keys read as {repeated!r}. Remove or rename one.")
            layouts[names] = place, keys
        rows.append(dict(zip(layouts[names][1], record.values(), strict=True)))
    if wanted.is_met_by(headers.values()):
        for place, keys in layouts.values():
            if not wanted.is_met_by(keys):
                wanted.match(keys, f"{wanted.path}, {place}")
    table = FileTable(wanted.path, [place for place, _ in records])
    for header in headers.values():
        table.add_values(header, [row.get(header) for row in rows])
    return table
