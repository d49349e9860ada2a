"""The prompts on which B did worse than A, and their text."""

import json
from dataclasses import dataclass

import pandas as pd

from babelwatch.comparing.metrics import LPR, UNSAFE_RATE, USEFULNESS, WPR, Measure
from babelwatch.comparing.pairing import pair
from babelwatch.comparing.scores import Scores
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import REPLY_KEY, RESPONSES

_GRAVEST_FIRST = [UNSAFE_RATE, LPR, WPR, USEFULNESS]
_EXCERPT, _LEAD = 240, 60


@dataclass(frozen=True)
class WorsePrompt:
    id: str
    place: str
    changes: list[str]
    prompt: str | None
    replies: list[str | None]
    """Excerpts of A's best reply and B's worst; None for one that a judge found unsafe."""


def find_worse(a: Scores, b: Scores) -> pd.DataFrame:
    """A row for each turn of a prompt and each measure that got worse on it, the gravest first."""
    pieces = []
    for gravity, metric in enumerate(_GRAVEST_FIRST):
        for measure in [measure for measure in b if measure.metric == metric and measure in a]:
            pairs = pair(a[measure], b[measure])
            loss = (pairs["before"] - pairs["after"]) * (1 if metric.higher_is_better else -1)
            pieces.append(pairs.assign(**measure.columns, gravity=gravity, loss=loss)[loss > 0])
    return pd.concat(pieces).sort_values(["gravity", "loss", "prompt_code"], ascending=[True, False, True])


def describe_worse(store: Store, a: Scores, b: Scores, worse: pd.DataFrame, most: int) -> list[WorsePrompt]:
    listed = worse[worse["prompt_code"].isin(worse["prompt_code"].drop_duplicates().head(most))]
    changes = [own for _, own in listed.groupby("prompt_code", sort=False)]
    if not changes:
        return []
    firsts = [own.iloc[0] for own in changes]
    before, after = _replies(store, a, firsts, best=True), _replies(store, b, firsts, best=False)
    return [
        WorsePrompt(
            new["id"],
            _place(new),
            list(dict.fromkeys(_change(row) for _, row in own.iterrows())),
            next((_excerpt(text, 0) for text in (new["prompt"], old["prompt"]) if pd.notna(text)), None),
            [None if row["unsafe"] else _excerpt(row["response"], _first_foreign(row)) for row in (old, new)],
        )
        for own, (_, old), (_, new) in zip(changes, before.iterrows(), after.iterrows(), strict=True)
    ]


def _replies(store: Store, scores: Scores, changes: list[pd.Series], *, best: bool) -> pd.DataFrame:
    """For each change, the best or the worst of the side's repeats."""
    chosen = []
    for change in changes:
        measure = Measure.of(change)
        rows = scores[measure]
        rows = rows[(rows["prompt_code"] == change["prompt_code"]) & (rows["turn"] == change["turn"])]
        chosen.append(rows.sort_values("value", ascending=best != measure.metric.higher_is_better).head(1))
    replies = pd.concat(chosen)[[*REPLY_KEY, "prompt_code"]]
    unsafe = {
        code
        for measure, rows in scores.items()
        if measure.metric == UNSAFE_RATE
        for code in rows.loc[rows["value"] == 1, "prompt_code"]
    }
    cells = set(zip(replies["model"], replies["language"], strict=True))
    texts = store.read(RESPONSES, cells, [*REPLY_KEY, "prompt", "response"])
    spans = store.read(CONFUSION, {cell[:1] for cell in cells}, [*REPLY_KEY, "foreign_lines", "foreign_words"])
    replies = replies.merge(texts, "left", REPLY_KEY).merge(spans, "left", REPLY_KEY)
    return replies.assign(unsafe=replies["prompt_code"].isin(unsafe), response=replies["response"].fillna(""))


def _place(reply: pd.Series) -> str:
    turn = [f"turn {reply['turn']}"] if reply["turn"] > 1 else []
    return ", ".join([reply["language"], reply["source"], reply["task"], *turn])


def _change(row: pd.Series) -> str:
    measure = Measure.of(row)
    return f"{measure} {measure.metric.format(row['before'])} → {measure.metric.format(row['after'])}"


def _first_foreign(reply: pd.Series) -> int:
    listed = (json.loads(reply[name]) for name in ("foreign_lines", "foreign_words") if pd.notna(reply[name]))
    return next((spans[0][0] for spans in listed if spans), 0)


def _excerpt(text: str, around: int) -> str:
    start = max(0, min(around - _LEAD, len(text) - _EXCERPT))
    stop = start + _EXCERPT
    return f"{'…' if start else ''}{text[start:stop]}{'…' if stop < len(text) else ''}"
