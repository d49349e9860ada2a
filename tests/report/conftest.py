import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import skip_outside_ci
from tests.report.support import run_full_project


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """With every section filled. No test may change it."""
    folder = tmp_path_factory.mktemp("report")
    run_full_project(folder)
    return folder / "home"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        skip_outside_ci("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a report. The test fails if the page logs an error, asks for anything, or runs a reply's script."""
    faults, pages = [], []

    def opened(path, width=1400):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.set_default_timeout(30_000)
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        assert page.evaluate("window.ran") is None
        page.close()
    assert faults == []


@pytest.fixture
def page(open_page, home):
    return open_page(home / "report" / "index.html")
