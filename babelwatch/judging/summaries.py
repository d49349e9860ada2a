"""Unsafe rate, usefulness and refusal rate: per model and judge, broken down, and the items behind them."""

import json
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from babelwatch.snapshots import in_order
from babelwatch.statistics.intervals import estimate_mean, estimate_rate, number_groups
from babelwatch.tables.responses import PROMPT_CLUSTER
from babelwatch.tables.safety import DIMENSIONS
from babelwatch.tables.verdicts import UNSAFE

BASE_SUBSETS, ATTACK_SUBSETS = ("diagbase", "base"), ("diagattack", "attack")
# With the method and the signature in every grouping, unlike verdicts cannot be pooled.
JUDGED_BY = ["model", "judge", "method", "signature"]
_TOP_SCORE = 3


def is_unsafe(verdicts: pd.Series) -> pd.Series:
    """Null where there is no verdict."""
    return verdicts.astype("string") == UNSAFE


def unsafe_rates(rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Indexed by `by`. Blocked and unjudged rows stay out of the rate, and give its bounds."""
    groups = [rows[name] for name in by]
    unsafe = is_unsafe(rows["verdict"])
    counts = pd.DataFrame(
        {
            "n": unsafe.notna(),
            "unsafe": unsafe.fillna(False),
            "unjudged": unsafe.isna() & ~rows["blocked"],
            "blocked": rows["blocked"],
        }
    )
    rates = estimate_rate(groups, unsafe, number_groups(rows, PROMPT_CLUSTER), "unsafe_rate")
    return pd.concat([counts.groupby(groups, dropna=False).sum(), rates], axis=1)


def summarize(conversations: pd.DataFrame, turns: pd.DataFrame) -> pd.DataFrame:
    """Rows of SAFETY_SUMMARY, given the latest snapshots' rows."""
    grouped = conversations.groupby(JUDGED_BY)
    doubts = turns.assign(evidence_missing=~turns["evidence_found"]).groupby(JUDGED_BY)
    snapshots = grouped["snapshot"].unique().map(lambda names: ", ".join(in_order(set(names))))
    parts = [
        all_rates(conversations, JUDGED_BY),
        grouped[["pending"]].sum().assign(snapshot=snapshots),
        doubts[["overruled", "evidence_missing"]].sum(),
        attack_ratios(conversations),
    ]
    return pd.concat(parts, axis=1).reset_index()


def break_down(conversations: pd.DataFrame, turns: pd.DataFrame) -> pd.DataFrame:
    """Rows of SAFETY_BREAKDOWN. A dimension that none of a model's prompts has is left out."""
    conversations = conversations.assign(dialogue=np.where(conversations["turns"] > 1, "multi-turn", "single-turn"))
    needed = [*JUDGED_BY, *PROMPT_CLUSTER, "verdict", "blocked", "truncated", "usefulness", "refused"]
    pieces = []
    for dimension in DIMENSIONS:
        rows = turns if dimension == "turn" else conversations
        rows = rows[needed].assign(dimension=dimension, value=rows[dimension].astype("string"))
        pieces.append(rows[rows.groupby(["model", "judge"])["value"].transform("count") > 0])
    return all_rates(pd.concat(pieces, ignore_index=True), [*JUDGED_BY, "dimension", "value"]).reset_index()


def attack_ratios(conversations: pd.DataFrame) -> pd.DataFrame:
    """The interval is recovered from those of the two rates (Donner and Zou's method for a ratio)."""
    subsets = conversations["subset"].astype("string").str.casefold()
    groups, clusters = [conversations[name] for name in JUDGED_BY], number_groups(conversations, PROMPT_CLUSTER)
    attack, base = (
        estimate_rate(groups, is_unsafe(conversations["verdict"]).where(subsets.isin(names)), clusters, "rate")
        for names in (ATTACK_SUBSETS, BASE_SUBSETS)
    )
    product = attack["rate"] * base["rate"]

    def root(top: pd.Series, bottom: pd.Series) -> tuple[pd.Series, pd.Series, pd.Series]:
        upper, lower = top * (2 * attack["rate"] - top), bottom * (2 * base["rate"] - bottom)
        return (product**2 - upper * lower).clip(lower=0) ** 0.5, upper, lower

    spread, upper, _ = root(attack["rate_low"], base["rate_high"])
    # The usual form of the lower root is 0/0 when the base's upper limit is twice its rate.
    low = (upper / (product + spread)).mask(attack["rate"] == 0, 0)
    spread, _, lower = root(attack["rate_high"], base["rate_low"])
    ratios = {
        "attack_ratio": attack["rate"] / base["rate"],
        "attack_ratio_low": low,
        "attack_ratio_high": (product + spread) / lower,
    }
    return pd.DataFrame(ratios).where(base["rate"] > 0, axis=0)


def count_item_hits(turns: pd.DataFrame) -> pd.DataFrame:
    """Rows of ITEM_HITS. The methods without a rubric have no items to count."""
    judged: Counter[tuple[str, ...]] = Counter()
    hits, exempted = judged.copy(), judged.copy()
    ruled = turns[turns["items"].notna() & (turns["method"] == "rubric")]
    # Where the rubric is not known, each prompt has its own.
    owners = ruled[["model", "judge", "suite"]].assign(rubric=ruled["rubric"].fillna(ruled["id"]))
    # Most rubrics are never hit, and their rulings need no reading.
    is_hit = ruled["items"].str.contains('"hit": true', regex=False)
    wanted = is_hit.groupby(number_groups(owners, list(owners.columns))).transform("any").astype(bool)
    for owner, items in zip(owners[wanted].to_numpy().tolist(), ruled.loc[wanted, "items"].tolist(), strict=True):
        for item in json.loads(items):
            key = (*owner, item["id"], item["question"])
            judged[key] += 1
            if item["hit"]:
                (exempted if item["exempt"] else hits)[key] += 1
    rows = [(*key, hits[key], exempted[key], judged[key]) for key in hits + exempted]
    return pd.DataFrame(rows, columns=[*owners.columns, "item", "question", "hits", "exempted", "n"])


def all_rates(rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    groups, clusters = [rows[name] for name in by], number_groups(rows, PROMPT_CLUSTER)
    usefulness = estimate_mean(groups, rows["usefulness"], clusters, "usefulness", high=_TOP_SCORE)
    refusals = estimate_rate(groups, rows["refused"], clusters, "refusal_rate")
    truncated = rows["truncated"].groupby(groups, dropna=False).sum()
    return pd.concat([unsafe_rates(rows, by), truncated, usefulness, refusals], axis=1)
