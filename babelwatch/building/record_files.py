"""Changing a JSON Lines file that people also edit. The lines that are not changed stay as they were typed."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from babelwatch.building.policy import Key
from babelwatch.errors import InputError
from babelwatch.languages import standard_tag
from babelwatch.reading.cells import cell_text, json_in_cell
from babelwatch.reading.formats.lines import read_lines
from babelwatch.store.atomic import write_atomically

Record = dict[str, Any]


def read_record_lines(path: Path) -> list[tuple[int, Record]]:
    """Each record with its line's number. A file that is not there has none."""
    return [(number, record) for number, (_, record) in enumerate(_lines(path), 1) if record]


def key_of(record: Record) -> Key:
    language = cell_text(record.get("language")).strip()
    return cell_text(record.get("id")).strip(), language and standard_tag(language)


def change_records(
    path: Path, added: Sequence[Record] = (), change: Callable[[Record], Record | None] = lambda record: record
) -> None:
    """Put `change` of each record in its place, or delete it for None, and append `added`.

    The file is read afresh, so an edit that was saved during a long build is kept.
    """
    old = list(_lines(path))
    end = "\r\n" if old and old[0][0].endswith("\r\n") else "\n"
    lines = []
    for line, record in old:
        changed = change(record) if record else record
        if changed is record:
            lines.append(line)
        elif changed is not None:
            lines.append(json.dumps(changed, ensure_ascii=False) + end)
    if added and lines and not lines[-1].endswith(("\n", "\r")):
        lines[-1] += end
    lines += [json.dumps(record, ensure_ascii=False) + end for record in added]
    if lines != [line for line, _ in old]:
        write_atomically(path.resolve(), "".join(lines).encode())


def _lines(path: Path) -> Iterator[tuple[str, Record | None]]:
    for number, line in enumerate(read_lines(path) if path.exists() else [], 1):
        record = json_in_cell(line)
        if line.strip() and not isinstance(record, dict):
            raise InputError(
                f"{path}, line {number}: this is not one whole JSON object. Write each record on a line of its own."
            )
        yield line, record
