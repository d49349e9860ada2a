"""A comparison in words."""

import pandas as pd

from babelwatch.comparing.comparison import OVERALL
from babelwatch.comparing.metrics import Measure
from babelwatch.display import p_value


def difference_with_interval(row: pd.Series) -> str:
    metric = Measure.of(row).metric
    names = ("difference", "difference_low", "difference_high")
    difference, low, high = (metric.format(row[name], signed=True) for name in names)
    return difference if pd.isna(row["difference_low"]) else f"{difference} ({low} to {high})"


def what_is_compared(row: pd.Series) -> str:
    return f"{Measure.of(row)}{', unscored as bad' if row['worse_bound'] else ''}"


def describe_change(row: pd.Series) -> str:
    metric = Measure.of(row).metric
    where = "" if row["by"] == OVERALL else f" in {'the category ' if row['by'] == 'category' else ''}{row['group']}"
    counting = ", with rows that were not scored counted as bad" if row["worse_bound"] else ""
    finding = "no significant change" if pd.isna(row["change"]) else f"significantly {row['change']}"
    return (
        f"{Measure.of(row)}{where} went from {metric.format(row['a'])} to {metric.format(row['b'])} "
        f"on {row['pairs']:,} prompts{counting}: {finding} (corrected p {p_value(row['p_value'])})."
    )
