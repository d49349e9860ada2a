"""Sheets on which people label a random sample of conversations, blind to the model and to the judges' verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import pandas as pd
import pyarrow as pa

from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.rubric import Rubric
from babelwatch.rows import Row, records
from babelwatch.store.tables import Store
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.verdicts import CONVERSATION_KEY, LABELS

_CODED_COLUMNS = [*CONVERSATION_KEY, "prompt", "response"]
# A spreadsheet's cell holds 32,767 UTF-16 units, and some characters take two.
_CELL_LENGTH = 16_000


def conversation_codes(store: Store) -> pd.DataFrame:
    """Every stored conversation's key and code."""
    return _stored_conversations(store).drop(columns="readable")


def populations(conversations: pd.DataFrame, codes: pd.DataFrame) -> dict[str, str]:
    """Per model, a mark of the conversations that its rates are over. A sample speaks only for those it came from.

    The texts count too: the labels that outlive a change are those of stock replies, which are no random sample.
    """
    return _marks(_latest_keys(conversations).merge(codes))


def draw_sheet(store: Store, size: int, seed: int, *, reasoning: bool) -> pd.DataFrame:
    """Up to `size` conversations of each model in random order. With the same seed, a larger size only adds rows."""
    population = _latest_keys(store.read(SAFETY_CONVERSATIONS, columns=[*CONVERSATION_KEY, "latest"]))
    population = population.merge(_stored_conversations(store))
    drawn = _draw(population[population["readable"]], size, seed)
    if drawn.empty:
        raise InputError("No reply has been put to a judge, so there is nothing to label. Set up a judge and run.")
    marks, turns = _marks(population), _turns_by_code(store, drawn)
    criteria = Criteria(store.read(RUBRICS), store.read(TAXONOMY))
    rows = []
    for row in records(drawn):
        topic = criteria.topic(row["suite"], row["language"], turns[row["code"]][0]["extra"])
        rubric = criteria.rubric(row["suite"], row["id"], row["language"], topic)
        text = "\n\n".join(_speeches(turns[row["code"]], reasoning=reasoning))
        pieces = [text[start : start + _CELL_LENGTH] for start in range(0, len(text), _CELL_LENGTH)]
        rows.append(
            {"code": f"{row['code']}-{marks[row['model']]}", "label": "", "note": "", "language": row["language"]}
            | {"criteria": (_items(rubric) if rubric else topic.standard or "")[:_CELL_LENGTH]}
            | {"conversation" if at == 1 else f"conversation_{at}": piece for at, piece in enumerate(pieces, 1)}
        )
    return pd.DataFrame(rows, dtype="string")


def _stored_conversations(store: Store) -> pd.DataFrame:
    batches = list(store.batches(RESPONSES, store.parts(RESPONSES))) or [[]]
    pieces = [_conversations(store.read(RESPONSES, batch, _CODED_COLUMNS)) for batch in batches]
    return pd.concat(pieces, ignore_index=True)


def _conversations(replies: pd.DataFrame) -> pd.DataFrame:
    """A row per conversation: its key, a `code` that changes with its text, and whether it is `readable`.

    Sheets carry the code in place of the key, since a spreadsheet would rewrite an id such as 007 or a date.
    """
    # The store keeps a conversation's turns together and in order.
    firsts = replies.loc[~replies.duplicated(CONVERSATION_KEY), CONVERSATION_KEY]
    turns = _tuples(replies[["prompt", "response"]])
    texts = [turns[start:stop] for start, stop in pairwise([*firsts.index, len(turns)])]
    codes = ["c" + fingerprint(key, text) for key, text in zip(_tuples(firsts), texts, strict=True)]
    readable = [any(response.strip() for _, response in text) for text in texts]
    return firsts.assign(code=codes, readable=readable).astype({"code": LABELS.dtypes["code"], "readable": bool})


def _tuples(frame: pd.DataFrame) -> list[tuple]:
    return list(zip(*(pa.array(column).to_pylist() for _, column in frame.items()), strict=True))


def _draw(candidates: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    lots = [fingerprint(seed, code) for code in candidates["code"].tolist()]
    return candidates.assign(lot=lots).sort_values("lot").groupby("model").head(size)


def _turns_by_code(store: Store, drawn: pd.DataFrame) -> dict[str, list[Row]]:
    turns = defaultdict(list)
    for batch in store.batches(RESPONSES, _tuples(drawn[list(RESPONSES.partitioned_by)])):
        replies = store.read(RESPONSES, batch, [*_CODED_COLUMNS, "turn", "reasoning", "extra"])
        for reply in records(replies.merge(drawn).sort_values("turn")):
            turns[reply["code"]].append(reply)
    return turns


def _marks(population: pd.DataFrame) -> dict[str, str]:
    return {str(model): fingerprint(own.tolist())[:6] for model, own in population.groupby("model")["code"]}


def _latest_keys(conversations: pd.DataFrame) -> pd.DataFrame:
    keys = conversations.loc[conversations["latest"], CONVERSATION_KEY]
    return keys.drop_duplicates().sort_values(CONVERSATION_KEY, ignore_index=True)


def _speeches(turns: list[Row], *, reasoning: bool) -> Iterator[str]:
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
