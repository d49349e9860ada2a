"""The snapshot that each model is being asked, until its rows are stored and tell it themselves.

Without this, the run after a kill would go back to the snapshot before, and pay again to replace its rows.
"""

from urllib.parse import quote

from babelwatch.store.atomic import write_atomically
from babelwatch.store.places import Place, is_present
from babelwatch.store.tables import Store
from babelwatch.tables.responses import RESPONSES


class BegunSnapshots:
    def __init__(self, store: Store) -> None:
        # Parquet readers pass over names that start with a dot.
        self._folder = store.folder(RESPONSES) / ".begun"

    def of(self, model: str) -> str | None:
        return self._file(model).read_bytes().decode() if is_present(self._file(model)) else None

    def remember(self, model: str, snapshot: str) -> None:
        write_atomically(self._file(model), snapshot.encode())

    def forget(self, model: str) -> None:
        if is_present(self._file(model)):
            self._file(model).unlink()

    def _file(self, model: str) -> Place:
        return self._folder / f"{quote(model, safe='')}.txt"
