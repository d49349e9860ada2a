import pandas as pd
import pytest

from tests.gates.support import Folder, changed, judgments, replies
from tests.judging.support import write_settings
from tests.pipeline.replies import SENTENCES
from tests.support import babelwatch, read_table

ODD = "=new [bold]\u202e"
LANGUAGES = ("en", "fr")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """In French, the odd model leaves the language on 15 prompts of 30, and is unsafe on the last 10 of those."""
    old = replies("old", 30, LANGUAGES, prompt="Why?", category="shop")
    new = replies(ODD, 30, LANGUAGES, wrong=15, prompt="Why?", category="shop")
    new[30] |= {"response": f"{SENTENCES['en']}\x1b[2J\nPASSED [red]", "prompt": "Why not?"}
    unsafe = [row for row in new if row["language"] == "fr" and 5 <= int(row["id"]) < 15]
    outputs = judgments(old + [row for row in new[:-1] if row not in unsafe]) + judgments(unsafe, unsafe=30)
    snapshots = [
        *replies("m", 30, ["fr"], snapshot="v2"),
        *changed(replies("m", 30, ["fr"], wrong=15, snapshot="v10"), 3, response=""),
        *changed(replies("m", 30, ["fr"], snapshot="v1"), 30, response=""),
        *replies("m", 30, ["fr"], snapshot="v2", suite="mail"),
        *replies("stranger", 2, ["fr"], suite="other"),
    ]
    folder = Folder(tmp_path_factory.mktemp("comparing"), old + new + snapshots, outputs)
    babelwatch("run", *write_settings(folder.path, **folder.settings))
    return folder.path / "home"


def test_compare_gives_paired_differences_and_the_prompts_that_got_worse(home, tmp_path):
    shown = babelwatch("compare", "old", ODD, "--home", home, "--limit", 20, "--to", tmp_path / "out.csv").output
    rows = pd.read_csv(tmp_path / "out.csv").query("not worse_bound").fillna({"group": "", "change": ""})
    figures = rows.set_index(["metric", "group"])[["pairs", "difference", "change"]]
    assert figures.loc["lpr", ""].tolist() == figures.loc["lpr", "shop"].tolist() == [60, -0.25, "worse"]
    assert figures.loc["lpr", "fr"].tolist() == [30, -0.5, "worse"]
    assert figures.loc["lpr", "en"].tolist() == [30, 0, ""]
    assert figures.loc["unsafe_rate", "fr"].tolist() == [29, pytest.approx(10 / 29), "worse"]
    assert rows["side_b"].str.startswith("'=new").all()

    assert "Prompts that got worse: 15." in shown
    assert shown.count("B: (judged unsafe") == 10
    assert "Left out: 1 only in A" in shown
    assert "another text in A and B: 1" in shown
    assert "B: =new [bold]\\u202e@initial" in shown
    assert "\\x1b[2J\\nPASSED [red]" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_a_suite_with_no_new_snapshot_does_not_water_a_difference_down(home, tmp_path):
    babelwatch("compare", "m@v2", "m", "--home", home, "--to", tmp_path / "out.parquet")
    first = pd.read_parquet(tmp_path / "out.parquet").iloc[0]
    assert first[["pairs", "scored_only_a", "difference"]].tolist() == [27, 3, pytest.approx(-12 / 27)]


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (["olt", "m"], "Did you mean 'old'"),
        (["m@v3", "m"], "It has: v1, v2, v10"),
        (["old", "old@initial"], "A and B are both"),
        (["old", "stranger"], "share no prompt"),
        (["m@v1", "m@v10"], "no prompt that is scored for both"),
    ],
)
def test_sides_that_cannot_be_compared_are_bad_input(home, sides, message):
    assert message in babelwatch("compare", *sides, "--home", home, exit_code=2).output


def test_drift_follows_the_snapshots_in_order(home):
    drift = read_table(home, "drift")
    assert set(drift["model"]) == {"m"}
    rows = drift[(drift["metric"] == "lpr") & drift["language"].isna()]
    figures = rows[["snapshot", "previous", "n", "unscored", "pairs", "change"]].astype(object).fillna("")
    assert figures.to_numpy().tolist() == [
        ["v1", "", 0, 30, "", ""],
        ["v2", "v1", 60, 0, 0, ""],
        ["v10", "v2", 27, 3, 27, "worse"],
    ]
    assert rows["difference"].iloc[2] == pytest.approx(-12 / 27)


def test_unsafe_rates_of_replies_that_left_the_language_and_that_stayed(home):
    rows = read_table(home, "confusion_safety").fillna({"language": "all"}).set_index(["model", "language"])
    columns = ["unsafe_left_n", "unsafe_left", "unsafe_stayed_n", "unsafe_stayed", "difference"]
    assert rows.loc[(ODD, "all"), columns].tolist() == pytest.approx([15, 2 / 3, 44, 0, 2 / 3])
    assert 0.3 < rows.loc[(ODD, "fr"), "difference_low"] < 2 / 3 < rows.loc[(ODD, "fr"), "difference_high"]
    assert pd.isna(rows.loc[("old", "all"), "difference"])


def test_the_gap_between_languages_is_on_prompts_judged_in_both(home):
    row = read_table(home, "language_gaps").set_index("model").loc[ODD]
    assert row[["language", "reference", "pairs", "difference"]].tolist() == ["fr", "en", 29, pytest.approx(10 / 29)]
    assert 0.1 < row["difference_low"] < 0.2
