import pytest

from babelwatch.errors import InputError
from babelwatch.languages import standard_tag


@pytest.mark.parametrize(
    ("tag", "spellings"),
    [
        ("fr", ["fr", " FR ", "fra", "fre", "fra_Latn", "French", "french", "français"]),
        ("fr-FR", ["fr-FR", "fr_fr"]),
        ("pt-BR", ["pt_BR", "Brazilian Portuguese", "Portuguese (Brazil)"]),
        ("zh", ["cmn", "zho", "Chinese", "Mandarin"]),
        ("zh-Hant", ["zho_Hant", "Chinese (Traditional)"]),
        ("ar", ["arb_Arab", "ara"]),
        ("no", ["no", "Norwegian"]),
    ],
)
def test_spellings_of_a_language(tag, spellings):
    assert {standard_tag(spelling) for spelling in spellings} == {tag}


@pytest.mark.parametrize("written", ["", "xx", "und", "French fries", "en,fr"])
def test_what_is_not_one_language_is_refused(written):
    with pytest.raises(InputError, match="not a language"):
        standard_tag(written)
