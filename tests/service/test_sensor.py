"""The sensor and the schedule, a tick at a time, with their runs done in this process."""

import threading
import time
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
from dagster._core.definitions.data_version import StaleStatus

from babelwatch.endpoints import endpoint
from babelwatch.pipelines import liveness
from babelwatch.pipelines.building import build_definitions
from babelwatch.pipelines.instance import open_instance
from babelwatch.pipelines.partitions import CELLS
from babelwatch.store.home import Home
from babelwatch.watching import files, memory
from tests.pipeline.replies import steady_rows
from tests.pipeline.test_dagster import freshness
from tests.servers.chat import ChatServer, error, unused_url
from tests.service.support import asked_of, in_the_asked_language, live, write_settings
from tests.support import babelwatch, read_table, write_csv


class Daemon:
    def __init__(self, instance):
        self.instance = instance
        self.definitions = build_definitions()
        self.cursor = None
        self.reason = None

    def tick(self):
        """The runs that the sensor asks for. `reason` says why there are none."""
        context = dg.build_sensor_context(self.instance, self.cursor, definitions=self.definitions)
        tick = self.definitions.resolve_sensor_def("new_models").evaluate_tick(context)
        self.cursor, self.reason = tick.cursor, tick.skip_message
        return tick.run_requests

    def run(self, request):
        job = self.definitions.resolve_job_def("update")
        return job.execute_in_process(request.run_config, instance=self.instance, raise_on_error=False)


def options_of(request):
    return request.run_config["ops"]["outdated_tables"]["config"]


@pytest.fixture
def daemon(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(endpoint, "FIRST_BACKOFF", 0.001)
    with open_instance(Home.locate()) as instance:
        yield Daemon(instance)


@pytest.fixture
def server():
    with ChatServer(in_the_asked_language) as server:
        yield server


@pytest.fixture
def later(monkeypatch):
    """Call it to let a day pass for the sensor."""
    now = time.time

    class Clock:
        days = 0
        time = staticmethod(lambda: now() + Clock.days * 86400)

    monkeypatch.setattr(memory, "time", Clock)
    return lambda: setattr(Clock, "days", Clock.days + 1)


def test_with_no_settings_the_sensor_runs_and_the_schedule_does_not(daemon):
    assert daemon.definitions.resolve_sensor_def("new_models").default_status == dg.DefaultSensorStatus.RUNNING
    assert daemon.definitions.resolve_schedule_def("ask_again").default_status == dg.DefaultScheduleStatus.STOPPED
    assert all(options_of(request) == {"summaries_only": True} for request in daemon.tick())


def test_only_a_new_model_is_paid_for_and_changed_cells_show_as_stale(daemon, server, tmp_path):
    write_settings(tmp_path, ["fr"], models=[live("old", server)])
    babelwatch("run", "--limit", 1)
    assert daemon.tick() == []
    assert "may cost money: outdated cells of old" in daemon.reason

    write_settings(tmp_path, ["fr"], models=[live("old", server, system_prompt="Be brief."), live("new", server)])
    (request,) = daemon.tick()
    assert daemon.instance.get_dynamic_partitions("model") == ["old", "new"]
    assert freshness(".babelwatch", "responses", ("old", "fr")) == StaleStatus.STALE
    server.requests.clear()
    assert daemon.run(request).success
    assert sorted(asked_of(server)) == [("new", "fr 0"), ("new", "fr 1")]
    assert freshness(".babelwatch", "responses", ("new", "fr")) == StaleStatus.FRESH
    assert daemon.tick() == []

    babelwatch("run")
    assert freshness(".babelwatch", "responses", ("old", "fr")) == StaleStatus.FRESH
    write_settings(tmp_path, ["fr", "de"], models=[live("old", server, system_prompt="Be brief."), live("new", server)])
    server.requests.clear()
    while requests := daemon.tick():
        assert daemon.run(*requests).success
    assert server.requests == []
    assert freshness(".babelwatch", "responses", ("new", "fr")) == StaleStatus.FRESH


def test_changed_scoring_shows_as_stale_and_is_redone_since_it_is_free(daemon, server, tmp_path):
    cell, models = ("live", "fr"), [live("live", server)]
    write_settings(tmp_path, ["fr"], models=models)
    babelwatch("run")
    server.stop()
    write_settings(tmp_path, ["fr"], models=models, detection={"neutral_terms": ["marché"]})
    (request,) = daemon.tick()
    assert freshness(".babelwatch", "responses", cell) == StaleStatus.FRESH
    assert freshness(".babelwatch", "word_lce", cell) == StaleStatus.STALE
    assert daemon.run(request).success
    assert freshness(".babelwatch", "word_lce", cell) == StaleStatus.FRESH
    assert daemon.tick() == []


def test_a_change_that_is_taken_back_leaves_the_cell_fresh(daemon, server, tmp_path):
    write_settings(tmp_path, ["fr"], models=[live("live", server)])
    babelwatch("run")
    for settings, status in [({"temperature": 1}, StaleStatus.STALE), ({}, StaleStatus.FRESH)] * 2:
        write_settings(tmp_path, ["fr"], models=[live("live", server, **settings)])
        for request in daemon.tick():
            assert daemon.run(request).success
        assert freshness(".babelwatch", "responses", ("live", "fr")) == status
    assert len(server.requests) == 2


def test_a_half_written_file_waits_with_a_reason(daemon, tmp_path, monkeypatch):
    write_settings(tmp_path, responses=["*.csv", "*.jsonl"])
    (tmp_path / "cut.jsonl").write_text('{"language": "fr", "response": "Bonj')
    assert daemon.tick() == daemon.tick() == []
    assert "cut.jsonl" in daemon.reason

    (tmp_path / "cut.jsonl").unlink()
    growing = write_csv(tmp_path / "growing.csv", steady_rows()[:2])
    with monkeypatch.context() as writer:
        writer.setattr(files, "_QUIET_SECONDS", 3600)
        writer.setattr(files.time, "sleep", lambda seconds: write_csv(growing, steady_rows()))
        assert daemon.tick() == []
    assert "growing.csv is still being written" in daemon.reason
    assert [options_of(request) for request in daemon.tick()] == [{"models": ["growing"]}]


def test_a_dead_endpoint_is_waited_for_and_a_failing_model_is_given_up(daemon, server, later, tmp_path):
    write_settings(tmp_path, ["fr"])
    for request in daemon.tick():
        daemon.run(request)
    write_settings(tmp_path, ["fr"], models=[live("bad", server, base_url=unused_url())])
    assert daemon.tick() == []
    assert "does not answer" in daemon.reason

    server.script = lambda asked: error(500)
    write_settings(tmp_path, ["fr"], models=[live("bad", server, max_retries=0)])
    for _ in range(3):
        result = daemon.run(*daemon.tick())
        assert (
            "Incomplete: 2 rows are missing for bad"
            in result.get_step_failure_events()[0].step_failure_data.error.message
        )
        assert daemon.tick() == []
        later()
    assert daemon.tick() == []
    assert "Gave up on bad" in daemon.reason
    assert len(server.requests) == 6

    status = daemon.instance.get_status_by_partition(dg.AssetKey("responses"), ["fr|bad"], CELLS)
    assert status["fr|bad"].name == "FAILED"
    assert any("A request to bad failed" in entry.user_message for entry in daemon.instance.all_logs(result.run_id))


def test_a_cancelled_run_is_not_launched_again(daemon, server, later, tmp_path):
    daemon.run(*daemon.tick())
    write_settings(tmp_path, ["fr"], models=[live("costly", server)])
    (request,) = daemon.tick()
    job = daemon.definitions.resolve_job_def("update")
    run = daemon.instance.create_run_for_job(
        job, run_config=request.run_config, tags={"dagster/sensor_name": "new_models"}
    )
    assert daemon.tick() == []
    assert "A run is at work" in daemon.reason
    daemon.instance.report_run_canceled(run)
    later()
    assert all(options_of(request) == {"summaries_only": True} for request in daemon.tick())


def test_a_run_that_was_killed_as_it_began_is_not_waited_for_without_end(daemon, monkeypatch):
    job = daemon.definitions.resolve_job_def("update")
    run = daemon.instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED)
    assert daemon.tick() == []
    assert "A run is at work" in daemon.reason
    monkeypatch.setattr(liveness, "_LONGEST_WITHOUT_CLAIM", timedelta(minutes=-1))
    daemon.tick()
    assert daemon.instance.get_run_by_id(run.run_id).is_failure


def test_a_tick_does_not_wait_for_a_command(daemon):
    with Home.locate().locked():
        tick = threading.Thread(target=daemon.tick)
        tick.start()
        tick.join()
    assert "A run is at work" in daemon.reason


def test_discovery_takes_ids_that_fit_up_to_its_cap(daemon, server, later, tmp_path):
    write_settings(tmp_path, ["fr"], discover=[{"base_url": server.url, "model": "chat-*", "max_models": 2}])
    while requests := daemon.tick():
        daemon.run(*requests)
    assert "status 404" in daemon.reason

    server.models = ["embedder", "chat-" + "x" * 300, "chat-a"]
    later()
    assert daemon.run(*daemon.tick()).success
    server.models += ["chat-A", "chat-b", "chat-c"]
    later()
    assert daemon.run(*daemon.tick()).success
    assert daemon.tick() == []
    assert "more models than its max_models, such as chat-c" in daemon.reason
    assert sorted(asked_of(server)) == [(model, f"fr {n}") for model in ("chat-a", "chat-b") for n in range(2)]

    babelwatch("remove", "chat-a")
    later()
    assert daemon.tick() == []
    assert set(read_table(".babelwatch", "confusion_cells")["model"]) == {"chat-b"}


def test_each_scheduled_round_is_a_snapshot_of_its_own(daemon, server, tmp_path):
    schedule = {"cron": "30 3 * * *", "timezone": "Europe/Paris", "models": ["hosted"]}
    write_settings(tmp_path, ["fr"], models=[live("hosted", server), live("local", server)], schedule=schedule)
    babelwatch("run")
    definitions = build_definitions()
    ask_again = definitions.resolve_schedule_def("ask_again")
    assert (ask_again.cron_schedule, ask_again.execution_timezone) == ("30 3 * * *", "Europe/Paris")
    assert ask_again.default_status == dg.DefaultScheduleStatus.RUNNING

    server.script = lambda asked: "The model has changed, and now answers every question in English."
    when = datetime(2027, 2, 1, 2, 30, tzinfo=UTC)
    context = dg.build_schedule_context(daemon.instance, when, repository_def=definitions.get_repository_def())
    assert daemon.run(*ask_again.evaluate_tick(context).run_requests).success

    passed = read_table(".babelwatch", "confusion").groupby(["model", "snapshot"])["line_pass"].sum().to_dict()
    assert passed == {("hosted", "initial"): 2, ("hosted", "2027-02-01T0230Z"): 0, ("local", "initial"): 2}
    assert read_table(".babelwatch", "confusion_cells").set_index("model")["lpr"].to_dict() == {"hosted": 0, "local": 1}
    assert daemon.tick() == []
    assert "The schedule has changed" in daemon.reason
    daemon.definitions = definitions
    assert daemon.tick() == []
    assert daemon.reason == "All results are current."
