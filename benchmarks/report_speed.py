"""The size of a home's report, the CPU time to build it, and the time to open it. The home is left unchanged."""

import argparse
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from babelwatch.assets.refreshing import refresh
from babelwatch.assets.report import confusion_languages, report, report_examples
from babelwatch.project import Project
from babelwatch.store.home import Home

OPENINGS = 5
# The second frame begins once the first is painted.
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"


def seconds_to_build(project):
    """The page and both tables that are made for it."""
    assets = [confusion_languages, report_examples, report]
    for table in (table for asset in assets for table in asset.tables):
        shutil.rmtree(project.store.folder(table))
    start = time.process_time()
    for asset in assets:
        list(refresh(project, asset, asset.tables, lambda part: True))
    return time.process_time() - start


def seconds_to_open(browser, path):
    """From the start of loading until the page is painted with its heat maps, with nothing cached."""
    with browser.new_page(viewport={"width": 1400, "height": 900}, offline=True) as page:
        page.goto(path.as_uri())
        assert page.evaluate("document.querySelector('.heat table') !== null")
        return page.evaluate(PAINTED) / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True, help="A home after `babelwatch run`")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home = Home(shutil.copytree(given.home, Path(scratch) / "home"))
        print(f"Built in {seconds_to_build(Project(home)):.2f} CPU-s (target: under 3)")
        print(f"Size {home.report.stat().st_size / 1e6:.2f} MB (target: under 10)")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = [seconds_to_open(browser, home.report) for _ in range(OPENINGS)]
        print(f"Opened in {statistics.median(times):.2f} s, at worst {max(times):.2f} (target: under 2)")


if __name__ == "__main__":
    main()
