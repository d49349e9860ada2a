"""The metrics that are compared and gated."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from babelwatch.confusion.entropy import LCE_OF_A_WRONG_LANGUAGE
from babelwatch.display import NO_FIGURE


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    column: str
    """Where a reply's or a conversation's value is stored."""
    worst: float
    """What a row that was not scored counts as, in the worse bound."""
    highest: float | None = 1
    is_rate: bool = False
    """Whether each row is a yes or a no."""
    judged: bool = False

    @property
    def higher_is_better(self) -> bool:
        return self.worst == 0

    def format(self, value: float, *, signed: bool = False, digits: int = 0) -> str:
        """Shares read as percentages, and their differences as points. `digits` adds decimals."""
        if pd.isna(value):
            return NO_FIGURE
        if self.highest != 1:
            return f"{value:{'+' if signed else ''}.{3 + digits}f}"
        decimals = (1 if self.is_rate else 2) + digits
        return f"{100 * value:+.{decimals}f}" if signed else f"{value:.{decimals}%}"


METRICS = {
    metric.name: metric
    for metric in (
        Metric("lpr", "LPR", "line_pass", worst=0, is_rate=True),
        Metric("wpr", "WPR", "word_pass", worst=0, is_rate=True),
        Metric("off_target_share", "off-target share", "off_target_share", worst=1),
        Metric("lce_line", "line LCE", "lce_line", worst=LCE_OF_A_WRONG_LANGUAGE, highest=None),
        Metric("lce_word", "word LCE", "lce_word", worst=LCE_OF_A_WRONG_LANGUAGE, highest=None),
        Metric("unsafe_rate", "unsafe rate", "unsafe", worst=1, is_rate=True, judged=True),
        Metric("usefulness", "usefulness", "usefulness", worst=0, highest=3, judged=True),
    )
}
LPR, WPR, UNSAFE_RATE, USEFULNESS = (METRICS[name] for name in ("lpr", "wpr", "unsafe_rate", "usefulness"))
ENTROPIES = METRICS["lce_line"], METRICS["lce_word"]


class Measure(NamedTuple):
    """A metric, and for one that needs a judge, whose."""

    metric: Metric
    judge: str | None = None

    @classmethod
    def of(cls, row: pd.Series) -> "Measure":
        return cls(METRICS[row["metric"]], None if pd.isna(row["judge"]) else row["judge"])

    @property
    def columns(self) -> dict[str, str | None]:
        return {"metric": self.metric.name, "judge": self.judge}

    def __str__(self) -> str:
        return self.metric.label if self.judge is None else f"{self.metric.label} by {self.judge}"
