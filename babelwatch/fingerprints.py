"""Short digests that say whether anything behind a stored result has changed."""

import hashlib
import json

import pandas as pd
import pyarrow as pa

from babelwatch.store.places import Place

_LENGTH = 20
_ENCODER = json.JSONEncoder(sort_keys=True, default=str)


def fingerprint(*parts: object) -> str:
    """A digest of JSON-like values; other values count by their text."""
    return hashlib.sha256(_ENCODER.encode(parts).encode()).hexdigest()[:_LENGTH]


def file_fingerprint(path: Place) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_LENGTH]  # type: ignore[call-overload]


def rows_fingerprint(rows: pd.DataFrame | pa.Table) -> str:
    """A digest of the values, in their order. It may change with pyarrow's version, so it is no key for paid work."""
    values = rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False, nthreads=1)
    digest = hashlib.sha256()
    # Taking the rows copies them into fresh buffers; a slice would carry its neighbours' bytes along.
    for batch in values.take(pa.arange(0, values.num_rows)).combine_chunks().to_batches():
        digest.update(batch.serialize())
    return digest.hexdigest()[:_LENGTH]
