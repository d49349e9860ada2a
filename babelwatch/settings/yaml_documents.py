"""Parsing YAML so that what a person typed stays as typed."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, RoundTripConstructor, ScalarNode, YAMLError
from ruamel.yaml.composer import MaxDepthExceededError

from babelwatch.errors import InputError
from babelwatch.limits import MAX_NESTING, MAX_YAML_VALUES


class _Typed:
    """A number that is its own spelling where text is wanted, so that the snapshot 1.10 does not become 1.1."""

    spelling: str

    def __str__(self) -> str:
        return self.spelling


class _TypedInt(_Typed, int):
    pass


class _TypedFloat(_Typed, float):
    pass


class _Constructor(RoundTripConstructor):
    def number(self, node: ScalarNode) -> _Typed:
        is_whole = str(node.tag).endswith(":int")
        number = _TypedInt(self.construct_yaml_int(node)) if is_whole else _TypedFloat(self.construct_yaml_float(node))
        number.spelling = node.value
        return number

    def text(self, node: ScalarNode) -> str:
        """JSON spells an emoji as two escapes, which YAML leaves as two halves that no file or request can hold."""
        return self.construct_scalar(node).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


_Constructor.add_constructor("tag:yaml.org,2002:str", _Constructor.text)
_Constructor.add_constructor("tag:yaml.org,2002:int", _Constructor.number)
_Constructor.add_constructor("tag:yaml.org,2002:float", _Constructor.number)
_Constructor.add_constructor("tag:yaml.org,2002:timestamp", _Constructor.construct_scalar)


def read_document(path: Path) -> Any:
    """The file's values, with their line numbers. It is YAML 1.2, in which `no` is text: Norwegian."""
    yaml = YAML()
    yaml.Constructor = _Constructor
    yaml.max_depth = MAX_NESTING
    try:
        document = yaml.load(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except MaxDepthExceededError:
        raise _too_deep(path) from None
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "an invalid character or number"
        raise InputError(f"{path}{place}: not valid YAML ({problem}). Check indentation and quotes.") from None
    _check_size(document, path)
    return document


def _check_size(document: Any, path: Path) -> None:
    """A few aliases of aliases can stand for billions of values."""
    level, values = [document], 0
    for _ in range(MAX_NESTING):
        inner = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        values += sum(map(len, inner))
        if values > MAX_YAML_VALUES:
            raise InputError(
                f"{path} holds over {MAX_YAML_VALUES:,} values once its aliases are spelt out. Shorten it."
            )
        level = [value for container in inner for value in container]
    if level:
        raise _too_deep(path)


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path} is nested too deeply: the limit is {MAX_NESTING} levels. Flatten it.")
