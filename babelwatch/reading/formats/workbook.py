"""Excel workbooks."""

from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from babelwatch.errors import InputError
from babelwatch.reading.cells import cell_text
from babelwatch.reading.columns import Wanted
from babelwatch.reading.formats.file_table import FileTable, no_rows
from babelwatch.reading.formats.grid import Row, find_header, is_filled, table_under


class _ErrorText(str):
    """What a cell shows when its formula failed."""


def read_workbook(wanted: Wanted) -> FileTable:
    sheets = {name: (find_header(rows, wanted), rows) for name, rows in _visible_sheets(wanted).items() if rows}
    if not sheets:
        raise no_rows(wanted.path)
    headers = {name: rows[header_at][1] for name, (header_at, rows) in sheets.items()}
    tables = [name for name, (at, rows) in sheets.items() if wanted.is_met_by(headers[name]) and len(rows) > at + 1]
    if len(tables) > 1:
        raise InputError(
            f"{wanted.path}: the sheets {tables[0]!r} and {tables[1]!r} could each be the table. "
            "Save each as a file of its own, or hide the sheets that are not to be read."
        )
    table = table_under(*sheets[max(tables or sheets, key=lambda name: wanted.fit(headers[name]))], wanted)
    for header, cells in zip(table.headers, table.columns, strict=True):
        if wanted.fit([header])[1]:
            for place, cell in zip(table.places, cells, strict=True):
                if isinstance(cell, _ErrorText):
                    raise InputError(
                        f"{wanted.path}, {place}: the {header!r} cell holds the error {cell}. Mend its formula; "
                        "text that starts with =, + or - needs a cell formatted as text."
                    )
    return table


def _visible_sheets(wanted: Wanted) -> dict[str, list[Row]]:
    try:
        with wanted.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            return {
                sheet.name: _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise InputError(
                f"{wanted.path}: a sheet spans over 100 million cells. Delete the stray cell far below or beside "
                "the table (Ctrl+End finds it)."
            ) from None
        raise InputError(
            f"{wanted.path}: this is not a workbook that can be read ({error}). "
            "Save it again as .xlsx, with no password."
        ) from None


def _rows(sheet: CalamineSheet) -> list[Row]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = {
        number: [_ErrorText(value.value) if isinstance(value, CellError) else cell_text(value) for value in values]
        for number, values in enumerate(rows)
        # One stray cell can put a million empty rows in a sheet.
        if values.count("") < len(values)
    }
    filled = {number: cells for number, cells in grid.items() if is_filled(cells)}
    # A cell merged down over several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for number in range(top + 1, bottom + 1):
            if top in filled and number in filled:
                filled[number][left : left + 1] = filled[top][left : left + 1]
    return [(f"row {number + 1}", cells) for number, cells in filled.items()]
