"""A text file's lines."""

import codecs
from pathlib import Path

from babelwatch.errors import InputError


def read_lines(path: Path) -> list[str]:
    """The lines with their ends. Splitting the bytes keeps U+0085 and U+2028 inside their line."""
    lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    try:
        return list(map(bytes.decode, lines))
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path}, line {lines.index(error.object) + 1}: the text is not UTF-8. "
            'Save the file again as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
