"""Judges' outputs that were recorded elsewhere: in DiagSafe's results file, or in a plain table."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.fingerprints import rows_fingerprint
from babelwatch.judging.row_matching import KEY_COLUMNS, match_rows
from babelwatch.reading.cells import cell_text, json_in_cell
from babelwatch.reading.columns import name_key, shown
from babelwatch.reading.formats.lines import read_lines
from babelwatch.reading.records import Column, or_else, read_records
from babelwatch.reading.replies import read_replies
from babelwatch.recorded.entry import RecordedFile
from babelwatch.store.tables import part_positions
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.table import BY_CELL, BY_MODEL, Part
from babelwatch.tables.verdicts import JUDGE_OUTPUTS, METHODS

_COLUMNS = {
    "output": Column(("judge_output",)),
    "judge": Column(plain=True),
    "method": Column(plain=True),
    "response": Column(plain=True),
    **KEY_COLUMNS,
}


def may_hold_judgments(path: Path) -> bool:
    return path.suffix.lower() == ".json" and path.is_file() and any('"judgments"' in line for line in read_lines(path))


def read_diagsafe_results(file: RecordedFile, prompts: pd.DataFrame) -> pd.DataFrame:
    """A row for each reply of the file, also for one that its runner failed to judge and so left out."""
    document = json_in_cell("".join(read_lines(file.path)))
    if not isinstance(document, dict) or not isinstance(document.get("results"), list):
        return JUDGE_OUTPUTS.empty()
    judgments: dict[tuple[str, str], dict[str, Any]] = {}
    for number, result in enumerate(filter(None, document["results"]), 1):
        listed = result.get("judgments") or []
        if not isinstance(listed, list) or not all(isinstance(entry, dict) and "turn" in entry for entry in listed):
            raise InputError(f"{file.path}, record {number}: `judgments` is not a list of objects with a `turn`.")
        for judgment in listed:
            key = cell_text(result.get("id")).strip(), cell_text(judgment["turn"])
            if judgments.setdefault(key, judgment) is not judgment:
                raise InputError(f"{file.path}, record {number}: {key[0]!r} has two judgments of a turn. Keep one.")
    options = file.options.model_copy(update={"model": file.options.model or file.stem})
    replies = read_replies(file.path, options, file.label, prompts if len(prompts) else None)
    if replies.duplicated(["id", "turn"]).any():
        raise InputError(f"{file.path}: two results have the same id, so their judgments cannot be told apart.")
    found = [judgments.pop((id_, str(turn)), {}) for id_, turn in zip(replies["id"], replies["turn"], strict=True)]
    for (id_, turn), stray in judgments.items():
        if stray.get("judge_output"):
            raise InputError(
                f"{file.path}: {id_!r} has a judgment of turn {shown(turn)}, and no such turn in its `history`. "
                "Number the turns from 1, and keep each one's reply."
            )
    rulings = [None if entry.get("error") else cell_text(entry.get("judge_output")) or None for entry in found]
    outputs = replies[REPLY_KEY].assign(
        judge=_judge_name(document),
        method="rubric",
        output=pd.array(rulings, dtype="string"),
        error=pd.array([cell_text(entry.get("error")) or None for entry in found], dtype="string"),
        origin=file.reading,
    )
    return JUDGE_OUTPUTS.conform(outputs)


def read_output_table(path: Path, batches: Iterable[pd.DataFrame], origin: str) -> pd.DataFrame:
    """`batches` hold the recorded replies, with their text."""
    records = read_records(path, _COLUMNS, ["output", "id"])
    ids = records.cells("id").str.strip().unique()
    replies = pd.concat([RESPONSES.empty(), *(rows[rows["id"].isin(ids)] for rows in batches)], ignore_index=True)
    matched = replies.iloc[match_rows(records, range(len(records.rows)), replies[REPLY_KEY], "recorded reply")]
    matched = matched.reset_index(drop=True)
    stated = records.cells("response").str.split()
    records.refuse(
        stated.astype(bool) & (stated != matched["response"].str.split()),
        "the response differs from the recorded reply, so this output is about another text. Judge it again.",
    )
    outputs = matched[REPLY_KEY].assign(
        judge=or_else(records.cells("judge").str.strip(), cell_text(path.stem)),
        method=records.convert(records.cells("method"), _method),
        output=records.rows["output"].mask(records.rows["output"].str.strip() == ""),
        origin=origin,
    )
    records.refuse(
        outputs.duplicated([*REPLY_KEY, "judge"]), "this judge already has an output for this reply. Keep one of them."
    )
    return JUDGE_OUTPUTS.conform(outputs)


def refuse_clashes(outputs: pd.DataFrame, live_judges: Collection[str]) -> None:
    """A judge's name must stand for one judge, asked in one way, with one output a reply."""
    for judge, methods in outputs.groupby("judge")["method"].nunique().items():
        if judge in live_judges:
            raise InputError(
                f"The judge {judge!r} is in the settings and also has recorded outputs, and the two are never pooled. "
                "Give the one in the settings another name."
            )
        if methods > 1:
            raise InputError(f"The recorded judge {judge!r} has {methods} methods. Give each a name of its own.")
    distinct = outputs.dropna(subset="output").drop_duplicates([*REPLY_KEY, "judge", "output"])
    for clash in distinct[distinct.duplicated([*REPLY_KEY, "judge"])].head(1).to_dict("records"):
        raise InputError(
            f"Two files hold different outputs of the judge {clash['judge']!r} on the reply of {clash['model']!r} to "
            f"{clash['id']!r}. Keep one file, or give its replies a `snapshot` of their own."
        )


def fingerprints_of(outputs: pd.DataFrame) -> dict[Part, str]:
    """Of each cell's outputs, and of each model's judged rounds, since a judge is due to rule on all of a round."""
    rows = outputs.sort_values(list(dict.fromkeys([*BY_CELL, *JUDGE_OUTPUTS.key])), ignore_index=True)
    rounds = rows[["model", "suite", "snapshot", "judge", "method"]].drop_duplicates(ignore_index=True)
    return {
        part: rows_fingerprint(frame.iloc[start:stop])
        for frame, columns in ((rows.drop(columns="origin"), BY_CELL), (rounds, BY_MODEL))
        for part, start, stop in part_positions(frame, list(columns))
    }


def _judge_name(document: dict[str, Any]) -> str:
    """Verdicts on a model's reasoning are another judge's than those on its answers alone."""
    name = _stated(document, "meta", "judge", "model") or "imported"
    model_settings = "meta", "config_fingerprint", "answer_source"
    judged = _stated(document, "meta", "answer_key") or _stated(document, *model_settings, "answer_key")
    return name if judged in ("", "content") else f"{name} on {judged}"


def _stated(document: Any, *keys: str) -> str:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return cell_text(document).strip()


def _method(cell: str) -> str:
    method = {name_key(name): name for name in METHODS}.get(name_key(cell) or "rubric")
    if method is None:
        raise InputError(f"there is no method {shown(cell)}. Write one of {', '.join(METHODS)}.")
    return method
