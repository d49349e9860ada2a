"""Heat maps as data. The page draws them as tables of buttons, which a keyboard and a screen reader can follow."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from babelwatch.report.blocks import Block, Drawn, Note, Where
from babelwatch.report.figures import Estimate
from babelwatch.report.words import visible

MOST_CELLS = 2400
_ROW_HEIGHT, _FRAME_HEIGHT, _MOST_HEIGHT = 42, 150, 760


class Label(NamedTuple):
    """A row or a column."""

    text: str
    where: Where


@dataclass(frozen=True)
class Scale:
    """Steps from light to dark. Darker is always worse."""

    steps: Sequence[float]
    legend: Sequence[str]

    def shade(self, badness: float | None) -> int | None:
        return None if badness is None else bisect_left(self.steps, round(badness, 9))


_SHARES = [0.01, 0.05, 0.1, 0.25, 0.5]
PASSING = Scale(_SHARES, ["99% or more", "95–99", "90–95", "75–90", "50–75", "under 50%"])
FAILING = Scale(_SHARES, ["up to 1%", "1–5", "5–10", "10–25", "25–50", "over 50%"])
ENTROPY = Scale([0.05, 0.2, 0.5, 1, 2], ["up to 0.05", "0.05–0.2", "0.2–0.5", "0.5–1", "1–2", "over 2"])
TRACES = Scale([0.0005, 0.002, 0.01, 0.05, 0.2], ["up to 0.05%", "0.05–0.2", "0.2–1", "1–5", "5–20", "over 20%"])


class Square(NamedTuple):
    text: str
    note: str
    detail: str
    shade: int | str | None
    outcome: str | None = None
    """The outcome of the examples that it opens."""
    incomplete: bool = False


def square(estimate: Estimate, scale: Scale, outcome: str | None = None) -> Square:
    """`outcome` is that of the replies that count against the figure."""
    value = estimate.value
    badness = 1 - value if scale is PASSING and value is not None else value
    shade, outcome = scale.shade(badness), outcome if badness and badness > 1e-12 else None
    return Square(estimate.text, estimate.interval, estimate.detail, shade, outcome, bool(estimate.unscored))


def heat_map(
    caption: str,
    rows: dict[str, Label],
    columns: dict[str, Label],
    squares: Iterable[tuple[str, str, Square]],
    scale: Scale,
    common: Where | None,
) -> list[Block]:
    """Rows and columns with no square are left out. `common` filters every square's examples; None if it has none."""
    placed = {(row, column): found for row, column, found in squares}
    if not placed:
        return []
    used_rows, used_columns = (set(names) for names in zip(*placed, strict=True))
    across = [name for name in columns if name in used_columns]
    every = [name for name in rows if name in used_rows]
    down = every[: max(MOST_CELLS // len(across), 1)]
    data = {
        "rows": [(visible(rows[name].text), rows[name].where) for name in down],
        "columns": [(visible(columns[name].text), columns[name].where) for name in across],
        "squares": [[placed.get((row, column)) for column in across] for row in down],
        "legend": scale.legend,
        "where": common,
    }
    drawn = Drawn("heat", caption, data, min(_FRAME_HEIGHT + _ROW_HEIGHT * len(down), _MOST_HEIGHT))
    rest = f"These are the first {len(down):,} of {len(every):,} rows. “babelwatch export” gives all figures."
    return [drawn, Note(rest)] if len(down) < len(every) else [drawn]
