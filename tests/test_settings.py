import pytest

from babelwatch.errors import InputError
from babelwatch.settings.loading import load_yaml
from babelwatch.settings.root import Settings


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "babelwatch.yaml").write_text(text, encoding="utf-8")
        return load_yaml(tmp_path / "babelwatch.yaml", Settings)

    return load


def test_settings_as_people_save_them(load, tmp_path):
    settings = load("\ufeffmodels:\r\nresponses: a.csv\r\ndetection:\r\n  allowed_languages: [no, English]\r\n")
    assert settings.detection.allowed_languages == ("no", "en")
    assert [entry.path for entry in settings.responses] == [tmp_path / "a.csv"]
    assert load("# nothing yet\n") == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("suites:\n  - name: a\n    promts: a.csv\n", r"line 2, suites\[0\].*'promts'.*'prompts'"),
        ("suites:\n  - prompts: a.csv\n", r"suites\[0\]\.name: this setting is required"),
        ("suites:\n  - name: a\n  - name: a\n", "2 suites are named 'a'"),
        ("detection:\n  allowed_languages: [fr, Frnech]\n", "line 2.*'Frnech' is not a language"),
        ("suites: []\nsuites: []\n", "line 2.*duplicate key"),
        ("suites:\n\t- name: a\n", "line 2: not valid YAML"),
        ("[" * 5000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_with_its_place(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)
