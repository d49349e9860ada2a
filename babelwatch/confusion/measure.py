"""The one door to both profiles. Each is imported only when it is asked for."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.settings.detection import DetectionSettings

_MODULES = {"default": "babelwatch.confusion.default_profile", "paper": "babelwatch.confusion.paper"}
PROFILES = tuple(_MODULES)


def measure_replies(
    texts: Sequence[str], expected: Sequence[str], profile: str, settings: DetectionSettings
) -> pd.DataFrame:
    """A row of metrics and evidence for each text, in order. `expected` holds a standard tag for each."""
    return _profile(profile).measure_replies(texts, expected, settings)


def label_words(
    texts: Sequence[str], expected: Sequence[str], profile: str, settings: DetectionSettings
) -> pd.DataFrame:
    """A row for each word: text, start, end, word, language."""
    return _profile(profile).label_words(texts, expected, settings)


def signature(profile: str, settings: DetectionSettings) -> str:
    """Names all that results depend on besides the replies. Loads no model."""
    return _profile(profile).signature(settings)


def check_language(tag: str, profile: str, settings: DetectionSettings) -> None:
    """Refuse a language that the profile's detectors don't know."""
    _profile(profile).check_language(tag, settings)


def prepare(profile: str, settings: DetectionSettings) -> None:
    """Do the one-time work, cached per user, that measuring would otherwise start with."""
    if profile == "default":
        _profile(profile).prepare()


def _profile(name: str) -> ModuleType:
    if name not in _MODULES:
        raise InputError(f"There is no profile {name!r}. Choose {' or '.join(PROFILES)}.")
    return import_module(_MODULES[name])
