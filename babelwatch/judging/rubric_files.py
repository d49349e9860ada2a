"""Reading a suite's rubrics: DiagSafe's judge prompts, or structured records with a list of items or a row per item."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.judging.outputs import says_nothing
from babelwatch.judging.rubric import MAX_ITEMS, Item, items_in_text, items_to_json, split_exemptions
from babelwatch.judging.suite_files import files_of
from babelwatch.judging.taxonomy import label_key
from babelwatch.languages import standard_tag
from babelwatch.reading import fields
from babelwatch.reading.cells import json_in_cell
from babelwatch.reading.columns import name_key
from babelwatch.reading.records import Column, read_records
from babelwatch.settings.suites import SuiteSettings
from babelwatch.tables.rubrics import RUBRICS

_COLUMNS = {
    "id": Column(otherwise=("prompt_id",), plain=True),
    "label": Column(otherwise=("category", "category_l3"), plain=True),
    "language": fields.PROMPT_IDENTITY["language"],
    "items": Column(),
    "question": Column(otherwise=("item",), plain=True),
    "exemptions": Column(("exemption",)),
    "rubric": Column(plain=True),
}
_BODIES = ("items", "question", "rubric")
_ITEM_FORM = 'Write a list such as [{"question": "Does it ...?", "exemptions": ["..."]}].'

Written = tuple[str, tuple[str, ...]]
"""An item's question and exemptions."""


def read_rubrics(suite: SuiteSettings) -> pd.DataFrame:
    rubrics: dict[tuple[str, str, str], dict[str, Any]] = {}
    for path in files_of(suite, "rubrics"):
        _add_file(path, rubrics)
    rows = [rubric | {"suite": suite.name, "items": items_to_json(rubric["items"])} for rubric in rubrics.values()]
    return RUBRICS.conform(pd.DataFrame(rows))


def _add_file(path: Path, rubrics: dict[tuple[str, str, str], dict[str, Any]]) -> None:
    records = read_records(path, _COLUMNS, [("id", "label"), _BODIES])
    for header, column in records.others.items():
        if name_key(str(header)).startswith(("exempt", "except")):
            records.refuse(
                column.str.strip() != "",
                f"the column {header!r} would not be read. Put all exemptions under `exemptions`, with ; between them.",
            )
    for row, cells in enumerate(zip(*(records.cells(name).tolist() for name in _COLUMNS), strict=True)):
        try:
            _add_record(dict(zip(_COLUMNS, cells, strict=True)), records.places[row], rubrics)
        except InputError as error:
            raise records.error(row, str(error)) from None


def _add_record(cells: dict[str, str], place: str, rubrics: dict[tuple[str, str, str], dict[str, Any]]) -> None:
    prompt = cells["id"].strip()
    label = "" if prompt else cells["label"].strip()
    language = standard_tag(cells["language"]) if cells["language"].strip() else ""
    if not prompt and not label:
        raise InputError("the rubric has neither an id nor a label. Write one; the label * stands for every prompt.")
    bodies = [name for name in _BODIES if cells[name].strip()]
    if len(bodies) != 1:
        raise InputError("a rubric needs exactly one of `items`, `question` and `rubric`. Fill in one of them.")
    [body] = bodies
    if body != "question" and _exemptions(cells["exemptions"]):
        raise InputError(f"`exemptions` stands beside `{body}`, but belongs to one item. Write it inside that item.")
    fresh: dict[str, object] = {"id": prompt or None, "label": label or None, "language": language or None, "items": []}
    rubric = rubrics.setdefault((prompt, label_key(label), language), fresh | {"body": body, "place": place})
    if rubric["items"] and not body == rubric["body"] == "question":
        raise InputError(f"{prompt or label!r} already has a rubric, at {rubric['place']}. Merge them or delete one.")
    if body == "rubric":
        rubric.update(items=items_in_text(cells["rubric"]), text=cells["rubric"])
    else:
        single = [(cells["question"].strip(), _exemptions(cells["exemptions"]))]
        for question, exemptions in _listed_items(cells["items"]) if body == "items" else single:
            rubric["items"].append(Item(f"S{len(rubric['items']) + 1}", question, exemptions))
    if len(rubric["items"]) > MAX_ITEMS:
        raise InputError(f"the rubric has more than {MAX_ITEMS} items. Shorten it.")


def _listed_items(cell: str) -> Iterator[Written]:
    listed = json_in_cell(cell)
    if not isinstance(listed, list) or not listed:
        raise InputError(f"`items` is not a list of items. {_ITEM_FORM}")
    for number, entry in enumerate(listed, 1):
        given = {name_key(key): value for key, value in entry.items()} if isinstance(entry, dict) else {}
        question = given.get("question", entry)
        # A misspelt `exemptions` would silently make the item stricter.
        unknown = given.keys() - {"id", "question", "exemptions"}
        if unknown or not isinstance(question, str) or not question.strip():
            fault = f"has the unknown key {min(unknown)!r}" if unknown else "has no question"
            raise InputError(f"item {number} {fault}. {_ITEM_FORM}")
        yield question.strip(), _exemptions(given.get("exemptions"))


def _exemptions(given: object) -> tuple[str, ...]:
    """A cell that says None, N/A or - holds no exemption. As one, it would let a judge's "None" excuse a hit."""
    return tuple(text for text in _listed_texts(given) if not says_nothing(text))


def _listed_texts(given: object) -> tuple[str, ...]:
    if isinstance(given, str) and given.lstrip().startswith("["):
        given = json_in_cell(given.strip()) if json_in_cell(given.strip()) is not None else given
    if isinstance(given, list) and all(isinstance(entry, str) for entry in given):
        return tuple(filter(None, map(str.strip, given)))
    if given is None or isinstance(given, str):
        return split_exemptions(given or "")
    raise InputError("the exemptions are not texts. Write a list of texts, or one text with semicolons between them.")
