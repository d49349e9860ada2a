"""What any release stored opens whole in this one. write_home.py makes the archives."""

import json
import shutil
from pathlib import Path

import pytest

from babelwatch.store.home import FORMAT_VERSION
from tests.support import babelwatch


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format {}".format)
def project(request, tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{request.param}.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def assert_kept(project, table):
    """Later releases may add columns."""
    babelwatch("export", table, "--to", "now.jsonl")
    then, now = records(project / "exported" / f"{table}.jsonl"), records(project / "now.jsonl")
    assert [{name: row[name] for name in old} for old, row in zip(then, now, strict=True)] == then, table
    return len(then)


def test_every_table_exports_as_it_did(project):
    rows = {path.stem: assert_kept(project, path.stem) for path in (project / "exported").iterdir()}
    assert all(rows[table] for table in ("responses", "confusion", "verdicts", "drift", "judge_accuracy"))


@pytest.mark.parametrize("recomputed", [[], ["verdicts", "responses/model=alpha", "responses/model=gone"]], ids=str)
def test_a_run_keeps_replies_verdicts_and_labels_without_paying_again(project, recomputed):
    for folder in recomputed:
        shutil.rmtree(project / ".babelwatch" / "tables" / folder)
    babelwatch("run", "--max-requests", 0)
    for table in ("responses", "verdicts", "judge_accuracy"):
        assert assert_kept(project, table)
    assert (project / ".babelwatch" / "report" / "index.html").is_file()
