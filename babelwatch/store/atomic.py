"""Writing a file so that a reader, or a crash, sees the old content or the new and never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from babelwatch.store.places import Place, remote_errors


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which then takes the place of `path`."""
    # Parquet readers pass over names that start with a dot. The name is fixed so that what a killed
    # run left is overwritten by the next.
    draft = path.with_name(f".{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Place, content: bytes) -> None:
    if isinstance(path, Path):
        with replacing(path) as draft:
            draft.write_bytes(content)
    else:
        # An object store shows an upload only once it is whole.
        with remote_errors():
            path.fs.pipe_file(path.path, bytes(content))
