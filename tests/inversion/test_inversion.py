import json
from math import exp, log
from statistics import mean

import pandas as pd
import pytest

from babelwatch.confusion.entropy import published_entropy
from babelwatch.errors import InputError
from babelwatch.explaining.matrices import inversion_matrices
from babelwatch.inversion.reading import result_files
from babelwatch.inversion.scoring import checked_results, score_results
from babelwatch.inversion.summaries import correlate, summarize
from babelwatch.inversion.training import kind_of_training
from babelwatch.settings.detection import DetectionSettings
from babelwatch.settings.typology import InversionSettings
from babelwatch.tables.inversion import INVERSION_LCE
from tests.support import babelwatch, read_table, write_csv

GERMAN = "Morgen fahren wir mit dem Zug in die Berge und bleiben dort eine Woche"
RUSSIAN = "Завтра мы поедем на поезде в горы и останемся там на неделю"
ENGLISH = "Tomorrow we will take the train to the mountains and stay there for a week"
SHARES_HEADER = "model,training,eval_lang,step,pred_langs,emb_cos_sim\n"


def scored(profile, *entries):
    files = result_files(
        InversionSettings(results=[entry if isinstance(entry, dict) else str(entry) for entry in entries])
    )
    settings = DetectionSettings()
    experiments = [score_results(results, profile, settings) for results in checked_results(files, profile, settings)]
    rows = INVERSION_LCE.conform(pd.concat(experiments, ignore_index=True))
    INVERSION_LCE.validate(rows)
    return rows


def shares_file(folder, *rows, name="line_level.csv"):
    (folder / name).write_text(SHARES_HEADER + "".join(f"{row}\n" for row in rows))
    return folder / name


def test_the_published_figures_are_reproduced_by_a_run(shared_data, tmp_path):
    config, home = tmp_path / "babelwatch.yaml", tmp_path / "home"
    config.write_text(json.dumps({"inversion": {"results": [f"{shared_data}/published/mtei/*.csv"]}}))
    output = babelwatch("run", "--config", config, "--home", home, "--profile", "paper").output
    assert "Inversion mtei-multi, 1,827 results. Line LCE by step: Base " in output

    assert read_table(home, "inversion_lce")["experiment"].value_counts().to_dict() == {
        "mtei-multi": 1827,
        "mtei-mono": 180,
    }
    summary = read_table(home, "inversion_summary")
    base = summary.query("experiment == 'mtei-multi' and setting == 'crosslingual' and step == 'Base'").set_index(
        ["by", "value"]
    )
    by_line = {"si": 0.906096, "gu": 0.937231, "hu": 4.411870, "ar": 2.193108, "zh": 2.871821}
    assert base.loc["eval_language", "lce_line"][list(by_line)].round(6).to_dict() == by_line
    by_word = {"pa": 0.782062, "he": 0.844523}
    assert base.loc["train_languages", "lce_word"][list(by_word)].round(6).to_dict() == by_word

    assert set(read_table(home, "confusion_matrices")["origin"]) == {"mtei-multi", "mtei-mono"}
    scores = read_table(home, "kl_inversion")
    assert len(scores) == 2 * 5 * 2 * 3 and scores.query("setting == 'all'")["kl"].notna().all()
    per_language = read_table(home, "kl_inversion_languages").groupby(["experiment", "similarity", "level", "setting"])
    assert per_language["kl"].mean().dropna().to_dict() == pytest.approx(
        scores.set_index(per_language.keys)["kl"].dropna().to_dict()
    )
    assert set(read_table(home, "inversion_correlations")["quality"]) == {"cosine"}
    assert read_table(home, "kl_scores").empty


def test_the_default_profile_keeps_every_row_and_scores_none_that_is_empty(shared_data):
    rows = scored("default", shared_data / "published" / "mtei" / "*multi*")
    assert len(rows) == 1867 and rows["lce_line"].notna().all()
    assert rows["lce_word"].isna().tolist() == rows["word_shares"].isna().tolist()
    assert rows["lce_word"].isna().any()


def test_the_stored_shares_take_arb_and_ara_as_one_language(shared_data):
    rows = scored("paper", shared_data / "published" / "mtei" / "*line_level_multi*")
    for language, expected in {"ar": 3.337, "zh": 4.198}.items():
        own = rows[(rows["setting"] == "crosslingual") & (rows["step"] == "Base") & (rows["eval_language"] == language)]
        entropies = [
            published_entropy(shares | {"rest": round(1 - sum(shares.values()), 2)}, [language, *train.split("+")])
            for shares, train in zip(map(json.loads, own["line_shares"]), own["train_languages"], strict=True)
        ]
        assert mean(entropies) == pytest.approx(expected, abs=5e-4)


def test_shares_under_each_profile(tmp_path):
    path = shares_file(
        tmp_path,
        "m,['deu_Latn'],arb_Arab,Base,\"{'ara': 0.5, 'deu': 0.25, 'eng': 0.2}\",0.9",
        "m,['deu_Latn'],deu_Latn,Base,{'eng': 1.0},",
        "m,['deu_Latn'],deu_Latn,Labels,{'deu': 1.0},",
    )
    rest = -0.2 * log(0.2) - 0.05 * log(0.05)
    assert scored("paper", path)["lce_line"].tolist() == pytest.approx([-0.5 * log(0.5) - 0.75 * log(0.25) + rest, 0])
    rows = scored("default", path, path)
    assert rows["lce_line"].tolist() == pytest.approx([-0.25 * log(0.75) + rest, -0.99 * log(0.01)])
    assert rows["setting"].tolist() == ["crosslingual", "monolingual"]
    cells = inversion_matrices(rows, "default").query("setting == 'crosslingual'")
    assert cells.set_index(["expected", "found"])["value"].to_dict() == {("ar", "ar"): 0.75, ("ar", "en"): 0.2}


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_a_users_texts_are_labelled_with_the_train_languages_expected(tmp_path, profile):
    texts = [GERMAN, f"{GERMAN}\n{RUSSIAN}", f"{GERMAN}\n{ENGLISH}", ""]
    rows = [
        {
            "Model": "m",
            "Train languages": "Russian, ukr",
            "Eval language": "de",
            "Step": 1,
            "Text": text,
            "Original": GERMAN,
        }
        for text in texts
    ]
    found = scored(profile, write_csv(tmp_path / "texts.csv", rows))
    with_russian = 0 if profile == "default" else log(2)
    assert found["lce_line"].tolist() == pytest.approx([0, with_russian, log(2), float("nan")], nan_ok=True)
    assert found.loc[0, ["train_languages", "training", "setting"]].tolist() == [
        "ru+uk",
        "same script and family",
        "crosslingual",
    ]
    assert found["bleu"][[0, 3]].tolist() == [100, 0]
    [overall] = summarize(found).query("by == 'step' and setting == 'all'").to_dict("records")
    assert (overall["results"], overall["lce_line_n"]) == (4, 3)


def test_bleu_splits_unspaced_text(tmp_path):
    row = {"train": "zh", "eval": "cmn_Hani", "text": "明天我们坐火车", "original": "明天我们坐火车去山里"}
    assert scored("default", write_csv(tmp_path / "texts.csv", [row]))["bleu"][0] == pytest.approx(
        100 * exp(1 - 10 / 7)
    )


def test_lce_is_correlated_with_quality_over_runs(tmp_path):
    rows = [
        {
            "train": "de",
            "eval": "de",
            "step": step,
            "text": "\n".join([GERMAN] + [ENGLISH] * step),
            "original": GERMAN,
            "cosine": step / 10,
        }
        for step in range(6)
        for _ in range(2)
    ]
    found = correlate(scored("default", write_csv(tmp_path / "texts.csv", rows)))
    lines = found.query("level == 'line' and setting == 'all'").set_index("quality")
    assert lines["n"].tolist() == [6, 6]
    assert lines["spearman"].to_dict() == pytest.approx({"bleu": -1, "cosine": 1})


@pytest.mark.parametrize(
    ("tags", "kind"),
    [
        (["pt", "pt-BR"], "one language"),
        (["zh", "ja"], "same script"),
        (["ar", "he"], "same family"),
        (["es", "fr"], "same script and family"),
        (["es", "fr", "ko"], "unrelated"),
        (["es", "qaa"], "unknown"),
    ],
)
def test_kinds_of_training(tags, kind):
    assert kind_of_training(tags) == kind


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["m,['deu'],deu,Base,{'deu': 88},"], "line 2: .* is not a set of shares"),
        (["m,['deu'],deu,Base,[1],"], "line 2: .* is not a set of shares"),
        (["m,['deu'],deu,Base,{'x!': 1},"], "line 2: 'x!' is not a language"),
        (["m,de-ru,deu,Base,{},"], r"line 2: 'de-ru' may be one language or several. Write de\+ru"),
        (["m,deu_rus,deu,Base,{},"], "line 2: 'deu_rus' may be one language or several"),
        (["m,[],deu,Base,{},"], "line 2: a language is missing"),
        (["m,['deu'],deu,Base,{},85"], "line 2: the cosine '85'"),
        (["m,['deu'],deu,Base,{},"] * 2, "line 3: .*line 2 has the same model"),
    ],
)
@pytest.mark.parametrize("profile", ["default", "paper"])
def test_bad_shares_are_refused(tmp_path, rows, message, profile):
    with pytest.raises(InputError, match=message):
        scored(profile, shares_file(tmp_path, *rows))


@pytest.mark.parametrize(
    ("written", "read"), [("German and Russian", "de+ru"), ("de-DE pt-BR", "de+pt"), ("de-de", "de"), ("en-us", "en")]
)
def test_train_languages_are_read_as_people_write_them(tmp_path, written, read):
    assert scored("default", shares_file(tmp_path, f"m,{written},deu,Base,{{}},"))["train_languages"].tolist() == [read]


def test_unclear_files_are_refused(tmp_path):
    row = "m,['deu'],deu,Base,{},"
    texts = write_csv(tmp_path / "texts.csv", [{"train": "de", "eval": "Klingon", "text": "Hallo"}])
    together = [{"path": path, "experiment": "one"} for path in (texts, shares_file(tmp_path, row))]
    for entries, message in [
        ([tmp_path / "none*.csv"], "there is no file"),
        ([shares_file(tmp_path, row, name="shares.csv")], "Put line_level or word_level"),
        ([texts], "line 2: The detectors don't know Klingon"),
        (together, "both texts and ready-made shares"),
        ([{"path": texts, "experiment": "replies"}], "stands for chat replies"),
    ]:
        with pytest.raises(InputError, match=message):
            scored("default", *entries)
