"""Files that lie in a local folder or at an fsspec address such as s3://bucket/folder."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import pyarrow as pa

from babelwatch.errors import InputError

if TYPE_CHECKING:
    from upath import UPath

Place: TypeAlias = "Path | UPath"
Item = TypeVar("Item")
Result = TypeVar("Result")

_REQUESTS_AT_ONCE = 16


def place_at(address: str) -> Place:
    from upath import UPath

    try:
        # A remembered listing would hide what other machines have written.
        place = UPath(address, use_listings_cache=False)
        file_system = place.fs
    except (ImportError, ValueError) as error:
        raise InputError(f"BABELWATCH_STORAGE cannot be used: {error}. See docs/cluster.md.") from None
    return Path(place.path).resolve() if "local" in file_system.protocol else place


@contextmanager
def remote_errors() -> Iterator[None]:
    """Each kind of file system has errors of its own, with no common class."""
    try:
        yield
    except Exception as error:
        raise InputError(
            f"BABELWATCH_STORAGE cannot be used: {str(error).removesuffix('.')}. "
            "Check the address, the credentials and the server, and run again."
        ) from None


def is_present(place: Place) -> bool:
    """fsspec's `isfile` answers no when the server fails, and what is there would then be overwritten."""
    if isinstance(place, Path):
        return place.is_file()
    with remote_errors():
        try:
            place.fs.info(place.path)
        except FileNotFoundError:
            return False
    return True


def files_like(folder: Place, pattern: str) -> list[Place]:
    """fsspec's `glob` sends a request for each folder, and passes over those that fail."""
    if isinstance(folder, Path):
        return list(folder.glob(pattern))
    with remote_errors():
        names = [PurePosixPath(name).relative_to(folder.path) for name in folder.fs.find(folder.path)]
    depth = len(PurePosixPath(pattern).parts)
    return [folder.joinpath(*name.parts) for name in names if len(name.parts) == depth and name.match(pattern)]


def readable(place: Place) -> Path | pa.BufferReader:
    """What pyarrow and pandas can read the file from. A remote one is fetched in one request."""
    if isinstance(place, Path):
        return place
    with remote_errors():
        return pa.BufferReader(place.read_bytes())


def fetch_each(folder: Place, fetch: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. From a remote `folder` many are fetched at once, since each is mostly a wait."""
    if isinstance(folder, Path):
        return list(map(fetch, items))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
        return list(threads.map(fetch, items))
