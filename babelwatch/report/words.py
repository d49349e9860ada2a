"""Names and figures as the report spells them."""

import re
from functools import cache
from typing import Any

import pandas as pd

from babelwatch.cli.formatting import NO_FIGURE, percentage
from babelwatch.languages import language_name

Row = dict[str, Any]

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """The text with control characters and direction marks spelt out."""
    return text if text.isprintable() else CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


@cache
def language(tag: str) -> str:
    try:
        return language_name(tag)
    except ValueError:
        # A detector or an inversion file may use a label that is no tag.
        return visible(tag)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(names: list[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float | None) -> str:
    return NO_FIGURE if share is None else percentage(share)


def decimal(value: float | None, style: str = ".2f") -> str:
    if value is None:
        return NO_FIGURE
    text = format(value, style)
    # Like a rate, a figure that is not zero never reads as zero.
    return (format(value, ".2g") if value and not float(text.replace(",", "")) else text).replace("-", "−")


def points(difference: float | None) -> str:
    """A difference of two rates, in percentage points."""
    return NO_FIGURE if difference is None else decimal(100 * difference, "+.1f")


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else decimal(value, ".3f")


def records(frame: pd.DataFrame) -> list[Row]:
    """The rows as plain values, with None for every kind of null."""
    null: Any = None  # pandas takes None here, though its stubs do not.
    columns = [column.to_numpy(object, na_value=null).tolist() for _, column in frame.items()]
    names = list(frame.columns)
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
