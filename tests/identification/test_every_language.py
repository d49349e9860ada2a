"""Each of Lingua's languages at word level, on a model-written sentence."""

from pathlib import Path

import pandas as pd
import pytest
from lingua import Language

from babelwatch import label_words, measure_confusion
from babelwatch.languages import standard_tag

LINES = Path(__file__).with_name("sentences.tsv").read_text(encoding="utf-8").splitlines()
SENTENCES = dict(line.split("\t") for line in LINES)


def test_no_language_lacks_a_sentence():
    assert SENTENCES.keys() == {standard_tag(language.iso_code_639_1.name) for language in Language.all()}


@pytest.mark.parametrize("tag", SENTENCES)
def test_clean_words_get_their_language(tag):
    labels = label_words(SENTENCES[tag], tag)["language"]
    assert set(labels.dropna()) == {tag} and labels.notna().mean() > 0.8


@pytest.mark.parametrize("tag", SENTENCES)
def test_one_foreign_word_is_found(tag):
    word, language = ("vielleicht", "de") if tag == "en" else ("although", "en")
    *head, tail = SENTENCES[tag].split(maxsplit=3)
    words = label_words(" ".join([*head, word, tail]), tag).dropna()
    assert words.loc[words["language"] != tag, ["word", "language"]].to_numpy().tolist() == [[word, language]]


@pytest.mark.parametrize("tag", sorted(SENTENCES.keys() - {"en"}))
def test_a_line_fails_for_english_and_english_for_it(tag):
    replies = pd.DataFrame({"response": [SENTENCES[tag], SENTENCES["en"]], "language": ["en", tag]})
    assert measure_confusion(replies)["line_pass"].tolist() == [False, False]
