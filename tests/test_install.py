"""The installed package, in a new environment outside the checkout. .ci/wheels.sh gathers its dependencies."""

import os
import subprocess
import sys
from pathlib import Path

import httpx2
import pandas as pd
import pytest

from tests.conftest import skip_outside_ci
from tests.service.support import Service, free_port, process_group, wait_for

CHECKOUT = Path(__file__).parents[1]


def succeed(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(python, source, folder):
    """The `babelwatch` command of a new environment."""
    uv = [sys.executable, "-m", "uv", "--offline", "--no-config", "--cache-dir", folder.parent / "uv"]
    from_wheels = ["--no-index", "--find-links", os.environ["TEST_WHEELS"]]
    if source == "wheel":
        # By way of the source archive, so that a file missing from either shows.
        succeed(*uv, "build", *from_wheels, "--python", python, "--out-dir", folder / "dist", CHECKOUT)
        (package,) = (folder / "dist").glob("*.whl")
    else:
        package = f"git+{CHECKOUT.as_uri()}"
    succeed(*uv, "venv", "--python", python, folder / "venv")
    succeed(*uv, "pip", "install", *from_wheels, "--python", folder / "venv", package)
    return folder / "venv" / "bin" / "babelwatch"


@pytest.mark.parametrize(("source", "folder_name"), [("wheel", "Équipe données (2)"), ("git", "plain")])
@pytest.mark.parametrize("python", ["this", "newest"])
def test_a_stranger_installs_it_and_gets_results(python, source, folder_name, tmp_path):
    if "TEST_WHEELS" not in os.environ:
        skip_outside_ci("needs the wheels and the Python that .ci/wheels.sh gathers")
    command = install(sys.executable if python == "this" else os.environ["TEST_NEWEST_PYTHON"], source, tmp_path)
    starter, example = tmp_path / f"{folder_name} 1", tmp_path / folder_name
    starter.mkdir()
    example.mkdir()

    succeed(command, "init", "--base-url", f"http://127.0.0.1:{free_port()}/v1", "--model", "mine", cwd=starter)
    assert "mine" in succeed(command, "run", "--dry-run", cwd=starter)

    succeed(command, "init", "--example", cwd=example)
    assert "smollm2" in succeed(command, "run", cwd=example)
    succeed(command, "export", "confusion", "--to", "résultats.csv", cwd=example)
    assert set(pd.read_csv(example / "résultats.csv").query("model == 'smollm2'")["line_pass"]) >= {True, False}
    assert "smollm2" in (example / ".babelwatch" / "report" / "index.html").read_text(encoding="utf-8")

    port = free_port()
    with process_group([command, "ui", "--port", port], tmp_path / "ui.log", cwd=example) as process:
        service = Service(process, port)
        wait_for(service.is_up, "the web server")
        assert httpx2.get(service.url).is_success
        cells = service.query('{ assetNodeOrError(assetKey: {path: ["word_lce"]}) {... on AssetNode {partitionKeys}} }')
        assert "fr|smollm2" in cells["partitionKeys"]
        assert service.interrupt() == 0
