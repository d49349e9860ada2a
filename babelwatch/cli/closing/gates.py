"""The gates' outcome, which also goes to the files for CI and into the exit code."""

from rich.console import Console

from babelwatch.assets.gates import stored_outcomes, summary_files, write_summaries
from babelwatch.display import visible
from babelwatch.project import Project

POSITION = 85
_MOST_FAILURES_SHOWN = 10
_STYLES = {"passed": "green", "failed": "bold red", "skipped": "dim"}


def show(project: Project, console: Console) -> None:
    results = stored_outcomes(project, project.options)
    write_summaries(project, results)
    if not results:
        return
    console.print()
    console.print("Gates", style="bold")
    for outcome in results:
        console.print(f"{outcome.status.upper():8}", style=_STYLES[outcome.status], end="")
        console.print(visible(f"{outcome.title}. {outcome.tally}"), soft_wrap=True)
        for line in outcome.failure_lines(_MOST_FAILURES_SHOWN):
            console.print(f"{'':10}{visible(line)}", soft_wrap=True)
    console.print(visible("For CI: {} and {}".format(*summary_files(project))), soft_wrap=True)


def any_failed(project: Project) -> bool:
    return any(outcome.status == "failed" for outcome in stored_outcomes(project, project.options))
