"""The content of a file, hashed once however often a run asks whether it has changed."""

from functools import lru_cache
from pathlib import Path

from babelwatch.fingerprints import file_fingerprint


def content_version(path: Path) -> str:
    status = path.stat()
    return _hashed(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _hashed(path: Path, *stamp: int) -> str:
    return file_fingerprint(path)
