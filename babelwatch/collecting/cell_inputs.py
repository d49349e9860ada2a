"""What a cell with live rows was made from."""

from typing import NamedTuple, Self

from babelwatch.store.tables import Store, StoredPart
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.table import Part

_SEPARATOR = "."


class CellInputs(NamedTuple):
    """Stored in pieces, since a piece must outlive the settings that it came from."""

    recorded: str
    """The fingerprint of the cell's recorded rows."""
    asked: str
    """The fingerprint of the model's settings, the snapshot and the prompts."""
    extent: int
    """How many of the conversations were asked."""

    @classmethod
    def of(cls, stored: StoredPart) -> Self:
        recorded, asked, extent = stored.inputs.split(_SEPARATOR)
        return cls(recorded, asked, int(extent))

    def __str__(self) -> str:
        return _SEPARATOR.join(map(str, self))


def stored_live_cells(store: Store) -> dict[Part, StoredPart]:
    return {cell: stored for cell, stored in store.parts(RESPONSES).items() if _SEPARATOR in stored.inputs}
