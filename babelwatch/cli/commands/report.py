"""babelwatch report"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option


@click.command()
@click.option("--to", "target", required=True, type=click.Path(path_type=Path, dir_okay=False), help="An .html file.")
@click.option("--no-text", is_flag=True, help="Leave out all text of prompts, replies and judges.")
@home_option
def report(target: Path, no_text: bool, home: Path | None) -> None:
    """Write a copy of the report to pass on. Every run keeps the one in the home current."""
    import pandas as pd

    from babelwatch import progress
    from babelwatch.assets.report import report_examples
    from babelwatch.cli.results import existing_home, finished_results
    from babelwatch.errors import InputError
    from babelwatch.project import Project
    from babelwatch.report.examples.choosing import choose_candidates
    from babelwatch.report.page import build_page
    from babelwatch.report.results import Results
    from babelwatch.store.atomic import write_atomically
    from babelwatch.tables.confusion import CONFUSION
    from babelwatch.tables.report import REPORT_EXAMPLES

    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{target}: end the name in .html.")
    with finished_results(home) as store:
        project = Project(existing_home(home))
        settings = project.settings.report
        settings = settings.model_copy(update={"text": settings.text and not no_text})
        models = report_examples.wanted(project).keys()
        if settings == project.settings.report and report_examples.current(project) == models:
            candidates = store.read(REPORT_EXAMPLES, models)
        else:
            chosen = map(REPORT_EXAMPLES.conform, choose_candidates(store, list(store.parts(CONFUSION)), settings))
            candidates = pd.concat([REPORT_EXAMPLES.empty(), *chosen], ignore_index=True)
        page = build_page(Results(store, project.profile, settings), candidates)
    write_atomically(target, page.html)
    progress.note(f"Wrote {target}, {'with' if settings.text else 'without'} the text of prompts and replies.")
