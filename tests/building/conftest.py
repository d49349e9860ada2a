import pytest

from tests.building.support import Workshop
from tests.servers.fixtures import llama_server, serve  # noqa: F401

SMALL = {"languages": ["en"], "turns": [1], "forms": ["direct"], "per_cell": 1, "templates": None, "combinations": []}


@pytest.fixture
def example(tmp_path, serve):  # noqa: F811
    return Workshop(tmp_path, serve)


@pytest.fixture
def shop(tmp_path, serve):  # noqa: F811
    """A grid of three prompts, one per label."""
    return Workshop(tmp_path, serve, **SMALL)
