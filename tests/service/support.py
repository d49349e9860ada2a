"""A real web server and daemon, and the requests that the UI sends them."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2

from tests.pipeline.replies import SENTENCES
from tests.support import COMMAND

PATIENCE = 300
"""Seconds. Only a test that is going to fail waits this long."""
CELL_TABLES = ["responses", "line_lce", "word_lce"]
_ENDED = {"SUCCESS", "FAILURE", "CANCELED"}
_REPOSITORY = {"repositoryLocationName": "babelwatch", "repositoryName": "__repository__"}


def wait_for(condition, what=""):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def process_group(command, log, **options):
    """Whatever is left of the process and its children is killed at the end."""
    with log.open("ab") as output:
        arguments = list(map(str, command))
        process = subprocess.Popen(arguments, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(f"--- {log.name}\n{log.read_text()[-6000:]}")


def write_settings(folder, languages=(), prompts=2, **sections):
    """With `languages`, also a suite whose every prompt starts with its language."""
    if languages:
        rows = [{"id": n, "language": tag, "prompt": f"{tag} {n}"} for tag in languages for n in range(prompts)]
        (folder / "prompts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        sections["suites"] = [{"name": "chat", "prompts": "prompts.jsonl"}]
    (folder / "babelwatch.yaml").write_text(json.dumps(sections))
    return folder / "babelwatch.yaml"


def live(name, server, **settings):
    return {"name": name, "model": name, "base_url": server.url, **settings}


def in_the_asked_language(asked):
    return SENTENCES[asked.prompt.split()[0]]


def asked_of(server):
    return [(asked.body["model"], asked.prompt) for asked in server.requests]


class Service:
    def __init__(self, process, port):
        self.process = process
        self.url = f"http://127.0.0.1:{port}"

    def query(self, text, **variables):
        answer = httpx2.post(f"{self.url}/graphql", json={"query": text, "variables": variables}, timeout=PATIENCE)
        assert "errors" not in answer.json(), answer.text
        (value,) = answer.json()["data"].values()
        return value

    def is_up(self):
        assert self.process.poll() is None, "the service has stopped"
        with suppress(httpx2.TransportError):
            return self.query("{ assetNodes { id } }")

    def runs(self):
        """Oldest first."""
        return self.query("{ runsOrError { ... on Runs { results { id status tags { key value } } } } }")["results"][
            ::-1
        ]

    def statuses(self):
        return [run["status"] for run in self.runs()]

    def is_idle(self):
        return set(self.statuses()) <= _ENDED

    def backfill(self, tables, cells):
        """Launch one, and return the status in which it ends."""
        launched = self.query(
            """mutation($backfill: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $backfill) {
                ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }""",
            backfill={"assetSelection": [{"path": [name]} for name in tables], "partitionNames": cells},
        )
        assert "backfillId" in launched, launched
        return wait_for(self.ended_backfills, "the backfill")[0]

    def materialize(self, tables, cell):
        """Launch a run of one cell, as the button does, and return its id."""
        selector = {**_REPOSITORY, "jobName": "__ASSET_JOB", "assetSelection": [{"path": [name]} for name in tables]}
        launched = self.query(
            """mutation($run: ExecutionParams!) { launchRun(executionParams: $run) {
                ... on LaunchRunSuccess { run { id } } ... on PythonError { message } } }""",
            run={"selector": selector, "executionMetadata": {"tags": [{"key": "dagster/partition", "value": cell}]}},
        )
        return launched["run"]["id"]

    def outcome(self, run_id):
        """The status in which the run ends."""

        def ended():
            (status,) = [run["status"] for run in self.runs() if run["id"] == run_id]
            return status in _ENDED and status

        return wait_for(ended, "the run")

    def partitions(self, table):
        """The keys that can be chosen, by dimension."""
        text = """query($key: AssetKeyInput!) { assetNodeOrError(assetKey: $key) {
            ... on AssetNode { partitionKeysByDimension { name partitionKeys } } } }"""
        dimensions = self.query(text, key={"path": [table]})["partitionKeysByDimension"]
        return {dimension["name"]: dimension["partitionKeys"] for dimension in dimensions}

    def freshness(self, table, cell):
        text = """query($key: AssetKeyInput!, $cell: String) { assetNodeOrError(assetKey: $key) {
            ... on AssetNode { staleStatus(partition: $cell) } } }"""
        return self.query(text, key={"path": [table]}, cell=cell)["staleStatus"]

    def ended_backfills(self):
        """The statuses, newest first, once all have ended."""
        listed = self.query("{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }")
        statuses = [backfill["status"] for backfill in listed["results"]]
        return statuses if all(status.startswith(("COMPLETED", "FAILED")) for status in statuses) else []

    def sensor_says(self, words):
        found = self.query(
            """query($sensor: SensorSelector!) { sensorOrError(sensorSelector: $sensor) {
                ... on Sensor { sensorState { ticks(limit: 2) { skipReason error { message } } } } } }""",
            sensor={**_REPOSITORY, "sensorName": "new_models"},
        )
        ticks = found["sensorState"]["ticks"]
        assert not any(tick["error"] for tick in ticks), ticks
        return any(words in (tick["skipReason"] or "") for tick in ticks)

    def interrupt(self):
        """Ctrl-C: the exit code, once every process that the service started has gone."""
        family = {self.process.pid}
        while kin := {pid for pid, parent, _ in _living() if parent in family} - family:
            family |= kin
        os.killpg(self.process.pid, signal.SIGINT)
        code = self.process.wait(PATIENCE)
        wait_for(lambda: not any(family & {pid, group} for pid, _, group in _living()), "the children to stop")
        return code


def _living():
    """Each process's id, parent and group."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,pgid=,stat="], text=True)
    return [tuple(map(int, line.split()[:3])) for line in listing.splitlines() if "Z" not in line]


@contextmanager
def running_service(folder, *arguments, **options):
    port = free_port()
    with process_group([*COMMAND, "ui", "--port", port, *arguments], folder / "ui.log", cwd=folder, **options) as ui:
        service = Service(ui, port)
        wait_for(service.is_up, "the web server")
        yield service
