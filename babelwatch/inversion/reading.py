"""Inversion results: a user's inverted texts, or the language shares that the paper's authors published (MTEI)."""

import ast
import glob
import re
from functools import lru_cache
from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.languages import standard_tag
from babelwatch.limits import MAX_REPLY_CHARACTERS
from babelwatch.reading.columns import shown
from babelwatch.reading.fields import check_spreadsheet_damage
from babelwatch.reading.records import Column, Records, or_else, read_records
from babelwatch.settings.typology import InversionFiles, InversionSettings
from babelwatch.tables.matrices import REPLIES
from babelwatch.typology.cells import number_in_cell
from babelwatch.typology.codes import detector_languages, label_of
from babelwatch.typology.versions import content_version

_COLUMNS = {
    "model": Column(plain=True),
    "train_languages": Column(["train_language", "train_langs", "training", "training_languages", "train"]),
    "eval_language": Column(["eval_lang", "eval"], otherwise=["language", "lang"], plain=True),
    "step": Column(plain=True),
    "text": Column(otherwise=["inverted", "inverted_text", "prediction", "pred", "output"], plain=True),
    "original": Column(["original_text", "reference"], plain=True),
    "cosine": Column(["emb_cos_sim", "cos_sim", "embedding_cosine", "cosine_similarity"], plain=True),
    "pred_langs": Column(),
}
_REQUIRED: list[str | tuple[str, ...]] = ["train_languages", "eval_language", ("text", "pred_langs")]
_MTEI_NAME = re.compile(r"(line|word)_level(?:_(mono|multi))?", re.IGNORECASE)
_BETWEEN_LANGUAGES = re.compile(r"""[\[\]'",;+|/&]| and """)
_ORIGINALS_STEP = "labels"
# Embeddings in half precision can give a cosine a little above 1.
_COSINE_SLACK = 0.01


def result_files(settings: InversionSettings) -> list[InversionFiles]:
    """An entry per file. One that is given twice, or copied, counts once in its experiment."""
    files: dict[tuple[str | None, str], InversionFiles] = {}
    for entry in settings.results:
        paths = sorted(entry.path.parent.glob(glob.escape(entry.path.name).replace("[*]", "*")))
        if not paths or not all(path.is_file() for path in paths):
            raise InputError(f"inversion results: there is no file {entry.path}. Check the path.")
        for path in paths:
            files.setdefault((entry.experiment, content_version(path)), entry.model_copy(update={"path": path}))
    return list(files.values())


def read_results(file: InversionFiles) -> pd.DataFrame:
    """A row per result, with languages as written. A file of shares has `level` and `shares`, any other `text`."""
    return _read(file.path, file.experiment, tuple(file.columns.items()), content_version(file.path))


# A run reads a new file to check it, and then again to score it.
@lru_cache(maxsize=16)
def _read(path: Path, experiment: str | None, columns: tuple[tuple[str, str], ...], version: str) -> pd.DataFrame:
    if experiment == REPLIES:
        raise InputError(f"inversion results: {REPLIES!r} stands for chat replies. Name the experiment otherwise.")
    records = read_records(path, _COLUMNS, _REQUIRED, dict(columns))
    results = pd.DataFrame(
        {
            "place": f"{path}, " + records.places,
            "model": or_else(records.cells("model").str.strip(), path.stem),
            "train": records.convert(records.cells("train_languages").astype(object), _languages),
            "eval": records.convert(records.cells("eval_language"), _language),
            "step": or_else(records.cells("step").str.strip(), "final"),
            "cosine": records.convert(records.cells("cosine"), _cosine).astype(float),
        }
    )
    if "text" in records.rows:
        check_spreadsheet_damage(records, "text")
        return results.assign(experiment=experiment or "texts", **_texts(records))
    named = _MTEI_NAME.search(path.name)
    if named is None:
        raise InputError(f"{path}: what its shares count is unclear. Put line_level or word_level in the file's name.")
    results = results.assign(
        experiment=experiment or "-".join(filter(None, ["mtei", named[2]])).lower(),
        level=named[1].lower(),
        shares=pd.Series([_shares(records, row) for row in records.rows.index]),
    )
    return results[results["step"].str.lower() != _ORIGINALS_STEP]


def _texts(records: Records) -> dict[str, pd.Series]:
    texts = {name: records.cells(name) for name in ("text", "original")}
    for name, cells in texts.items():
        too_long = cells.str.len() > MAX_REPLY_CHARACTERS
        records.refuse(too_long, f"the {name} has over {MAX_REPLY_CHARACTERS:,} characters. Shorten or split it.")
    return {"text": texts["text"], "original": texts["original"].where(texts["original"].str.strip() != "")}


def _language(cell: str) -> str:
    if not cell.strip():
        raise InputError("a language is missing. Fill it in, or delete the row.")
    standard_tag(cell)
    return cell.strip()


def _languages(cell: str) -> tuple[str, ...]:
    """A Python or JSON list, or languages with commas, semicolons, pluses or spaces between them."""
    listed = [name for part in _BETWEEN_LANGUAGES.split(cell) if (name := part.strip())] or [""]
    _refuse_joined_codes(" ".join(listed).split())
    try:
        return tuple(map(_language, listed))
    except InputError:
        # A space may also be part of a name, as in Scottish Gaelic.
        return tuple(_language(word) for name in listed for word in name.split() or [""])


def _refuse_joined_codes(names: list[str]) -> None:
    """Read as a tag, de-ru is German in Russia, and Russian would count as confusion."""
    for name in names:
        codes = re.split("[-_]", name)
        is_cased_like_a_tag = not (name.islower() or name.isupper())
        if len(set(codes)) > 1 and not is_cased_like_a_tag and all(map(_is_detected, codes)):
            raise InputError(
                f"{shown(name)} may be one language or several. "
                f"Write {'+'.join(codes)} for several, or a region in capitals, as in pt-BR."
            )


def _is_detected(code: str) -> bool:
    try:
        return len(code) <= 3 and label_of(code) in detector_languages()
    except InputError:
        return False


def _cosine(cell: str) -> float:
    cosine = number_in_cell(cell)
    if abs(cosine) > 1 + _COSINE_SLACK:
        raise InputError(f"the cosine {shown(cell)} is not between -1 and 1. Mend it, or leave the cell empty.")
    return min(max(cosine, -1), 1)


def _shares(records: Records, row: int) -> dict[str, float]:
    cell = records.rows["pred_langs"][row]
    try:
        shares = {_language(code): float(share) for code, share in ast.literal_eval(cell.strip() or "{}").items()}
    except InputError as error:
        raise records.error(row, str(error)) from None
    except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
        shares = None
    # Each share is rounded to two decimals, so their sum can pass 1.
    if shares is None or not all(0 <= share <= 1 for share in shares.values()) or sum(shares.values()) > 1.1:
        raise records.error(row, f"{shown(cell)} is not a set of shares. Write it as {{'deu': 0.9, 'eng': 0.1}}.")
    return shares
