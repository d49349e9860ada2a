"""`babelwatch ui` with its real daemon, and Chromium."""

import os
import re
import shutil
import socket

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


def test_a_browser_materializes_a_cell_of_a_new_home(page, tmp_path):
    home = tmp_path / "elsewhere"
    with ChatServer(in_the_asked_language) as server:
        config = write_settings(tmp_path, ["fr", "de"], models=[live("alpha", server), live("beta", server)])
        config = config.rename(tmp_path / "other.yaml")
        with running_service(tmp_path, "--config", config, "--home", home) as service:
            wait_for(lambda: service.sensor_says("may cost money: outdated cells of alpha, beta"), "the sensor")
            assert server.requests == []

            page.goto(f"{service.url}/assets/responses?view=lineage&lineageScope=neighbors")
            for neighbour in ("prompts", "line_lce", "word_lce", "verdicts"):
                expect(page.get_by_text(neighbour, exact=True).first).to_be_visible()
            page.screenshot(path=tmp_path / "lineage.png")

            page.goto(f"{service.url}/assets/responses?view=partitions&partition=fr%7Calpha")
            expect(page.get_by_text("Missing (4)")).to_be_visible()
            page.get_by_role("button", name="Materialize").first.click()
            runs_before = len(service.runs())
            page.get_by_role("button", name="Launch 1 run").click()
            wait_for(lambda: service.statuses()[runs_before:] == ["SUCCESS"], "the run")
            page.reload()
            expect(page.get_by_text("Materialized (1)")).to_be_visible()
            expect(page.get_by_role("row", name=re.compile("^ok 2"))).to_be_visible()
            page.screenshot(path=tmp_path / "cell.png")
            assert sorted(asked_of(server)) == [("alpha", "fr 0"), ("alpha", "fr 1")]

            page.goto(f"{service.url}/assets/responses")
            expect(page.get_by_text("The expected language, as a BCP 47 tag")).to_be_visible()
            link = page.get_by_role("link", name=re.compile(r"^http://127\.0\.0\.1:\d+/$")).get_attribute("href")
            assert "alpha" in httpx2.get(link).text
            assert httpx2.get(link, headers={"Host": "rebound.test"}).status_code == 403

            assert service.interrupt() == 0
    assert "Traceback" not in (tmp_path / "ui.log").read_text()


def test_the_daemon_runs_a_dropped_file_and_backfills_a_language(tmp_path):
    home = tmp_path / ".babelwatch"
    with ChatServer(in_the_asked_language) as server:
        settings = {"models": [live("alpha", server), live("Qwen/b|c", server)], "responses": ["replies/*.csv"]}
        babelwatch("run", "--config", write_settings(tmp_path, ["fr"], **settings), "--home", home)
        with running_service(tmp_path) as service:
            second = babelwatch("ui", "--home", home, "--port", free_port(), exit_code=2)
            assert "already running" in second.output

            write_csv(tmp_path / "replies" / "newcomer.csv", steady_rows())
            wait_for(lambda: service.statuses() == ["SUCCESS"] * 2, "the sensor's run")
            assert {("newcomer", "fr"), ("newcomer", "de")} < cells_of(home, "confusion_cells")
            assert "newcomer" in (home / "report" / "index.html").read_text()

            write_settings(tmp_path, ["fr", "en"], **settings)
            wait_for(lambda: service.sensor_says("may cost money"), "the sensor to add the language")
            before = {path: path.stat().st_mtime_ns for path in home.glob("tables/**/language=*/*.parquet")}
            server.requests.clear()
            # The recorded model has nothing in English, and nothing has verdicts.
            english = ["en|alpha", "en|Qwen/b%7Cc", "en|newcomer"]
            assert service.backfill([*CELL_TABLES, "verdicts"], english) == "COMPLETED_SUCCESS"

    assert sorted(asked_of(server)) == [(model, f"en {n}") for model in ("Qwen/b|c", "alpha") for n in range(2)]
    assert {("alpha", "en"), ("Qwen/b|c", "en")} < cells_of(home, "confusion_cells")
    assert before == {path: path.stat().st_mtime_ns for path in before}


def test_bad_settings_or_a_taken_port_start_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in babelwatch("ui", "--port", taken.getsockname()[1], exit_code=2).output
    write_settings(tmp_path, schedule={"cron": "every monday"})
    assert "schedule.cron" in babelwatch("ui", "--port", free_port(), exit_code=2).output
    assert not (tmp_path / ".babelwatch").exists()
