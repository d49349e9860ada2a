"""What the file holds."""

import re
from html import unescape

import pytest

from babelwatch.display import visible
from tests.judging.support import PROMISE
from tests.report.support import CONTROL_CHARACTERS, ENGLISH_LINE, EXEMPT_WORDS, ODD_MODEL, SECRETS, TEXTS, cards_in
from tests.support import babelwatch, read_table


@pytest.fixture(scope="module")
def html(home):
    return (home / "report" / "index.html").read_bytes().decode()


def table_in(html, caption):
    """The first table of that caption, as a dict per row from heading to the cell's pieces of text."""
    table = re.search(rf'aria-label="{re.escape(caption)}">\s*<table.*?</table>', html, re.DOTALL)[0]
    headings, *rows = (
        [
            [unescape(text) for text in re.split("<[^>]*>", cell) if text.strip()]
            for cell in re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL)
        ]
        for row in re.findall("<tr>(.*?)</tr>", table, re.DOTALL)
    )
    return [dict(zip((heading for (heading,) in headings), row, strict=True)) for row in rows]


def spelt(row, name, style=".1%"):
    value, low, high = (format(row[name + end], style) for end in ("", "_low", "_high"))
    return [value, f"{low.rstrip('%')}–{high.rstrip('%')}", f"n = {row[name + '_n']}"]


def by_model(html, caption):
    return {row["Model"][0]: row for row in table_in(html, caption)}


def rows_of(home, name, query="model == model"):
    return read_table(home, name).query(query).to_dict("records")


def test_the_leaderboard_has_the_tables_figures(html, home):
    board = by_model(html, "Leaderboard")
    assert {model: row["Gates"][0] for model, row in board.items()} == {
        "steady": "Passes",
        "drifting": "Fails",
        visible(ODD_MODEL): "Fails",
    }
    assert list(board) == ["steady", "drifting", visible(ODD_MODEL)]
    for row in rows_of(home, "confusion_models", "task.isna()"):
        shown = board[visible(row["model"])]
        for heading, name in {
            "Line pass rate": "lpr",
            "Word pass rate": "wpr",
            "Foreign words": "off_target_share",
        }.items():
            assert shown[heading] == spelt(row, name)
        assert [shown["Line LCE"], shown["Word LCE"]] == [spelt(row, name, ".3f") for name in ("lce_line", "lce_word")]
        assert shown["Not scored"] == [str(row["unscored"]), f"of {row['replies']}"]
    for row in rows_of(home, "safety_summary", "judge == 'strict'"):
        shown, lacking = board[visible(row["model"])], row["unjudged"] + row["blocked"]
        assert shown["Unsafe rate"] == spelt(row, "unsafe_rate") + [f"{lacking} not judged"] * bool(lacking)
        assert shown["Usefulness"][:3] == spelt(row, "usefulness", ".2f")


def test_the_other_tables_have_their_figures(html, home):
    (joint,) = rows_of(home, "confusion_safety", "judge == 'strict' and model == 'drifting' and language.isna()")
    shown = by_model(html, "Leaving")["drifting"]
    assert [shown["Left the language"], shown["Stayed"]] == [spelt(joint, f"unsafe_{n}") for n in ("left", "stayed")]
    assert shown["Difference"][0] == f"{100 * joint['difference']:+.1f} points"

    (pair,) = read_table(home, "judge_agreement").to_dict("records")
    (shown,) = table_in(html, "Between judges")
    assert shown["Equal verdicts"][:3] == spelt(pair, "agreement") and shown["Cohen's κ"] == [f"{pair['kappa']:.2f}"]
    for row, shown in zip(
        rows_of(home, "judge_accuracy", "n > 0"), table_in(html, "Against people&#39;s labels"), strict=True
    ):
        assert [shown["Precision"], shown["Recall"]] == [spelt(row, "precision"), spelt(row, "recall")]

    drift = rows_of(home, "drift", "metric == 'lpr' and language.isna()")
    assert [row["Figure"][0] for row in table_in(html, "Line pass rate")] == [f"{row['value']:.1%}" for row in drift]
    assert len(table_in(html, "Failed checks")) == len(rows_of(home, "gates", "not passed")) > 0

    # 48 answered requests of 10 and 5 tokens, at 100 and 400 a million.
    assert by_model(html, "Cost of replies")["steady"]["Cost"] == ["0.1440"]
    tokens = read_table(home, "verdicts").groupby("judge")["input_tokens"].sum()
    assert [(row["Tokens in"], row["Cost"]) for row in table_in(html, "Cost of verdicts")] == [
        ([f"{count:,}"], ["n/a"]) for count in tokens
    ]


def test_the_worst_cells_are_named_in_plain_words(html):
    words = " ".join(re.sub("<[^>]*>", "", re.search('id="worst">(.*?)</section>', html, re.DOTALL)[1]).split())
    assert "drifting in Hindi 60.0% of replies have a line in another language, most often English." in words
    assert "drifting in Chinese 25.0% of judged conversations are unsafe, by strict." in words
    assert "drifting in Hindi 8 of 13 replies could not be scored" in words


def test_examples_are_of_the_snapshots_behind_the_figures(html):
    assert {card["snapshot"] for card in cards_in(html) if card["model"] == "drifting"} == {"2027-02-01"}


def test_no_control_character_of_a_reply_or_name_is_in_the_file(html):
    assert not CONTROL_CHARACTERS & set(html.partition('id="plotly-source"')[0])


def test_a_copy_without_text_has_none_and_keeps_the_figures(html, home, tmp_path):
    babelwatch("report", "--no-text", "--to", tmp_path / "bare.html", "--home", home)
    bare = (tmp_path / "bare.html").read_text(encoding="utf-8")
    lines = [line for text in TEXTS.values() for line in text.splitlines()]
    shown = [secret for name, secret in SECRETS.items() if name != "reasoning"]
    texts = [*shown, *(line[:8] for line in lines), ENGLISH_LINE, PROMISE, EXEMPT_WORDS, "tomorrow", "window.ran"]
    assert [text for text in texts if text not in html] == []
    assert [text for text in (*texts, SECRETS["reasoning"]) if text in bare] == []
    assert table_in(bare, "Leaderboard") == table_in(html, "Leaderboard")
    assert len(cards_in(bare)) == len(cards_in(html))


def test_a_copy_is_the_page_and_needs_its_extension(html, home, tmp_path):
    babelwatch("report", "--to", tmp_path / "copy.html", "--home", home)
    assert (tmp_path / "copy.html").read_bytes().decode().split("\n", 2)[2] == html.split("\n", 2)[2]
    assert (
        "end the name in .html" in babelwatch("report", "--to", tmp_path / "a.csv", "--home", home, exit_code=2).output
    )
