"""What the languages that a model was trained on have in common."""

from collections.abc import Sequence

from babelwatch.languages import primary_subtag, script_of
from babelwatch.typology.codes import family_of

# Chinese and Japanese share their characters, and the paper counts them as one script.
_SCRIPT_OF_VARIANT = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani", "Kore": "Hang", "Aran": "Arab"}
_KINDS = {
    (True, True): "same script and family",
    (True, False): "same script",
    (False, True): "same family",
    (False, False): "unrelated",
}


def kind_of_training(tags: Sequence[str]) -> str:
    """A script or a family counts only if all of the languages share it."""
    if len(set(map(primary_subtag, tags))) == 1:
        return "one language"
    families = set(map(family_of, tags))
    if None in families:
        return "unknown"
    return _KINDS[len(set(map(script_family, tags))) == 1, len(families) == 1]


def script_family(tag: str) -> str:
    script = script_of(tag)
    return _SCRIPT_OF_VARIANT.get(script, script)
