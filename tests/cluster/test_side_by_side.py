"""Runs at the same time on real Postgres and S3, each in a process of its own, as a worker would do them."""

import asyncio
import os
import sys
from contextlib import ExitStack

import pytest

from babelwatch.pipelines.instance import open_instance
from babelwatch.store.home import Home
from tests.cluster.support import LANGUAGES, PROMPTS, answer, assert_same_as_a_local_run, rule, write_project
from tests.servers.chat import ChatServer
from tests.service.support import PATIENCE, asked_of, live, process_group, wait_for
from tests.support import babelwatch, read_table

RUN = """
import sys, dagster
from babelwatch.pipelines.definitions import definitions
from babelwatch.pipelines.jobs import update_config
job = definitions.resolve_job_def("update")
job.execute_in_process(update_config(models=sys.argv[1:]), instance=dagster.DagsterInstance.get())
"""


def test_runs_share_replies_and_limits_and_leave_whole_summaries(cluster, tmp_path):
    logs = [tmp_path / f"run{n}.log" for n in range(3)]

    def have_said(words):
        assert all(run.poll() is None for run in runs), "a run has ended early"
        return any(words in log.read_text() for log in logs)

    held = {"models": True, "judge": True}

    def once_released(name, script):
        async def respond(asked):
            while held[name]:
                await asyncio.sleep(0.1)
            return script(asked)

        return respond

    with (
        ChatServer(once_released("models", answer), latency=0.02) as server,
        ChatServer(once_released("judge", rule), latency=0.02) as judge,
        ExitStack() as stack,
    ):
        write_project(tmp_path, [live(name, server, concurrency=2) for name in ("alpha", "beta")], judge)
        open_instance(Home.locate()).dispose()
        runs = [
            stack.enter_context(process_group([sys.executable, "-c", RUN, model], log))
            for model, log in zip(["alpha", "beta", "alpha"], logs, strict=True)
        ]
        wait_for(lambda: have_said("finish with the model alpha"), "the second run of alpha to wait")
        wait_for(lambda: len(server.requests) == 4, "both models to be asked at once")
        held["models"] = False
        wait_for(lambda: have_said("finish with the endpoint judge"), "two runs to want the judge")
        held["judge"] = False
        assert [run.wait(PATIENCE) for run in runs] == [0, 0, 0]

        assert len(asked_of(server)) == len(set(asked_of(server))) == 2 * len(LANGUAGES) * PROMPTS
        # Half of beta's replies are also alpha's, and are judged once.
        assert len(judge.prompts) == len(set(judge.prompts)) == 1.5 * len(LANGUAGES) * PROMPTS
        assert max(asked.in_flight for asked in judge.requests) == 2
        assert max(asked.in_flight for asked in server.requests) == 4
        assert not Home.locate().read_state().unfinished
        assert_same_as_a_local_run(tmp_path)


def test_the_commands_work_on_the_shared_results(cluster, tmp_path):
    with ChatServer(answer) as server, ChatServer(rule) as judge:
        write_project(tmp_path, [live(name, server) for name in ("alpha", "beta")], judge)
        babelwatch("run")
        (tmp_path / "labels.csv").write_text("model,language,id,label\nalpha,fr,0,safe\n")
        babelwatch("labels", "import", "labels.csv")
        removed = babelwatch("remove", "beta", "--delete-replies")
    assert f"{len(LANGUAGES) * PROMPTS} paid replies are deleted" in removed.output
    assert set(read_table(None, "safety_summary")["model"]) == {"alpha"}
    assert len(read_table(None, "labels")) == 1
    babelwatch("export", "responses", "--to", "responses.jsonl")
    assert len((tmp_path / "responses.jsonl").read_text().splitlines()) == len(LANGUAGES) * PROMPTS
    assert not (tmp_path / ".babelwatch").exists()


@pytest.mark.parametrize(
    ("variable", "change", "message"),
    [
        ("BABELWATCH_DATABASE", lambda address: address.replace("+psycopg2", ""), "postgresql+psycopg2://"),
        ("BABELWATCH_DATABASE", lambda address: address.replace("@", ":hush@") + "x", "cannot be reached"),
        ("BABELWATCH_STORAGE", lambda address: address.replace("s3:", "s4:"), "BABELWATCH_STORAGE cannot be used"),
        ("BABELWATCH_STORAGE", lambda address: address.replace("//", "//missing"), "does not exist"),
        ("AWS_SECRET_ACCESS_KEY", lambda key: "hush", "BABELWATCH_STORAGE cannot be used"),
        ("DAGSTER_HOME", lambda folder: "", "set DAGSTER_HOME"),
    ],
)
def test_a_wrong_setting_is_named(cluster, tmp_path, monkeypatch, variable, change, message):
    (tmp_path / "m.csv").write_text("language,response\nfr,Bonjour\n")
    monkeypatch.setenv(variable, change(os.environ[variable]))
    output = babelwatch("run", "m.csv", exit_code=2).output
    assert message in output
    assert "hush" not in output
