"""Heat maps as data. The page draws them as tables of buttons, which a keyboard and a screen reader can follow."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from babelwatch.display import visible
from babelwatch.report.blocks import Block, Drawn, Note, Where
from babelwatch.report.figures import Estimate

MOST_CELLS = 3000


class Label(NamedTuple):
    """A row or a column."""

    text: str
    where: Where


@dataclass(frozen=True)
class Scale:
    """Steps from light to dark. Darker is always worse."""

    steps: Sequence[float]
    legend: Sequence[str]

    def shade(self, badness: float) -> int:
        return bisect_left(self.steps, round(badness, 9))


_SHARES = [0.01, 0.05, 0.1, 0.25, 0.5]
PASSING = Scale(_SHARES, ["99% or more", "95–99", "90–95", "75–90", "50–75", "under 50%"])
FAILING = Scale(_SHARES, ["up to 1%", "1–5", "5–10", "10–25", "25–50", "over 50%"])
ENTROPY = Scale([0.05, 0.2, 0.5, 1, 2], ["up to 0.05", "0.05–0.2", "0.2–0.5", "0.5–1", "1–2", "over 2"])
TRACES = Scale([0.0005, 0.002, 0.01, 0.05, 0.2], ["up to 0.05%", "0.05–0.2", "0.2–1", "1–5", "5–20", "over 20%"])


class Square(NamedTuple):
    text: str
    note: str
    basis: str
    shade: int | str | None
    outcome: str | None = None
    """The outcome of the examples that it opens."""
    worst_shade: int | None = None
    """Where rows are missing, the shade that it would have if they were all bad."""


def square(estimate: Estimate, scale: Scale, outcome: str | None = None) -> Square:
    """`outcome` is that of the replies that count against the figure."""
    if estimate.value is None:
        return Square(estimate.text, "", estimate.basis, None)
    least, most = estimate.bounds or (estimate.value, estimate.value)
    badness, at_worst = (1 - estimate.value, 1 - least) if scale is PASSING else (estimate.value, most)
    return Square(
        estimate.text,
        estimate.interval,
        estimate.basis,
        scale.shade(badness),
        outcome if badness > 1e-12 else None,
        scale.shade(at_worst) if estimate.unscored else None,
    )


def heat_map(
    caption: str,
    rows: dict[str, Label],
    columns: dict[str, Label],
    squares: Iterable[tuple[str, str, Square]],
    scale: Scale,
    common: Where | None,
    *,
    note: str = "95% interval {}",
    blank: str = "not asked",
) -> list[Block]:
    """Rows and columns with no square are left out.

    Args:
        common: Filters every square's examples; None if there are none.
        note: Says what stands under each figure, which takes the place of the braces.
        blank: Says what a place with no square means.
    """
    placed: dict[str, dict[str, Square]] = defaultdict(dict)
    for row, column, found in squares:
        placed[row][column] = found
    if not placed:
        return []
    used = set().union(*placed.values())
    across = [name for name in columns if name in used]
    every = [name for name in rows if name in placed]
    kept = set(sorted(every, key=lambda name: -_darkness(placed[name].values()))[: max(MOST_CELLS // len(across), 1)])
    down = [name for name in every if name in kept]
    data = {
        "rows": [(visible(rows[name].text), rows[name].where) for name in down],
        "columns": [(visible(columns[name].text), columns[name].where) for name in across],
        "squares": [[placed[row].get(column) for column in across] for row in down],
        "legend": scale.legend,
        "words": {"note": note, "blank": blank},
        "where": common,
    }
    drawn = Drawn("heat", caption, data)
    rest = f"These are the {len(down):,} darkest of {len(every):,} rows. “babelwatch export” gives all figures."
    return [drawn, Note(rest)] if len(down) < len(every) else [drawn]


def links_of(drawn: Drawn) -> Iterator[Where]:
    """The filters of the examples behind each square, but for its outcome."""
    if drawn.kind == "heat" and (common := drawn.data["where"]) is not None:
        for (_, row), squares in zip(drawn.data["rows"], drawn.data["squares"], strict=True):
            columns = zip(drawn.data["columns"], squares, strict=True)
            yield from (common | row | column for (_, column), found in columns if found)


def _darkness(squares: Collection[Square]) -> float:
    """The mean shade, in which what is missing counts as bad."""
    shades = (len(_SHARES) if found.shade is None else found.worst_shade or found.shade for found in squares)
    return sum(shade for shade in shades if isinstance(shade, int)) / len(squares)
