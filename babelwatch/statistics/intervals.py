"""Rates and means with 95% intervals, clustered by prompt. The intervals are closed-form, so nothing is resampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

_Z = 1.959963984540054


@dataclass(frozen=True)
class _Moments:
    """An entry for each of `groups`. What a group has too few rows for is NaN."""

    groups: pd.Index
    rows: np.ndarray
    n: np.ndarray
    mean: np.ndarray
    variance: np.ndarray
    effective_clusters: np.ndarray
    t: np.ndarray


@np.errstate(divide="ignore", invalid="ignore")
def estimate_rate(
    groups: Sequence[pd.Series],
    outcomes: pd.Series,
    clusters: pd.Series,
    name: str,
    weights: pd.Series | None = None,
) -> pd.DataFrame:
    """Per group, the share of true `outcomes`, in the columns of `tables.table.rate_columns`.

    Null outcomes are rows that were not scored: they stay out of the rate and give its bounds. The interval is
    Wilson's, on the number of independent rows that would give the clustered variance (Korn and Graubard's method).
    """
    moments = _clustered_moments(groups, outcomes, clusters, weights)
    rate, n = moments.mean.clip(0, 1), moments.n
    spread = rate * (1 - rate)
    fewest = moments.effective_clusters
    size = np.minimum(np.fmax(spread / (moments.variance * (moments.t / _Z) ** 2), fewest), n)
    # Only the rarer outcome shows how alike a prompt's rows are. With few of it, lean towards wholly alike.
    rarer = n * np.minimum(rate, 1 - rate)
    size = (rarer * size + fewest) / (rarer + 1)
    centre = (rate + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    margin = _Z * np.sqrt(spread / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    scored_share = n / moments.rows
    least = np.nan_to_num(rate * scored_share)
    return pd.DataFrame(
        {
            name: rate,
            f"{name}_n": n,
            f"{name}_low": (centre - margin).clip(0, rate),
            f"{name}_high": (centre + margin).clip(rate, 1),
            f"{name}_min": least,
            f"{name}_max": (least + (1 - scored_share)).clip(max=1),
        },
        index=moments.groups,
    )


def estimate_mean(
    groups: Sequence[pd.Series],
    values: pd.Series,
    clusters: pd.Series,
    name: str,
    weights: pd.Series | None = None,
    high: float | None = None,
    extreme: float | None = None,
) -> pd.DataFrame:
    """Per group, the mean of `values` between 0 and `high`, in the columns of `tables.table.mean_columns`.

    The interval is Student's, on the clustered variance; one prompt alone gives none. That shrinks to a point when the
    values happen to be alike, as they often are. So it also allows for the share of prompts that a sample of this size
    could miss, at 0 or at `extreme`, which by default is `high`.
    """
    moments = _clustered_moments(groups, values, clusters, weights)
    mean = moments.mean.clip(0, high)
    margin = moments.t * np.sqrt(moments.variance)
    below = above = margin
    if extreme := extreme or high:
        unseen = 1 - 0.05 ** (1 / moments.effective_clusters)
        below, above = np.hypot(margin, mean * unseen), np.hypot(margin, (extreme - mean) * unseen)
    return pd.DataFrame(
        {
            name: mean,
            f"{name}_n": moments.n,
            f"{name}_low": (mean - below).clip(0, high),
            f"{name}_high": (mean + above).clip(0, high),
        },
        index=moments.groups,
    )


def number_groups(rows: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """A number for each distinct value of `columns`, such as the prompts that rows are clustered by."""
    return rows.groupby(list(columns), dropna=False).ngroup()


def _clustered_moments(
    groups: Sequence[pd.Series], values: pd.Series, clusters: pd.Series, weights: pd.Series | None
) -> _Moments:
    grouped = values.groupby(list(groups), dropna=False)
    rows = grouped.size()
    numbers = values.to_numpy(dtype=float, na_value=np.nan)
    scored = ~np.isnan(numbers)
    group, numbers = grouped.ngroup().to_numpy()[scored], numbers[scored]
    weight = np.ones(len(numbers)) if weights is None else weights.to_numpy(dtype=float)[scored]
    cluster, distinct = pd.factorize(clusters[scored])
    pair, pairs = pd.factorize(group * len(distinct) + cluster)
    group_of_pair = pairs // max(len(distinct), 1)

    def total(index: np.ndarray, amounts: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(index, amounts, minlength=len(rows))

    with np.errstate(divide="ignore", invalid="ignore"):
        mass = total(group, weight)
        mean = total(group, weight * numbers) / mass
        cluster_count = total(group_of_pair)
        residuals = np.bincount(pair, weight * (numbers - mean[group]))
        variance = total(group_of_pair, residuals**2) / mass**2 * cluster_count / (cluster_count - 1)
        effective_clusters = mass**2 / total(group_of_pair, np.bincount(pair, weight) ** 2)
    return _Moments(
        groups=rows.index,
        rows=rows.to_numpy(),
        n=total(group),
        mean=mean,
        variance=np.where(cluster_count > 1, variance, np.nan),
        effective_clusters=effective_clusters,
        t=stdtrit(np.maximum(cluster_count - 1, 1), 0.975),
    )
