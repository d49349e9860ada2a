import pytest

from babelwatch.errors import InputError
from babelwatch.settings.loading import load_yaml
from babelwatch.settings.root import Settings


def gates_of(folder, *lines):
    (folder / "babelwatch.yaml").write_text("gates:\n" + "".join(f"  - {line}\n" for line in lines))
    return load_yaml(folder / "babelwatch.yaml", Settings).gates


@pytest.mark.parametrize("limit", ["0.98", "98%", "98 %", '"0.98"', ".98"])
def test_a_limit_may_be_a_share_or_a_percentage(tmp_path, limit):
    (gate,) = gates_of(tmp_path, f"{{metric: LPR, min: {limit}, languages: [no, French]}}")
    assert gate.title == "lpr at least 0.98 in no, fr"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{metric: lpr, min: 98}", "Write 98%"),
        ("{metric: unsafe_rate, max: 2}", "Write 2%"),
        ("{metric: unsafe_rate, max: 1}", "could fail a limit of 1. Write 1%"),
        ("{metric: lpr, min: 0}", "could fail"),
        ("{metric: usefulness, min: 80%}", "without %"),
        ("{metric: lce_word, max: 5%}", "without %"),
        ('{metric: lpr, min: "0,98"}', "decimal point"),
        ("{metric: lpr, min: 0,98}", "no setting"),
        ("{metric: lpr, min: .nan}", "finite"),
        ("{metric: lpr, min: true}", "number"),
        ("{metric: lpr, max: 0.98}", "give it a min"),
        ("{metric: unsafe_rate, min: 0.02}", "give it a max"),
        ("{metric: unsafe, max: 0.02}", "Did you mean 'unsafe_rate'"),
        ("{metric: lpr}", "one of min, max and baseline"),
        ("{metric: lpr, min: 0.9, baseline: a}", "one of min, max and baseline"),
        ("{min: 0.9}", "name the gate's metric"),
        ("{metric: lpr, min: 0.9, language: fr}", "Did you mean 'languages'"),
        ("{metric: lpr, min: 0.9, languages: Frnech}", "not a language"),
        ("{metric: lpr, min: 0.9, judges: j}", "needs no judge"),
        ("{baseline: a, interval: true}", "interval goes with"),
    ],
)
def test_a_gate_that_would_mislead_is_refused_by_its_line(tmp_path, line, message):
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        gates_of(tmp_path, line)


def test_two_gates_cannot_share_a_name(tmp_path):
    with pytest.raises(InputError, match="2 gates are called 'x'"):
        gates_of(tmp_path, "{name: x, baseline: a}", "{name: x, baseline: b}")
