import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from babelwatch.settings.typology import SourceSettings
from babelwatch.typology import download
from babelwatch.typology.sources import KINDS, similarity_matrix
from tests.support import babelwatch


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "user_cache", lambda: tmp_path / "cache")


@pytest.fixture
def mirror(shared_data, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=shared_data / "typology")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_source_works_from_what_is_downloaded(mirror):
    sources = [name for name, kind in KINDS.items() if kind.dataset]
    assert f"sources: [{', '.join(sources)}]" in babelwatch("download", "typology", "--from", mirror).output
    for name in sources:
        assert 0 < similarity_matrix(SourceSettings(name=name), ["fr", "it"], "default").loc["fr", "it"] < 1


def test_only_the_named_dataset_is_fetched(shared_data):
    babelwatch("download", "typology", "geographic", "--from", shared_data / "typology")
    assert [name for name in download.DATASETS if download.downloaded_folder(name).exists()] == ["glottolog"]


def test_a_changed_file_is_refused_and_not_kept(tmp_path):
    (tmp_path / "glottolog" / "cldf").mkdir(parents=True)
    (tmp_path / "glottolog" / "cldf" / "languages.csv").write_text("ID\n")
    result = babelwatch("download", "typology", "glottolog", "--from", tmp_path, exit_code=2)
    assert "expected SHA-256" in result.output
    assert not list(download.downloaded_folder("glottolog").rglob("*.csv"))


def test_a_misspelt_name_is_refused(tmp_path):
    assert "Did you mean 'wals'?" in babelwatch("download", "typology", "walls", "--from", tmp_path, exit_code=2).output
