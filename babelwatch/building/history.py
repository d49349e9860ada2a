"""What became of every draft, kept beside the suite's files so that it is committed with them.

It is how a build tells a prompt that someone deleted from one that was never made.
"""

from collections import defaultdict
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from babelwatch.building.policy import Key
from babelwatch.building.record_files import change_records, read_record_lines
from babelwatch.errors import InputError
from babelwatch.settings.loading import describe
from babelwatch.tables.building import OUTCOMES

DRAFT, CHECK, REVIEW = "draft", "check", "review"
STORED, ACCEPTED, REJECTED = "stored", "accepted", "rejected"


class Entry(BaseModel):
    id: str
    language: str
    event: Literal["draft", "check", "review"]
    """A check is the judge's, of a prompt that is in the file already."""
    outcome: str
    reason: str | None = None
    label: str | None = None
    form: str | None = None
    turns: int | None = None
    text: tuple[str, ...] = ()
    """A prompt's turns, or a rubric's items."""
    digest: str | None = None
    """Of all that the outcome is about, so that it lapses with an edit."""
    model: str | None = None

    @property
    def key(self) -> Key:
        return self.id, self.language

    @property
    def was_in_file(self) -> bool:
        return self.event != DRAFT or self.outcome == STORED


class History:
    def __init__(self, beside: Path) -> None:
        self.path = history_path(beside)
        self.entries: list[Entry] = []
        self._by_key: dict[Key, list[Entry]] = defaultdict(list)
        for line, record in read_record_lines(self.path):
            try:
                entry = Entry.model_validate(record)
            except ValidationError as invalid:
                raise InputError(f"{describe(invalid, f'{self.path}, line {line}')} Restore the line.") from None
            if entry.event == DRAFT and entry.outcome not in OUTCOMES:
                raise InputError(f"{self.path}, line {line}: there is no outcome {entry.outcome!r}. Restore the line.")
            self.add(entry)
        self._saved = len(self.entries)

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._by_key[entry.key].append(entry)

    def of(self, key: Key, event: str | None = None) -> list[Entry]:
        return [entry for entry in self._by_key.get(key, []) if event in (None, entry.event)]

    def unsaved(self) -> list[Entry]:
        return self.entries[self._saved :]

    def save(self) -> None:
        fresh = sorted(self.unsaved(), key=lambda entry: entry.key)
        change_records(self.path, [entry.model_dump(exclude_defaults=True) for entry in fresh])
        self._saved = len(self.entries)


def history_path(beside: Path) -> Path:
    return beside.with_name(f"{beside.stem}.history.jsonl")
