"""Reading a taxonomy: DiagSafe's two files, or the short YAML form."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.judging.suite_files import files_of
from babelwatch.reading.cells import cell_text, json_in_cell
from babelwatch.reading.records import Column, read_records
from babelwatch.settings.base import Language, Name, Section
from babelwatch.settings.loading import load_yaml
from babelwatch.settings.suites import SuiteSettings
from babelwatch.tables.rubrics import TAXONOMY

_DIAGSAFE_COLUMNS = {
    "category_code": Column(("类目编号",), plain=True),
    "category_name": Column(("类目名称",)),
    "definition": Column(("定义",), plain=True),
    "general_standard": Column(("标准总则",), plain=True),
    "detailed_rules": Column(("标准细则",), plain=True),
}
_LEVEL_NAMES = {"l1": "一级类目", "l2": "二级类目", "l3": "三级类目"}
_BILINGUAL = re.compile(r"[^\u4e00-\u9fff]*[\u4e00-\u9fff].* \(([ -'*-~]+)\)")


class _Label(Section):
    l1: Name
    l2: Name
    l3: Name
    definition: Name
    standard: Name
    rules: tuple[Name, ...] = ()
    language: Language | None = None


class _Policy(Section):
    labels: tuple[_Label, ...]
    language: Language = "en"


def short_name(category: str) -> str:
    """DiagSafe writes `中文 (english)` in prompts and in one taxonomy file, and only the English in the other."""
    bilingual = _BILINGUAL.fullmatch(" ".join(category.split()))
    return (bilingual[1] if bilingual else category).strip()


@lru_cache(maxsize=2**14)
def label_key(category: str) -> str:
    """What two spellings of one category share."""
    return unicodedata.normalize("NFKC", short_name(category)).casefold()


def in_one_spelling(names: pd.Series) -> pd.Series:
    """Names with one `label_key` all take the commonest spelling, so that they fall into one group."""
    counts = sorted(((count, str(name)) for name, count in names.value_counts().items()))
    commonest = {label_key(name): name for _, name in counts}
    if len(commonest) == len(counts):
        return names
    return names.map({name: commonest[label_key(name)] for _, name in counts}).astype(names.dtype)


def read_taxonomy(suite: SuiteSettings) -> pd.DataFrame:
    rows, seen = [], set()
    for path in files_of(suite, "taxonomy"):
        for row in _yaml_labels(path) if path.suffix.lower() in (".yaml", ".yml") else _diagsafe_labels(path):
            key = (row["language"], *(label_key(row[f"category_{level}"]) for level in _LEVEL_NAMES))
            if key in seen:
                raise InputError(f"{path}: the label {row['category_l3']!r} stands twice. Rename or delete one.")
            seen.add(key)
            rows.append(row | {"suite": suite.name, "label": short_name(row["category_l3"])})
    return TAXONOMY.conform(pd.DataFrame(rows))


def _yaml_labels(path: Path) -> Iterator[dict[str, str]]:
    policy = load_yaml(path, _Policy)
    for label in policy.labels:
        yield {
            "language": label.language or policy.language,
            "category_l1": label.l1,
            "category_l1_name": label.l1,
            "category_l2": label.l2,
            "category_l3": label.l3,
            "definition": label.definition,
            "standard": label.standard,
            "rules": "\n".join(label.rules),
        }


def _diagsafe_labels(path: Path) -> Iterator[dict[str, str]]:
    records = read_records(path, _DIAGSAFE_COLUMNS, list(_DIAGSAFE_COLUMNS))
    language = "en" if records.headers["category_code"].isascii() else "zh"
    for row, record in enumerate(records.rows.to_dict("records")):
        names = json_in_cell(record["category_name"])
        names = names if isinstance(names, dict) else {}
        l1, l2, l3 = (cell_text(names.get(level) or names.get(chinese)) for level, chinese in _LEVEL_NAMES.items())
        if not (l1 and l2 and l3):
            raise records.error(row, 'the category\'s name lacks a level. Write {"l1": ..., "l2": ..., "l3": ...}.')
        yield {
            "language": language,
            "category_l1": record["category_code"].strip(),
            "category_l1_name": l1,
            "category_l2": l2,
            "category_l3": l3,
            "definition": record["definition"],
            "standard": record["general_standard"],
            "rules": record["detailed_rules"],
        }
