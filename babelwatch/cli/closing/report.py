"""The last line of a run: where its report is."""

from rich.console import Console

from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.store.home import STORAGE_VARIABLE
from babelwatch.tables.report import REPORT

POSITION = 1000


def show(project: Project, console: Console) -> None:
    for file in project.store.read(REPORT)["file"]:
        # The storage's address may hold a password.
        path = f"${STORAGE_VARIABLE}/{file}" if project.home.storage else project.home.report
        console.print(printable(f"Report: {path}"), soft_wrap=True)
