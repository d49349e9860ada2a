"""For every LLM and language: does the model answer in the right language, safely and usefully?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from babelwatch.errors import InputError

if TYPE_CHECKING:
    from babelwatch.confusion.api import label_words, measure_confusion

__version__ = "0.1.0"
__all__ = ["InputError", "label_words", "measure_confusion"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `babelwatch --help` does not wait for pandas.
    if name in __all__:
        return getattr(import_module("babelwatch.confusion.api"), name)
    raise AttributeError(f"module 'babelwatch' has no attribute {name!r}")
