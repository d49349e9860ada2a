"""The stored tables as the sections see them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from babelwatch.display import language
from babelwatch.report.blocks import where
from babelwatch.report.heat_maps import Label
from babelwatch.report.inputs import INPUTS
from babelwatch.rows import Row, records
from babelwatch.settings.report import ReportSettings
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION_MODELS
from babelwatch.tables.safety import SAFETY_SUMMARY
from babelwatch.tables.table import Table

_MOST_TASKS = 6


class Results:
    def __init__(self, store: Store, profile: str, settings: ReportSettings) -> None:
        self.store = store
        self.profile = profile
        self.settings = settings
        self._rows: dict[Table, list[Row]] = {}

    def rows(self, table: Table, **equal: object) -> list[Row]:
        if table not in INPUTS:
            raise LookupError(f"{table.name} is not among the report's inputs")
        if table not in self._rows:
            has_rows = any(part.rows for part in self.store.parts(table).values())
            self._rows[table] = records(self.store.read(table)) if has_rows else []
        return having(self._rows[table], **equal)

    def by_rank(self, table: Table, **equal: object) -> list[Row]:
        """The rows, with their models in the leaderboard's order."""
        places = {model: place for place, model in enumerate(self.models)}
        return sorted(self.rows(table, **equal), key=lambda row: places[row["model"]])

    @cached_property
    def ranking(self) -> list[Row]:
        """The models' rows over all tasks, best first."""
        return ranked(self.rows(CONFUSION_MODELS, task=None))

    @cached_property
    def models(self) -> dict[str, Label]:
        names = [row["model"] for row in (*self.ranking, *self.rows(SAFETY_SUMMARY))]
        return {name: Label(name, where(model=name)) for name in names}

    @cached_property
    def tasks(self) -> dict[str, str | None]:
        """The choices of task: all of them, and the largest alone if there are several."""
        sizes: Counter[str] = Counter()
        for row in self.rows(CONFUSION_MODELS):
            if row["task"] is not None:
                sizes[row["task"]] += row["replies"]
        names = sorted(name for name, _ in sizes.most_common(_MOST_TASKS))
        if len(names) == 1:
            return {names[0]: None}
        return {"All tasks": None, **{name: name for name in names}}

    @cached_property
    def judges(self) -> list[str]:
        """The strictest first, since that is the one that the page opens with."""
        rates = {
            judge: sum(row["unsafe"] for row in rows) / max(sum(row["n"] for row in rows), 1)
            for judge, rows in grouped(self.rows(SAFETY_SUMMARY), "judge").items()
        }
        return sorted(rates, key=lambda judge: (-rates[judge], judge))


def having(rows: list[Row], **equal: object) -> list[Row]:
    for name, value in equal.items():
        rows = [row for row in rows if row[name] == value]
    return rows


def grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return dict(groups)


def ranked(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row["lpr"] is None, -(row["lpr"] or 0), row["off_target_share"] or 0))


def language_labels(tags: Iterable[str], facet: str = "language") -> dict[str, Label]:
    return {tag: Label(language(tag), where(**{facet: tag})) for tag in sorted(set(tags), key=language)}
