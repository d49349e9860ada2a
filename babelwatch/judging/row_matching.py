"""Which reply or conversation each row of a user's file is about, when the file gives only part of the key."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import pandas as pd

from babelwatch.languages import standard_tag
from babelwatch.reading import fields
from babelwatch.reading.records import Column, Records

KEY_COLUMNS = {
    **fields.PROMPT_IDENTITY,
    "model": Column(otherwise=("model_name", "model_id"), plain=True),
    "suite": Column(plain=True),
    "snapshot": Column(plain=True),
    "repeat": Column(plain=True),
}


def match_rows(records: Records, rows: Sequence[int], known: pd.DataFrame, kind: str) -> list[int]:
    """For each of `rows`, the position of the one row of `known` that it fits. A blank cell fits any value."""
    names = ["id", *(name for name in known.columns if name != "id")]
    stated = pd.DataFrame({name: records.convert(records.cells(name), _reader(name)) for name in names})
    keys = known[names].astype("string").to_numpy().tolist()
    indexes: dict[tuple[int, ...], dict[tuple[str, ...], list[int]]] = {}
    positions = []
    for row, cells in zip(rows, stated.loc[list(rows)].to_numpy().tolist(), strict=True):
        given = tuple(at for at, cell in enumerate(cells) if cell or at == 0)
        if given not in indexes:
            indexes[given] = defaultdict(list)
            for position, key in enumerate(keys):
                indexes[given][tuple(key[at] for at in given)].append(position)
        found = indexes[given].get(tuple(cells[at] for at in given), [])
        if not found:
            described = ", ".join(f"{names[at]} {cells[at]!r}" for at in given)
            raise records.error(row, f"there is no {kind} with {described}. Correct the row, or delete it.")
        if len(found) > 1:
            name = next(name for at, name in enumerate(names) if keys[found[0]][at] != keys[found[1]][at])
            raise records.error(row, f"this fits more than one {kind}, with another {name} each. Add the {name}.")
        positions.append(found[0])
    return positions


def _reader(name: str) -> Callable[[str], str]:
    def read(cell: str) -> str:
        if not cell.strip():
            return ""
        if name in ("turn", "repeat"):
            return str(fields.whole_number(cell, name))
        readers: dict[str, Callable[[str], str]] = {"language": standard_tag, "task": fields.task_name}
        return readers.get(name, str.strip)(cell)

    return read
