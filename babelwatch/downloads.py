"""Outside data, pinned by checksum: downloaded, or copied from a folder that the user already has."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.store.atomic import replacing

_TIMEOUT_SECONDS = 30
_RETRY_MAY_HELP = {408, 429}


@dataclass(frozen=True)
class PinnedFile:
    name: str
    """Its path below the origin, and below the folder that it goes to."""
    sha256: str


class NotAtOrigin(InputError):
    """The local copy lacks the file, or the server will not give it."""


class DownloadInterrupted(Exception):
    """The network or the server failed in a way that running again could mend."""


def fetch(files: Sequence[PinnedFile], origin: str | Path, folder: Path) -> None:
    """Put the files in `folder`, from below a URL or a local folder. One that is already there is kept."""
    with progress.task("Copying" if isinstance(origin, Path) else "Downloading", len(files)) as advance:
        for file in files:
            _fetch_one(file, origin, folder / file.name)
            advance(1)


def _fetch_one(file: PinnedFile, origin: str | Path, target: Path) -> None:
    if target.is_file():
        # It may be the user's own work, so it is never overwritten.
        _verify(target, file, str(target), "Move or delete it, or choose another folder, and run again.")
        return
    with replacing(target) as partial:
        if isinstance(origin, Path):
            source = origin / file.name
            if not source.is_file():
                raise NotAtOrigin(f"{origin} has no file {file.name}. Name the top folder of a complete copy.")
            shutil.copyfile(source, partial)
            remedy = "Use an unchanged copy of the pinned version (git's core.autocrlf changes files), or download it."
            _verify(partial, file, str(source), remedy)
        else:
            url = f"{origin}/{file.name}"
            _download(url, partial)
            remedy = "Run again; if it recurs, a proxy may be altering the file, so use --from with a local copy."
            _verify(partial, file, url, remedy)


def _download(url: str, path: Path) -> None:
    import pooch
    import requests

    try:
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=2**16)(url, str(path), None)
    except requests.RequestException as error:
        status = None if error.response is None else error.response.status_code
        if status is not None and status < 500 and status not in _RETRY_MAY_HELP:
            raise NotAtOrigin(f"{url} answered with HTTP {status}. Get a copy another way, and use --from.") from None
        cause = type(error).__name__ if status is None else f"HTTP {status}"
        raise DownloadInterrupted(
            f"Could not download {url} ({cause}). Run again, which keeps the finished files, "
            "or use --from with a local copy."
        ) from None


def _verify(path: Path, file: PinnedFile, place: str, remedy: str) -> None:
    with path.open("rb") as content:
        found = hashlib.file_digest(content, "sha256").hexdigest()
    if found != file.sha256:
        raise InputError(f"{place} is not the pinned file: expected SHA-256 {file.sha256}, found {found}. {remedy}")
