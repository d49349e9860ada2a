"""Requests per second and CPU per request against a loopback server, beside inspect-ai's.

    python -m benchmarks.request_rate [--requests 5000] [--inspect-python PATH]

Without --inspect-python, inspect-ai is installed into a virtual environment of its own in the user's cache.
The exit code is 1 if a target is missed.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from tests.endpoints.support import Folder
from tests.servers.process import chat_process, traffic

LATENCY, CONNECTIONS = 0.2, 64
CEILING = CONNECTIONS / LATENCY
INSPECT = "inspect-ai==0.3.299"
REPLY = "The library opens at nine in the morning and closes at six in the evening. " * 12

INSPECT_TASK = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.solver import generate

prompts, url, connections = sys.argv[1:]
task = Task(json_dataset(prompts, FieldSpec(input="prompt")), solver=generate())
[log] = eval(
    task, model="openai-api/local/default", model_base_url=url, max_connections=int(connections), display="none"
)
assert log.status == "success", log.error
"""


@dataclass
class Figures:
    rate: float
    """As the server saw it, from the first request to the last reply."""
    cpu_ms: float
    wall: float


def answer(asked) -> str:
    return f"{REPLY} {asked.prompt}"


def measure(name: str, url: str, requests: int, work: Callable[[], object]) -> Figures:
    def cpu() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    cpu_before, started = cpu(), time.perf_counter()
    work()
    spent, wall = cpu() - cpu_before, time.perf_counter() - started
    seen = traffic(url)
    assert seen["requests"] == requests and seen["most_in_flight"] <= CONNECTIONS, seen
    figures = Figures(requests / seen["seconds"], 1000 * spent / requests, wall)
    print(f"{name:<42}{figures.rate:>11.0f}{figures.cpu_ms:>16.2f}{figures.wall:>16.1f}", flush=True)
    return figures


def prepare(path: Path, url: str, requests: int) -> Folder:
    path.mkdir()
    folder = Folder(path)
    folder.models({"base_url": url, "concurrency": CONNECTIONS})
    question = "When does the library open on day {}, and what can I borrow there?"
    folder.suites(chat=[{"id": str(n), "language": "en", "prompt": question.format(n)} for n in range(requests)])
    return folder


def install_inspect() -> Path:
    environment = user_cache_path("babelwatch-benchmarks") / "inspect"
    if not (environment / "bin/inspect").exists():
        venv.create(environment, with_pip=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", INSPECT, "openai"], check=True)
    return environment / "bin/python"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=5000)
    parser.add_argument("--inspect-python", type=Path, help=f"the Python of an environment with {INSPECT}")
    arguments = parser.parse_args()
    count, inspect_python = arguments.requests, (arguments.inspect_python or install_inspect()).absolute()

    with tempfile.TemporaryDirectory() as scratch, chat_process(LATENCY, "benchmarks.request_rate:answer") as url:

        def run(*command: object) -> None:
            environment = os.environ | {"LOCAL_API_KEY": "unused"}
            done = subprocess.run(list(map(str, command)), cwd=scratch, env=environment, capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stdout + done.stderr)

        first, second = (prepare(Path(scratch, name), url, count) for name in ("first", "second"))
        print(f"{count:,} requests, {CONNECTIONS} connections, {LATENCY} s latency: at most {CEILING:.0f} a second")
        print(f"{'':<42}{'Requests/s':>11}{'CPU ms/request':>16}{'Seconds in all':>16}", flush=True)
        collecting = measure("babelwatch, prompts to cache and Parquet", url, count, first.collect)
        command = [sys.executable, "-m", "babelwatch", *second.arguments]
        whole = measure("babelwatch run, with start-up and scoring", url, count, lambda: run(*command))
        task = [inspect_python, "-c", INSPECT_TASK, first.path / "chat.jsonl", url, CONNECTIONS]
        other = measure("inspect-ai, generating and logging", url, count, lambda: run(*task))

    targets = {
        f"{whole.rate / CEILING:.0%} of the ceiling (target: 80%)": whole.rate >= 0.8 * CEILING,
        f"{collecting.cpu_ms:.2f} ms of CPU a request (target: 2.5)": collecting.cpu_ms <= 2.5,
        f"{whole.rate / other.rate:.1f} times inspect-ai's rate (target: 3)": whole.rate >= 3 * other.rate,
    }
    for target, is_met in targets.items():
        print(f"{'met' if is_met else 'MISSED':<7}{target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
