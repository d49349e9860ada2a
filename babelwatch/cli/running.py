"""One run from the command line: check the input, compute, and show the outcome."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pydantic import ValidationError

from babelwatch import progress
from babelwatch.assets.catalog import all_assets, all_tables
from babelwatch.assets.input_checks import check_inputs
from babelwatch.cli.closing import show_results
from babelwatch.cli.closing.gates import any_failed
from babelwatch.cli.common import ExitCode
from babelwatch.cli.dry_run import show_requests
from babelwatch.display import listed
from babelwatch.errors import InputError
from babelwatch.project import Project, expand_pattern
from babelwatch.run_options import RunOptions
from babelwatch.settings.loading import describe
from babelwatch.settings.recorded import ReadOptions
from babelwatch.store.home import Home
from babelwatch.tables.table import BY_CELL

Files = Mapping[Path, ReadOptions | None]


def read_options(columns: dict[str, str], values: dict[str, str]) -> ReadOptions | None:
    try:
        return ReadOptions.model_validate({"columns": columns, **values}) if columns or values else None
    except ValidationError as invalid:
        raise InputError(describe(invalid, "--set")) from None


def run_and_report(home: Home, config: Path | None, options: RunOptions, files: Files) -> ExitCode:
    with _checked_project(home, config, options, files) as project:
        project.save()
        compute(project)
        _note_missing_files(project)
        show_results(project)
        return _exit_code(project)


def dry_run(home: Home, config: Path | None, options: RunOptions, files: Files) -> None:
    with home.locked() if home.exists() else nullcontext():
        project = Project(home, config, options, files)
        check_inputs(project, will_send=False)
        show_requests(project)


def compute(project: Project) -> None:
    """Hold the home's lock."""
    from dagster import DagsterExecutionInterruptedError

    from babelwatch.pipelines.launching import bring_up_to_date

    try:
        recomputed = bring_up_to_date(project)
    except DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    tables = all_tables()
    cells = [f"{name} {count:,}" for name, count in recomputed.items() if tables[name].partitioned_by == BY_CELL]
    progress.note(f"Cells recomputed: {', '.join(cells)}." if cells else "No cell needed recomputing.")


@contextmanager
def _checked_project(home: Home, config: Path | None, options: RunOptions, files: Files) -> Iterator[Project]:
    def opened() -> Project:
        project = Project(home, config, options, files)
        for entry in project.settings.responses:
            # It is no error, since files may be dropped there later.
            if not expand_pattern(entry.path):
                progress.note(f"No file fits {entry.path}, which the settings name under `responses`.")
        check_inputs(project)
        if not home.exists() and not any(
            asset.wanted(project) for asset in all_assets() if asset.group != "similarity"
        ):
            raise InputError(
                "There is nothing to run. Name files of replies, or write settings with `babelwatch init`."
            )
        return project

    # Taking the lock makes the folder, and bad input is not to leave even that.
    early = None if home.exists() else opened()
    with home.locked():
        yield early if early and not home.exists() else opened()


def _note_missing_files(project: Project) -> None:
    """A file that was both moved and edited is taken for a new one, beside its old rows."""
    if gone := [str(file.path) for file in project.recorded.files if not file.path.is_file()]:
        progress.note(f"Gone, and still in the results: {listed(gone)}. `babelwatch forget FILE` takes the rows out.")


def _exit_code(project: Project) -> ExitCode:
    retryable = sum(
        stored.retryable
        for table in all_tables().values()
        for part, stored in project.store.parts(table).items()
        if table.partitioned_by != BY_CELL or project.options.selects(part)
    )
    if retryable:
        progress.note(f"Incomplete: {retryable:,} rows are missing. Run again to ask for only those.")
        return ExitCode.INCOMPLETE
    return ExitCode.GATE_FAILED if any_failed(project) else ExitCode.DONE
