"""The size of a home's report, the CPU time to build it, and the time to open it. The home is left unchanged."""

import argparse
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from babelwatch.assets.refreshing import refresh
from babelwatch.assets.report import confusion_languages, report, report_examples
from babelwatch.project import Project
from babelwatch.store.home import Home

OPENINGS = 5
# The second frame begins once the first is painted.
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"


def seconds_to_build(project, *assets):
    """CPU time, with whatever the assets import."""
    for table in (table for asset in assets for table in asset.tables):
        shutil.rmtree(project.store.folder(table))
    start = time.process_time()
    for asset in assets:
        list(refresh(project, asset, asset.tables, lambda part: True))
    return time.process_time() - start


def seconds_to_open(browser, path):
    """Wall time until the page is painted with its heat maps, with nothing cached, and the tab's CPU time."""
    with browser.new_page(viewport={"width": 1400, "height": 900}, offline=True) as page:
        tab = page.context.new_cdp_session(page)
        tab.send("Performance.enable")
        page.goto(path.as_uri())
        assert page.evaluate("document.querySelector('.heat table') !== null")
        wall = page.evaluate(PAINTED) / 1000
        metrics = {metric["name"]: metric["value"] for metric in tab.send("Performance.getMetrics")["metrics"]}
        return wall, metrics["ProcessTime"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True, help="A home after `babelwatch run`")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        project = Project(Home(shutil.copytree(given.home, Path(scratch) / "home")))
        summary = seconds_to_build(project, confusion_languages)
        built = seconds_to_build(project, report_examples, report)
        print(f"Examples and page built in {built:.2f} CPU-s; with confusion_languages, in {built + summary:.2f}")
        print(f"Size {project.home.report.stat().st_size / 1e6:.2f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        walls, cpus = zip(*(seconds_to_open(browser, project.home.report) for _ in range(OPENINGS)), strict=True)
        print(f"Opened in {median(walls):.2f} s ({median(cpus):.2f} CPU-s), the median of {OPENINGS}")


if __name__ == "__main__":
    main()
