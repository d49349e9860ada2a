import pytest

from tests.pipeline.replies import two_models
from tests.support import babelwatch


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".babelwatch"


@pytest.fixture(scope="module")
def finished_home(tmp_path_factory):
    """A home after one run on `two_models`, for tests that only read."""
    folder = tmp_path_factory.mktemp("finished")
    babelwatch("run", *two_models(folder), "--home", folder / "home")
    return folder / "home"
