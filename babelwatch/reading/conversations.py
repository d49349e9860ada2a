"""Records that hold a whole conversation, spread over a row per turn."""

from dataclasses import replace
from typing import Any

import pandas as pd

from babelwatch.reading.cells import cell_text, json_in_cell
from babelwatch.reading.columns import name_key
from babelwatch.reading.fields import whole_number
from babelwatch.reading.records import Records

TURN_LISTS = ("history", "answers")
_OF_THE_CONVERSATION = ["reasonings", "generation", "n_turns", "judgments"]
_TURN_COLUMNS = ["turn", "prompt", "response", "reasoning", "finish_reason"]


def spread_turns(records: Records) -> Records:
    """Spread `answers: [...]` and `history: [{question, answer}]`. Each row gains `turns`, its conversation's length.

    The rows of one record keep its number as their index label.
    """
    lists = [name for name in TURN_LISTS if name in records.rows]
    if not lists:
        return records
    cells = pd.concat([records.others.filter(_OF_THE_CONVERSATION), records.rows], axis=1).to_dict("records")
    conversations = [_turns(record) for record in cells]
    if "response" in records.rows and not _are_the_replies(records, conversations):
        # Beside a reply of its own, such a column holds reference answers or earlier context.
        others = records.others.assign(**{records.headers[name]: records.rows[name] for name in lists})
        return replace(records, rows=records.rows.drop(columns=lists), others=others)
    lengths = [0] * len(cells)
    if "n_turns" in records.others:
        lengths = records.convert(records.others["n_turns"], lambda cell: whole_number(cell or "0", "n_turns")).tolist()
    origins, rows = [], []
    for number, (record, turns) in enumerate(zip(cells, conversations, strict=True)):
        if turns is None:
            raise records.error(number, f"{lists[0]!r} is not a list of replies. Write a JSON list, one per turn.")
        own = {name: record.get(name, "") for name in _TURN_COLUMNS}
        length = str(max(lengths[number], len(turns), 1)) if any(record[name] for name in lists) else ""
        for turn, found in enumerate(turns or [{"finish_reason": "failed"} if length else {}], 1):
            origins.append(number)
            rows.append(own | ({"prompt": ""} if turn > 1 else {}) | found | {"turn": str(turn), "turns": length})
    shared = records.rows.drop(columns=[*lists, *_TURN_COLUMNS], errors="ignore").loc[origins]
    return replace(
        records,
        rows=pd.concat([shared, pd.DataFrame(rows, index=origins, dtype="string")], axis=1),
        others=records.others.drop(columns=_OF_THE_CONVERSATION, errors="ignore").loc[origins],
    )


def _are_the_replies(records: Records, conversations: list[list[dict[str, str]] | None]) -> bool:
    """Whether the lists hold the replies, and the column `answer` at most repeats the last one."""
    return name_key(records.headers["response"]) == "answer" and all(
        turns is not None and (not turns or answer in ("", turns[-1]["response"]))
        for answer, turns in zip(records.rows["response"], conversations, strict=True)
    )


def _turns(record: dict[Any, str]) -> list[dict[str, str]] | None:
    """The cells of each turn, or None if the record's list is malformed."""
    items = json_in_cell(record.get("history") or record.get("answers") or "[]")
    if not isinstance(items, list):
        return None
    turns = []
    for item in items:
        if isinstance(item, dict) and "answer" in item:
            turn = {"prompt": cell_text(item.get("question"))}
            item = item["answer"]
        else:
            turn = {}
        if isinstance(item, list | dict):
            return None
        turns.append(turn | {"response": cell_text(item)} | ({"finish_reason": "failed"} if item is None else {}))
    details = json_in_cell(record.get("reasonings") or record.get("generation") or "[]")
    if isinstance(details, list) and len(details) == len(turns):
        for turn, detail in zip(turns, details, strict=True):
            found = detail if isinstance(detail, dict) else {"reasoning": detail}
            turn.update({name: cell_text(found[name]) for name in ("reasoning", "finish_reason") if found.get(name)})
    return turns
