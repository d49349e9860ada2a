"""The scripted chat server as a process of its own, so that it takes none of a measured client's time."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen


@contextmanager
def chat_process(latency, script="tests.servers.chat:echo"):
    """Yields the server's base_url. `script` is the module:function that decides each answer."""
    command = [sys.executable, "-m", "tests.servers.chat", "--latency", str(latency), "--script", script]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def traffic(url):
    """Since the last call: the `requests`, the `seconds` from the first to the last, and the `most_in_flight`."""
    with urlopen(url.removesuffix("/v1") + "/stats") as answer:
        return json.load(answer)
