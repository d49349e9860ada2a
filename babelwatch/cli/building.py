"""One build from the command line: check the input, generate, and show the outcome."""

from pathlib import Path

import pandas as pd
from rich.table import Table

from babelwatch import progress
from babelwatch.assets.building import fill_suite
from babelwatch.building.build import Built, check_endpoints, estimate_build
from babelwatch.cli.closing import building as closing
from babelwatch.cli.closing import plain_console
from babelwatch.cli.common import ExitCode
from babelwatch.cli.formatting import figure, text_table
from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.store.home import Home
from babelwatch.tables.building import BUILD_COVERAGE, OUTCOMES


def build_and_report(home: Home, config: Path | None, options: RunOptions, *, renew: bool, keep_edited: bool) -> int:
    project = Project(home, config, options)
    # Taking the lock makes the folder, and bad input is not to leave even that.
    check_endpoints(estimate_build(project.settings, project.client, renew=renew), options.max_cost)
    with home.locked():
        project = Project(home, config, options)
        built = fill_suite(project, renew=renew, keep_edited=keep_edited)
        console, coverage = plain_console(), project.store.read(BUILD_COVERAGE)
        if any(built.drafts.values()):
            console.print(_drafts_table(built))
        elif not built.unanswered:
            console.print("Nothing was generated.")
        if len(coverage):
            console.print(_coverage_table(coverage))
        closing.show(project, console)
    if built.unanswered:
        progress.note(built.incompleteness)
    return ExitCode.INCOMPLETE if built.unanswered else ExitCode.DONE


def show_estimate(home: Home, config: Path | None, *, renew: bool) -> None:
    project = Project(home, config)
    estimates = estimate_build(project.settings, project.client, renew=renew)
    rows = [
        [
            estimate.endpoint.name,
            *(f"{n:,}" for n in (estimate.requests, estimate.cached, estimate.input_tokens, estimate.output_tokens)),
            figure(float("nan") if estimate.cost is None else estimate.cost, ",.4f"),
        ]
        for estimate in estimates
    ]
    console = plain_console()
    if rows:
        console.print(
            text_table("Requests", ["Endpoint"], ["To send", "Cached", "Tokens in", "Tokens out", "Cost"], rows)
        )
    console.print(
        f"{sum(estimate.requests for estimate in estimates):,} requests to send if every first draft passes; "
        "each further attempt adds to them. This dry run sent and changed nothing.",
        soft_wrap=True,
    )


def _drafts_table(built: Built) -> Table:
    outcomes = [name for name in OUTCOMES if any(counts[name] for counts in built.drafts.values())]
    rows = [[name, *(f"{counts[name]:,}" for counts in built.drafts.values())] for name in outcomes]
    return text_table("Drafts of this build", ["Outcome"], [kind.capitalize() for kind in built.drafts], rows)


def _coverage_table(coverage: pd.DataFrame) -> Table:
    filled = coverage.assign(filled=coverage["planned"] - coverage["missing"])
    totals = filled.groupby(["language", "form"])[["filled", "planned"]].sum()
    shares = (totals["filled"].astype(str) + "/" + totals["planned"].astype(str)).unstack()
    return text_table("Prompts, of those planned", ["Language"], list(shares), shares.reset_index().to_numpy().tolist())
