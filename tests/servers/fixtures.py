import os
from contextlib import ExitStack

import pytest

from tests.conftest import skip_outside_ci
from tests.servers.chat import ChatServer


@pytest.fixture
def serve():
    """Starts a ChatServer from its arguments, and stops it after the test."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(ChatServer(*arguments, **options))


@pytest.fixture(scope="session")
def llama_server():
    """The base_url of a real llama-server with SmolLM2-135M-Instruct, which takes any model name."""
    if "LLAMA_SERVER_URL" not in os.environ:
        skip_outside_ci("needs a llama-server: source .ci/llama.sh")
    return os.environ["LLAMA_SERVER_URL"]
