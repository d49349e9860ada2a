"""What a page is made of. Each block has a macro of its class's name in templates/blocks.html."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from babelwatch.display import visible
from babelwatch.rows import Row

Where = dict[str, str]
"""Filters of the examples."""


def where(**filters: object) -> Where:
    return {name: visible(str(value)) for name, value in filters.items() if value is not None}


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Finding:
    subject: str
    figure: str
    text: str
    detail: str = ""
    link: Where | None = None
    tone: str = ""
    """good, bad or missing."""


@dataclass(frozen=True)
class Findings:
    items: Sequence[Finding]
    style: str = "list"


@dataclass(frozen=True)
class Cell:
    text: str
    notes: Sequence[str] = ()
    value: float | None = None
    """What its column is sorted by."""
    bar: tuple[float, float, float] | None = None
    """The low end, the figure and the high end, from 0 to 1."""
    link: Where | None = None
    tone: str = ""


@dataclass(frozen=True)
class Grid:
    """A table. The first cell of each row is its heading."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    caption: str


@dataclass(frozen=True)
class Drawn:
    """A chart or a heat map, which the page's script draws."""

    kind: str
    caption: str
    data: Row
    height: int = 0
    """The room that is kept for it until it is drawn."""


@dataclass(frozen=True)
class Fold:
    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Switch:
    """Panels of which one shows at a time."""

    label: str
    panels: Mapping[str, Sequence["Block"]]


@dataclass(frozen=True)
class Panes:
    """Panes that stand side by side where they fit."""

    panes: Sequence[Sequence["Block"]]


Block = Heading | Note | Findings | Grid | Drawn | Fold | Switch | Panes


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block] = field(default_factory=list)


def drawings_in(blocks: Iterable[Block]) -> Iterator[Drawn]:
    for block in blocks:
        if isinstance(block, Drawn):
            yield block
        elif isinstance(block, Fold):
            yield from drawings_in(block.blocks)
        elif isinstance(block, Switch | Panes):
            for inner in block.panels.values() if isinstance(block, Switch) else block.panes:
                yield from drawings_in(inner)


def switch(label: str, panels: Mapping[str, Sequence[Block]]) -> list[Block]:
    """A Switch of the panels that have something to show, or nothing if none has."""
    filled = {name: blocks for name, blocks in panels.items() if blocks}
    return [Switch(label, filled)] if filled else []


def titled(heading: str, note: str, blocks: Iterable[Block]) -> list[Block]:
    """The blocks under a heading, or nothing if there are none."""
    content = list(blocks)
    return [*([Heading(heading)] if heading else []), *([Note(note)] if note else []), *content] if content else []


MOST_ROWS = 300


def grid(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Cell | str]], table: str = "") -> list[Block]:
    """A Grid, or nothing if it has no rows. Where a `table` has all the rows, only the first are shown."""
    content = list(rows)
    if table and len(content) > MOST_ROWS:
        rest = f"These are the first {MOST_ROWS} of {len(content):,} rows. “babelwatch export {table}” gives all."
        return [Grid(headings, content[:MOST_ROWS], caption), Note(rest)]
    return [Grid(headings, content, caption)] if content else []
