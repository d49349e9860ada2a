"""What tests of whole runs share."""

import csv
import subprocess
import sys
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

from babelwatch.assets.catalog import all_tables
from babelwatch.cli.main import main
from babelwatch.store.home import Home
from babelwatch.store.tables import Store

COMMAND = [sys.executable, "-m", "babelwatch"]


def babelwatch(*arguments, exit_code=0):
    """Run the command in this process, which saves importing Dagster again. `.output` holds both streams."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def start_babelwatch(*arguments, **popen_options):
    """Start the command as a process of its own, to kill it or to run two at once."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **streams | popen_options)


def read_table(home, name) -> pd.DataFrame:
    found = Home.locate(home)
    return Store(found.tables, found.read_state().profile).read(all_tables()[name])


def write_csv(path: Path, rows: list[dict]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def snapshot_of(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
