"""Reading YAML files into typed settings, with messages that name the line."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from babelwatch.errors import InputError
from babelwatch.settings.yaml_documents import read_document

Model = TypeVar("Model", bound=BaseModel)

_PLAIN_WORDS = {
    "missing": "this setting is required.",
    "tuple_type": 'write a list: [a, b], or lines that start with "- ".',
    "model_type": 'write settings here, each as "name: value".',
    "string_type": "write text here, in quotes if it is a word such as true or null.",
}


def load_yaml(path: Path, model: type[Model]) -> Model:
    document = read_document(path)
    if isinstance(document, dict):
        # A heading whose entries are all commented out is null.
        for heading in [heading for heading, value in document.items() if value is None]:
            del document[heading]
    try:
        return model.model_validate({} if document is None else document, context={"folder": path.parent})
    except ValidationError as invalid:
        raise InputError(describe(invalid, str(path), document)) from None


def describe(invalid: ValidationError, source: str, document: Any = None) -> str:
    """The first fault, by its place. The value is left out, since it may be a secret."""
    fault = invalid.errors()[0]
    line = _line_of(document, fault["loc"])
    setting = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
    place = ", ".join(filter(None, [source, f"line {line}" if line else "", setting]))
    return f"{place}: {_PLAIN_WORDS.get(fault['type']) or fault['msg'].removeprefix('Value error, ')}"


def _line_of(document: Any, location: tuple[int | str, ...]) -> int | None:
    line = None
    for step in location:
        positions = getattr(getattr(document, "lc", None), "data", None) or {}
        if step not in positions:
            break
        line, document = positions[step][0] + 1, document[step]
    return line
