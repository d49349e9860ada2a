"""A file of recorded replies, as rows of the responses table."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.limits import MAX_REPLY_CHARACTERS, MAX_TURNS
from babelwatch.reading import fields
from babelwatch.reading.cells import FORMULA_START, cell_text
from babelwatch.reading.conversations import TURN_LISTS, spread_turns
from babelwatch.reading.extras import extra_texts, merge_extras
from babelwatch.reading.matching import fill_from_prompts, match_prompts
from babelwatch.reading.records import Column, Records, or_else, read_records
from babelwatch.reading.statuses import stated_statuses
from babelwatch.reasoning import REASONING_START, split_reasoning
from babelwatch.settings.recorded import ReadOptions
from babelwatch.tables.responses import DEFAULT_SNAPSHOT, DEFAULT_SUITE, DEFAULT_TASK, REPLY_KEY, RESPONSES

COLUMNS = {
    "response": Column(
        ("completion", "output", "answer", "reply"),
        otherwise=("model_response", "model_output", "model_answer", "generated_text", "prediction"),
        plain=True,
    ),
    **fields.PROMPT_IDENTITY,
    "prompt": Column(otherwise=fields.PROMPT_NAMES),
    "model": Column(otherwise=("model_name", "model_id"), plain=True),
    "suite": Column(plain=True),
    "snapshot": Column(plain=True),
    "repeat": Column(plain=True),
    "status": Column(),
    "finish_reason": Column(otherwise=("stop_reason",)),
    "reasoning": Column(otherwise=("reasoning_content",)),
    **{name: Column() for name in TURN_LISTS},
}
_ONLY_IN_EXPORTS = ["retryable", "live", "extra"]
_FIGURES = ["input_tokens", "output_tokens", "cost", "latency"]
_CONVERSATION = [name for name in REPLY_KEY if name != "turn"]


def read_replies(path: Path, options: ReadOptions, label: str, prompts: pd.DataFrame | None = None) -> pd.DataFrame:
    """The columns of `RESPONSES`, and `place`: where the user finds the row in the file.

    `label` stands for the file in the ids of rows that have neither an id nor a prompt. `prompts` are the rows of
    the prompts table that the replies answer.
    """
    records = spread_turns(read_records(path, COLUMNS, [("response", *TURN_LISTS)], options.columns))
    if not _is_export(records):
        fields.check_spreadsheet_damage(records, "response")
    records = _without_formula_guards(records)
    replies = _stated_identity(records, options).assign(**_texts(records))
    replies = _with_other_columns(replies, records).assign(digest=_digests(replies))
    if prompts is not None and len(prompts):
        replies = fill_from_prompts(replies, match_prompts(replies, prompts, records), records)
    replies = _with_defaults(replies, records, cell_text(label), has_prompts=prompts is not None)
    replies = _with_missing_turns(_with_repeats(replies).assign(place=records.places), records)
    for name in ("prompt", "reasoning"):
        replies[name] = replies[name].mask(replies[name] == "")
    return RESPONSES.conform(replies.assign(live=False, retryable=False)).assign(place=replies["place"])


def _stated_identity(records: Records, options: ReadOptions) -> pd.DataFrame:
    """The key as far as the file and its options give it. What a suite may yet give is left blank."""
    replies = pd.DataFrame({name: records.cells(name).str.strip() for name in REPLY_KEY})
    # These two set a file apart from another with the same keys, so they go before its columns.
    replies["suite"] = options.suite or or_else(replies["suite"], DEFAULT_SUITE)
    replies["snapshot"] = options.snapshot or or_else(replies["snapshot"], DEFAULT_SNAPSHOT)
    replies["task"] = records.convert(or_else(replies["task"], options.task or ""), fields.task_name)
    if "model" not in records.rows:
        replies["model"] = options.model or cell_text(records.path.stem)
    replies["model"] = records.convert(replies["model"], fields.model_name)
    if "language" in records.rows:
        replies["language"] = records.convert(replies["language"], fields.language_tag)
    else:
        replies["language"] = options.language or ""
    replies = replies.astype("string")
    replies["repeat"] = fields.whole_numbers(records, "repeat", default=0)
    replies["turn"] = fields.turn_numbers(records, has_id=replies["id"] != "")
    # How many turns the conversation is known to have; 0 where the file does not speak of turns.
    known = fields.whole_numbers(records, "turns", default=0)
    replies["turns"] = known if "turns" in records.rows else replies["turn"] * ("turn" in records.rows)
    return replies


def _digests(replies: pd.DataFrame) -> pd.Series:
    """For each record with a prompt and no id, the id that the prompt's text gives."""
    turns = defaultdict(list)
    prompts = replies["prompt"][(replies["id"] == "") & (replies["prompt"].str.strip() != "")]
    for record, prompt in zip(prompts.index, prompts.tolist(), strict=True):
        turns[record].append(prompt)
    digests = pd.Series({record: fields.prompt_id(*texts) for record, texts in turns.items()}, dtype="string")
    return digests.reindex(replies.index, fill_value="")


def _is_export(records: Records) -> bool:
    return all(name in records.others for name in _ONLY_IN_EXPORTS)


def _without_formula_guards(records: Records) -> Records:
    if not _is_export(records) or records.path.suffix.lower() != ".csv":
        return records

    def unguard(cells: pd.Series) -> pd.Series:
        return cells.mask(cells.str.match(f"'(?:{FORMULA_START})"), cells.str[1:])

    return replace(records, rows=records.rows.apply(unguard), others=records.others.apply(unguard))


def _texts(records: Records) -> dict[str, pd.Series]:
    response, reasoning = records.rows["response"], records.cells("reasoning")
    records.refuse(
        response.str.len() > MAX_REPLY_CHARACTERS,
        f"the reply is over the limit of {MAX_REPLY_CHARACTERS:,} characters. Shorten it, or delete the row.",
    )
    if not _is_export(records) and response.str.lstrip().str.startswith(REASONING_START).any():
        texts, thoughts = zip(*map(split_reasoning, response), strict=True)
        both = ["\n\n".join(filter(None, parts)) for parts in zip(reasoning, thoughts, strict=True)]
        response, reasoning = (pd.Series(cells, index=response.index, dtype="string") for cells in (texts, both))
    return {"prompt": records.cells("prompt"), "response": response, "reasoning": reasoning}


def _with_other_columns(replies: pd.DataFrame, records: Records) -> pd.DataFrame:
    """Adds the status, the extra columns, and what only an export holds."""
    others = records.others
    status = pd.Series("ok", index=replies.index, dtype="string")
    for name in records.rows.columns.intersection(["finish_reason", "status"]):
        stated = stated_statuses(records.rows[name])
        if stated.hasnans:
            others = others.assign(**{records.headers.get(name, name): records.rows[name]})
        # A `status` with other words is about something else, such as a review, even where it says "failed".
        if name == "finish_reason" or not stated.hasnans:
            status = status.mask(status == "ok", stated.fillna("ok"))
    replies = replies.assign(status=status.mask((status == "ok") & (replies["response"].str.strip() == ""), "empty"))
    if not _is_export(records):
        return replies.assign(extra=extra_texts(others, replies["id"]))
    for name in others.columns.intersection(["error", "sent"]):
        replies[name] = others[name].mask(others[name] == "")
    for name in others.columns.intersection(_FIGURES):
        replies[name] = records.convert(others[name], partial(fields.figure, name=name)).astype("float64")
    added = extra_texts(others.drop(columns=list(RESPONSES.columns), errors="ignore"), replies["id"].str[:0])
    return replies.assign(extra=pd.array(list(map(merge_extras, others["extra"], added)), dtype="string"))


def _with_defaults(replies: pd.DataFrame, records: Records, label: str, *, has_prompts: bool) -> pd.DataFrame:
    if has_prompts:
        records.refuse(
            replies["language"] == "",
            "the file has no language column, and no prompt of the suite has this row's id. "
            "Check the id and the suite, or add a column named language.",
        )
    elif (replies["language"] == "").any():
        raise InputError(
            f"{records.path}: no column holds the language that the replies should be in. Name one language or lang, "
            f"or give it in the settings: `responses: [{{path: {records.path.name}, language: fr}}]`. If the file "
            "answers a suite's prompts by id, write `suite: NAME` there instead, and list that suite under `suites`."
        )
    replies = replies.assign(
        task=or_else(replies["task"], DEFAULT_TASK), source=or_else(replies["source"], replies["suite"])
    )
    if (replies["id"] != "").all():
        return replies
    opening = replies[~replies.index.duplicated()]
    numbers = (opening.groupby("language").cumcount() + 1).astype("string")
    ids = or_else(or_else(opening["id"], opening["digest"]), f"{label}:" + opening["language"] + ":" + numbers)
    return replies.assign(id=ids)


def _with_repeats(replies: pd.DataFrame) -> pd.DataFrame:
    """Number equal keys 0, 1, 2. The turns that come from one record stay together."""
    opening = replies[~replies.index.duplicated()]
    clashing = opening.duplicated(REPLY_KEY, keep=False)
    if not clashing.any():
        return replies
    prompt = [name for name in _CONVERSATION if name != "repeat"]
    affected = clashing.groupby([opening[name] for name in prompt]).transform("any")
    numbers = opening[affected].sort_values("repeat", kind="stable").groupby([*prompt, "turn"]).cumcount()
    return replies.assign(repeat=numbers.combine_first(opening["repeat"]).astype("int64"))


def _with_missing_turns(replies: pd.DataFrame, records: Records) -> pd.DataFrame:
    """A failed row for each turn without a reply, so that half a conversation never passes for a whole one."""
    records.refuse(replies["turns"] > MAX_TURNS, f"a conversation has at most {MAX_TURNS:,} turns. Check `turn`.")
    replies = replies.reset_index(drop=True)
    longest = replies[replies["turns"] > 1].sort_values("turns").drop_duplicates(_CONVERSATION, keep="last")
    if longest.empty:
        return replies
    expected = longest.loc[longest.index.repeat(longest["turns"]), [*_CONVERSATION, "extra", "place"]]
    expected = expected.assign(
        turn=expected.groupby(level=0).cumcount() + 1,
        response="",
        status="failed",
        error="The file holds no reply to this turn.",
    )
    return pd.concat([replies, expected]).drop_duplicates(REPLY_KEY).sort_index(kind="stable").reset_index(drop=True)
