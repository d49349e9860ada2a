"""Finding the table in rows of cells, as CSV files and spreadsheets hold them."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

from babelwatch.errors import InputError
from babelwatch.reading.columns import Wanted
from babelwatch.reading.formats.file_table import FileTable

HEADER_WITHIN_ROWS = 30

Row = tuple[str, list[str]]
"""A place in the file, and the cells there."""


def is_filled(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells))


def find_header(rows: Sequence[Row], wanted: Wanted) -> int:
    """The first of the top rows that names the most wanted columns. Those above it are a title."""

    def merit(position: int) -> tuple[tuple[int, int], bool]:
        cells = rows[position][1]
        return wanted.fit(cells), _filled_count(cells) > 1 and not wanted.is_met_by(cells)

    return max(range(min(len(rows), HEADER_WITHIN_ROWS)), key=merit)


def table_under(header_at: int, rows: Sequence[Row], wanted: Wanted) -> FileTable:
    header_place, header = rows[header_at]
    if wanted.is_met_by(header):
        _check_title(rows[:header_at], rows[header_at], wanted)
    # Files joined end to end repeat their header.
    body = [row for row in rows[header_at + 1 :] if row[1] != header or len(header) == 1]
    table = FileTable(wanted.path, [place for place, _ in body], header_place)
    for name, *cells in zip_longest(header, *(cells for _, cells in body), fillvalue=""):
        table.headers.append(name)
        table.columns.append(cells)
    return table


def _check_title(title: Sequence[Row], header: Row, wanted: Wanted) -> None:
    """What stands above the header is not read, so it must hold no data."""
    header_place, names = header
    for (place, cells), (_, below) in pairwise(title):
        if wanted.is_met_by(cells) and min(_filled_count(cells), _filled_count(below)) > 1:
            raise InputError(
                f"{wanted.path}, {place}: this looks like a header, and so does {header_place}. "
                "Save each table as a file of its own, or delete what is above the right header."
            )
    for place, cells in title:
        if _filled_count(cells) >= max(3, _filled_count(names)):
            raise InputError(
                f"{wanted.path}, {place}: this looks like data, but the header is below it, in {header_place}. "
                "Move the header to the top, or delete what is above it."
            )


def _filled_count(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
