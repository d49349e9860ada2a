import signal
import subprocess
import sys

import dagster as dg
import pytest
from pandas.testing import assert_frame_equal

from babelwatch.assets.catalog import all_tables
from babelwatch.pipelines.instance import open_instance
from babelwatch.store.home import Home
from tests.pipeline.replies import two_models
from tests.support import babelwatch, read_table, start_babelwatch

# Every change to the home ends in a rename, so dying just before one reaches each state that a kill can leave.
DIE_BEFORE_RENAME = """
import os, signal, sys
from babelwatch.cli.main import main
marker, remaining = sys.argv.pop(1), int(sys.argv.pop(1))
def watch(event, arguments):
    global remaining
    if event == "os.rename" and marker in str(arguments[1]):
        remaining -= 1
        if remaining == 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
main()
"""


def run_until_killed(marker, count, *arguments):
    command = [sys.executable, "-c", DIE_BEFORE_RENAME, marker, str(count), "run", *map(str, arguments)]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL


def assert_same_results(home, reference):
    for name in all_tables():
        assert_frame_equal(read_table(home, name), read_table(reference, name), obj=name)
    with open_instance(Home.locate(home)) as instance:
        assert all(run.is_finished for run in instance.get_runs())
        for name in ("responses", "line_lce", "word_lce"):
            assert len(instance.get_materialized_partitions(dg.AssetKey(name))) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_run_killed_at_each_stage_ends_like_an_unbroken_one(finished_home, home, tmp_path):
    files = two_models(tmp_path)
    for marker, count in [("rows.parquet", 2), ("/dagster", 1), ("/responses/", 2), ("/word_lce/", 2), ("_cells/", 1)]:
        run_until_killed(marker, count, *files)
        assert "did not finish" in babelwatch("export", "confusion_cells", "--to", "out.csv", exit_code=3).output
    babelwatch("run", *files)
    assert_same_results(home, finished_home)
    assert not list(home.rglob("*.partial"))


def test_two_runs_at_once_on_a_new_home(finished_home, home, tmp_path):
    runs = [start_babelwatch("run", file) for file in two_models(tmp_path)]
    outputs = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], outputs
    assert_same_results(home, finished_home)
