"""The home: where its parts lie, what it remembers between runs, and the lock on it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.recorded.entry import RecordedFile
from babelwatch.store.atomic import write_atomically

FORMAT_VERSION = 1
HOME_VARIABLE = "BABELWATCH_HOME"


class HomeState(BaseModel):
    format: int = FORMAT_VERSION
    profile: str = "default"
    """The latest run's."""
    config: Path | None = None
    """The latest run's settings file."""
    unfinished: bool = False
    """Set while a run changes tables, so that one that was killed is not taken for a result."""
    files: list[RecordedFile] = []


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def locate(cls, given: Path | str | None = None) -> "Home":
        return cls(Path(given or os.environ.get(HOME_VARIABLE) or ".babelwatch").expanduser().resolve())

    @property
    def tables(self) -> Path:
        return self.path / "tables"

    @property
    def recorded(self) -> Path:
        return self.path / "recorded"

    @property
    def dagster(self) -> Path:
        return self.path / "dagster"

    @property
    def _state_file(self) -> Path:
        return self.path / "home.json"

    def exists(self) -> bool:
        return self._state_file.is_file()

    def read_state(self) -> HomeState:
        if not self.exists():
            return HomeState()
        try:
            fields = json.loads(self._state_file.read_bytes())
            version = fields["format"]
            state = HomeState.model_validate(fields) if version <= FORMAT_VERSION else None
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._state_file} is damaged. Restore it, or use another --home.") from error
        if state is None:
            raise InputError(
                f"{self.path} has format {version}, and this babelwatch reads up to {FORMAT_VERSION}. "
                "Upgrade babelwatch, or use another --home."
            )
        return state

    def update_state(self, **changes: object) -> None:
        state = self.read_state()
        changed = state.model_copy(update=changes)
        if changed != state or not self.exists():
            write_atomically(self._state_file, changed.model_dump_json().encode())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock when its holder dies, and a holder may take it again."""
        self.read_state()  # A home from a newer release is refused before anything is written to it.
        if self.path.is_file():
            raise InputError(f"{self.path} is a file. Give --home a folder.")
        lock = FileLock(self.path / "home.lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress.note(f"Waiting for another run on {self.path}")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
