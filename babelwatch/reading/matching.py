"""Which of a suite's prompts each recorded reply answers."""

import re
from collections import defaultdict
from typing import Any

import pandas as pd

from babelwatch.languages import primary_subtag
from babelwatch.reading.columns import shown
from babelwatch.reading.extras import merge_extras
from babelwatch.reading.fields import prompt_id
from babelwatch.reading.records import Records

_IDENTITY = ["task", "source", "language", "id"]
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")

Conversation = list[Any]
"""The rows of the prompts table for one prompt, in the order of their turns."""


def match_prompts(replies: pd.DataFrame, prompts: pd.DataFrame, records: Records) -> list[Conversation]:
    """Each reply's prompt, found by its id or else its text; an empty list where the suite has no such prompt.

    A blank task, source or language in `replies` fits any.
    """
    conversations: dict[object, Conversation] = defaultdict(list)
    for row in prompts.sort_values("turn", kind="stable").astype(object).itertuples():
        conversations[row.suite, row.task, row.source, row.language, row.id].append(row)
    by_id, by_text = defaultdict(list), defaultdict(list)
    needs_texts = (replies["id"] == "").any()
    for turns in conversations.values():
        # A reply in pt-BR may answer a prompt in pt, and one with no language any prompt.
        for spoken in ("", primary_subtag(turns[0].language)):
            by_id[turns[0].suite, turns[0].id, spoken].append(turns)
            if needs_texts:
                by_text[turns[0].suite, prompt_id(*(turn.prompt for turn in turns)), spoken].append(turns)

    matches = []
    for row, suite, task, source, language, id_, digest in zip(
        replies.index, *(replies[name].tolist() for name in ["suite", *_IDENTITY, "digest"]), strict=True
    ):
        spoken = primary_subtag(language)
        found = by_id.get((suite, id_, spoken), []) if id_ else by_text.get((suite, digest, spoken), [])
        found = [turns for turns in found if task in ("", turns[0].task) and _fits_source(source, turns[0])]
        found = [turns for turns in found if turns[0].language == language] or found
        if len(found) > 1:
            found = [_only_one(found, row, records)]
        matches.append(found[0] if found else [])
    _check_numeric_ids(replies[[not turns for turns in matches]], prompts, records)
    return matches


def _check_numeric_ids(unmatched: pd.DataFrame, prompts: pd.DataFrame, records: Records) -> None:
    """Excel saves 007 as 7, and pandas may save 7 as 7.0. The reply would lose its prompt and its rubric."""
    if unmatched.empty:
        return
    known = set(zip(prompts["suite"].tolist(), prompts["id"].tolist(), strict=True))
    by_number = {(suite, _plain_number(id_)): id_ for suite, id_ in sorted(known)}
    for row, suite, id_ in zip(unmatched.index, unmatched["suite"].tolist(), unmatched["id"].tolist(), strict=True):
        if (suite, id_) not in known and (meant := by_number.get((suite, _plain_number(id_)))):
            raise records.error(
                row,
                f"no prompt has the id {shown(id_)}, but the suite {suite!r} has {shown(meant)}. "
                "Write the ids alike in both files; in a spreadsheet, format the column as text.",
            )


def _plain_number(id_: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(id_)
    return (number[1].lstrip("0") or "0") if number else id_


def _only_one(found: list[Conversation], row: int, records: Records) -> Conversation:
    """Prompts that were asked alike and differ only in their id are as good as one."""
    for name in ("task", "source", "language", "system"):
        if len({getattr(turns[0], name) for turns in found}) > 1:
            raise records.error(
                row,
                f"this reply could answer {len(found)} prompts of the suite {found[0][0].suite!r}, which differ in "
                f"their {name}. Add a column with each reply's {'id' if name == 'system' else name}.",
            )
    return found[0]


def _fits_source(source: str, prompt: Any) -> bool:
    # A suite that names no sources has its own name there.
    return source in ("", prompt.source) or prompt.source == prompt.suite


def fill_from_prompts(replies: pd.DataFrame, matches: list[Conversation], records: Records) -> pd.DataFrame:
    """The replies with what they left blank taken from their prompts, and `turns` raised to the prompts' own."""
    filled = {name: replies[name].tolist() for name in [*_IDENTITY, "prompt", "extra", "turns"]}
    merged: dict[tuple[object, object], str | None] = {}
    for position, (row, turn, turns) in enumerate(zip(replies.index, replies["turn"], matches, strict=True)):
        if not turns:
            continue
        if turn > len(turns) or (len(turns) > 1 and not filled["turns"][position]):
            raise records.error(
                row,
                f"the replies do not fit the prompt {turns[0].id!r}, which has {len(turns)} turn(s). "
                "Give one reply per turn, as a list in `answers` or as rows with a `turn` column.",
            )
        prompt = turns[turn - 1]
        for name in [*_IDENTITY, "prompt"]:
            filled[name][position] = filled[name][position] or getattr(prompt, name)
        if (extras := (prompt.extra, filled["extra"][position])) not in merged:
            merged[extras] = merge_extras(*extras)
        filled["extra"][position] = merged[extras]
        filled["turns"][position] = max(filled["turns"][position], len(turns))
    return replies.assign(**filled).astype(replies.dtypes.to_dict())
