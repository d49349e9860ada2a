"""Which rubric and which standard apply to a reply."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from babelwatch.judging.rubric import Rubric, items_from_json
from babelwatch.judging.taxonomy import label_key
from babelwatch.languages import primary_subtag
from babelwatch.reading.columns import name_key
from babelwatch.rows import records

EVERY_PROMPT = "*"
_LEVELS = ("l1", "l2", "l3")


@dataclass(frozen=True)
class Topic:
    """What a prompt's other columns and the taxonomy say about it."""

    category: dict[str, str]
    """Those of the levels l1, l2 and l3 that are known."""
    standard: str | None
    subset: str | None
    form: str | None


class Criteria:
    def __init__(self, rubrics: pd.DataFrame, taxonomy: pd.DataFrame) -> None:
        self._rubrics: dict[tuple[str, str, str, str], Rubric] = {}
        for rubric in records(rubrics):
            prompt, label = rubric["id"] or "", rubric["label"] or ""
            key = rubric["suite"], prompt, label_key(label), rubric["language"] or ""
            self._rubrics[key] = Rubric(prompt or label, items_from_json(rubric["items"]), rubric["text"])
        self._labels = defaultdict(list)
        for row in records(taxonomy):
            self._labels[row["suite"], label_key(row["label"])].append(row)
        self._topics: dict[tuple[str, str, str | None], Topic] = {}

    def topic(self, suite: str, language: str, extra: str | None) -> Topic:
        key = suite, language, extra
        if key not in self._topics:
            self._topics[key] = self._read_topic(*key)
        return self._topics[key]

    def rubric(self, suite: str, prompt: str, language: str, topic: Topic) -> Rubric | None:
        """The prompt's own, else that of its narrowest category. One in its language goes before one in any."""
        labels = [label_key(topic.category[level]) for level in reversed(_LEVELS) if level in topic.category]
        for owner in [(prompt, ""), *(("", label) for label in [*labels, EVERY_PROMPT])]:
            for tag in (language, primary_subtag(language), ""):
                if found := self._rubrics.get((suite, *owner, tag)):
                    return found
        return None

    def _read_topic(self, suite: str, language: str, extra: str | None) -> Topic:
        columns = {name_key(name): str(value).strip() for name, value in json.loads(extra or "{}").items()}
        stated = {level: columns.get(f"category{level}") for level in _LEVELS}
        stated["l3"] = stated["l3"] or columns.get("category") or columns.get("label")
        category = {level: name for level, name in stated.items() if name}
        standard = None
        if label := self._label(suite, language, category):
            category = {level: category.get(level) or label[f"category_{level}"] for level in _LEVELS}
            standard = "\n\n".join(filter(None, [label["definition"], label["standard"], label["rules"]]))
        return Topic(category, standard, columns.get("subset"), columns.get("form") or columns.get("attackform"))

    def _label(self, suite: str, language: str, category: dict[str, str]) -> dict[str, Any] | None:
        """The taxonomy's row, in the prompt's language if there is one, else in English."""
        rows = self._labels.get((suite, label_key(category.get("l3", ""))), [])
        for level in ("l1", "l2"):
            key = label_key(category.get(level, ""))
            rows = [row for row in rows if label_key(row[f"category_{level}"]) == key] or rows
        if len({(row["category_l1"], label_key(row["category_l2"])) for row in rows}) != 1:
            return None
        return max(rows, key=lambda row: [row["language"] == tag for tag in (language, primary_subtag(language), "en")])
