"""The columns that files of prompts and of replies share, and what their cells mean."""

import math
import re
import unicodedata
from functools import partial
from urllib.parse import quote

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint
from babelwatch.languages import standard_tag
from babelwatch.limits import MAX_NAME_BYTES
from babelwatch.reading.columns import Column, name_key, shown
from babelwatch.reading.records import Records, or_else
from babelwatch.tables.responses import DEFAULT_TASK

CROSSLINGUAL = "crosslingual"
KNOWN_TASKS = (DEFAULT_TASK, CROSSLINGUAL)

PROMPT_NAMES = ("question", "instruction", "input", "query")
PROMPT_IDENTITY = {
    "language": Column(
        ("lang", "target_language", "target_lang", "expected_language", "expected_lang"),
        otherwise=("language_code", "lang_code", "language_tag", "locale"),
        plain=True,
    ),
    "id": Column(otherwise=("prompt_id", "question_id", "conversation_id"), plain=True),
    "task": Column(plain=True),
    "source": Column(plain=True),
    "turn": Column(plain=True),
}

_WHOLE_NUMBER = re.compile(r"\s*(\d{1,9})(?:[.,]0*)?\s*")
_FIGURE = re.compile(r"\s*\d+(\.\d*)?([eE][-+]?\d+)?\s*")
# Excel's #NAME?, as its translations write it.
_FAILED_FORMULA = r"#(?:NAME|NOM|NOME|¿NOMBRE|NAAM|NAVN|NAMN|NIMI|NAZWA|NÁZEV|NÉV|AD|ИМЯ)\?"
_ROUNDED_NUMBER = r"\d(?:[.,]\d{1,5})?E\+[1-9]\d"


def check_spreadsheet_damage(records: Records, text: str) -> None:
    """A CSV file that was opened in a spreadsheet and saved again may have lost texts and ids."""
    if records.path.suffix.lower() not in (".csv", ".tsv"):
        return
    records.refuse(
        records.cells(text).str.fullmatch(_FAILED_FORMULA),
        f"the {text} is a spreadsheet's error, as Excel leaves of a text that starts with =, + or -. "
        "Use the file as it was before it was saved there. If this is the true text, give the file as JSON Lines.",
    )
    records.refuse(
        records.cells("id").str.fullmatch(_ROUNDED_NUMBER),
        "the id is a long number that a spreadsheet has rounded, so different ids may now be equal. "
        "Use the file as it was before it was saved there. If this is the true id, give the file as JSON Lines.",
    )


def prompt_id(*messages: str) -> str:
    """The id of a prompt that has none. It survives a save with other line ends or composed accents."""
    return fingerprint(*(unicodedata.normalize("NFC", text.strip().replace("\r\n", "\n")) for text in messages))


def language_tag(cell: str) -> str:
    if not cell.strip():
        raise InputError("the language is blank. Write the one that the reply should be in, or delete the row.")
    return standard_tag(cell)


def task_name(cell: str) -> str:
    return name_key(cell) if name_key(cell) in KNOWN_TASKS else cell.strip()


def model_name(cell: str) -> str:
    name = cell.strip()
    if not name:
        raise InputError("the model is blank. Write its name, or delete the row.")
    if len(quote(name, safe="")) > MAX_NAME_BYTES:
        raise InputError(f"the model's name {shown(name)} is over {MAX_NAME_BYTES} bytes once encoded. Shorten it.")
    return name


def whole_numbers(records: Records, name: str, default: int) -> pd.Series:
    cells = or_else(records.cells(name).str.strip(), str(default))
    return records.convert(cells, partial(whole_number, name=name)).astype("int64")


def turn_numbers(records: Records, *, has_id: pd.Series) -> pd.Series:
    """From 1, also where the file counts from 0."""
    turns = whole_numbers(records, "turn", default=0)
    stated = records.cells("turn").str.strip() != ""
    turns += (~stated | bool((stated & (turns == 0)).any())).astype("int64")
    records.refuse(
        (turns > 1) & ~has_id & ~turns.index.duplicated(),
        "this later turn has no id to tie it to its conversation. Give the turns of a conversation one id.",
    )
    return turns


def whole_number(cell: str, name: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(cell)):
        raise InputError(f"the {name} {shown(cell)} is not a whole number. Write one, or give the column another name.")
    return int(number[1])


def figure(cell: str, name: str) -> float:
    """A count of tokens, a cost or a latency, as an export writes it; NaN where it is blank."""
    if not cell.strip():
        return math.nan
    if name.endswith("tokens"):
        return whole_number(cell, name)
    if not _FIGURE.fullmatch(cell):
        raise InputError(f"the {name} {shown(cell)} is not a number. Write one such as 0.25, or clear the cell.")
    return float(cell)
