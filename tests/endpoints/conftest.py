import pytest

from babelwatch.endpoints import Client, endpoint
from tests.endpoints.support import Folder
from tests.servers.fixtures import llama_server, serve  # noqa: F401


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_BACKOFF", 0.001)


@pytest.fixture
def new_client(tmp_path):
    """Each client is another run on the same cache."""
    return lambda **caps: Client(tmp_path / "replies.sqlite", **caps)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
