import pytest

from babelwatch import label_words
from babelwatch.limits import MAX_REPLY_CHARACTERS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("l'eau, aujourd'hui don't", ["l", "eau", "aujourd'hui", "don't"]),
        ("rất复杂và", ["rất", "复杂", "và"]),
        ("𠮷。這個問題", ["𠮷", "這個", "問題"]),
        ("新しい本を読む", ["新しい", "本", "を", "読む"]),
        ("อากาศดีมาก", ["อากาศ", "ดี", "มาก"]),
        ("हिन्दी भाषा। می\u200cروم", ["हिन्दी", "भाषा", "می\u200cروم"]),
    ],
)
def test_splitting(text, words):
    assert label_words([text], "en")["word"].tolist() == words


@pytest.mark.parametrize(
    "unit", ["a", "字", "\u0301", "maison ", "```x\n", "`a ", "$a ", "$$", "\\(", "\\begin{a}", "<a b=", "[(", '{"a":"']
)
def test_a_reply_at_the_limit_is_measured(unit):
    # With a quadratic step anywhere, this would not end.
    text = "Nous aimons cette ville.\n" + unit * (MAX_REPLY_CHARACTERS // len(unit) - 25)
    assert label_words([text], "fr")["language"][:4].tolist() == ["fr"] * 4


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("Die Leute da sind so, nasıl desem, biraz soğuk.", ["de"] * 5 + ["tr"] * 4),
        ("Dün sabah Regeln zur Prüfung konuştuk, aber ich weiß nicht.", ["tr", "tr", *["de"] * 3, "tr", *["de"] * 4]),
    ],
)
def test_a_line_in_two_languages_keeps_both(text, languages):
    assert label_words([text], "tr")["language"].tolist() == languages
