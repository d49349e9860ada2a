"""Changing a JSON Lines file that people also edit. The lines that are not changed stay as they were typed."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from babelwatch.building.policy import Key
from babelwatch.errors import InputError
from babelwatch.languages import standard_tag
from babelwatch.reading.cells import cell_text, json_in_cell
from babelwatch.reading.columns import name_key
from babelwatch.reading.fields import PROMPT_IDENTITY
from babelwatch.reading.formats.lines import read_lines

Record = dict[str, Any]
Change = Callable[[Record], Record | None]
"""Gives what takes a record's place: itself to keep it, or None to delete it."""

_KEY_NAMES = {
    name_key(spelling): name
    for name in ("id", "language")
    for spelling in (name, *PROMPT_IDENTITY[name].names, *PROMPT_IDENTITY[name].otherwise)
}


def read_record_lines(path: Path) -> list[tuple[int, Record]]:
    """Each record with its line's number. A file that is not there has none."""
    return [(number, record) for number, (_, record) in enumerate(_lines(path), 1) if record]


def key_of(record: Record) -> Key:
    language = cell_text(record.get("language")).strip()
    return cell_text(record.get("id")).strip(), language and standard_tag(language)


def check_appendable(path: Path, required: Sequence[str] = ()) -> None:
    """Generated lines bring the keys id and language, which would push other names for those aside."""
    for line, record in read_record_lines(path):
        for key in record:
            if (name := _KEY_NAMES.get(name_key(key))) and name not in record:
                raise InputError(f"{path}, line {line}: building needs {key!r} to be named {name!r}. Rename it.")
        for name in required:
            if not cell_text(record.get(name)).strip():
                raise InputError(f"{path}, line {line}: building needs each line to have its {name!r}. Add it.")


def changed_content(path: Path, added: Sequence[Record] = (), change: Change | None = None) -> bytes | None:
    """The file with `change` applied and `added` appended, or None if that is what it holds.

    The file is read afresh, so an edit that was saved during a long build is kept.
    """
    old = list(_lines(path)) if added or change else []
    end = "\r\n" if old and old[0][0].endswith("\r\n") else "\n"
    lines = []
    for line, record in old:
        changed = change(record) if record and change else record
        if changed is record:
            lines.append(line)
        elif changed is not None:
            lines.append(json_line(changed, end))
    if added and lines and not lines[-1].endswith(("\n", "\r")):
        lines[-1] += end
    lines += [json_line(record, end) for record in added]
    return None if lines == [line for line, _ in old] else "".join(lines).encode()


def json_line(record: Record, end: str = "\n") -> str:
    return json.dumps(record, ensure_ascii=False) + end


def _lines(path: Path) -> Iterator[tuple[str, Record | None]]:
    for number, line in enumerate(read_lines(path) if path.exists() else [], 1):
        record = json_in_cell(line)
        if line.strip() and not isinstance(record, dict):
            raise InputError(
                f"{path}, line {number}: this is not one whole JSON object. Write each record on a line of its own."
            )
        yield line, record
