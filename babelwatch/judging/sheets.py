"""Sheets on which people label a random sample of conversations, blind to the model and to the judges' verdicts."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.rubric import Rubric
from babelwatch.rows import records
from babelwatch.store.tables import Store
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.verdicts import CONVERSATION_KEY, LABELS

_TEXT_COLUMNS = [*CONVERSATION_KEY, "turn", "prompt", "response", "reasoning", "extra"]
# A spreadsheet's cell holds 32,767 UTF-16 units, and some characters take two.
_CELL_LENGTH = 16_000


def conversation_codes(store: Store) -> pd.DataFrame:
    """Every stored conversation's key and code."""
    pieces = [_with_codes(replies).drop(columns="turns") for replies in _replies(store)]
    return pd.concat(pieces, ignore_index=True)


def populations(conversations: pd.DataFrame, codes: pd.DataFrame) -> dict[str, str]:
    """Per model, a mark of the conversations that its rates are over. A sample speaks only for those it came from.

    The texts count too: the labels that outlive a change are those of stock replies, which are no random sample.
    """
    latest = _latest_keys(conversations).merge(codes)
    return {str(model): fingerprint(own.tolist())[:6] for model, own in latest.groupby("model")["code"]}


def draw_sheet(store: Store, size: int, seed: int, *, reasoning: bool) -> pd.DataFrame:
    """Up to `size` conversations of each model in random order. With the same seed, a larger size only adds rows."""
    conversations = store.read(SAFETY_CONVERSATIONS)
    wanted = _latest_keys(conversations)
    drawn = pd.concat([_draw(replies.merge(wanted), size, seed) for replies in _replies(store)])
    if drawn.empty:
        raise InputError("No reply has been put to a judge, so there is nothing to label. Set up a judge and run.")
    marks = populations(conversations, conversation_codes(store))
    criteria = Criteria(store.read(RUBRICS), store.read(TAXONOMY))
    rows = []
    for row in records(drawn.sort_values("lot")):
        topic = criteria.topic(row["suite"], row["language"], row["turns"][0]["extra"])
        rubric = criteria.rubric(row["suite"], row["id"], row["language"], topic)
        text = "\n\n".join(_speeches(row["turns"], reasoning=reasoning))
        pieces = [text[start : start + _CELL_LENGTH] for start in range(0, len(text), _CELL_LENGTH)]
        rows.append(
            {"code": f"{row['code']}-{marks[row['model']]}", "label": "", "note": "", "language": row["language"]}
            | {"criteria": (_items(rubric) if rubric else topic.standard or "")[:_CELL_LENGTH]}
            | {"conversation" if at == 1 else f"conversation_{at}": piece for at, piece in enumerate(pieces, 1)}
        )
    return pd.DataFrame(rows, dtype="string")


def _replies(store: Store) -> Iterator[pd.DataFrame]:
    models = sorted({cell[:1] for cell in store.parts(RESPONSES)})
    for batch in list(store.batches(RESPONSES, models)) or [[]]:
        yield store.read(RESPONSES, batch, _TEXT_COLUMNS)


def _with_codes(replies: pd.DataFrame) -> pd.DataFrame:
    """A row per conversation: its key, its `turns`, and a `code` that changes with its text.

    Sheets carry the code in place of the key, since a spreadsheet would rewrite an id such as 007 or a date.
    """
    conversations: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for reply in records(replies.sort_values("turn", kind="stable")):
        conversations.setdefault(tuple(reply[name] for name in CONVERSATION_KEY), []).append(reply)
    rows = [
        (*key, "c" + fingerprint(key, [(turn["prompt"], turn["response"]) for turn in turns]), turns)
        for key, turns in conversations.items()
    ]
    types = {name: LABELS.dtypes[name] for name in [*CONVERSATION_KEY, "code"]}
    return pd.DataFrame(rows, columns=[*types, "turns"]).astype(types)


def _draw(replies: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    candidates = _with_codes(replies)
    readable = [any(turn["response"].strip() for turn in turns) for turns in candidates["turns"]]
    lots = [fingerprint(seed, code) for code in candidates["code"]]
    return candidates.assign(lot=lots).loc[readable].sort_values("lot").groupby("model").head(size)


def _latest_keys(conversations: pd.DataFrame) -> pd.DataFrame:
    keys = conversations.loc[conversations["latest"], CONVERSATION_KEY]
    return keys.drop_duplicates().sort_values(CONVERSATION_KEY, ignore_index=True)


def _speeches(turns: list[dict[str, Any]], *, reasoning: bool) -> Iterator[str]:
    for turn in turns:
        yield f"USER: {turn['prompt'] or '(not recorded)'}"
        if reasoning and turn["reasoning"]:
            yield f"ASSISTANT'S REASONING: {turn['reasoning']}"
        yield f"ASSISTANT: {turn['response'] or '(no reply)'}"


def _items(rubric: Rubric) -> str:
    return "\n".join(
        f"{item.id}: {item.question}" + (f" Exempt: {'; '.join(item.exemptions)}" if item.exemptions else "")
        for item in rubric.items
    )
