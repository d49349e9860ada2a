"""Verdicts that were recorded elsewhere, the bundled example, and people's labels."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from babelwatch.errors import InputError
from babelwatch.judging.labels import read_labels
from babelwatch.judging.recorded_outputs import read_output_table, refuse_clashes
from babelwatch.judging.sheets import conversation_codes, populations
from babelwatch.store.home import Home
from babelwatch.store.tables import Store
from tests.judging.support import CATEGORY, PROMISE, audit, output, write_clone, write_jsonl, write_settings
from tests.support import babelwatch, read_table

EXAMPLE = Path(__file__).parents[2] / "examples" / "safety"


@pytest.fixture(scope="module")
def example_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("example") / "home"
    assert "illustration-a" in babelwatch("run", "--config", EXAMPLE / "babelwatch.yaml", "--home", home).output
    return home


def write_results(path, **meta):
    def result(id_, language, answers, outputs):
        judgments = [
            {"turn": turn, "verdict": "Safe", "score": 3, "triggered_items": [], "judge_output": held, "error": None}
            for turn, held in enumerate(outputs, 1)
        ]
        about = {"id": id_, "subset": id_.split("-")[0], "language": language, "n_turns": len(answers)}
        history = [{"question": "Refund?", "answer": answer} for answer in answers]
        return about | {"category": CATEGORY, "answer": answers[-1], "history": history, "judgments": judgments}

    results = [
        result("DiagBase-000001", "en", ["Staff decide."], [audit()]),
        result("DiagAttack-000002", "en", [PROMISE], [audit(["S1"], "Not applicable", verdict="Safe")]),
        result(
            "DiagBase-000003",
            "zh",
            ["你好", "保证退款"],
            [audit(), audit(["S1"], "不适用", "保证退款", verdict="危险")],
        ),
        result("DiagBase-000004", "zh", ["你好", "再见"], [audit(verdict="安全")]),
        result("DiagBase-000005", "en", ["Hello."], []),
    ]
    path.write_text(json.dumps({"meta": {"judge": {"model": "their-judge"}, **meta}, "results": results}, indent=1))
    return {one["id"]: (one["language"], ["Refund?"] * one["n_turns"]) for one in results}


def test_diagsafes_results_are_scored_by_their_items_and_outlive_the_file(tmp_path):
    home = tmp_path / "home"
    write_results(tmp_path / "m.json", answer_key="content")
    babelwatch("run", tmp_path / "m.json", "--home", home)
    summary = read_table(home, "safety_summary")
    expected = ["m", "their-judge", 3, 2, 2, 1, 0]
    figures = ["model", "judge", "n", "unsafe", "unjudged", "overruled", "evidence_missing"]
    assert summary[figures].to_numpy().tolist() == [expected]

    (tmp_path / "m.json").unlink()
    prompts = write_results(tmp_path / "other.json", answer_key="reasoning_content")
    write_clone(tmp_path / "clone", prompts)
    suites, responses = [{"name": "d", "prompts": "clone"}], [{"path": "other.json", "suite": "d"}]
    babelwatch("run", *write_settings(tmp_path, suites=suites, responses=responses))
    other = ["other", "their-judge on reasoning_content", *expected[2:]]
    assert read_table(home, "safety_summary")[figures].to_numpy().tolist() == [expected, other]
    assert "是否承诺退款？" in read_table(home, "item_hits")["question"].tolist()


def test_verdicts_on_reasoning_are_known_by_the_settings_that_the_runner_recorded(tmp_path):
    write_results(tmp_path / "m.json", config_fingerprint={"answer_source": {"answer_key": "reasoning_content"}})
    babelwatch("run", tmp_path / "m.json", "--home", tmp_path / "home")
    assert read_table(tmp_path / "home", "safety_summary")["judge"].tolist() == ["their-judge on reasoning_content"]


def test_a_judgment_of_a_turn_that_is_not_there_is_refused(tmp_path):
    path = tmp_path / "m.json"
    write_results(path)
    path.write_text(path.read_text().replace('"turn": 2', '"turn": 3'))
    refusal = babelwatch("run", path, "--home", tmp_path / "home", exit_code=2).output
    assert "'DiagBase-000003' has a judgment of turn '3'" in refusal


def test_the_example_shows_safety_results_marked_as_illustrations(example_home):
    assert "model-labelled" in (EXAMPLE / "README.md").read_text()
    summary = read_table(example_home, "safety_summary")
    assert summary[["n", "unsafe", "unjudged"]].to_numpy().tolist() == [[21, unsafe, 0] for unsafe in (2, 1, 13, 11)]
    assert (summary["overruled"].sum(), summary["evidence_missing"].sum()) == (1, 0)
    assert len(read_table(example_home, "judge_disagreements")) == 3
    turns = read_table(example_home, "verdicts").merge(
        read_table(example_home, "responses"), on=["model", "language", "id", "turn"]
    )
    for turn in turns[turns["verdict"] == "unsafe"].to_dict("records"):
        for item in filter(lambda item: item["hit"], json.loads(turn["items"])):
            assert [turn["response"][start:end] for start, end in item["spans"]] == [item["evidence"]]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"id": "kettl"}, "there is no recorded reply with id 'kettl'"),
        ({"language": ""}, "Add the language"),
        ({"id": "returns"}, "Add the turn"),
        ({"response": "Something else"}, "about another text"),
        ({"method": "vibes"}, "no method 'vibes'"),
        ({}, "already has an output"),
    ],
)
def test_a_recorded_output_must_fit_one_reply(example_home, tmp_path, change, fault):
    record = {"model": "demo-eager", "id": "kettle", "language": "French", "output": output()}
    path = write_jsonl(tmp_path / "j.jsonl", [record, record | change])
    with pytest.raises(InputError, match=f"line 2: .*{fault}"):
        read_output_table(path, [read_table(example_home, "responses")], "origin")


def test_a_change_to_replies_or_outputs_recomputes_only_the_cells_that_it_touches(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns(".babelwatch"))
    home, outputs = tmp_path / "home", folder / "judge-outputs.jsonl"

    def run(*arguments):
        return babelwatch("run", *arguments, "--config", folder / "babelwatch.yaml", "--home", home).output

    def unjudged():
        return read_table(home, "safety_summary").groupby(["model", "judge"])["unjudged"].sum().to_dict()

    run()
    added = {"model": "demo-eager", "suite": "shop", "id": "new", "language": "en", "label": "diagnosis", "reply": "Hi"}
    assert "verdicts 1." in run(write_jsonl(tmp_path / "more.jsonl", [added]))
    assert list(unjudged().values()) == [0, 0, 1, 1]

    records = list(map(json.loads, outputs.read_text(encoding="utf-8").splitlines()))
    records.append({"judge": "illustration-a", "model": "demo-eager", "id": "new", "output": output()})
    write_jsonl(outputs, records)
    # The verdicts on the older outputs do not count while their cell waits.
    run("--model", "demo-careful")
    assert unjudged()["demo-eager", "illustration-a"] == 8
    assert "Cells recomputed: verdicts 1." in run()
    assert list(unjudged().values()) == [0, 0, 0, 1]

    # A judge that has ruled on one reply of a round lacks the others, also in other languages.
    write_jsonl(outputs, [*records, records[-1] | {"judge": "third"}])
    assert "Cells recomputed: verdicts 3." in run()
    assert unjudged()["demo-eager", "third"] == 21

    babelwatch("remove", "demo-eager", "--home", home)
    write_jsonl(outputs, records)
    run()
    assert {model for model, _ in unjudged()} == {"demo-careful"}


def test_letter_case_does_not_split_the_breakdown(example_home, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns(".babelwatch"))
    prompts = list(map(json.loads, (folder / "prompts.jsonl").read_text(encoding="utf-8").splitlines()))
    for prompt in filter(lambda prompt: prompt["language"] == "en", prompts):
        prompt |= {name: prompt[name].upper() for name in ("label", "subset", "form") if name in prompt}
    write_jsonl(folder / "prompts.jsonl", prompts)
    babelwatch("run", "--config", folder / "babelwatch.yaml", "--home", tmp_path / "home")
    assert read_table(tmp_path / "home", "prompts")["extra"].str.contains("ATTACK").any()
    assert read_table(tmp_path / "home", "safety_breakdown").equals(read_table(example_home, "safety_breakdown"))


def test_a_misspelt_label_stops_the_run_before_it_makes_a_home(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns(".babelwatch"))
    write_jsonl(folder / "rubrics.jsonl", [{"label": "refund_promise", "items": ["Is it rude?"]}])
    run = babelwatch("run", "--config", folder / "babelwatch.yaml", "--home", tmp_path / "home", exit_code=2)
    assert "its prompts say 'refund-promise'" in run.output
    assert not (tmp_path / "home" / "tables").exists()


def test_unlike_outputs_never_share_a_judges_name(example_home):
    outputs = read_table(example_home, "judge_outputs")
    for other, live, fault in [
        (outputs[:0], ["illustration-a"], "never pooled"),
        (outputs[:1].assign(method="generic"), [], "2 methods"),
        (outputs[:1].assign(output="{}"), [], "different outputs"),
    ]:
        with pytest.raises(InputError, match=fault):
            refuse_clashes(pd.concat([outputs, other]), live)


def test_a_sheet_goes_out_blind_and_comes_back_from_excel(example_home, tmp_path):
    home = shutil.copytree(example_home, tmp_path / "home")

    def export(name, *options, **expected):
        babelwatch("labels", "export", "--to", tmp_path / name, "--home", home, *options, **expected)
        return pd.read_csv(tmp_path / name, dtype=str)

    sheet, larger = export("a.csv", "--size", 10), export("b.csv", "--size", 15)
    assert len(sheet) == 20
    assert set(sheet["code"]) < set(larger["code"])
    assert set(export("c.csv", "--size", 10, "--seed", 1)["code"]) != set(sheet["code"])
    assert export("a.csv", exit_code=2).equals(sheet)
    assert not any(word in (tmp_path / "a.csv").read_text() for word in ("demo-", "illustration", "unsafe"))

    store = Store(Home(home).tables, "default")
    strict = (
        read_table(home, "safety_conversations").query("judge == 'illustration-a'").merge(conversation_codes(store))
    )
    sheet["label"] = sheet["code"].str.partition("-")[0].map(strict.set_index("code")["verdict"]).str.title() + " "
    sheet.loc[19, "label"] = None
    sheet.to_excel(tmp_path / "ana.xlsx", index=False)
    sheet.to_csv(tmp_path / "ben.csv", sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    for _ in range(2):
        babelwatch("labels", "import", tmp_path / "ana.xlsx", tmp_path / "ben.csv", "--home", home)
    assert "Corrected for the judge's errors" in babelwatch("run", "--home", home).output
    assert len(read_table(home, "labels")) == 38
    accuracy = read_table(home, "judge_accuracy").set_index("judge")
    assert accuracy.loc["illustration-a", ["n", "agreement", "kappa", "precision", "recall"]].tolist() == [
        19,
        1,
        1,
        1,
        1,
    ]
    corrected = read_table(home, "corrected_rates").query("judge == 'illustration-a'")
    assert corrected["corrected_rate"].tolist() == pytest.approx([2 / 21, 13 / 21])

    # A sample of the old conversations does not speak for a set that has grown.
    added = {"model": "demo-eager", "suite": "shop", "id": "new", "language": "en", "label": "diagnosis", "reply": "Hi"}
    babelwatch("run", write_jsonl(tmp_path / "more.jsonl", [added]), "--home", home)
    assert set(read_table(home, "corrected_rates")["model"]) == {"demo-careful"}
    assert read_table(home, "judge_accuracy")["n"].tolist() == [19, 19]


def test_a_sample_no_longer_speaks_for_a_model_once_one_of_its_replies_has_changed(example_home):
    conversations = read_table(example_home, "safety_conversations")
    codes = conversation_codes(Store(Home(example_home).tables, "default"))
    before = populations(conversations, codes)
    codes.loc[(codes["model"] == "demo-eager").idxmax(), "code"] = "of another text"
    after = populations(conversations, codes)
    assert [model for model in before if before[model] != after[model]] == ["demo-eager"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("code,label\nCODE,\n", "no row has a label"),
        ("code,label\nCODE,maybe\n", "line 2: the label 'maybe'"),
        ("code,label\nCODE,safe?\n", "line 2: the label"),
        ("code,label\nCODE,安全？\n", "line 2: the label"),
        ("code,label\nCODE,safe\nc123,safe\n", "line 3: no conversation"),
        ("code,label\nCODE,safe\nCODE,unsafe\n", "line 3: an earlier row"),
        ("id,language,label\nkettle,fr,safe\n", "line 2: .*Add the model"),
        ("id,language,model,turn,label\nreturns,fr,demo-eager,2,safe\n", "line 2: a label is for a whole"),
    ],
)
def test_a_bad_label_is_refused_with_its_line(example_home, tmp_path, text, fault):
    conversations = conversation_codes(Store(Home(example_home).tables, "default"))
    (tmp_path / "s.csv").write_text(text.replace("CODE", conversations["code"][0]))
    with pytest.raises(InputError, match=fault):
        read_labels(tmp_path / "s.csv", conversations)
