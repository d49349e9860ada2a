import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from click.testing import CliRunner

from babelwatch.cli.main import main
from babelwatch.confusion import paper
from babelwatch.errors import InputError
from babelwatch.lcb import files
from babelwatch.lcb.download import download_lcb
from babelwatch.settings.detection import DetectionSettings

CONTENTS = {
    "words": "weather\n",
    "outputs/tiny.csv": "id,model,completion,task,source,language\n1,tiny,NA,monolingual,native_prompts,fr\n",
    "test_sets/monolingual/native/fr.csv": "prompt,source,language\nUn ?,native_prompts,fr\nDeux ?,native_prompts,fr\n",
}


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """A small repository laid out as the real one, with the test sets zipped, and pinned in its place."""
    top = tmp_path / "repository"
    for name, content in CONTENTS.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(content, encoding="utf-8")
    shutil.make_archive(top / "test_sets", "zip", top, "test_sets")
    checksums = tmp_path / "checksums.txt"
    checksums.write_text("".join(f"{sha256(top / name)}  {name}\n" for name in [*CONTENTS, "test_sets.zip"]))
    monkeypatch.setattr(files, "_CHECKSUMS", checksums)
    shutil.rmtree(top / "test_sets")
    return top


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        fault = self.server.faults.pop(self.path, None)
        if fault is None:
            super().do_GET()
        elif fault == "cut":
            self.send_response(200)
            self.send_header("Content-Length", "1000")
            self.end_headers()
            self.wfile.write(b"id,mo")
        else:
            self.send_error(fault)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(repository, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=repository)) as server:
        server.url, server.asked, server.faults = f"http://127.0.0.1:{server.server_port}", [], {}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def download(*arguments):
    return CliRunner().invoke(main, ["download", "lcb", *map(str, arguments)], catch_exceptions=False)


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_command_downloads_from_the_pinned_origin_and_supplies_the_word_list(server, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ORIGIN", server.url)
    assert paper.signature(DetectionSettings()).endswith("words:none")

    result = download("--to", tmp_path / "lcb")

    assert "babelwatch run" in result.stdout
    assert files_in(tmp_path / "lcb") == {*CONTENTS, "with_prompts/tiny.csv"}
    assert paper.signature(DetectionSettings()).endswith(sha256(tmp_path / "lcb" / "words")[:8])
    joined = pd.read_csv(tmp_path / "lcb/with_prompts/tiny.csv", keep_default_na=False)
    assert joined[["completion", "prompt"]].to_numpy().tolist() == [["NA", "Deux ?"]]


def test_a_second_download_asks_for_nothing(server, tmp_path):
    download_lcb(tmp_path / "lcb", server.url)
    server.asked.clear()
    download_lcb(tmp_path / "lcb", server.url)
    assert server.asked == []


@pytest.mark.parametrize("fault", ["cut", 429, 503])
def test_an_interrupted_download_leaves_no_part_file_and_goes_on_later(server, tmp_path, fault):
    server.faults["/outputs/tiny.csv"] = fault
    assert download("--to", tmp_path / "lcb", "--from", server.url).exit_code == 3
    assert files_in(tmp_path / "lcb") == {"words"}

    download_lcb(tmp_path / "lcb", server.url)
    assert files_in(tmp_path / "lcb") >= set(CONTENTS)
    assert server.asked.count("/words") == 1


def test_a_file_that_the_server_lacks_is_named(server, tmp_path):
    server.faults["/words"] = 404
    with pytest.raises(InputError, match=r"/words answered with HTTP 404.*--from"):
        download_lcb(tmp_path / "lcb", server.url)


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("name", ["words", "test_sets.zip"])
def test_a_changed_file_is_refused_with_both_checksums(server, repository, tmp_path, local, name):
    expected = sha256(repository / name)
    (repository / name).write_text("something else")
    with pytest.raises(InputError, match=f"expected SHA-256 {expected}, found {sha256(repository / name)}. [A-Z]"):
        download_lcb(tmp_path / "lcb", repository if local else server.url)
    assert name not in files_in(tmp_path / "lcb")


def test_a_file_of_the_users_is_never_overwritten(repository, tmp_path):
    (tmp_path / "words").write_text("my own")
    with pytest.raises(InputError, match="Move or delete it"):
        download_lcb(tmp_path, repository)
    assert (tmp_path / "words").read_text() == "my own"


def test_a_clone_can_be_completed_in_place(repository):
    download_lcb(repository, repository)
    assert files_in(repository) >= set(CONTENTS)


@pytest.mark.parametrize(
    ("copy", "to", "message"),
    [
        ("absent", "lcb", "no folder"),
        ("repository/outputs", "lcb", "top folder"),
        ("repository", "a/b", "Not a directory"),
    ],
)
def test_a_wrong_place_is_named(repository, tmp_path, copy, to, message):
    (tmp_path / "a").touch()
    result = download("--from", tmp_path / copy, "--to", tmp_path / to)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_real_benchmark_matches_the_pins_and_every_reply_finds_its_prompt(shared_data, tmp_path):
    download_lcb(tmp_path / "lcb", shared_data / "lcb")

    assert len(files_in(tmp_path / "lcb")) == 1 + 10 + 66 + 10
    name = "llama-2-instruct.csv"  # It lacks some ids, so position alone would pair it wrongly.
    replies, joined = (
        pd.read_csv(tmp_path / "lcb" / part / name, keep_default_na=False) for part in ("outputs", "with_prompts")
    )
    pd.testing.assert_frame_equal(joined[replies.columns], replies)
    assert joined["prompt"].ne("").all()
    gini = joined.query("task == 'crosslingual' and source == 'okapi' and language == 'fr' and id == 3").iloc[0]
    assert "Gini" in gini["prompt"] and "Gini" in gini["completion"]
