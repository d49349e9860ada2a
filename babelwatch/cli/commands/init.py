"""babelwatch init"""

import io
from pathlib import Path

import click

from babelwatch.errors import InputError

_SETTINGS = Path("babelwatch.yaml")


@click.command()
@click.option("--base-url", metavar="URL", help="The address of an OpenAI-compatible server.")
@click.option("--model", metavar="ID", help="The model's id at that server.")
@click.option("--api-key-env", metavar="NAME", help="The environment variable that holds the key, if one is needed.")
@click.option("--example", is_flag=True, help="Write the example of recorded replies, which needs no server.")
def init(example: bool, **endpoint: str | None) -> None:
    """Write babelwatch.yaml and a starter suite into this folder.

    No file is ever overwritten.
    """
    from babelwatch import progress

    given = {name: value for name, value in endpoint.items() if value is not None}
    if example and given:
        raise click.UsageError("--example needs no server. Leave out the other options.")
    files = _bundled_files("recorded" if example else "starter")
    if given:
        files[_SETTINGS] = _with_endpoint(files[_SETTINGS], given)
    for path in files:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists already, so nothing was written. Move it, or use an empty folder.")
    for path in files:
        path.parent.mkdir(exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    is_ready = example or {"base_url", "model"} <= given.keys()
    first = "" if is_ready else f"set the model's base_url and model in {_SETTINGS}, and "
    progress.note(f"Wrote {', '.join(map(str, files))}.\nNext, {first}do `babelwatch run`.")


def _bundled_files(name: str) -> dict[Path, bytes]:
    package = Path(__file__).parents[2]
    # A wheel has the examples inside the package, and a checkout beside it.
    folder = (package if (package / "examples").is_dir() else package.parent) / "examples" / name
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    # Running an example in its own folder leaves a hidden home there.
    return {path: (folder / path).read_bytes() for path in paths if not path.parts[0].startswith(".")}


def _with_endpoint(settings: bytes, given: dict[str, str]) -> bytes:
    from pydantic import ValidationError
    from ruamel.yaml import YAML

    from babelwatch.settings.endpoints import ModelSettings
    from babelwatch.settings.loading import describe

    yaml = YAML()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 1000
    document = yaml.load(settings)
    model = document["models"][0]
    if "api_key_env" in given:
        model.insert(list(model).index("model") + 1, "api_key_env", None)
    model.update(given)
    try:
        ModelSettings.model_validate(model)
    except ValidationError as invalid:
        raise InputError(describe(invalid, "babelwatch init")) from None
    model["name"] = given.get("model", "").rpartition("/")[2].strip() or model["name"]
    written = io.BytesIO()
    yaml.dump(document, written)
    return written.getvalue()
