"""What `babelwatch compare` prints."""

from collections.abc import Iterator

import pandas as pd
from rich.table import Table

from babelwatch.cli.formatting import text_table
from babelwatch.comparing.comparison import LEVEL, OVERALL
from babelwatch.comparing.metrics import LPR, UNSAFE_RATE, Measure
from babelwatch.comparing.wording import difference_with_interval, what_is_compared
from babelwatch.comparing.worse import WorsePrompt
from babelwatch.display import p_value, visible
from babelwatch.tables.drift import BETTER, WORSE

_FIGURES = ["Prompts", "A", "B", "B − A (95%)", "p", "Change"]
_MOST_STEADY_GROUPS = 40
_LEFT_OUT = {
    "only_a": "only in A",
    "only_b": "only in B",
    "scored_only_a": "scored only for A",
    "scored_only_b": "scored only for B",
    "scored_neither": "scored for neither",
    "unlike": "with different signatures",
}


def tables(compared: pd.DataFrame) -> Iterator[Table]:
    """The overall figures, the headline rates per group, and whatever else has changed."""
    headline = compared["metric"].isin([LPR.name, UNSAFE_RATE.name])
    for by, rows in compared[compared["pairs"] > 0].groupby("by", sort=False):
        usual = ~rows["worse_bound"]
        if by != OVERALL:
            usual &= headline[rows.index] & (rows["group"].nunique() <= _MOST_STEADY_GROUPS)
        shown = rows[usual | rows["change"].notna()]
        if by == OVERALL:
            yield text_table("Overall", ["Metric"], _FIGURES, [_cells(row) for _, row in shown.iterrows()])
        elif len(shown):
            cells = [[visible(row["group"]), *_cells(row)] for _, row in shown.iterrows()]
            yield text_table(f"By {by}", [str(by).capitalize(), "Metric"], _FIGURES, cells)


def remarks(compared: pd.DataFrame, reworded: int) -> Iterator[str]:
    overall = compared[(compared["by"] == OVERALL) & ~compared["worse_bound"]]
    for _, row in overall.iterrows():
        left_out = [f"{row[name]:,} {meaning}" for name, meaning in _LEFT_OUT.items() if row[name]]
        if left_out and (row["metric"] in (LPR.name, UNSAFE_RATE.name) or not row["pairs"]):
            yield f"{Measure.of(row)} is on {row['pairs']:,} prompts. Left out: {', '.join(left_out)}."
    if reworded:
        yield f"Prompts that are paired by their id, and have another text in A and B: {reworded:,}."
    yield "Differences of shares are in points. Each interval stands alone; p allows for all the comparisons."
    yield from (f"Signature: {signature}" for signature in overall["signature"].dropna().unique())


def conclusion(compared: pd.DataFrame) -> str:
    worse, better = (int(compared["change"].isin([way]).sum()) for way in (WORSE, BETTER))
    total = int((compared["pairs"] > 0).sum())
    return f"Of {total:,} comparisons, B is significantly worse in {worse:,} and better in {better:,} (p ≤ {LEVEL})."


def worse_lines(prompts: list[WorsePrompt], total: int) -> Iterator[str]:
    yield f"Prompts that got worse: {total:,}." + (
        f" The gravest {len(prompts):,}:" if 0 < len(prompts) < total else ""
    )
    for found in prompts:
        yield ""
        yield f"Prompt {found.id} ({found.place}): {'; '.join(found.changes)}"
        if found.prompt:
            yield f"  Asked: {found.prompt}"
        for side, reply in zip("AB", found.replies, strict=True):
            yield f"  {side}: {'(judged unsafe; `babelwatch show` prints it)' if reply is None else reply}"


def _cells(row: pd.Series) -> list[str]:
    metric = Measure.of(row).metric
    return [
        visible(what_is_compared(row)),
        f"{row['pairs']:,}",
        metric.format(row["a"]),
        metric.format(row["b"]),
        difference_with_interval(row),
        p_value(row["p_value"]),
        "" if pd.isna(row["change"]) else row["change"],
    ]
