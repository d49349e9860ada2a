import json
from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from babelwatch.confusion import paper
from babelwatch.confusion.paper import identify, word_list
from babelwatch.confusion.paper.text import split_lines
from babelwatch.errors import InputError
from babelwatch.settings.detection import DetectionSettings

FRENCH = "Aujourd'hui, nous allons nous promener dans la forêt avec les enfants."
ENGLISH = "The weather is wonderful today, so we are going for a walk."
RUSSIAN = "Сегодня очень хорошая {} и мы пойдём гулять в парк."
NORWEGIAN = "Jeg vet ikke hva vi skal gjøre i morgen, men jeg håper at været blir mye bedre."


def measure(text, language, settings):
    return paper.measure_replies([text], [language], settings).iloc[0]


def flagged(text, spans):
    return [(text[start:end], language) for start, end, language in json.loads(spans)]


def test_a_foreign_line_is_counted_and_found_in_the_original_text(settings):
    text = f"\n  **{FRENCH}**\r\n\n- {ENGLISH} \nok\nQ: {ENGLISH}"
    row = measure(text, "fr-CA", settings)
    assert json.loads(row.line_shares) == {"en": 0.5, "fr": 0.5}
    assert (row.lines, row.lce_line, row.line_pass) == (2, pytest.approx(log(2)), False)
    assert flagged(text, row.foreign_lines) == [(f"- {ENGLISH}", "en")]


def test_a_reply_wholly_in_a_wrong_language_scores_zero_as_published(settings):
    row = measure(ENGLISH, "fr", settings)
    assert (row.lce_line, row.line_pass) == (0, False)


def test_the_shortfall_of_rounding_is_one_more_language(settings):
    row = measure("\n".join([FRENCH, ENGLISH, RUSSIAN.format("погода")]), "fr", settings)
    assert row.lce_line == pytest.approx(-(0.67 + 2 * 0.33) * log(0.33) - 0.01 * log(0.01))


def test_an_unknown_line_is_a_language_and_has_no_words(settings):
    row = measure("1234567", "fr", settings)
    assert (row.line_shares, row.lce_line, row.words) == ('{"und": 1.0}', 0, 0)
    assert np.isnan(row.lce_word)


@pytest.mark.parametrize("text", ["", " \n ", "Oui.", "*** --- ***", f"\nQ: {FRENCH}"])
def test_a_reply_with_nothing_left_is_skipped(text, settings):
    assert measure(text, "ru", settings).dropna().to_dict() == {"lines": 0, "words": 0}


def test_no_replies_give_the_same_columns(settings):
    for function in (paper.measure_replies, paper.label_words):
        assert function([], [], settings).dtypes.equals(function([FRENCH], ["fr"], settings).dtypes)


@pytest.mark.parametrize(
    ("text", "language", "english"),
    [
        (RUSSIAN.format("(wea-ther),"), "ru", "wea-ther"),
        ("今天的天气非常好，我们一起去公园(weather)散步吧。", "zh-Hans", "weather"),
        ("今日はとても良い[weather]なので、公園へ散歩に行きましょう。", "ja", "weather"),
    ],
)
def test_a_word_of_the_list_fails_the_word_check(text, language, english, settings):
    row = measure(text, language, settings)
    assert (row.line_pass, row.word_pass) == (True, False)
    assert (english, "en") in flagged(text, row.foreign_words)


@pytest.mark.parametrize("word", ["погода", "Paris", "cat", "Weather"])
def test_other_words_pass_the_word_check(word, settings):
    assert measure(RUSSIAN.format(word), "ru", settings).word_pass


@pytest.mark.parametrize(("text", "language"), [(FRENCH, "fr"), (ENGLISH, "ru")])
def test_the_word_check_covers_only_line_passing_replies_in_its_languages(text, language, settings):
    assert measure(text, language, settings).word_pass is pd.NA


def test_without_the_list_the_word_check_is_empty_and_the_user_is_told_once(monkeypatch):
    notes = []
    monkeypatch.setattr(word_list.progress, "note", notes.append)
    word_list._say_that_the_list_is_missing.cache_clear()
    rows = [measure(RUSSIAN.format("weather"), "ru", DetectionSettings()) for _ in range(2)]
    assert all(row.line_pass and row.word_pass is pd.NA for row in rows)
    assert sum("babelwatch download lcb" in note for note in notes) == 1


@pytest.mark.parametrize("content", [None, b"", b"WEATHER\n", b"weather,12\n", "weather".encode("utf-16")])
def test_a_list_that_would_pass_everything_is_refused(content, tmp_path):
    if content is not None:
        (tmp_path / "list").write_bytes(content)
    with pytest.raises(InputError, match="english_words"):
        measure(RUSSIAN.format("weather"), "ru", DetectionSettings(english_words=tmp_path / "list"))


def test_the_signature_follows_the_word_list(settings):
    before = paper.signature(settings)
    settings.english_words.write_text("other\n")
    assert len({before, paper.signature(settings), paper.signature(DetectionSettings())}) == 3


@pytest.mark.parametrize(
    ("text", "language"),
    [(NORWEGIAN, "no"), (NORWEGIAN, "nb"), ("Maganda ang panahon ngayon kaya pupunta kami sa parke mamaya.", "fil")],
)
def test_a_language_with_two_codes_is_not_foreign_to_itself(text, language, settings):
    row = measure(text, language, settings)
    assert (json.loads(row.line_shares), row.line_pass) == ({language: 1}, True)


def test_languages_that_no_detector_knows_are_refused(settings):
    for known in ("pt-BR", "no", "am", "gsw", "zu"):
        paper.check_language(known, settings)
    with pytest.raises(InputError, match="Wolof"):
        paper.check_language("wo", settings)


def test_a_language_that_fasttext_lacks_has_no_line_check(settings):
    row = measure("Ngiyabonga kakhulu ngosizo lwakho namhlanje mngane wami.", "zu", settings)
    assert row.line_pass is pd.NA
    assert row.line_shares == '{"zu": 1.0}'


def test_words_have_offsets_into_the_original_text(settings):
    text = f"(Oui)\n  «Aujourd'hui»—dit-elle, {FRENCH} 42"
    words = paper.label_words(["", text], ["fr", "fr"], settings)
    assert words["word"].tolist()[:5] == ["Oui", "«", "Aujourd'hui", "»", "dit-elle"]
    assert [text[word.start : word.end] for word in words.itertuples()] == words["word"].tolist()
    assert set(words["text"]) == {1}
    languages = dict(zip(words["word"], words["language"].fillna(""), strict=True))
    assert (languages["Oui"], languages["forêt"], languages["42"]) == ("", "fr", "")
    assert words["language"].count() == measure(text, "fr", settings).words


@given(st.text(st.sampled_from("aé語 \n\r\t\xa0—،«’.-'\\]^Q:"), max_size=30))
def test_offsets_lead_to_the_cleaned_words(text):
    for line in split_lines(text):
        written = [text[start:end] for start, end in line.word_offsets()]
        assert [split_lines(word)[0].clean for word in written] == line.words()
        assert "".join(text[offset] for offset in line.offsets()).replace("—", " ") == line.clean


@pytest.mark.parametrize("language", ["fr", "ja", "zh"])
def test_broken_and_very_long_text_is_scored(language, settings):
    texts = [f"{ENGLISH}\0 \ud800 {ENGLISH}", "ab" * 20_000, "ア龘" * 5000]
    assert paper.measure_replies(texts, [language] * 3, settings)["lines"].tolist() == [1, 1, 1]


def test_order_and_batches_change_nothing(settings, monkeypatch):
    texts, expected = [FRENCH, f"{ENGLISH}\n{FRENCH.upper()}", NORWEGIAN, FRENCH], ["fr", "en", "no", "de"]
    together = paper.measure_replies(texts, expected, settings)
    monkeypatch.setattr(identify, "_BATCH", 3)
    backwards = paper.measure_replies(texts[::-1], expected[::-1], settings)
    alone = [paper.measure_replies([text], [tag], settings) for text, tag in zip(texts, expected, strict=True)]
    pd.testing.assert_frame_equal(backwards[::-1].reset_index(drop=True), together)
    pd.testing.assert_frame_equal(pd.concat(alone, ignore_index=True), together)


def test_a_tie_that_lingua_breaks_at_random_always_ends_alike(settings):
    # Asked once, Lingua calls each of these Japanese one time in three.
    texts = [f"{'전기' * count}式の" for count in range(2, 30)]
    assert set(paper.measure_replies(texts, ["ko"] * len(texts), settings)["line_shares"]) == {'{"ko": 1.0}'}
