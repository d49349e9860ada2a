"""`babelwatch ui` with its real daemon, and Chromium. The tests share one service, and pass in any order."""

import asyncio
import os
import re
import shutil
import socket
from contextlib import ExitStack

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import skip_outside_ci
from tests.pipeline.replies import steady_rows
from tests.servers.chat import ChatServer
from tests.service.support import (
    CELL_TABLES,
    PATIENCE,
    asked_of,
    free_port,
    in_the_asked_language,
    live,
    running_service,
    wait_for,
    write_settings,
)
from tests.support import babelwatch, read_table, write_csv

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        skip_outside_ci("needs Chromium: source .ci/services.sh")
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.set_viewport_size({"width": 1500, "height": 900})
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        yield page


def cells_of(home, table):
    return set(read_table(home, table)[["model", "language"]].itertuples(index=False, name=None))


class Team:
    """A new home with two live models, and the service on it."""

    def __init__(self, folder, server, stack):
        self.folder, self.server, self._stack = folder, server, stack
        self.home = folder / "elsewhere"
        self.languages = ["fr", "de"]
        self.service = None
        self.write_settings()

    def write_settings(self, **alphas):
        models = [live("alpha", self.server, **alphas), live("Qwen/b|c", self.server)]
        config = write_settings(self.folder, self.languages, models=models, responses=["replies/*.csv"])
        config.replace(self.folder / "other.yaml")

    def start(self):
        if self.service is None or self.service.process.poll() is not None:
            arguments = ["--config", self.folder / "other.yaml", "--home", self.home]
            self.service = self._stack.enter_context(running_service(self.folder, *arguments))
            wait_for(lambda: self.service.sensor_says("may cost money"), "the sensor")
        wait_for(self.service.is_idle, "earlier runs")
        self.server.script = in_the_asked_language

    def report(self):
        return (self.home / "report" / "index.html").read_text()


@pytest.fixture(scope="module")
def shared_team(tmp_path_factory):
    with ChatServer() as server, ExitStack() as stack:
        yield Team(tmp_path_factory.mktemp("team"), server, stack)


@pytest.fixture
def team(shared_team):
    shared_team.server.requests.clear()
    shared_team.start()
    return shared_team


def test_a_browser_opens_the_lineage_and_materializes_a_cell(team, page, tmp_path):
    service = team.service
    page.goto(f"{service.url}/assets/responses?view=lineage&lineageScope=neighbors")
    for neighbour in ("prompts", "line_lce", "word_lce", "verdicts"):
        expect(page.get_by_text(neighbour, exact=True).first).to_be_visible()
    page.screenshot(path=tmp_path / "lineage.png")

    page.goto(f"{service.url}/assets/responses?view=partitions&partition=fr%7Calpha")
    expect(page.get_by_text(re.compile(r"^Missing \([1-9]"))).to_be_visible()
    page.get_by_role("button", name="Materialize").first.click()
    earlier = {run["id"] for run in service.runs()}
    page.get_by_role("button", name="Launch 1 run").click()
    # The page's requests go out only while Playwright is being called.
    expect(page.get_by_text("Launched run")).to_be_visible()
    (run_id,) = wait_for(lambda: {run["id"] for run in service.runs()} - earlier, "the launch")
    assert service.outcome(run_id) == "SUCCESS"
    page.reload()
    expect(page.get_by_role("row", name=re.compile("^ok 2"))).to_be_visible()
    page.screenshot(path=tmp_path / "cell.png")
    assert sorted(asked_of(team.server)) == [("alpha", "fr 0"), ("alpha", "fr 1")]

    page.goto(f"{service.url}/assets/responses")
    expect(page.get_by_text("The expected language, as a BCP 47 tag")).to_be_visible()
    link = page.get_by_role("link", name="http://127.0.0.1:").get_attribute("href")
    page.screenshot(path=tmp_path / "overview.png")
    assert "alpha" in httpx2.get(link).text
    assert httpx2.get(link, headers={"Host": "rebound.test"}).status_code == 403


def test_a_bad_file_is_named_and_once_mended_leads_to_results(team, page, tmp_path):
    service, file = team.service, team.folder / "replies" / "newcomer.csv"
    write_csv(file, [*steady_rows(), {"id": 9, "language": "Frnch", "response": "Bonjour"}])
    wait_for(lambda: service.sensor_says("newcomer.csv, line 8"), "the sensor to name the row")
    run_id = service.materialize(["responses"], "de|alpha")
    assert service.outcome(run_id) == "FAILURE"
    page.goto(f"{service.url}/runs/{run_id}?logs=type%3ASTEP_FAILURE")
    expect(page.get_by_text(re.compile("newcomer.csv, line 8.*Frnch")).first).to_be_visible()
    page.screenshot(path=tmp_path / "failure.png")

    write_csv(file, steady_rows())
    wait_for(lambda: "newcomer" in team.report() and service.is_idle(), "the sensor's run")
    assert {("newcomer", "fr"), ("newcomer", "de")} <= cells_of(team.home, "confusion_cells")
    assert service.freshness("word_lce", "fr|newcomer") == "FRESH"
    assert team.server.requests == []


def test_a_backfill_fills_a_new_language_and_a_changed_model_shows_as_stale(team):
    service = team.service
    team.languages.append("en")
    team.write_settings()
    wait_for(lambda: "en" in service.partitions("responses")["language"], "the sensor to add the language")
    wait_for(service.is_idle, "the summaries")
    before = {path: path.stat().st_mtime_ns for path in team.home.glob("tables/**/language=*/*.parquet")}
    # A recorded model has nothing in English, and nothing has verdicts.
    english = [f"en|{model}" for model in service.partitions("responses")["model"]]
    assert service.backfill([*CELL_TABLES, "verdicts"], english) == "COMPLETED_SUCCESS"
    assert sorted(asked_of(team.server)) == [(model, f"en {n}") for model in ("Qwen/b|c", "alpha") for n in range(2)]
    assert {("alpha", "en"), ("Qwen/b|c", "en")} <= cells_of(team.home, "confusion_cells")
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert [service.freshness(table, "en|alpha") for table in CELL_TABLES] == ["FRESH"] * 3

    team.write_settings(system_prompt="Be brief.")
    wait_for(lambda: service.freshness("responses", "en|alpha") == "STALE", "the sensor to see the change")
    assert service.freshness("responses", "en|Qwen/b%7Cc") == "FRESH"


def test_a_second_service_on_the_home_is_refused(team):
    assert "already running" in babelwatch("ui", "--home", team.home, "--port", free_port(), exit_code=2).output


def test_ctrl_c_during_a_run_leaves_no_process(team):
    team.server.script = lambda asked: asyncio.sleep(PATIENCE * 10)
    team.service.materialize(["responses"], "de|Qwen/b%7Cc")
    wait_for(lambda: team.server.requests, "the run to ask")
    assert team.service.interrupt() == 0


def test_bad_settings_or_a_taken_port_start_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in babelwatch("ui", "--port", taken.getsockname()[1], exit_code=2).output
    write_settings(tmp_path, schedule={"cron": "every monday"})
    assert "schedule.cron" in babelwatch("ui", "--port", free_port(), exit_code=2).output
    assert not (tmp_path / ".babelwatch").exists()
