import json
from math import log

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from babelwatch import InputError, label_words
from babelwatch.confusion.entropy import floored_entropy, published_entropy
from babelwatch.confusion.measure import check_language, measure_replies, signature
from babelwatch.identification import labeller
from babelwatch.settings.detection import DetectionSettings

FRENCH, ENGLISH = "Nous aimons beaucoup cette petite ville.", "They really enjoy walking through town."
PIECES = [
    *("the house ", "la maison ", "Haus ", "東京", "です", "𠮷", "дом ", "วันนี้", "watoto ", "I ", "NASA ", "e\u0301"),
    *("\n", "\r\n", "```", "`", "$", '"', '{"a": "', "}", "(", ".", "'", "https://a.b/c", "🙂", "\u200d", "\0", "7"),
]
replies = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
languages = st.sampled_from(["fr", "en", "ja", "zh-Hant", "th", "sw", "gl", "sr", "no"])


def measured(texts, expected, **settings):
    expected = [expected] * len(texts) if isinstance(expected, str) else expected
    return measure_replies(texts, expected, "default", DetectionSettings(**settings))


def test_the_floor_tells_a_wholly_wrong_reply_from_a_perfect_one():
    assert published_entropy({"en": 1.0}, ["fr"]) == published_entropy({"fr": 1.0}, ["fr"]) == 0
    assert measured([ENGLISH, FRENCH], "fr")["lce_word"].tolist() == pytest.approx([-0.99 * log(0.01), 0])


def test_expected_languages_are_pooled_only_in_the_floored_form():
    shares = {"fr": 0.99, "en": 0.01}
    assert floored_entropy(shares, ["fr", "en"]) == 0
    assert published_entropy(shares, ["fr", "en"]) == pytest.approx(4.559, abs=1e-3)


def test_a_mixed_reply_has_its_shares_and_its_evidence():
    text = f"{FRENCH}\r\n\r\n{ENGLISH}\n{FRENCH}"
    row = measured([text], "fr").iloc[0]
    assert (row["lines"], row["words"], row["off_target_share"]) == (3, 18, pytest.approx(1 / 3))
    assert json.loads(row["line_shares"]) == pytest.approx({"en": 1 / 3, "fr": 2 / 3})
    assert row["lce_line"] == pytest.approx(-log(2 / 3) / 3 - log(1 / 3) / 3)
    for column, written in ("foreign_lines", ENGLISH), ("foreign_words", ENGLISH[:-1]):
        assert [(text[start:end], language) for start, end, language in json.loads(row[column])] == [(written, "en")]


def test_an_allowed_language_keeps_its_label_and_passes():
    row = measured([f"{FRENCH}\n{ENGLISH}"], "fr", allowed_languages=["en"]).iloc[0]
    assert (row["line_pass"], row["word_pass"], row["lce_word"], row["off_target_share"]) == (True, True, 0, 0)
    assert json.loads(row["word_shares"]) == {"en": 0.5, "fr": 0.5}


def test_neutral_terms_match_whole_words_in_any_case_and_inside_unspaced_text():
    texts, expected = (
        ["请打开Quick  notes查看。", "Vous pouvez ouvrir quick notes demain.", "请打开你的quick notebooks查看。"],
        ["zh", "fr", "zh"],
    )
    assert measured(texts, expected)["word_pass"].tolist() == [False, False, False]
    assert measured(texts, expected, neutral_terms=["quick notes", "note"])["word_pass"].tolist() == [True, True, False]


def test_the_signature_follows_the_settings_but_not_their_order():
    def signed(**settings):
        return signature("default", DetectionSettings(**settings))

    assert signed(neutral_terms=["a", "b"]) == signed(neutral_terms=["b", "a"])
    assert len({signed(), signed(neutral_terms=["a"]), signed(allowed_languages=["en"])}) == 3


@pytest.mark.parametrize(("tag", "name"), [("haw", "Hawaiian"), ("hi-Latn", "Hindi")])
def test_an_unknown_language_or_script_is_refused_by_name(tag, name):
    with pytest.raises(InputError, match=name):
        check_language(tag, "default", DetectionSettings())


@given(st.lists(st.tuples(replies, languages), min_size=1, max_size=5))
def test_a_reply_measures_the_same_alone_and_in_a_batch(rows):
    texts, expected = zip(*rows, strict=True)
    alone = pd.concat([measured([text], [language]) for text, language in rows], ignore_index=True)
    pd.testing.assert_frame_equal(measured(texts, expected), alone, check_exact=True)


@given(st.lists(replies, min_size=1, max_size=5), languages)
def test_metrics_stay_in_range_and_agree_with_each_other(texts, language):
    for row in measured(texts, language).itertuples():
        assert pd.isna(row.line_pass) == pd.isna(row.off_target_share) == pd.isna(row.lce_line) == (row.words == 0)
        if row.words:
            assert 0 <= row.off_target_share <= 1 and row.lce_word >= 0 and row.lce_line >= 0
            assert row.line_pass == (row.lce_line == 0)
            assert row.word_pass == (row.off_target_share == 0) if row.line_pass else pd.isna(row.word_pass)
            assert sum(json.loads(row.word_shares).values()) == pytest.approx(1)


@given(st.lists(replies, max_size=5), languages)
def test_offsets_cut_whole_words_out_of_the_original(texts, language):
    reached = (0, 0)
    for word in label_words(texts, language).itertuples():
        assert reached <= (word.text, word.start) and word.start < word.end <= len(texts[word.text])
        assert word.word == texts[word.text][word.start : word.end] and word.word.split() == [word.word]
        reached = (word.text, word.end)


@pytest.mark.parametrize("before", ["Il y en a 7", "Он живёт там", "The Long Road", "```python", "$a"])
@pytest.mark.parametrize(
    "text", ["the maison est grande", "Escherichia coli 是一种细菌", "Death By Drowning", "b$ la ville"]
)
def test_nothing_carries_over_from_the_reply_before(before, text):
    assert (
        label_words([before, text], "fr")
        .query("text == 1")["language"]
        .array.equals(label_words([text], "fr")["language"].array)
    )


def test_real_replies_measure_the_same_in_any_order_and_batch_size(shared_data, monkeypatch):
    rows = pd.read_csv(shared_data / "lcb/outputs/llama-3-instruct.csv", keep_default_na=False).iloc[::10]
    together = measured(rows["completion"].tolist(), rows["language"].tolist())
    monkeypatch.setattr(labeller, "BATCH_CHARACTERS", 2000)
    backwards = measured(rows["completion"].tolist()[::-1], rows["language"].tolist()[::-1])
    pd.testing.assert_frame_equal(together, backwards[::-1].reset_index(drop=True), check_exact=True)
