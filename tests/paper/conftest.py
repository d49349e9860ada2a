import pytest

from babelwatch.settings.detection import DetectionSettings


@pytest.fixture(autouse=True)
def own_word_list_cache(tmp_path, monkeypatch):
    """A word list that the developer has downloaded must not reach the tests, nor theirs the developer."""
    monkeypatch.setenv("BABELWATCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def settings(tmp_path):
    words = tmp_path / "english.txt"
    words.write_text("Paris\ncat\nweather\nwonderful\n", encoding="utf-8")
    return DetectionSettings(english_words=words)
