"""Names and figures as the terminal, the report and the files for CI spell them."""

import re
from functools import cache

import pandas as pd

from babelwatch.languages import language_name

NO_FIGURE = "n/a"
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """With control characters and direction marks spelt out: one line, and safe for a terminal and for XML."""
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


def figure(value: float, style: str) -> str:
    return NO_FIGURE if pd.isna(value) else format(value, style)


def percent(share: float | None) -> str:
    """To one decimal, except that only none reads 0% and only all reads 100%."""
    if share is None or pd.isna(share):
        return NO_FIGURE
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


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
    if value is None or pd.isna(value):
        return NO_FIGURE
    return "<0.001" if value < 0.001 else f"{value:.3f}"
