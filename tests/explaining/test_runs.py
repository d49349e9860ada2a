"""Whole runs, with the real detectors."""

import re

import pytest

from tests.support import babelwatch, read_table, snapshot_of, write_csv

SENTENCES = {
    "de": "Morgen fahren wir mit dem Zug in die Berge und bleiben dort eine Woche.",
    "nl": "Morgen gaan we met de trein naar de bergen en blijven daar een week.",
    "es": "Mañana iremos en tren a las montañas y nos quedaremos allí una semana.",
    "pt": "Amanhã vamos de trem para as montanhas e ficaremos lá uma semana.",
    "ru": "Завтра мы поедем на поезде в горы и останемся там на неделю.",
    "pl": "Jutro pojedziemy pociągiem w góry i zostaniemy tam przez tydzień.",
    "fi": "Huomenna menemme junalla vuorille ja viivymme siellä viikon.",
    "hu": "Holnap vonattal megyünk a hegyekbe, és egy hétig ott maradunk.",
    "ar": "غدا سنذهب بالقطار إلى الجبال وسنبقى هناك لمدة أسبوع.",
    "he": "מחר ניסע ברכבת להרים ונישאר שם במשך שבוע.",
}
PAIRS = [("de", "nl"), ("es", "pt"), ("ru", "pl"), ("fi", "hu"), ("ar", "he")]
COUSIN = dict(PAIRS) | {second: first for first, second in PAIRS}


def replies(model):
    return [
        {
            "model": model,
            "language": language,
            "id": at,
            "response": SENTENCES[COUSIN[language] if at < 6 else language],
        }
        for language in SENTENCES
        for at in range(8)
    ]


def versions(home):
    return {path.relative_to(home): path.stat().st_mtime_ns for path in (home / "tables").rglob("*.parquet")}


def test_from_replies_to_scores(tmp_path):
    home, config = tmp_path / "home", tmp_path / "babelwatch.yaml"
    output = babelwatch("run", write_csv(tmp_path / "a.csv", replies("a")), "--home", home).output
    assert re.search(r"Lines: yes\. .* the closest is genetic \(family tree\), p = .*, from 60 cases in 10 ", output)

    scores = read_table(home, "kl_scores")
    assert len(scores) == 5 * 2 * 3
    assert scores["kl"].isna().tolist() == scores["reason"].notna().tolist()
    assert scores.query("setting == 'crosslingual'")["reason"].str.startswith("too few languages: 0").all()
    assert set(scores.loc[scores["attributed"].fillna(False), "similarity"]) == {"genetic"}
    cells = read_table(home, "confusion_matrices").query("level == 'line' and setting == 'all' and expected == 'es'")
    assert cells[cells["model"].isna()].set_index("found")["value"].to_dict() == {"es": 0.25, "pt": 0.75}

    # Another model and another source leave the first model's matrices and the other sources as they are.
    before = versions(home)
    write_csv(
        tmp_path / "cousins.csv",
        [{"language": a, "other": b, "value": int(COUSIN[a] == b)} for a in COUSIN for b in COUSIN if a != b],
    )
    config.write_text("similarity:\n  sources: [{name: cousins, kind: matrix, path: cousins.csv, licence: CC0}]\n")
    babelwatch("run", write_csv(tmp_path / "b.csv", replies("b")), "--config", config, "--home", home)
    kept = {str(path.parent) for path, version in versions(home).items() if before.get(path) == version}
    assert {"tables/default/model_matrices/model=a", "tables/default/similarity_matrices/similarity=genetic"} <= kept
    per_model = read_table(home, "kl_models")
    assert per_model.loc[per_model["attributed"], ["model", "similarity"]].drop_duplicates().values.tolist() == [
        ["a", "cousins"],
        ["b", "cousins"],
    ]
    assert read_table(home, "similarity_sources").set_index("similarity").loc["cousins", "licence"] == "CC0"

    before = versions(home)
    babelwatch("run", "--home", home)
    assert versions(home) == before

    stored = snapshot_of(home / "tables")
    (tmp_path / "cousins.csv").write_text("language,other,value\nde,nl,close\n")
    assert "line 2: 'close' is not a number" in babelwatch("run", "--home", home, exit_code=2).output
    assert snapshot_of(home / "tables") == stored

    config.write_text("similarity: {seed: 1}\n")
    babelwatch("run", "--home", home)
    scores = read_table(home, "kl_scores")
    assert "cousins" not in set(scores["similarity"]) and scores["signature"].str.endswith("seed:1").all()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sources: [walls]", "Did you mean 'wals'?"),
        ("sources: [wals]", "babelwatch download typology wals"),
        ("sources: [wals, WALS]", "2 sources are named 'wals'"),
        ("sources: [genetic]", "are always tried"),
        ("sources: [{name: mine, kind: vectors}]", "needs a `path`"),
        ("sources: [{name: mine, path: v.txt}]", "Set `kind` to one of"),
        ("sources: [wals], permutations: 100", "no source could pass"),
    ],
)
def test_bad_settings_are_refused_before_a_home_is_made(tmp_path, monkeypatch, setting, message):
    monkeypatch.setattr("babelwatch.typology.download.user_cache", lambda: tmp_path / "cache")
    (tmp_path / "settings.yaml").write_text(f"similarity: {{{setting}}}\n")
    file = write_csv(tmp_path / "a.csv", replies("a")[:1])
    result = babelwatch("run", file, "--config", tmp_path / "settings.yaml", "--home", tmp_path / "home", exit_code=2)
    assert message in result.output
    assert not (tmp_path / "home").exists()
