"""Which of a file's columns is which."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from babelwatch.errors import InputError, did_you_mean

_NAMES_SHOWN = 20


@dataclass(frozen=True)
class Column:
    """A column that a reader wants. Its own name is always accepted."""

    names: Sequence[str] = ()
    """Other names. A file with two of them is ambiguous."""
    otherwise: Sequence[str] = ()
    """Names that count only where the file has none of the above."""
    plain: bool = False
    """Whether to refuse a list or an object, which otherwise comes as JSON text."""


def name_key(name: str) -> str:
    """What is left of a column's name without its case, spaces and punctuation between words."""
    return re.sub(r'[\s_"\ufeff\u200b-]+', "", unicodedata.normalize("NFKC", name).casefold())


def shown(value: str) -> str:
    """A cell in quotes, short enough for a message."""
    return repr(value if len(value) <= 60 else f"{value[:57]}...")


@dataclass(frozen=True)
class Wanted:
    """The columns that a reader wants from one file."""

    path: Path
    columns: Mapping[str, Column]
    required: Sequence[Sequence[str]]
    """The file needs one column of each of these groups."""
    mapping: Mapping[str, str]
    """The user's own choices. An empty name says that the file has no such column."""
    can_be_mapped: bool = True
    """Whether this kind of file has the setting `columns`."""

    def __post_init__(self) -> None:
        for name in self.mapping:
            if name not in self.columns:
                hint = did_you_mean(name, self.columns) or f" The names are {', '.join(self.columns)}."
                raise InputError(f"{self.path}: `columns` maps {name!r}, which is not read from this file.{hint}")

    def fit(self, headers: Iterable[str]) -> tuple[int, int]:
        """How well these cells would do as the header: the required columns and all the wanted ones among them."""
        keys = {name_key(header) for header in headers if len(header) < 200}
        found = {name for name, tiers in self._accepted.items() if any(keys & tier for tier in tiers)}
        return sum(not found.isdisjoint(group) for group in self.required), len(found)

    def is_met_by(self, headers: Iterable[str]) -> bool:
        required, found = self.fit(headers)
        return required == len(self.required) and found > 0

    def match(self, headers: Sequence[str], where: str) -> dict[str, int]:
        """The position in `headers` of each wanted column that is there."""
        keys = [name_key(header) for header in headers]
        listed = ", ".join(map(shown, headers[:_NAMES_SHOWN])) + (", ..." if len(headers) > _NAMES_SHOWN else "")
        positions = {}
        for name, tiers in self._accepted.items():
            found = next(filter(None, ([i for i, key in enumerate(keys) if key in tier] for tier in tiers)), [])
            if len(found) > 1:
                first, second = (headers[position] for position in found[:2])
                raise InputError(
                    f"{where}: the columns {first!r} and {second!r} could both be the {name}. "
                    f"Rename one{self.or_map(name, first)}."
                )
            if found:
                positions[name] = found[0]
            elif chosen := self.mapping.get(name):
                hint = did_you_mean(chosen, headers) or f" Its columns are {listed}."
                raise InputError(f"{where}: `columns` takes the {name} from {chosen!r}, which is not there.{hint}")
        for group in self.required:
            if positions.keys().isdisjoint(group):
                name = group[0]
                usual = " or ".join([name, *self.columns[name].names, *group[1:]][:5])
                raise InputError(
                    f"{where}: no column holds the {name}; the columns are {listed}. "
                    f"Name one {usual}{self.or_map(name)}."
                )
        return positions

    def or_map(self, name: str, header: str = "NAME") -> str:
        """The other mend, to end a message with."""
        return f", or choose the column in the settings with `columns: {{{name}: {header}}}`" * self.can_be_mapped

    @cached_property
    def _accepted(self) -> dict[str, list[set[str]]]:
        chosen = {name_key(header) for header in self.mapping.values()}
        return {
            name: [{name_key(self.mapping[name])} - {""}]
            if name in self.mapping
            else [set(map(name_key, names)) - chosen for names in ([name, *column.names], column.otherwise)]
            for name, column in self.columns.items()
        }
