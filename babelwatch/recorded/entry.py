"""What a home remembers of one file."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from babelwatch.settings.recorded import ReadOptions


class RecordedCell(NamedTuple):
    model: str
    language: str
    fingerprint: str
    size: int


class RecordedFile(BaseModel):
    path: Path
    stem: str
    """The file's first name, which stays its model's default name when the file is renamed."""
    label: str
    """`stem`, made unique in the home, for ids that come from the file and the row."""
    options: ReadOptions
    digest: str = ""
    reading: str = ""
    """The fingerprint of all that decides the rows, and the name of the home's copy of them."""
    cells: list[RecordedCell] = []
