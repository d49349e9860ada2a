"""babelwatch init"""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import click

from babelwatch.errors import InputError

if TYPE_CHECKING:
    from babelwatch.settings.endpoints import ModelSettings

_SETTINGS = Path("babelwatch.yaml")
_IDS_SHOWN = 10


@click.command()
@click.option("--base-url", metavar="URL", help="The address of an OpenAI-compatible server.")
@click.option("--model", metavar="ID", help="The model's id at that server; not needed if it has only one.")
@click.option("--api-key-env", metavar="NAME", help="The environment variable that holds the key, if one is needed.")
@click.option("--example", is_flag=True, help="Write the example of recorded replies, which needs no server.")
@click.option("--policy", is_flag=True, help="Write an example policy, from which `babelwatch build` makes a suite.")
def init(example: bool, policy: bool, **endpoint: str | None) -> None:
    """Write babelwatch.yaml and a starter suite into this folder.

    No file is ever overwritten.
    """
    from babelwatch import progress

    given = {name: value for name, value in endpoint.items() if value is not None}
    if example and (given or policy):
        raise click.UsageError("--example needs no server. Leave out the other options.")
    files = _bundled_files("recorded" if example else "policy" if policy else "starter")
    for path in files:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists already, so nothing was written. Move it, or use an empty folder.")
    if "base_url" in given and "model" not in given and (found := _only_model(_checked(given))):
        given["model"] = found
    if given:
        files[_SETTINGS] = _with_endpoint(files[_SETTINGS], given)
    for path in files:
        path.parent.mkdir(exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    unset = [] if example else [name for name in ("base_url", "model") if name not in given]
    first = f"set {' and '.join(unset)} in {_SETTINGS}, and " if unset else ""
    then = f"set the servers in {_SETTINGS}, and do `babelwatch build`" if policy else f"{first}do `babelwatch run`"
    progress.note(f"Wrote {', '.join(map(str, files))}.\nNext, {then}.")


def _bundled_files(name: str) -> dict[Path, bytes]:
    package = Path(__file__).parents[2]
    # A wheel has the examples inside the package, and a checkout beside it.
    folder = (package if (package / "examples").is_dir() else package.parent) / "examples" / name
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    # Running an example in its own folder leaves a hidden home there.
    return {path: (folder / path).read_bytes() for path in paths if not path.parts[0].startswith(".")}


def _checked(given: dict[str, str]) -> "ModelSettings":
    from pydantic import ValidationError

    from babelwatch.settings.endpoints import ModelSettings
    from babelwatch.settings.loading import describe

    try:
        return ModelSettings.model_validate({"name": "new", "base_url": "http://localhost", "model": "any"} | given)
    except ValidationError as invalid:
        raise InputError(describe(invalid, "babelwatch init")) from None


def _only_model(endpoint: "ModelSettings") -> str | None:
    from babelwatch import progress
    from babelwatch.endpoints.listing import NoAnswer, list_ids

    try:
        ids = list_ids(endpoint)
    except NoAnswer as problem:
        progress.note(f"The model's id could not be looked up. {problem}")
        return None
    if len(ids) > 1:
        listed = ", ".join(ids[:_IDS_SHOWN]) + (" and more" if len(ids) > _IDS_SHOWN else "")
        raise InputError(f"{endpoint.base_url} has {len(ids)} models: {listed}. Choose one with --model.")
    return ids[0] if ids else None


def _with_endpoint(settings: bytes, given: dict[str, str]) -> bytes:
    from ruamel.yaml import YAML

    _checked(given)
    yaml = YAML()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 1000
    document = yaml.load(settings)
    model = document["models"][0]
    if "api_key_env" in given:
        model.insert(list(model).index("model") + 1, "api_key_env", None)
    model.update(given)
    model["name"] = given.get("model", "").rpartition("/")[2].strip() or model["name"]
    written = io.BytesIO()
    yaml.dump(document, written)
    return written.getvalue()
