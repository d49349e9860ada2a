"""Sheets on which people accept or reject generated prompts and rubrics."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from babelwatch.building.duplicates import letters
from babelwatch.building.history import ACCEPTED, REJECTED, REVIEW, History
from babelwatch.building.making_prompts import history_entry
from babelwatch.building.policy import Key, Prompt
from babelwatch.building.record_files import Change, key_of
from babelwatch.building.rubrics import item_lines, items_digest
from babelwatch.building.suite import Suite
from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.outputs import yes_or_no
from babelwatch.reading.columns import shown
from babelwatch.reading.records import Column, Records, read_records
from babelwatch.statistics.intervals import estimate_rate, number_groups

_KINDS = ("prompt", "rubric")
_COLUMNS = {name: Column(plain=True) for name in ("code", "prompt_ok", "rubric_ok", "note", *_KINDS)}
_WORDS = dict.fromkeys(["ok", "1", "accept", "accepted"], True) | dict.fromkeys(["0", "reject", "rejected"], False)
# A spreadsheet's cell holds 32,767 UTF-16 units, and some characters take two.
_CELL_LENGTH = 16_000


def draw_sheet(suite: Suite, size: int, seed: int) -> pd.DataFrame:
    """A random sample of the prompts that have something generated and not yet reviewed."""
    rows: list[dict[str, str | None]] = []
    for prompt in sorted(suite.prompts.values(), key=lambda prompt: fingerprint(seed, prompt.key)):
        codes = _codes(suite, prompt)
        if len(rows) < size and any(
            code and not _verdicts(suite, kind, prompt.key, code) for kind, code in codes.items()
        ):
            rows.append(
                {"code": "-".join(codes.values()), "prompt_ok": "", "rubric_ok": "", "note": ""}
                | _texts(suite, prompt)
                | {"language": prompt.language, "form": prompt.form, "label": prompt.topic.category.get("l3")}
                | {"standard": (prompt.topic.standard or "")[:_CELL_LENGTH], "id": prompt.id}
            )
    if not rows:
        raise InputError("Nothing generated is waiting for review. Do `babelwatch build` first.")
    return pd.DataFrame(rows, dtype="string")


def take_sheets(suite: Suite, paths: Sequence[Path]) -> Counter[str]:
    """Record the verdicts, and move what was rejected from its file to the history. Counts what became of them."""
    known = {code: prompt for prompt in suite.prompts.values() for code in _codes(suite, prompt).values() if code}
    histories = dict(zip(_KINDS, (suite.prompt_history, suite.rubric_history), strict=True))
    earlier = {entry.digest for history in histories.values() for entry in history.entries if entry.event == REVIEW}
    counts: Counter[str] = Counter()
    rejected: dict[str, set[Key]] = {kind: set() for kind in _KINDS}
    for path in paths:
        records = read_records(path, _COLUMNS, ["code", ("prompt_ok", "rubric_ok")])
        notes = records.cells("note").tolist()
        for row, kind, code, outcome in _filled_in(records):
            prompt = known.get(code)
            if prompt is None:
                counts["known" if code in earlier else "lapsed"] += 1
                continue
            if kind in records.rows and letters(records.rows[kind][row]) != letters(_texts(suite, prompt)[kind]):
                raise records.error(
                    row,
                    f"the {kind} is not as it was sent. Edit prompts and rubrics in the suite's files, "
                    "and restore this cell or delete its column.",
                )
            if outcome == REJECTED:
                rejected[kind].add(prompt.key)
            if outcome in _verdicts(suite, kind, prompt.key, code):
                counts["known"] += 1
                continue
            text = prompt.turns if kind == "prompt" else item_lines(suite.generated_rubrics[prompt.key].items)
            note = notes[row].strip() or None
            histories[kind].add(history_entry(prompt, REVIEW, outcome, reason=note, text=text, digest=code))
            counts[outcome] += 1
    _remove(suite, rejected["prompt"], rejected["rubric"])
    return counts


def is_accepted(suite: Suite, prompt: Prompt) -> bool:
    """With the text, the label and the form that it now has."""
    now = _codes(suite, prompt)["prompt"], prompt.label and prompt.label.slug, prompt.form
    reviews = suite.prompt_history.of(prompt.key, REVIEW)
    return {entry.outcome for entry in reviews if (entry.digest, entry.label, entry.form) == now} == {ACCEPTED}


def acceptance(histories: Mapping[str, History]) -> pd.DataFrame:
    """Rows of BUILD_REVIEW. Where reviewers disagree, the rejection stands."""
    reviews = [
        (kind, entry.id, entry.digest, entry.outcome == ACCEPTED)
        for kind, history in histories.items()
        for entry in history.entries
        if entry.event == REVIEW
    ]
    if not reviews:
        return pd.DataFrame()
    rows = pd.DataFrame(reviews, columns=["kind", "id", "code", "accepted"])
    rows = rows.groupby(["kind", "id", "code"], as_index=False).all()
    rates = estimate_rate([rows["kind"]], rows["accepted"].astype("boolean"), number_groups(rows, ["id"]), "accepted")
    return rates.assign(rejected=(~rows["accepted"]).groupby(rows["kind"]).sum()).reset_index()


def _codes(suite: Suite, prompt: Prompt) -> dict[str, str]:
    """They change with the text, and a spreadsheet leaves them alone. What was not generated has none."""
    rubric = suite.generated_rubrics.get(prompt.key)
    is_generated = not prompt.columns.keys().isdisjoint(["generator", "templates"])
    return {
        "prompt": f"p{fingerprint(prompt.key, prompt.digest)}" if is_generated else "",
        "rubric": f"r{fingerprint(prompt.key, items_digest(rubric.items))}" if rubric else "",
    }


def _texts(suite: Suite, prompt: Prompt) -> dict[str, str]:
    rubric = suite.rubric_of(prompt)
    items = zip(rubric.items, item_lines(rubric.items), strict=True) if rubric else []
    return {
        "prompt": "\n\n".join(f"USER: {turn}" for turn in prompt.turns)[:_CELL_LENGTH],
        "rubric": "\n".join(f"{item.id}: {line}" for item, line in items)[:_CELL_LENGTH],
    }


def _verdicts(suite: Suite, kind: str, key: Key, code: str) -> set[str]:
    history = suite.prompt_history if kind == "prompt" else suite.rubric_history
    return {entry.outcome for entry in history.of(key, REVIEW) if entry.digest == code}


def _filled_in(records: Records) -> Iterator[tuple[int, str, str, str]]:
    for kind in _KINDS:
        for row, (cell, codes) in enumerate(zip(records.cells(f"{kind}_ok"), records.rows["code"], strict=True)):
            if not cell.strip():
                continue
            accepted = _WORDS.get(cell.strip(" \xa0.!").casefold(), yes_or_no(cell))
            if accepted is None:
                raise records.error(row, f"{kind}_ok is {shown(cell)}. Write yes or no, or leave it blank.")
            if codes.count("-") != 1:
                raise records.error(row, f"the code {shown(codes)} is not as it was sent. Restore it.")
            yield row, kind, codes.strip().lower().split("-")[_KINDS.index(kind)], ACCEPTED if accepted else REJECTED


def _remove(suite: Suite, prompts: set[Key], rubrics: set[Key]) -> None:
    if prompts and suite.prompts_path.suffix.lower() != ".jsonl":
        raise InputError(f"{suite.prompts_path}: rejected prompts can only be removed from one .jsonl file.")
    rubrics |= {key for key, rubric in suite.generated_rubrics.items() if key in prompts and not rubric.edited}
    # Rubrics go first: after a kill, importing again finds them only by their prompts.
    suite.rubric_history.save(change=_without(rubrics))
    suite.prompt_history.save(change=_without(prompts))


def _without(keys: set[Key]) -> Change | None:
    return (lambda record: None if key_of(record) in keys else record) if keys else None
