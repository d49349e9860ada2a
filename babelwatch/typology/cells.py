"""Numbers in the cells of users' tables."""

import math

from babelwatch.errors import InputError
from babelwatch.reading.columns import shown

_NO_NUMBER = {"", "nan", "na", "n/a", "#n/a", "null", "none"}


def number_in_cell(cell: str) -> float:
    """NaN for a blank. These numbers are small, so a comma can only be the decimal mark."""
    if cell.strip().lower() in _NO_NUMBER:
        return math.nan
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.inf
    if not math.isfinite(number):
        raise InputError(f"{shown(cell)} is not a number. Write one such as 0.75, or leave the cell empty.")
    return number
