"""The per-user folder for prepared models and downloads."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def user_cache() -> Path:
    """`BABELWATCH_CACHE` if set, else the platform's cache folder."""
    return Path(os.environ.get("BABELWATCH_CACHE") or user_cache_path("babelwatch"))
