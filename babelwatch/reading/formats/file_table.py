"""A file's table before its columns are recognised."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from babelwatch.errors import InputError
from babelwatch.reading.cells import cell_text


@dataclass
class FileTable:
    path: Path
    places: list[str]
    """Where the user finds each row: "line 12", "row 12" or "record 12"."""
    header_place: str | None = None
    headers: list[str] = field(default_factory=list)
    columns: list[Sequence[str]] = field(default_factory=list)
    first_nested: dict[int, str] = field(default_factory=dict)
    """By column position, the place of the first list or object."""

    def add_values(self, header: str, values: Sequence[Any]) -> None:
        """Add a column of values of any type."""
        cells = []
        for place, value in zip(self.places, values, strict=True):
            if isinstance(value, list | dict):
                self.first_nested.setdefault(len(self.columns), place)
            try:
                cells.append(cell_text(value))
            except InputError as error:
                raise InputError(f"{self.path}, {place}: {error}") from None
        self.headers.append(cell_text(header))
        self.columns.append(cells)


def no_rows(path: Path) -> InputError:
    return InputError(f"{path}: the file holds no rows. Check that it was saved whole, or leave it out.")
