"""The readers, on the real files and on small datasets whose similarities are plain to see."""

import csv
import json
from math import acos, pi, sqrt

import numpy as np
import pytest

from babelwatch.errors import InputError
from babelwatch.settings.typology import SourceSettings
from babelwatch.typology.codes import detector_languages, urielplus_file
from babelwatch.typology.sources import describe, similarity_matrix, source_signature

LCB = ["ar", "de", "en", "es", "fr", "hi", "id", "it", "ja", "ko", "pt", "ru", "tr", "vi", "zh"]


def matrix(kind, path=None, languages=LCB, profile="default"):
    return similarity_matrix(SourceSettings(name=kind, path=path), languages, profile)


def folder_of(path, **files):
    for name, content in files.items():
        (path / name.replace("_", ".")).write_text(content, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("kind", "folder", "lacking", "near", "far"),
    [
        ("inventory", None, "", ("es", "it"), ("es", "hi")),
        ("syntactic", None, "", ("ja", "ko"), ("ja", "ar")),
        ("phonological", None, "it pt", ("en", "id"), ("en", "ja")),
        ("featural", None, "", ("es", "pt"), ("es", "zh")),
        ("genetic", None, "", ("es", "ru"), ("es", "tr")),
        ("geographic", "glottolog", "", ("zh", "ko"), ("zh", "ar")),
        ("wals", "wals", "ar", ("ja", "ko"), ("ja", "fr")),
        ("grambank", "grambank", "de es", ("fr", "it"), ("fr", "ja")),
        ("grambank", "grambank/cldf", "de es", ("fr", "it"), ("fr", "ja")),
        ("clics", "clics4", "", ("es", "pt"), ("es", "vi")),
        ("wordnet_synset", "omw", "", ("es", "pt"), ("es", "ko")),
        ("wordnet_concept", "omw", "", ("es", "pt"), ("es", "ko")),
        ("wordlist", "wold", "ar de es fr hi it ko pt ru tr", ("ja", "ja"), ("ja", "en")),
    ],
)
def test_real_sources(request, kind, folder, lacking, near, far):
    path = folder and request.getfixturevalue("shared_data") / "typology" / folder
    found, described = matrix(kind, path), describe(SourceSettings(name=kind, path=path), LCB, "default")
    assert described["lacking"] == lacking
    assert bool(described["licence"] and described["citation"]) == (kind != "wordlist")
    assert found.loc[near] > found.loc[far] >= 0
    assert np.allclose(found, found.T) and np.allclose(np.diag(found), 1)


def test_grambank_reads_alike_from_its_long_and_its_wide_table(shared_data):
    folder = shared_data / "typology" / "grambank"
    assert np.allclose(matrix("grambank", folder), matrix("grambank", folder / "cldf"))


def test_wals_takes_the_best_described_variety_and_never_its_id(shared_data):
    folder = shared_data / "typology" / "wals"
    with (folder / "cldf" / "values.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    german, mandarin = (
        {row["Parameter_ID"]: row["Value"] for row in rows if row["Language_ID"] == id_} for id_ in ("ger", "mnd")
    )
    shared = german.keys() & mandarin.keys()
    assert matrix("wals", folder).loc["de", "zh"] == sum(german[key] == mandarin[key] for key in shared) / len(shared)


def test_the_two_wordnets_coded_als_are_two_languages(shared_data):
    wordnets, languages = shared_data / "typology" / "omw" / "wns", ["en", "de", "gsw", "sq"]
    assert "sq" not in matrix("wordnet_synset", wordnets / "wikt", languages)
    assert "sq" in matrix("wordnet_synset", wordnets, languages)


def test_genetic_similarity_counts_shared_branches():
    # Eastern Yiddish lies on 8 branches and Tosk Albanian on 3. They share only Indo-European.
    languages, cosine = ["yi", "sq", "ko"], 1 / sqrt(8 * 3)
    assert matrix("genetic", languages=languages).loc["yi"].tolist() == pytest.approx([1, cosine, 0])
    assert matrix("genetic", None, languages, "paper").loc["yi", "sq"] == pytest.approx(1 - 2 / pi * acos(cosine))


def test_uriel_takes_arabic_from_its_well_described_entry_and_keeps_malay_apart():
    with np.load(urielplus_file("original_uriel/features.npz")) as uriel:
        codes, syntactic = uriel["langs"].tolist(), np.char.startswith(uriel["feats"], "S_")
        by_database = np.ma.masked_equal(uriel["data"][[codes.index("ara"), codes.index("fra")]], -1)
    arabic, french = np.ma.compress_cols(by_database.mean(axis=2)[:, syntactic])
    found = matrix("syntactic", languages=["ar", "fr", "ms", "id"])
    assert found.loc["ar", "fr"] == pytest.approx(arabic @ french / np.linalg.norm(arabic) / np.linalg.norm(french))
    assert found.loc["ms", "ar"] < found.loc["ms", "id"]


def test_clics_compares_unordered_pairs_and_needs_three(tmp_path):
    french, spanish, german = "stan1290", "stan1288", "stan1295"
    rows = [f"a,b,{french} {german}", f"b,a,{spanish}", f"a,c,{french} {spanish} {german}", f"a,d,{french}"]
    rows += [f"a,e,{spanish}", f"a,f,{spanish}"]
    folder_of(tmp_path, colexifications_csv="\n".join(["Source_Concept,Target_Concept,Languages", *rows]))
    assert matrix("clics", tmp_path).loc["fr"].to_dict() == {"es": 2 / 5, "fr": 1}


def test_uriel_has_most_of_the_detectors_languages_even_with_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BABELWATCH_CACHE", str(tmp_path / "file"))
    languages = sorted(detector_languages(), reverse=True)
    assert len(matrix("genetic", languages=languages)) > 0.9 * len(languages)


def test_a_structure_dataset_needs_a_quarter_of_the_features(tmp_path):
    values = {"a": "11111111", "b": "1120????", "c": "1???????"}
    rows = "".join(f"{id_},F{at},{value}\n" for id_, own in values.items() for at, value in enumerate(own))
    folder_of(tmp_path, values_csv=f"Language_ID,Parameter_ID,Value\n{rows}")
    folder_of(tmp_path, languages_csv="ID,ISO639P3code\na,nan\nb,fra\nc,deu\n")
    assert matrix("wals", tmp_path, ["nan", "fr", "de"]).to_numpy().tolist() == [[1, 0.5], [0.5, 1]]


def test_a_wordlist_is_read_through_its_metadata(tmp_path):
    terms = {"Doculect": "languageReference", "Concept": "parameterReference", "Word": "form"}
    columns = [{"name": name, "propertyUrl": f"terms.rdf#{term}"} for name, term in terms.items()]
    table = {"dc:conformsTo": "terms.rdf#FormTable", "url": "words.csv", "tableSchema": {"columns": columns}}
    (tmp_path / "Wordlist-metadata.json").write_text(json.dumps({"tables": [table]}))
    # Concepts 5 and 6 are one in the Concepticon. German has only one pair.
    words = {"x": "aaabcc", "y": "aabbbc", "z": "aabcde"}
    rows = "".join(f"{id_},{at},{word}\n" for id_, own in words.items() for at, word in enumerate(own, 1))
    folder_of(tmp_path, words_csv=f"Doculect,Concept,Word\n{rows}", parameters_csv="ID,Concepticon_ID\n5,9\n6,9\n")
    folder_of(tmp_path, languages_csv="ID,Glottocode\nx,stan1290\ny,stan1288\nz,stan1295\n")
    found = matrix("wordlist", tmp_path)
    assert sorted(found.index) == ["es", "fr"]
    assert found.loc["fr", "es"] == pytest.approx(1 / 6)


def test_wordnet_concepts_merge_synsets_by_their_first_english_lemma(tmp_path):
    wordnets = {
        "eng": {"bank": "12", "shore": "1", "c": "3", "d": "4"},
        "fra": {"un": "134"},
        "spa": {"uno": "234"},
    }
    for code, lemmas in wordnets.items():
        rows = "".join(f"{synset}-n\t{code}:lemma\t{lemma}\n" for lemma, own in lemmas.items() for synset in own)
        (tmp_path / f"{code}.tab").write_text(
            f"# Test\t{code}\n{rows}3-n\t{code}:def\t0\ttext\n5-n\t{code}:def\t0\tx\n"
        )
    assert matrix("wordnet_synset", tmp_path).loc["fr", "es"] == pytest.approx(1 / 5)
    assert matrix("wordnet_concept", tmp_path).loc["fr", "es"] == 1


@pytest.mark.parametrize("header", ["", "5 2\n"])
def test_vectors_by_code_glottocode_or_tag(tmp_path, header):
    path = folder_of(tmp_path, v_txt=f"{header}fr 1 0\nstan1288 0 2\nnan -3 0\n</s> 1 1\ndeu 0 0\n") / "v.txt"
    assert matrix("vectors", path, [*LCB, "nan"]).loc["fr"].to_dict() == {"es": 0.5, "fr": 1, "nan": 0}


@pytest.mark.parametrize(
    "content",
    [
        ",fra,spa,cmn\nfra,1,0.8,0.1\nspa,0.8,1,\ncmn,0.1,,1\n",
        "Language;fr;es;zh\nfr;1;0,8;0,1\nes;;1;\nzh;;;1\n",
        ",fr,es,zh\nFrench,1,,\nSpanish,0.8,1,\nChinese,0.1,,1\n",
        "language,other,value\nfr,es,0.8\nChinese,French,0.1\nspa,fra,0.8\nzzzz9999,fr,0.5\n",
        ",fr,es,zh,Remarks\nfr,1,0.8,0.1,checked in 2024\n",
    ],
)
def test_a_ready_made_matrix(tmp_path, content):
    found = matrix("matrix", folder_of(tmp_path, m_csv=content) / "m.csv")
    assert found["fr"].to_dict() == found.loc["fr"].to_dict() == {"es": 0.8, "fr": 1, "zh": 0.1}
    assert np.isnan(found.loc["es", "zh"])


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("matrix", ",fr,es\nfr,0,0.3\nes,0.3,0\n", "these are distances"),
        ("matrix", ",fr,es\nfr,1,-0.3\nes,0.3,1\n", "line 2: a similarity is negative"),
        ("matrix", ",fr,es\nfr,1,0.3\nes,high,1\n", "line 3: 'high' is not a number"),
        ("matrix", "language,other,value\nfr,es,0.1\nfr,es,0.2\n", "line 3: fr and es already"),
        ("matrix", "language,other,value\nfr,es,0.1\nfr,Germen,0.2\n", "line 3: 'Germen' is not a language"),
        ("matrix", ",fr,es,Germen\nfr,1,0.3,0.2\n", "'Germen' is not a language"),
        ("matrix", "language,other\nfr,es\n", "no column 'value'"),
        ("matrix", "language,other,value\nfr,es,\n", "fewer than two"),
        ("matrix", "1,2\n3,4\n", "neither a grid"),
        ("vectors", "fra 1 0\nspa 1\n", "line 2: this is not a language followed by"),
        ("vectors", "fra 1 0\nfra 0 1\n", "line 2: 'fra' already"),
        ("vectors", "fr 1 0\nde 1 1\nFrench 0 1\n", "line 3: 'French' already"),
        ("matrix", "language,other,value\nfra,es,0.1\nstan1290,es,0.2\n", "line 3: stan1290 and es already"),
        ("matrix", "language,other,value\nfr,fr,0\nfr,es,0.3\n", "these are distances"),
        ("matrix", 'language,other,value\nfr,de,800\nfr,es,"1,200"\n', "line 3: the comma in '1,200'"),
        ("vectors", "1234 1 0\n5678 0 1\n", "fewer than two"),
        ("vectors", "", "fewer than two"),
        ("wals", "x", "is not a folder of wals data"),
    ],
)
def test_bad_files_are_refused(tmp_path, kind, content, message):
    with pytest.raises(InputError, match=message):
        matrix(kind, folder_of(tmp_path, m_csv=content) / "m.csv")


def test_a_matrix_may_mix_glottocodes_with_tags_and_have_decimal_commas(tmp_path):
    content = "language;other;value\nfr;fr;1,000\nfr;es;0,500\nstan1288;de;0,300\n"
    found = matrix("matrix", folder_of(tmp_path, m_csv=content) / "m.csv")
    assert [found.loc[pair] for pair in [("fr", "fr"), ("es", "fr"), ("es", "de")]] == [1, 0.5, 0.3]


def test_a_folder_of_another_kind_is_refused(tmp_path):
    folder_of(tmp_path, languages_csv="ID\n1\n")
    with pytest.raises(InputError, match=r"has no values\.csv"):
        matrix("wals", tmp_path)
    with pytest.raises(InputError, match="has no column Glottocode"):
        matrix("geographic", tmp_path)


def test_the_signature_follows_the_content(tmp_path):
    source = SourceSettings(name="vectors", path=tmp_path / "v.txt")
    signatures = []
    for content in ("fra 1 0\nspa 0 1\n", "fra 1 0\nspa 0 2.5\n", "fra 1 0\nspa 0 1\n"):
        source.path.write_text(content)
        signatures.append(source_signature(source, "default"))
    assert signatures[0] == signatures[2] != signatures[1]
