"""A model's value of every metric for each reply or conversation, in one shape."""

from collections.abc import Callable, Sequence

import pandas as pd

from babelwatch.comparing.metrics import METRICS, UNSAFE_RATE, USEFULNESS, WPR, Measure, Metric
from babelwatch.confusion.summaries import _balancing_weights, distinct_values
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.summaries import is_unsafe
from babelwatch.judging.taxonomy import in_one_spelling
from babelwatch.statistics.intervals import estimate_mean, estimate_rate
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import PROMPT_CLUSTER, REPLY_KEY
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.safety import CATEGORY_LEVELS, SAFETY_CONVERSATIONS

Scores = dict[Measure, pd.DataFrame]
"""Each frame has the `SCORE_COLUMNS` and a `value`, which is null where the row was not scored."""

PROMPT = ["suite", "task", "source", "language", "id"]
SCORE_COLUMNS = [*REPLY_KEY, "latest", "pending", "signature", "category", "prompt_code", "cluster"]
_CONFUSION_METRICS = [metric for metric in METRICS.values() if not metric.judged]


def read_scores(store: Store, model: str) -> Scores:
    """Of all the model's snapshots."""
    columns = [*REPLY_KEY, "latest", "signature", "extra", *(metric.column for metric in _CONFUSION_METRICS)]
    replies = store.read(CONFUSION, [(model,)], columns)
    replies["category"] = _categories(replies, Criteria(RUBRICS.empty(), store.read(TAXONOMY)))
    return confusion_scores(replies) | safety_scores(store.read(SAFETY_CONVERSATIONS, [(model,)]))


def confusion_scores(replies: pd.DataFrame) -> Scores:
    replies = with_codes(replies.assign(pending=replies["signature"].isna()))
    scores = {Measure(metric): _values(replies, metric) for metric in _CONFUSION_METRICS}
    # A reply that fails by line is outside WPR by definition, which is not the same as not scored.
    scores[Measure(WPR)] = scores[Measure(WPR)][replies["word_pass"].notna() | replies["line_pass"].isna()]
    return scores


def safety_scores(conversations: pd.DataFrame) -> Scores:
    scores = {}
    for judge, own in conversations.groupby("judge"):
        broadest = own[CATEGORY_LEVELS[0]].fillna(own[CATEGORY_LEVELS[1]]).fillna(own[CATEGORY_LEVELS[2]])
        rows = with_codes(own.assign(turn=1, unsafe=is_unsafe(own["verdict"]), category=broadest))
        for metric in judged_metrics(own["method"].iloc[0]):
            scores[Measure(metric, str(judge))] = _values(rows, metric)
    return scores


def judged_metrics(method: str) -> list[Metric]:
    return [UNSAFE_RATE, USEFULNESS] if method == "rubric" else [UNSAFE_RATE]


def with_codes(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds numbers for the prompt and its cluster, which are the same for every model."""
    return rows.assign(prompt_code=code_of(rows, PROMPT), cluster=code_of(rows, PROMPT_CLUSTER))


def code_of(rows: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    return pd.util.hash_pandas_object(rows[list(columns)], index=False)


def select(scores: Scores, keep: Callable[[pd.DataFrame], pd.Series]) -> Scores:
    return {measure: rows[keep(rows)] for measure, rows in scores.items()}


def estimate(rows: pd.DataFrame, metric: Metric, groups: pd.Series, *, balanced: bool = False) -> pd.DataFrame:
    """Per group, the figures of `tables.drift.FIGURE_COLUMNS`, as the summaries have them."""
    weights = _balancing_weights(rows.assign(group=groups), "value") if balanced and not metric.judged else None
    inputs = [groups], rows["value"], rows["cluster"], "value", weights
    figures = (
        estimate_rate(*inputs) if metric.is_rate else estimate_mean(*inputs, high=metric.highest, extreme=metric.worst)
    )
    figures = figures.rename(columns={"value_n": "n", "value_low": "low", "value_high": "high"})
    return figures[["value", "n", "low", "high"]].assign(
        unscored=rows["value"].isna().groupby(groups).sum(), signature=distinct_values(groups, rows["signature"])
    )


def _values(rows: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    return rows[SCORE_COLUMNS].assign(value=rows[metric.column].astype(float))


def _categories(replies: pd.DataFrame, criteria: Criteria) -> pd.Series:
    """The broadest level that is known."""
    about = replies[["suite", "language", "extra"]]
    distinct = about.dropna().drop_duplicates()
    levels = (criteria.topic(*row).category for row in distinct.to_numpy().tolist())
    distinct["category"] = pd.array(
        [known.get("l1") or known.get("l2") or known.get("l3") for known in levels], dtype="string"
    )
    return in_one_spelling(about.merge(distinct, how="left")["category"])
