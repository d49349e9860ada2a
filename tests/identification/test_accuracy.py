"""Floors under the accuracy on news that no setting was chosen on."""

import re

import pytest

from babelwatch import label_words


def news(shared_data, language):
    return (shared_data / "clean" / f"{language}.txt").read_text(encoding="utf-8").splitlines()[1000:1400]


@pytest.mark.parametrize("tag", ["de", "en", "fa", "hi", "id", "ja", "ms", "nl", "sw", "th", "tr", "uk", "zh-TW"])
def test_clean_text_is_labelled_and_seldom_called_foreign(shared_data, tag):
    labels = label_words(news(shared_data, tag), tag)["language"]
    assert labels.notna().mean() > 0.85
    assert (labels.dropna() != tag[:2]).mean() < 0.01


@pytest.mark.parametrize(
    ("written", "asked"), [("es", "pt"), ("zh-TW", "ja"), ("uk", "ru"), ("fa", "ar"), ("id", "sw")]
)
def test_a_neighbouring_language_is_named(shared_data, written, asked):
    labels = label_words(news(shared_data, written), asked)["language"].dropna()
    assert (labels == written[:2]).mean() > 0.9


@pytest.mark.parametrize(("language", "least"), [("de", 0.8), ("es", 0.8), ("sw", 0.7), ("tr", 0.8), ("ru", 0.98)])
def test_single_english_words_are_found(shared_data, language, least):
    intruders = re.findall(r"\b[a-z]{5,}\b", " ".join(news(shared_data, "en")))[::7]
    lines = [line.split(maxsplit=3) for line in news(shared_data, language) if line.count(" ") > 5]
    heads = [" ".join(line[:3]) for line in lines]
    texts = [f"{head} {word} {line[3]}" for head, word, line in zip(heads, intruders, lines, strict=False)]
    words = label_words(texts, language)
    inserted = words[words["start"] == [len(heads[text]) + 1 for text in words["text"]]]
    assert (inserted["language"] == "en").sum() / len(texts) > least
