"""What the paper profile's results depend on, and which languages it can score."""

from importlib.metadata import version

from babelwatch.confusion.paper.word_list import word_list_path
from babelwatch.fingerprints import file_fingerprint
from babelwatch.identification import catalogue
from babelwatch.identification.detectors import fasttext_version, lingua_version
from babelwatch.settings.detection import DetectionSettings

# Raise it with any change that can alter a result, so that stored cells are computed again.
_METHOD_VERSION = 1


def signature(settings: DetectionSettings) -> str:
    word_list = word_list_path(settings)
    parts = {
        "profile": "paper",
        "method": _METHOD_VERSION,
        "lingua": lingua_version(),
        "fasttext": fasttext_version(settings.fasttext_model),
        "jieba": version("jieba"),
        "unidic-lite": version("unidic-lite"),
        "words": file_fingerprint(word_list)[:8] if word_list else "none",
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def check_language(tag: str, settings: DetectionSettings) -> None:
    catalogue.check_language(tag, settings.fasttext_model)
