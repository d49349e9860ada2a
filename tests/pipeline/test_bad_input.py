import json
import shutil

import pytest

from tests.pipeline.replies import reply, two_models
from tests.support import babelwatch, snapshot_of, write_csv


@pytest.fixture
def used_home(finished_home, home):
    return shutil.copytree(finished_home, home)


@pytest.mark.parametrize(
    ("rows", "arguments", "named"),
    [
        ([reply(0, "fr"), reply(1, "Frnech", "fr")], [], ["bad.csv", "3", "Frnech"]),
        ([reply(0, "fr"), reply(1, "Klingon", "fr")], [], ["bad.csv", "3", "Klingon"]),
        ([{"language": "fr", "words": "Bonjour"}], [], ["bad.csv", "response"]),
        ([reply(0, "fr", "de", model="steady")], [], ["bad.csv", "steady.csv", "snapshot", "suite"]),
        ([reply(0, "fr", model="Steady")], [], ["'Steady'", "'steady'", "letter case"]),
        ([reply(0, "fr")], ["missing.csv"], ["missing.csv", "does not exist"]),
        ([reply(0, "fr")], ["--model", "stedy"], ["stedy", "'steady'"]),
        ([reply(0, "fr")], ["--language", "ja"], ["ja", "de, fr"]),
        ([reply(0, "fr")], ["--set", "snapshto=v2"], ["snapshto", "'snapshot'"]),
        ([reply(0, "fr")], ["--config", "missing.yaml"], ["missing.yaml"]),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_home_unchanged(used_home, tmp_path, rows, arguments, named):
    before = snapshot_of(used_home)
    good = write_csv(tmp_path / "good.csv", [reply(0, "de")])
    output = babelwatch("run", good, write_csv(tmp_path / "bad.csv", rows), *arguments, exit_code=2).output
    assert output.count("Error:") == 1
    assert [name for name in named if name not in output] == []
    assert snapshot_of(used_home) == before


def test_bad_input_makes_no_home(home, tmp_path):
    babelwatch("run", write_csv(tmp_path / "bad.csv", [{"text": "no language"}]), exit_code=2)
    assert "nothing to run" in babelwatch("run", exit_code=2).output
    assert not home.exists()


def test_a_pattern_that_fits_no_file_is_named(home, tmp_path):
    (tmp_path / "babelwatch.yaml").write_text("responses: [mistyped/*.csv]\n")
    assert f"No file fits {tmp_path}/mistyped/*.csv" in babelwatch("run", exit_code=2).output


def test_a_home_of_a_newer_format_is_refused_untouched(used_home, tmp_path):
    (used_home / "home.json").write_text(json.dumps({"format": 99, "files": "of another shape"}))
    (used_home / "home.lock").unlink(missing_ok=True)
    before = snapshot_of(used_home)
    for command in (["run", *two_models(tmp_path)], ["export", "confusion", "--to", "out.csv"]):
        assert "format 99" in babelwatch(*command, exit_code=2).output
    assert snapshot_of(used_home) == before
