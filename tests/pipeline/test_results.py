import json
import math

import duckdb
import pandas as pd
import pytest

from tests.pipeline.replies import SENTENCES, reply, two_models
from tests.support import babelwatch, read_table, write_csv


def test_rates_leave_out_unscored_replies_and_bound_them(finished_home):
    cell = read_table(finished_home, "confusion_cells").set_index(["model", "language"]).loc["drifting", "fr"]
    assert (cell["replies"], cell["n"], cell["unscored"], cell["empty"]) == (4, 3, 1, 1)
    assert (cell["lpr"], cell["lpr_min"], cell["lpr_max"]) == pytest.approx((1 / 3, 1 / 4, 2 / 4))
    assert (cell["wpr"], cell["wpr_n"]) == (1, 1)
    assert cell["lce_line"] == pytest.approx(2 / 3 * -0.99 * math.log(0.01))
    assert cell["lpr_low"] < cell["lpr"] < cell["lpr_high"]


def test_the_closing_table_ranks_models_with_intervals(finished_home):
    lines = [" ".join(line.split()) for line in babelwatch("run", "--home", finished_home).stdout.splitlines()]
    rows = [line for line in lines if line.startswith(("steady 6 ", "drifting 3 "))]
    assert rows[0].startswith("steady 6 100.0% (43.9–100.0)")
    assert rows[1].startswith("drifting 3 33.3% (6.1–79.2)")
    assert rows[1].endswith(" 1")


def test_other_programs_read_the_store(finished_home):
    replies = pd.read_parquet(finished_home / "tables" / "responses")
    assert replies.groupby("model").size().to_dict() == {"drifting": 4, "steady": 6}
    files = f"{finished_home}/tables/default/line_lce/*/*/*.parquet"
    failing = duckdb.execute(
        "select model, language, count(*) from read_parquet(?) where not line_pass group by all", [files]
    )
    assert failing.fetchall() == [("drifting", "fr", 2)]


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_export_gives_every_reply_with_its_text(finished_home, tmp_path, extension):
    target = tmp_path / f"confusion.{extension}"
    babelwatch("export", "confusion", "--to", target, "--home", finished_home)
    read = {"csv": pd.read_csv, "jsonl": lambda path: pd.read_json(path, lines=True), "parquet": pd.read_parquet}
    rows = read[extension](target)
    assert len(rows) == 10
    assert set(rows.loc[rows["off_target_share"] == 1, "response"]) == {SENTENCES["en"]}
    assert rows["line_pass"].isna().sum() == 1


def test_export_names_the_mend(finished_home, tmp_path):
    target = tmp_path / "table.csv"
    assert (
        "'confusion'" in babelwatch("export", "confusoin", "--to", target, "--home", finished_home, exit_code=2).output
    )
    assert ".parquet" in babelwatch("export", "confusion", "--to", "a.txt", "--home", finished_home, exit_code=2).output
    assert "babelwatch run" in babelwatch("export", "confusion", "--to", target, "--home", tmp_path, exit_code=2).output
    assert not list(tmp_path.iterdir())


def test_export_never_overwrites_an_input(home, tmp_path):
    inputs = [two_models(tmp_path)[0], write_csv(tmp_path / "prompts.csv", [{"language": "fr", "prompt": "Salut"}])]
    (tmp_path / "babelwatch.yaml").write_text("suites: [{name: chat, prompts: prompts.csv}]\n")
    babelwatch("run", inputs[0])
    for path in inputs:
        before = path.read_bytes()
        assert "input files" in babelwatch("export", "prompts", "--to", path.name, exit_code=2).output
        assert "input files" in babelwatch("compare", "a", "b", "--to", path, exit_code=2).output
        assert path.read_bytes() == before
    (tmp_path / "babelwatch.yaml").unlink()
    for _ in range(2):
        babelwatch("export", "prompts", "--to", "out.csv")


def test_awkward_names_and_texts_stay_as_typed(home, tmp_path):
    models = ["Qwen/Qwen3-8B", "llama3:8b", "a|b", "007", "v1...v2", "50% [x], y", "..", "模型"]
    texts = ["NA", "None", "007", "=1+1", "a\u2028b"]
    rows = [reply(text, "no", "en", response=text, model=model) for model in models for text in texts]
    babelwatch("run", write_csv(tmp_path / "replies.csv", rows))

    for target in ("out.jsonl", "out.csv"):
        babelwatch("export", "responses", "--to", target)
    exact = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()]
    assert {(row["model"], row["language"], row["response"]) for row in exact} == {
        (model, "no", text) for model in models for text in texts
    }
    assert "'=1+1" in set(pd.read_csv("out.csv", keep_default_na=False)["response"])
    assert set(pd.read_parquet(home / "tables" / "responses")["model"]) == set(models)
    assert "No cell needed" in babelwatch("run").output


def test_summaries_use_the_latest_snapshot(home, tmp_path):
    rows = [reply(0, "fr", "en", snapshot="v2"), reply(0, "fr", snapshot="v10")]
    assert "snapshot v10" in babelwatch("run", write_csv(tmp_path / "model.csv", rows)).output
    assert read_table(home, "confusion_cells")[["snapshot", "n", "lpr"]].to_numpy().tolist() == [["v10", 1, 1]]
    assert len(read_table(home, "confusion")) == 2


def test_both_profiles_lie_in_one_home(home, tmp_path):
    def english_reply():
        babelwatch("export", "confusion", "--to", "out.parquet")
        return pd.read_parquet("out.parquet").set_index(["model", "id"]).loc["drifting", "1"]

    babelwatch("run", *two_models(tmp_path))
    babelwatch("run", "--profile", "paper")
    assert english_reply()["lce_line"] == 0
    assert "No cell needed" in babelwatch("run").output
    assert english_reply()["lce_line"] == pytest.approx(4.559, abs=1e-3)


def test_the_benchmarks_weakest_and_strongest_model_are_far_apart(shared_data, home):
    babelwatch("run", *(shared_data / "lcb/outputs" / f"{name}.csv" for name in ("command-r-base", "gpt-4-turbo")))
    models = read_table(home, "confusion_models").query("task == 'crosslingual'").set_index("model")
    weak, strong = models.loc["command-r-base"], models.loc["gpt-4-turbo"]
    assert weak["lpr_high"] < 0.05 < 0.8 < strong["lpr_low"]
    for figure in ("off_target_share", "lce_line", "lce_word"):
        assert weak[figure] > 5 * strong[figure]
