"""Files that lie in a local folder or at an fsspec address such as s3://bucket/folder."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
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


def readable(place: Place) -> Path | pa.BufferReader:
    """What pyarrow and pandas can read the file from. A remote one is fetched in one request."""
    return place if isinstance(place, Path) else pa.BufferReader(place.read_bytes())


def fetch_each(folder: Place, fetch: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. From a remote `folder` many are fetched at once, since each is mostly a wait."""
    if isinstance(folder, Path):
        return list(map(fetch, items))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
        return list(threads.map(fetch, items))
