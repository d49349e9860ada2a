import pytest

from babelwatch.identification import catalogue
from babelwatch.typology import cldf
from babelwatch.typology.codes import all_codes, choose_entries, detector_languages, family_of, label_of


@pytest.mark.parametrize(
    ("code", "label"),
    [
        ("ara", "ar"),
        ("arb_Arab", "ar"),
        ("cmn_Hani", "zh"),
        ("zho", "zh"),
        ("ydd", "yi"),
        ("msa", "ms"),
        ("nan", "nan"),
    ],
)
def test_a_code_gives_the_detectors_label(code, label):
    assert label_of(code) == label


def test_the_best_known_entry_of_a_language_is_chosen():
    entries = [("small", ["arb"], 66), ("large", ["ara"], 284), ("Egyptian", ["arz"], 999), ("M", ["mand1415"], 1)]
    assert choose_entries(["ar", "zh", "ms"], entries) == {"ar": "large", "zh": "M"}


def test_a_stand_in_serves_only_where_the_language_itself_is_lacking():
    entries = [("all three", ["hbs"], 200), ("Croatian", ["hrv"], 50), ("Norwegian", ["norw1258"], 1)]
    assert choose_entries(["hr", "sr", "nn"], entries) == {"hr": "Croatian", "sr": "all three", "nn": "Norwegian"}


def test_albanian_is_not_alemannic():
    assert choose_entries(["sq", "gsw"], [("Tosk", ["als"], 1)]) == {"sq": "Tosk"}
    assert catalogue.fasttext_tags(None)["__label__als"] == "gsw" and "gsw" in detector_languages()


def test_families():
    assert family_of("ar") == family_of("he") == "Afro-Asiatic"
    assert (family_of("pt-BR"), family_of("eu"), family_of("qaa")) == ("Indo-European", "Basque", None)


def test_glottocodes_agree_with_glottolog(shared_data):
    table = cldf.read_table(shared_data / "typology" / "glottolog", "languages", ["Glottocode", "ISO639P3code"])
    glottocodes = dict(zip(table["ISO639P3code"], table["Glottocode"], strict=True))
    assert glottocodes["nan"] == "minn1241"
    codes = set(all_codes(detector_languages()))
    assert {glottocodes[code] for code in codes & glottocodes.keys()} <= codes
