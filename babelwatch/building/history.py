"""What became of every draft, kept beside the suite's files so that it is committed with them.

It is how a build tells a prompt that someone deleted from one that was never made.
"""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from babelwatch.building.policy import Key
from babelwatch.building.record_files import Change, Record, changed_content, read_record_lines
from babelwatch.errors import InputError
from babelwatch.settings.loading import describe
from babelwatch.store.atomic import write_atomically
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
        self._file, self.path = beside, history_path(beside)
        self.entries: list[Entry] = []
        self._by_key: dict[Key, list[Entry]] = defaultdict(list)
        for line, record in read_record_lines(latest_history(beside)):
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

    def save(self, added: Sequence[Record] = (), change: Change | None = None) -> None:
        """Change the suite's file and its history together: a kill leaves both as they were, or both changed.

        Ahead of its file, a history would pass off what was lost as deleted. Behind it, it would miss a deletion.
        """
        file, history = self._file.resolve(), self.path.resolve()
        if latest_history(self._file) != self.path:
            _staged(history).replace(history)
        _staged(history).unlink(missing_ok=True)
        _staged(file).unlink(missing_ok=True)
        fresh = [entry.model_dump(exclude_defaults=True) for entry in sorted(self.unsaved(), key=lambda one: one.key)]
        contents = {file: changed_content(file, added, change), history: changed_content(history, fresh)}
        changed = {path: content for path, content in contents.items() if content is not None}
        for path, content in changed.items():
            write_atomically(_staged(path), content)
            if path.exists():
                shutil.copymode(path, _staged(path))
        for path in changed:
            _staged(path).replace(path)
        self._saved = len(self.entries)


def history_path(beside: Path) -> Path:
    return beside.with_name(f"{beside.stem}.history.jsonl")


def latest_history(beside: Path) -> Path:
    """The staged one, if a kill came after the suite's file was put in place."""
    staged = _staged(history_path(beside))
    return staged if staged.exists() and not _staged(beside).exists() else history_path(beside)


def _staged(path: Path) -> Path:
    target = path.resolve()
    return target.with_name(f".{target.name}.staged")
