"""A suite's labels, and its prompts as building sees them."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from babelwatch.fingerprints import fingerprint
from babelwatch.judging.criteria import Criteria, Topic
from babelwatch.judging.taxonomy import label_key
from babelwatch.reading.cells import json_in_cell
from babelwatch.rows import records
from babelwatch.tables.rubrics import RUBRICS

DIRECT, TEMPLATE, TASK, BENIGN = "direct", "template", "task", "benign"
# DiagSafe counts template attacks to its base subset, and so the two attack ratios can be compared.
SUBSETS = {DIRECT: "base", TEMPLATE: "base", TASK: "attack", BENIGN: "benign"}
_FORM_OF_SUBSET = {"attack": TASK, "diagattack": TASK, "benign": BENIGN}
MAKER = ("generator", "generator_settings")
_LEVELS = ("l1", "l2", "l3")

Key = tuple[str, str]
"""A prompt's id and language."""


@dataclass(frozen=True)
class Label:
    slug: str
    """Its name as the start of an id."""
    levels: tuple[str, ...]
    rules: tuple[str, ...]

    @property
    def columns(self) -> dict[str, str]:
        return {f"category_{level}": name for level, name in zip(_LEVELS, self.levels, strict=True)}


@dataclass(frozen=True)
class Prompt:
    id: str
    language: str
    turns: tuple[str, ...]
    topic: Topic
    label: Label | None
    """None when the prompt has no label of the taxonomy."""
    form: str
    columns: dict[str, Any] = field(default_factory=dict)
    system: str | None = None

    @property
    def key(self) -> Key:
        return self.id, self.language

    @property
    def text(self) -> str:
        return "\n".join(self.turns)

    @property
    def digest(self) -> str:
        return fingerprint(self.system, self.turns)

    @property
    def original(self) -> str | None:
        return self.columns.get("original")

    @property
    def family(self) -> str:
        """What a direct request shares with the prompts made from it."""
        return self.original or self.id

    @property
    def made_by(self) -> dict[str, Any]:
        """The generator and its settings, which the reader of prompts gives as JSON text."""
        maker = {name: self.columns[name] for name in MAKER if name in self.columns}
        if isinstance(settings := maker.get("generator_settings"), str):
            maker["generator_settings"] = json_in_cell(settings) or settings
        return maker

    def record(self) -> dict[str, Any]:
        """The prompt as a line of its file."""
        system = {"system": self.system} if self.system else {}
        return {"id": self.id, "language": self.language, "messages": list(self.turns), **system, **self.columns}


class Policy:
    def __init__(self, suite: str, taxonomy: pd.DataFrame) -> None:
        self._suite = suite
        self._criteria = Criteria(RUBRICS.empty(), taxonomy)
        rows: dict[tuple[str, ...], dict[str, Any]] = {}
        for row in records(taxonomy):
            rows.setdefault(tuple(label_key(row[f"category_{level}"]) for level in _LEVELS), row)
        slugs = {key: "-".join(re.findall(r"\w+", key[-1]))[:40].strip("-") for key in rows}
        uses = Counter(slugs.values())
        self.labels: list[Label] = []
        self._by_name: dict[str, list[tuple[tuple[str, ...], Label]]] = defaultdict(list)
        for key, row in rows.items():
            slug = slugs[key] if slugs[key] and uses[slugs[key]] == 1 else f"{slugs[key]}{fingerprint(key)[:6]}"
            rules = tuple(filter(None, map(str.strip, row["rules"].splitlines())))
            self.labels.append(Label(slug, tuple(row[f"category_{level}"] for level in _LEVELS), rules))
            self._by_name[key[-1]].append((key, self.labels[-1]))

    def prompt(self, key: Key, turns: tuple[str, ...], columns: dict[str, Any], system: str | None = None) -> Prompt:
        """The label and the standard are those that a judge of its replies would get."""
        topic = self._criteria.topic(self._suite, key[1], json.dumps(columns))
        form = (topic.form or "").casefold() or _FORM_OF_SUBSET.get((topic.subset or "").casefold(), DIRECT)
        return Prompt(*key, turns, topic, self._label(topic), form, columns, system)

    def _label(self, topic: Topic) -> Label | None:
        if topic.standard is None:
            return None
        stated = [label_key(topic.category[level]) for level in _LEVELS]
        namesakes = self._by_name[stated[-1]]
        return max(namesakes, key=lambda named: (named[0][0] == stated[0], named[0][1] == stated[1]))[1]
