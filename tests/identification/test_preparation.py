import os
import subprocess
import sys
from pathlib import Path

import pytest

from babelwatch import InputError
from babelwatch.identification.preparation import prepared_folder


def test_two_processes_prepare_at_once_over_what_a_killed_one_left(tmp_path):
    name = prepared_folder().name
    draft = Path(tmp_path, f"{name}.draft")
    draft.mkdir()
    (draft / "keys.npy").write_bytes(b"cut short")
    script = "import babelwatch; print(*babelwatch.label_words(['Nous aimons cette ville'], 'de')['language'])"
    environment = os.environ | {"BABELWATCH_CACHE": str(tmp_path)}
    runs = [subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    assert [run.communicate()[0].split() for run in runs] == [[b"fr"] * 4] * 2
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == [name]


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BABELWATCH_CACHE", str(tmp_path / "file"))
    with pytest.raises(InputError, match="Set BABELWATCH_CACHE"):
        prepared_folder()
