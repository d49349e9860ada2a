"""Short digests that say whether anything behind a stored result has changed."""

import hashlib
import json
from pathlib import Path

import pandas as pd

_LENGTH = 20


def fingerprint(*parts: object) -> str:
    """A digest of JSON-like values; other values count by their text."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:_LENGTH]


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_LENGTH]


def rows_fingerprint(rows: pd.DataFrame) -> str:
    """A digest of a frame's values, in their order."""
    return fingerprint({name: column.to_numpy(dtype=object, na_value=None).tolist() for name, column in rows.items()})
