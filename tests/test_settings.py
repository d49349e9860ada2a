import json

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


@pytest.mark.parametrize("name", ["1.10", "007", "1e3", "0x1F", "1_000", "2027-01-04", "2027-13-45", "no", "10:30"])
def test_a_name_that_looks_like_a_number_or_a_date_stays_as_typed(load, name):
    assert load(f"responses: [{{path: a.csv, snapshot: {name}}}]").responses[0].snapshot == name


def test_an_emoji_as_json_escapes_it_is_one_character(load):
    assert load(json.dumps({"responses": [{"path": "a.csv", "model": "\U0001f600"}]})).responses[0].model == "😀"


def test_numbers_are_sent_as_numbers(load):
    text = "models: [{name: a, model: b, base_url: 'http://127.0.0.1/v1', top_p: 0.90, extra_body: {k: 040, p: 0.10}}]"
    (model,) = load(text).models
    assert json.dumps([model.top_p, model.extra_body]) == '[0.9, {"k": 40, "p": 0.1}]'


ALIASES_OF_ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("suites:\n  - name: a\n    promts: a.csv\n", r"line 2, suites\[0\].*'promts'.*'prompts'"),
        ("suites:\n  - prompts: a.csv\n", r"suites\[0\]\.name: this setting is required"),
        ("suites:\n  - name: a\n  - name: a\n", "2 suites are named 'a'"),
        ("detection:\n  allowed_languages: [fr, Frnech]\n", "line 2.*'Frnech' is not a language"),
        ("detection:\n  neutral_terms: [“quick notes”]\n", "line 2.*curly quotes"),
        ("suites: []\nsuites: []\n", "line 2.*duplicate key"),
        ("suites:\n\t- name: a\n", "line 2: not valid YAML"),
        ("[" * 5000, "nested too deeply"),
        (ALIASES_OF_ALIASES, "over 1,000,000 values"),
    ],
    ids=range(9),
)
def test_a_fault_is_named_with_its_place(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)
