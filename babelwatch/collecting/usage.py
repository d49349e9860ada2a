"""Totals of what the live replies took."""

import pandas as pd

USAGE_INPUTS = ["model", "snapshot", "live", "prompt", "repeat", "input_tokens", "output_tokens", "cost", "latency"]


def total_usage(responses: pd.DataFrame) -> pd.DataFrame:
    # Equal prompts share one request if their histories are equal too, which the same latency shows.
    answered = responses[responses["live"] & responses["latency"].notna()].drop_duplicates(USAGE_INPUTS)
    uncounted = answered["input_tokens"].isna() | answered["output_tokens"].isna()
    rounds = answered.assign(uncounted=uncounted).groupby(["model", "snapshot"])
    return (
        rounds[["input_tokens", "output_tokens", "cost"]]
        .sum(min_count=1)
        .assign(
            requests=rounds.size(),
            uncounted=rounds["uncounted"].sum(),
            latency_median=rounds["latency"].median(),
            latency_p95=rounds["latency"].quantile(0.95),
        )
        .reset_index()
    )
