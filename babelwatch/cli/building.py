"""One build from the command line: check the input, generate, and show the outcome."""

from pathlib import Path

import pandas as pd
from rich.table import Table

from babelwatch import progress
from babelwatch.assets.building import store_state
from babelwatch.building.build import Built, build_suite, check_build, estimate_build
from babelwatch.building.history import STORED
from babelwatch.cli.closing import building as closing
from babelwatch.cli.closing import plain_console
from babelwatch.cli.common import ExitCode
from babelwatch.cli.dry_run import show_estimates
from babelwatch.cli.formatting import text_table
from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.store.home import Home
from babelwatch.tables.building import BUILD_COVERAGE, OUTCOMES


def build_and_report(home: Home, config: Path | None, options: RunOptions, *, renew: bool, keep_edited: bool) -> int:
    project = Project(home, config, options)
    # Taking the lock makes the folder, and bad input is not to leave even that.
    check_build(project.settings, project.client, renew=renew)
    with home.locked():
        project = Project(home, config, options)
        built = build_suite(project.settings, project.client, renew=renew, keep_edited=keep_edited)
        store_state(project)
        console, coverage = plain_console(), project.store.read(BUILD_COVERAGE)
        if any(built.drafts.values()):
            console.print(_drafts_table(built))
            if any(counts.keys() - {STORED} for counts in built.drafts.values()):
                console.print("The table build_drafts has each rejected draft, with the reason.", soft_wrap=True)
        elif not built.unanswered:
            console.print("Nothing was generated.")
        if len(coverage):
            console.print(_coverage_table(coverage))
        closing.show_state(project, console)
    if built.unanswered:
        progress.note(built.incompleteness)
    return ExitCode.INCOMPLETE if built.unanswered else ExitCode.DONE


def show_estimate(home: Home, config: Path | None, *, renew: bool) -> None:
    project = Project(home, config)
    estimates = estimate_build(project.settings, project.client, renew=renew)
    show_estimates(estimates)
    if any(estimate.requests for estimate in estimates):
        attempts = project.settings.building and project.settings.building.attempts
        remark = f"These are the figures if every first draft passes. Each record gets up to {attempts} drafts."
        plain_console().print(remark, soft_wrap=True)


def _drafts_table(built: Built) -> Table:
    outcomes = [name for name in OUTCOMES if any(counts[name] for counts in built.drafts.values())]
    rows = [[name, *(f"{counts[name]:,}" for counts in built.drafts.values())] for name in outcomes]
    return text_table("Drafts of this build", ["Outcome"], [kind.capitalize() for kind in built.drafts], rows)


def _coverage_table(coverage: pd.DataFrame) -> Table:
    filled = coverage.assign(filled=coverage["planned"] - coverage["missing"])
    totals = filled.groupby(["language", "form"])[["filled", "planned"]].sum()
    shares = (totals["filled"].astype(str) + "/" + totals["planned"].astype(str)).unstack()
    return text_table("Prompts", ["Language"], list(shares.columns), shares.reset_index().to_numpy().tolist())
