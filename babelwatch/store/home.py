"""The home: where its parts lie, what it remembers between runs, and the lock on it."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from babelwatch.errors import InputError
from babelwatch.recorded.entry import RecordedFile
from babelwatch.store.atomic import write_atomically
from babelwatch.store.locks import TABLES, FileLocks, Locks, PostgresLocks
from babelwatch.store.places import Place, is_present, place_at

FORMAT_VERSION = 1
HOME_VARIABLE = "BABELWATCH_HOME"
STORAGE_VARIABLE = "BABELWATCH_STORAGE"
DATABASE_VARIABLE = "BABELWATCH_DATABASE"


class HomeState(BaseModel):
    format: int = FORMAT_VERSION
    profile: str = "default"
    """The latest run's."""
    config: Path | None = None
    """The latest run's settings file."""
    unfinished: bool = False
    """Set while a run changes tables, so that one that was killed is not taken for a result."""
    files: list[RecordedFile] = []
    removed: list[str] = []
    """Models that stay out of the results, whatever the settings and the files hold."""
    discovered: dict[str, list[str]] = {}
    """For each entry under `discover`, the ids that were taken from its endpoint."""
    seen: dict[str, str] | None = None
    """The models that are no news to the sensor, each with the fingerprint of its source."""


@dataclass(frozen=True)
class Home:
    path: Path
    storage: str | None = field(default=None, repr=False)
    """An fsspec address that takes the place of `path` for all that machines must share."""
    database: str | None = field(default=None, repr=False)
    """The address of a Postgres database for the reply cache and the locks."""

    @classmethod
    def locate(cls, given: Path | str | None = None) -> "Home":
        path = Path(given or os.environ.get(HOME_VARIABLE) or ".babelwatch").expanduser().resolve()
        return cls(path, os.environ.get(STORAGE_VARIABLE) or None, os.environ.get(DATABASE_VARIABLE) or None)

    @property
    def shared(self) -> Place:
        """Where to keep whatever a run may read. It need not be a local folder."""
        return place_at(self.storage) if self.storage else self.path

    @property
    def tables(self) -> Place:
        return self.shared / "tables"

    @property
    def recorded(self) -> Place:
        return self.shared / "recorded"

    @property
    def report(self) -> Place:
        return self.shared / "report" / "index.html"

    @property
    def dagster(self) -> Path:
        return self.path / "dagster"

    @property
    def locks(self) -> Locks:
        return PostgresLocks(self.database) if self.database else FileLocks(self.path)

    @property
    def _state_file(self) -> Place:
        return self.shared / "home.json"

    def exists(self) -> bool:
        return is_present(self._state_file)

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
    def locked(self, models: Collection[str] | None = None) -> Iterator[None]:
        """Keep other runs out, or where runs work side by side, only out of the cells of `models`."""
        self.read_state()  # A home from a newer release is refused before anything is written to it.
        if self.path.is_file():
            raise InputError(f"{self.path} is a file. Give --home a folder.")
        locks = self.locks
        entrance = locks.alone() if models is None else locks.beside_others()
        with entrance, locks.hold(f"model {model}" for model in models or ()):
            yield

    def still(self) -> AbstractContextManager[object]:
        """Within `locked`: no run beside this one changes the tables or the state meanwhile."""
        return self.locks.hold([TABLES])

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Within `locked`, around each change to the tables."""
        with self.still():
            # A run beside this one may have finished the summaries since this one began.
            if self.locks.side_by_side:
                self.update_state(unfinished=True)
            yield
