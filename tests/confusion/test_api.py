import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from babelwatch import InputError, label_words, measure_confusion
from babelwatch.confusion import api
from babelwatch.identification.detectors import fasttext_path
from babelwatch.limits import MAX_REPLY_CHARACTERS

FRENCH, ENGLISH = "Nous aimons beaucoup cette petite ville.", "They really enjoy walking through town."


def test_any_index_spelling_and_column_type_and_the_frame_is_left_alone():
    frame = pd.DataFrame(
        {"response": [FRENCH, ENGLISH, FRENCH], "language": ["French", "fra_Latn", "fr-FR"]}, index=["b", "a", "a"]
    ).astype("category")
    before = frame.copy()
    scored = measure_confusion(frame)
    assert scored["line_pass"].tolist() == [True, False, True]
    pd.testing.assert_frame_equal(scored[frame.columns], before)
    pd.testing.assert_frame_equal(frame, before)


def test_a_missing_reply_is_unscored():
    frame = pd.DataFrame({"response": [None, np.nan, pd.NA, 42, " "], "language": "fr"})
    metrics = ["lce_line", "lce_word", "line_pass", "word_pass", "off_target_share"]
    assert measure_confusion(frame)[metrics].isna().all(axis=None)


def test_measuring_again_replaces_the_metrics():
    once = measure_confusion(pd.DataFrame({"response": [ENGLISH], "language": "fr"}))
    again = measure_confusion(once, allowed_languages="English")
    assert again.columns.tolist() == once.columns.tolist()
    assert (once["line_pass"].item(), again["line_pass"].item()) == (False, True)


def test_empty_input_has_the_usual_columns():
    frame = pd.DataFrame({"response": [FRENCH], "language": "fr"})
    assert measure_confusion(frame[:0]).dtypes.equals(measure_confusion(frame).dtypes)
    assert label_words([], "fr").dtypes.equals(label_words([FRENCH], "fr").dtypes)


def test_words_are_labelled_with_the_primary_subtag_and_names_with_none():
    words = label_words(
        pd.Series(["🙂 muito obrigado", None, "Microsoft는 nice"], index=[7, 8, 9]), ["pt-BR", "de", "ko"]
    )
    assert words.to_numpy(na_value=None).tolist() == [
        [0, 2, 7, "muito", "pt"],
        [0, 8, 16, "obrigado", "pt"],
        [2, 0, 9, "Microsoft", None],
        [2, 9, 10, "는", "ko"],
        [2, 11, 15, "nice", "en"],
    ]


def test_a_corpus_labelled_in_parts_gives_the_same_rows(monkeypatch):
    texts, languages = [FRENCH, "", ENGLISH, FRENCH, " ", ENGLISH, ""], ["fr", "fr", "de", "en", "fr", "en", "de"]
    whole = label_words(texts, languages)
    monkeypatch.setattr(api, "_CHARACTERS_AT_ONCE", len(ENGLISH))
    pd.testing.assert_frame_equal(label_words(texts, languages), whole)
    assert whole["text"].unique().tolist() == [0, 2, 3, 5]


def test_a_named_fasttext_model_is_used(tmp_path):
    frame = pd.DataFrame({"response": ["Os nenos xogan no parque despois da escola."], "language": "gl"})
    assert measure_confusion(frame, fasttext_model=str(fasttext_path()))["line_pass"].item()
    (tmp_path / "notes.bin").write_text("no model")
    with pytest.raises(InputError, match="not a fastText model"):
        measure_confusion(frame, fasttext_model=tmp_path / "notes.bin")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: measure_confusion(pd.DataFrame({"reply": ["a"], "language": "fr"})), "column named 'response'"),
        (lambda: measure_confusion(pd.DataFrame({"response": ["a"], "language": None})), "language at position 0"),
        (lambda: label_words(["a"], "Frenchish"), "'Frenchish' is not a language"),
        (lambda: label_words(["a"], "fr", allowed_languages=["Frenchish"]), "allowed_languages: 'Frenchish'"),
        (lambda: label_words(["a"], "fr", allowed_languages=["haw"]), "Hawaiian"),
        (lambda: label_words(["a"], "fr", fasttext_model="missing.bin"), "no file"),
        (lambda: label_words(["a", "b"], ["fr"]), "2 texts but 1"),
        (lambda: label_words([["a"]], "fr"), "of type list"),
        (lambda: label_words(["a"], "fr", "quick"), "no profile 'quick'"),
        (lambda: label_words(["a", "a" * (MAX_REPLY_CHARACTERS + 1)], "fr"), "position 1 has 1,000,001 characters"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_api_imports_nothing_heavy():
    script = "import sys, babelwatch; babelwatch.label_words(['Bonjour à tous'], 'fr'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "pandas" in modules and not {"dagster", "pandera", "scipy", "lingua"} & set(modules)
