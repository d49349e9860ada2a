"""Differences between two sets of paired values, with intervals and tests that are clustered by prompt."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

# Sizes are rounded up to this many steps, which keeps halves, thirds, quarters and fifths exact.
_STEPS = 60
_MOST_CLUSTERS_TO_ENUMERATE = 300
_ROUNDING_ERROR = 1e-9


def estimate_difference(
    groups: pd.Series, differences: pd.Series, clusters: pd.Series, span: float | None
) -> pd.DataFrame:
    """Per group, the mean of `differences` and its 95% interval, which stays within `span` of zero.

    The interval is Student's on the clustered variance, with two more pairs that differ by +1 and by -1, as in Bonett
    and Price's. Without them, a sample in which few pairs differ would claim far too much.
    """
    totals = differences.groupby([groups.rename("group"), clusters]).agg(["sum", "size"])
    grouped = totals.groupby(level="group")
    size, cluster_count = grouped["size"].sum(), grouped.size()
    mean = grouped["sum"].sum() / size
    residuals = totals["sum"] - totals["size"].mul(mean, level="group")
    freedom = (cluster_count - 1).where(cluster_count > 1)
    squares = (residuals**2).groupby(level="group").sum() * cluster_count / freedom
    margin = stdtrit(freedom, 0.975) * np.sqrt(squares + 2) / size
    ends = {"difference_low": mean - margin, "difference_high": mean + margin}
    return pd.DataFrame({"difference": mean, **ends}).clip(span and -span, span)


def difference_of_rates(rates: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """`first` minus `second`, with the interval that follows from the two rates' own (Newcombe's method)."""
    difference = rates[first] - rates[second]
    below, above = (
        np.hypot(rates[first] - rates[f"{first}_{own}"], rates[second] - rates[f"{second}_{other}"])
        for own, other in (("low", "high"), ("high", "low"))
    )
    ends = {"difference_low": difference - below, "difference_high": difference + above}
    return pd.DataFrame({"difference": difference, **ends}).clip(-1, 1)


def sign_flip_tests(groups: pd.Series, differences: pd.Series, clusters: pd.Series) -> pd.DataFrame:
    """Per group in which a cluster differs: one-sided p-values of a `rise` and a `fall`, and the `least` possible.

    If the two sides are alike, each cluster's total is as likely to have the other sign. That holds however rare the
    failures and however few the prompts. For single yes-or-no pairs it is McNemar's exact test.
    """
    totals = differences.groupby([groups, clusters]).sum()
    differing = totals[totals.abs() > _ROUNDING_ERROR].groupby(level=0)
    tests = {group: (*_tails(own.to_numpy()), 0.5 ** len(own)) for group, own in differing}
    return pd.DataFrame(list(tests.values()), index=list(tests), columns=["rise", "fall", "least"], dtype=float)


def _tails(totals: np.ndarray) -> tuple[float, float]:
    sizes = np.abs(totals)
    if len(totals) > _MOST_CLUSTERS_TO_ENUMERATE:
        spread = np.sqrt(np.sum(sizes**2))
        return float(ndtr((sizes.min() - totals.sum()) / spread)), float(ndtr((sizes.min() + totals.sum()) / spread))
    steps = np.ceil(sizes / sizes.max() * _STEPS * (1 - _ROUNDING_ERROR)).astype(int)
    steps //= np.gcd.reduce(steps)
    # The distribution of the sum of the steps that get a plus sign.
    chances = np.zeros(steps.sum() + 1)
    chances[0], reach = 1, 1
    for step in np.sort(steps):
        chances[step : step + reach] += chances[:reach]
        reach += step
    chances /= chances.sum()
    observed = steps[totals > 0].sum()
    return min(1.0, chances[observed:].sum()), min(1.0, chances[: observed + 1].sum())
