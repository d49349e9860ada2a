"""Reading YAML files into typed settings, with messages that name the line."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML, YAMLError

from babelwatch.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def load_yaml(path: Path, model: type[Model]) -> Model:
    """The file as a `model`. It is YAML 1.2, in which `no` is text: Norwegian."""
    try:
        document = YAML().load(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "an invalid character"
        raise InputError(f"{path}{place}: not valid YAML ({problem}). Check indentation and quotes.") from None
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
    plain = {"missing": "this setting is required.", "tuple_type": "write a list, such as [a, b]."}
    return f"{place}: {plain.get(fault['type']) or fault['msg'].removeprefix('Value error, ')}"


def _line_of(document: Any, location: tuple[int | str, ...]) -> int | None:
    line = None
    for step in location:
        positions = getattr(getattr(document, "lc", None), "data", None) or {}
        if step not in positions:
            break
        line, document = positions[step][0] + 1, document[step]
    return line
