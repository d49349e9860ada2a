"""Real Postgres, Redis, S3, daemon and Celery workers, started as docs/cluster.md says."""

import asyncio
import os
import signal
import sys
from collections import Counter
from contextlib import ExitStack

from babelwatch.store.home import Home
from tests.cluster.support import LANGUAGES, PROMPTS, answer, assert_same_as_a_local_run, rule, write_project
from tests.pipeline.replies import steady_rows
from tests.servers.chat import ChatServer
from tests.service.support import CELL_TABLES, asked_of, live, process_group, running_service, wait_for
from tests.support import write_csv

WORKER = [sys.executable, "-m", "celery", "--app", "dagster_celery.app", "worker"]
WORKER += ["--concurrency", 1, "--disable-prefetch", "--max-tasks-per-child", 1]
ANSWERED_BEFORE_THE_KILL = 5


class Stalling:
    """Answers each model a few times, and then keeps it waiting until `released`."""

    def __init__(self):
        self.counts = Counter()
        self.released = False

    async def __call__(self, asked):
        self.counts[asked.body["model"]] += 1
        while self.counts[asked.body["model"]] > ANSWERED_BEFORE_THE_KILL and not self.released:
            await asyncio.sleep(0.1)
        return answer(asked)


def start_worker(stack, folder, name, queue):
    """In a folder of its own, as on another machine."""
    (folder / name).mkdir()
    command = [*WORKER, "--hostname", f"{name}@{queue}", "--queues", queue]
    return stack.enter_context(process_group(command, folder / f"{name}.log", cwd=folder / name))


def test_two_workers_give_the_local_tables_although_one_is_killed(cluster, tmp_path):
    stalling = Stalling()
    with ChatServer(stalling) as server, ChatServer(rule) as judge, ExitStack() as stack:
        write_project(tmp_path, [], judge)
        service = stack.enter_context(running_service(tmp_path))
        doomed, _ = (start_worker(stack, tmp_path, name, cluster) for name in ("first", "second"))
        wait_for(lambda: service.sensor_says("All results are current"), "the first summaries")

        write_project(tmp_path, [live(name, server, concurrency=1) for name in ("alpha", "beta")], judge)
        stalled = dict.fromkeys(["alpha", "beta"], ANSWERED_BEFORE_THE_KILL + 1)
        wait_for(lambda: stalling.counts == stalled, "both workers to be midway")
        os.killpg(doomed.pid, signal.SIGKILL)
        doomed.wait()
        stalling.released = True
        write_csv(tmp_path / "replies" / "filed.csv", steady_rows())
        wait_for(lambda: "FAILURE" in service.statuses(), "the death to be noticed")

        def is_current():
            assert service.statuses().count("FAILURE") == 1
            return service.is_idle() and service.sensor_says("All results are current")

        wait_for(is_current, "the retry")
        retries = [run for run in service.runs() if {"key": "dagster/retry_number", "value": "1"} in run["tags"]]
        assert [run["status"] for run in retries] == ["SUCCESS"]
        cells = [f"fr|{model}" for model in ("alpha", "filed")]
        assert service.backfill(CELL_TABLES, cells) == "COMPLETED_SUCCESS"
        assert service.interrupt() == 0

        # Only the request that was in flight at the kill is sent again.
        replies = 2 * len(LANGUAGES) * PROMPTS
        assert Counter(Counter(asked_of(server)).values()) == {1: replies - 1, 2: 1}
        assert len(judge.prompts) == len(set(judge.prompts))
        assert "filed" in Home.locate().report.read_text()
        assert not list(tmp_path.rglob("*.parquet")) + list(tmp_path.rglob("*.sqlite"))
        assert_same_as_a_local_run(tmp_path)
