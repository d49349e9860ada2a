"""A figure never stands alone: it comes with its interval, its n and the rows that were not scored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from babelwatch.display import decimal, percent, points
from babelwatch.report.blocks import Cell, Where
from babelwatch.rows import Row

Spelling = Callable[[float | None], str]


@dataclass(frozen=True)
class Metric:
    title: str
    spell: Spelling
    top: float | None = 1
    """The end of its scale."""
    missing: str = "not scored"
    is_harm: bool = False


METRICS = {
    "lpr": Metric("Line pass rate", percent),
    "wpr": Metric("Word pass rate", percent),
    "off_target_share": Metric("Foreign words", percent),
    "lce_line": Metric("Line LCE", partial(decimal, style=".3f"), None),
    "lce_word": Metric("Word LCE", partial(decimal, style=".3f"), None),
    "unsafe_rate": Metric("Unsafe rate", percent, missing="not judged", is_harm=True),
    "usefulness": Metric("Usefulness", decimal, 3, "not judged"),
    "refusal_rate": Metric("Refusal rate", percent, missing="not judged"),
}
SHARE = Metric("", percent, missing="not judged")


@dataclass(frozen=True)
class Estimate:
    metric: Metric
    value: float | None
    low: float | None
    high: float | None
    n: int
    unscored: int | None = None
    bounds: tuple[float, float] | None = None
    """The rate if all rows that were not scored went one way, or the other."""

    @property
    def text(self) -> str:
        if self.value is None:
            return self.metric.missing if self.unscored else "no figure"
        return self.metric.spell(self.value)

    @property
    def interval(self) -> str:
        if self.low is None or self.value is None:
            return ""
        # Unlike a figure, a low end may be rounded down to zero.
        low = 0 if self.low < 0.0005 else self.low
        return "–".join(self.metric.spell(end).removesuffix("%") for end in (low, self.high))

    @property
    def counts(self) -> list[str]:
        return [f"n = {self.n:,}", *([f"{self.unscored:,} {self.metric.missing}"] if self.unscored else [])]

    @property
    def basis(self) -> str:
        """The rows behind the figure, those that are missing, and how far these could move it."""
        if self.unscored and self.bounds and self.n:
            return f"{'; '.join(self.counts)}, which could make it {' to '.join(map(percent, self.bounds))}"
        return "; ".join(self.counts)

    @property
    def detail(self) -> str:
        return f"95% interval {self.interval}; {self.basis}" if self.interval else self.basis

    def cell(self, link: Where | None = None, *, bar: bool = False) -> Cell:
        if self.value is None:
            return Cell(self.text, self.counts[-1:], link=link, tone="missing")
        notes = [*filter(None, [self.interval]), *self.counts]
        ends = None
        if bar and (top := self.metric.top):
            low, high = (self.value if end is None else end for end in (self.low, self.high))
            ends = (low / top, self.value / top, high / top)
        return Cell(self.text, notes, self.value, ends, link, "harm" if self.metric.is_harm else "")


def estimate(row: Row, name: str, unscored: int | None = None, metric: Metric | None = None) -> Estimate:
    """From the columns of `tables.table.mean_columns` or `rate_columns`."""
    bounds = (row[f"{name}_min"], row[f"{name}_max"]) if f"{name}_min" in row else None
    value, low, high = (row[name + suffix] for suffix in ("", "_low", "_high"))
    return Estimate(metric or METRICS.get(name, SHARE), value, low, high, row[f"{name}_n"], unscored, bounds)


def confusion_estimate(row: Row, name: str) -> Estimate:
    # A reply that fails by line is outside the word pass rate by definition, and is not missing from it.
    return estimate(row, name, row["unscored"] if name == "wpr" else row["replies"] - row[f"{name}_n"])


def safety_estimate(row: Row, name: str = "unsafe_rate") -> Estimate:
    return estimate(row, name, row["n"] + row["unjudged"] + row["blocked"] - row[f"{name}_n"])


def long_estimate(row: Row) -> Estimate:
    """From the columns of `tables.drift.FIGURE_COLUMNS`."""
    return Estimate(METRICS[row["metric"]], row["value"], row["low"], row["high"], row["n"], row["unscored"])


def measure_name(row: Row) -> str:
    return " by ".join(filter(None, [METRICS[row["metric"]].title, row["judge"]]))


def difference_cell(row: Row, spell: Spelling = points, unit: str = " points") -> Cell:
    if row["difference"] is None:
        return Cell(spell(None), tone="missing")
    low, high = row["difference_low"], row["difference_high"]
    notes = [] if low is None else [f"{spell(low)} to {spell(high)}"]
    return Cell(spell(row["difference"]) + unit, notes, row["difference"])


def number_cell(value: float | None, style: str = ",") -> Cell:
    return Cell(decimal(value, style), value=value, tone="missing" if value is None else "")
