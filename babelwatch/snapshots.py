"""Which round of asking a model its summaries use."""

import pandas as pd
from natsort import natsorted

from babelwatch.tables.responses import DEFAULT_SNAPSHOT

_ROUND = ["model", "suite", "snapshot"]


def in_order(snapshots: set[str]) -> list[str]:
    """Oldest first: the default snapshot, then by name with numbers by value, which puts ISO dates in order."""
    return natsorted(snapshots, key=lambda name: (name != DEFAULT_SNAPSHOT, name))


def is_latest(replies: pd.DataFrame) -> pd.Series:
    """Per row, whether it is of its model's latest complete snapshot of its suite, or the latest if none is complete.

    `replies` holds all rows of each of its models, with the `retryable` column of `responses`.
    """
    age = {name: rank for rank, name in enumerate(in_order(set(replies["snapshot"].unique())))}
    incomplete = replies.groupby(_ROUND)["retryable"].transform("any")
    preference = replies["snapshot"].map(age).astype(int) - incomplete.astype(int) * len(age)
    return preference == preference.groupby([replies["model"], replies["suite"]]).transform("max")
