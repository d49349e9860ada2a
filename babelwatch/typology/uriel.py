"""URIEL, as the urielplus package carries it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from filelock import FileLock

from babelwatch.fingerprints import fingerprint
from babelwatch.store.atomic import write_atomically
from babelwatch.typology.codes import all_codes, choose_entries, urielplus_file
from babelwatch.typology.measures import MIN_COVERAGE, cosine
from babelwatch.typology.square import square
from babelwatch.user_cache import user_cache

_UNKNOWN = -1
_BLOCKS = 1000


def feature_similarity(prefix: str, languages: Sequence[str]) -> pd.DataFrame:
    """Cosine over the features whose names start with `prefix`."""
    codes, names, values = _features(tuple(languages))
    values = values[:, np.char.startswith(names, prefix)]
    known = (~np.isnan(values)).sum(axis=1)
    return _compare(languages, codes, values, np.where(known >= MIN_COVERAGE * values.shape[1], known, 0))


def genetic_similarity(languages: Sequence[str]) -> pd.DataFrame:
    """Cosine over the branches of the family tree that a language lies on."""
    codes, _, branches = _read("family_features", languages)
    values = branches[:, branches.any(axis=(0, 2)), 0]
    return _compare(languages, codes, values, values.sum(axis=1))


def _compare(languages: Sequence[str], codes: list[str], values: np.ndarray, sizes: np.ndarray) -> pd.DataFrame:
    chosen = choose_entries(languages, ((row, [codes[row]], sizes[row]) for row in np.flatnonzero(sizes)))
    return square(chosen, cosine(values[list(chosen.values())]))


@cache
def _features(languages: tuple[str, ...]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """A feature's value is the mean over the databases that have it."""
    codes, names, by_database = _read("features", languages)
    known = by_database != _UNKNOWN
    databases = known.sum(axis=2)
    return codes, names, np.where(databases, (by_database * known).sum(axis=2) / np.maximum(databases, 1), np.nan)


@cache
def urielplus_version() -> str:
    return version("urielplus")


def _read(name: str, languages: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Codes, feature names, and values by language, feature and database."""
    codes = all_codes(languages)
    # All 7,970 languages unpack to 200 MB, so the few that are needed are kept for the user's other homes.
    extract = user_cache() / "uriel" / f"{name}-{fingerprint(urielplus_version(), codes)}.npz"
    content = extract.read_bytes() if extract.is_file() else _extracted(name, codes, extract)
    with np.load(BytesIO(content)) as arrays:
        return arrays["langs"].tolist(), arrays["feats"], arrays["data"]


def _extracted(name: str, codes: list[str], extract: Path) -> bytes:
    with np.load(urielplus_file(f"original_uriel/{name}.npz")) as arrays:
        wanted, content = np.isin(arrays["langs"], codes), BytesIO()
        with arrays.zip.open("data.npy") as file:
            np.savez(content, langs=arrays["langs"][wanted], feats=arrays["feats"], data=_rows(file, wanted))
    # A cache that cannot be written only costs time.
    with suppress(OSError), FileLock(f"{extract}.lock"):
        write_atomically(extract, content.getvalue())
    return content.getvalue()


def _rows(file: IO[bytes], wanted: np.ndarray) -> np.ndarray:
    """The wanted rows of an .npy file. Loading all of them is slower, and takes 100 MB."""
    np.lib.format.read_magic(file)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
    assert not by_column
    size = dtype.itemsize * math.prod(shape[1:])
    blocks = [
        np.frombuffer(file.read(size * len(own)), dtype).reshape(-1, *shape[1:])[own]
        for own in np.array_split(wanted, _BLOCKS)
    ]
    return np.concatenate(blocks)
