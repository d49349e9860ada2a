"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from babelwatch.errors import InputError
from babelwatch.reading.columns import Wanted
from babelwatch.reading.formats.file_table import FileTable, no_rows
from babelwatch.reading.formats.grid import HEADER_WITHIN_ROWS, Row, find_header, is_filled, table_under
from babelwatch.reading.formats.lines import read_lines

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\ud800"  # UTF-8 cannot hold it, so a file of one column keeps its commas.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_LONGEST_FIELD = 2**31 - 1
_QUOTING = 'Put such a cell in double quotes, and write each quote inside it twice ("").'


def read_delimited(wanted: Wanted) -> FileTable:
    csv.field_size_limit(_LONGEST_FIELD)
    lines = _with_plain_line_ends(read_lines(wanted.path))
    separators = _SEPARATORS
    if lines and (declared := _SEPARATOR_LINE.fullmatch(lines[0])):
        separators, lines[0] = declared[1], "\n"
    separator, spaced = _choose_separator(lines, separators, wanted)
    rows = list(_rows(lines, separator, wanted, spaced=spaced))
    if not rows:
        raise no_rows(wanted.path)
    header_at = find_header(rows, wanted)
    if wanted.is_met_by(rows[header_at][1]) or not wanted.required:
        _check_widths(rows[header_at][1], rows[header_at + 1 :], separator, wanted)
        return table_under(header_at, rows, wanted)
    # The missing column is the fault to report, whatever the rows under this header are like.
    return table_under(header_at, rows[: header_at + 2], wanted)


def _with_plain_line_ends(lines: list[str]) -> list[str]:
    """Where every line ends in CRLF or CR, so do the lines inside cells, and only because of how it was saved."""
    for end in ("\r\n", "\r"):
        if len(lines) > 1 and all(line.endswith(end) for line in islice(lines, len(lines) - 1)):
            return [line.rstrip("\r\n") + "\n" for line in lines]
    return lines


def _choose_separator(lines: list[str], separators: str, wanted: Wanted) -> tuple[str, bool]:
    """The separator that gives the best header, and whether a space follows it throughout."""
    best, choice = ((-1, -1), 0), (separators[0], False)
    for separator in separators:
        top: list[Row] = []
        with suppress(InputError):
            top.extend(islice(_rows(lines, separator, wanted, strict=False), HEADER_WITHIN_ROWS + 1))
        if not top:
            continue
        header_at = find_header(top, wanted)
        header = top[header_at][1]
        if (merit := (wanted.fit(header), len(header))) > best:
            second_cells = [cells[1] for _, cells in top[header_at : header_at + 2] if len(cells) > 1]
            spaced = all(cell.startswith(" ") for cell in second_cells)
            best, choice = merit, (separator, spaced) if len(header) > 1 else (_NO_SEPARATOR, False)
    return choice


def _rows(
    lines: list[str], separator: str, wanted: Wanted, *, spaced: bool = False, strict: bool = True
) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=strict)
    start = 0
    try:
        for cells in reader:
            if strict and separator == "\t" and _are_whole_rows(lines[start : reader.line_num], len(cells)):
                raise csv.Error
            if is_filled(cells):
                yield f"line {start + 1}", cells
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"{wanted.path}, line {start + 1}: a cell opens with a quote that is not closed at its end. "
            f"The file may be cut off, or the cell may hold quotes of its own. {_QUOTING}"
        ) from None


def _are_whole_rows(lines: Sequence[str], width: int) -> bool:
    """TSV is often written without quoting, and then two stray quotes would swallow the rows between them."""
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _check_widths(header: list[str], body: Sequence[Row], separator: str, wanted: Wanted) -> None:
    """Rows match the header, but for a separator that ends the header alone or every row."""
    named = max(position for position, name in enumerate(header, 1) if name.strip())
    widths = {len(cells) for _, cells in body}
    if len(widths) == 1 and widths.pop() >= named and not any(is_filled(cells[len(header) :]) for _, cells in body):
        return
    for place, cells in body:
        if len(cells) > len(header):
            mend = f"A cell may hold the separator {separator!r}. {_QUOTING}"
        elif len(cells) < named:
            mend = f"Complete or delete the row. If a cell holds a line break: {_QUOTING.lower()}"
        else:
            continue
        fields = "1 field" if len(cells) == 1 else f"{len(cells)} fields"
        raise InputError(f"{wanted.path}, {place}: the row has {fields}, but the header has {len(header)}. {mend}")
