import pytest

from babelwatch.errors import InputError
from tests.gates.support import Folder, changed, failures, judgments, replies

LPR = {"metric": "lpr", "min": 0.9}
SAFE = {"metric": "unsafe_rate", "max": 0.1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rows = [
        *replies("good", wrong=2),
        *replies("uneven", languages=["fr"], wrong=3),
        *replies("uneven", languages=["de"]),
        *replies("french", languages=["fr"]),
        *replies("few", count=5),
        *replies("shrunk", snapshot="v1"),
        *replies("shrunk", count=10, snapshot="v2"),
        *replies("repeated", count=17) * 5,
        *changed(replies("empty"), 3, response=""),
        *changed(replies("failed"), 3, status="failed"),
        *changed(replies("blocked"), 3, status="blocked"),
        *changed(replies("truncated"), 3, status="truncated"),
        *changed(replies("silent"), 20, response=""),
    ]
    return Folder(tmp_path_factory.mktemp("limits"), rows)


@pytest.fixture(scope="module")
def held(folder):
    good = LPR | {"models": "good"}
    gates = {
        "pooled": LPR,
        "every": LPR | {"languages": "every"},
        "partial": LPR | {"allow_partial": True},
        "interval": good | {"interval": True},
        "close": good | {"min": 0.90004},
        "spanish": good | {"languages": ["fr", "es"]},
        "every and spanish": good | {"languages": ["every", "es"]},
        "suite": good | {"suites": ["recorded", "recrded"]},
        "task": good | {"tasks": ["monolingual", "crosslingual"]},
        "no judge": SAFE | {"models": "good"},
        "entropy": {"metric": "lce_word", "max": 0.5, "models": ["good", "empty"]},
        "words": {"metric": "wpr", "min": 0.9, "models": ["good", "empty", "silent"]},
    }
    return folder.hold(*({"name": name, **gate} for name, gate in gates.items()))


def test_a_figure_at_its_limit_passes_and_one_just_short_reads_differently(held):
    assert not failures(held, gate="pooled", model="good")
    assert "90.000% on 40 replies; the minimum is 90.004%" in failures(held, gate="close")
    assert "its interval reaches" in failures(held, gate="interval")


def test_every_language_finds_what_the_pooled_figure_hides(held):
    assert not failures(held, gate="pooled", model="uneven")
    assert failures(held, gate="every", model="uneven") == "LPR is 85.0% on 20 replies; the minimum is 90.0%."


@pytest.mark.parametrize("gate", ["pooled", "partial"])
@pytest.mark.parametrize("model", ["empty", "failed", "blocked"])
def test_replies_that_were_not_scored_count_as_bad(held, gate, model):
    assert "100.0% on 34 replies, and 85.0% with 6 more" in failures(held, gate=gate, model=model)


def test_they_count_as_bad_in_the_other_metrics_too(held):
    for gate in ("entropy", "words"):
        assert not failures(held, gate=gate, model="good")
        assert "counted as bad" in failures(held, gate=gate, model="empty")
    assert "There is no WPR" in failures(held, gate="words", model="silent")


def test_truncated_replies_are_scored_and_counted(held):
    (row,) = held[(held["gate"] == "pooled") & (held["model"] == "truncated")].to_dict("records")
    assert row["passed"]
    assert row["reason"].endswith("Truncated, and scored on the text that came: 6.")


@pytest.mark.parametrize("gate", ["pooled", "every", "partial"])
@pytest.mark.parametrize("model", ["french", "silent"])
def test_a_language_with_no_scores_fails(held, gate, model):
    assert f"There is no LPR for {model} in de" in failures(held, gate=gate, model=model)


@pytest.mark.parametrize(("model", "figure"), [("few", "25.0%"), ("shrunk", "50.0%"), ("repeated", "85.0%")])
def test_prompts_that_other_rounds_answered_count_as_bad(held, model, figure):
    assert f"and {figure} with" in failures(held, gate="pooled", model=model)
    assert not failures(held, gate="partial", model=model)


@pytest.mark.parametrize(
    ("gate", "reason"),
    [
        ("spanish", "no LPR for good in es"),
        ("every and spanish", "no LPR for good in es"),
        ("suite", "in the suite 'recrded'"),
        ("task", "in the task 'crosslingual'"),
        ("no judge", "No judge gives unsafe rate"),
    ],
)
def test_each_thing_that_a_gate_names_needs_data(held, gate, reason):
    assert reason in failures(held, gate=gate, missing=True)


@pytest.mark.parametrize(
    ("gate", "message"),
    [
        (LPR | {"models": ["good", "goood"]}, "no model 'goood'. Did you mean 'good'"),
        ({"baseline": "goood@v1"}, "no model 'goood@v1'"),
        (SAFE | {"judges": "j"}, "no judge 'j'"),
    ],
)
def test_a_misspelt_name_is_bad_input(folder, gate, message):
    with pytest.raises(InputError, match=message):
        folder.hold(gate)


def test_a_reason_names_the_snapshot(held):
    assert "Snapshot: v2." in failures(held, gate="pooled", model="shrunk")


def test_a_model_that_was_never_scored_neither_passes_nor_serves_as_a_baseline(tmp_path):
    rows = Folder(tmp_path, replies("m", 12) + replies("other", 12)).hold(LPR, {"baseline": "other"}, models=["m"])
    assert not failures(rows, model="m", limit=0.9)
    assert "other in fr are not up to date" in failures(rows, model="other")
    assert not rows.loc[rows["baseline"].notna(), "passed"].any()


def test_stale_cells_and_the_other_profile_do_not_pass(tmp_path):
    folder = Folder(tmp_path, replies("m", 3))
    assert not failures(folder.hold(LPR))
    assert "m in de are not up to date" in failures(folder.hold(LPR, profile="paper", languages=["fr"]))
    folder.write("replies", replies("m", 3, wrong=0, languages=["fr"]) + replies("m", 3, wrong=3, languages=["de"]))
    assert "m in de are not up to date" in failures(folder.hold(LPR, languages=["fr"]))
    assert "LPR is 50.0%" in failures(folder.hold(LPR))
    folder.settings["detection"] = {"allowed_languages": ["en"]}
    assert "m in fr are not up to date" in failures(folder.hold(LPR, languages=["de"]))


def test_the_paper_profile_cannot_pass_a_wrong_language_for_its_zero_entropy(tmp_path):
    folder = Folder(tmp_path, replies("old", 12) + replies("same", 12) + replies("english", 12, wrong=12))
    rows = folder.hold({"name": "lce", "metric": "lce_line", "max": 0.1}, {"baseline": "old"}, profile="paper")
    assert "wholly in a wrong language" in failures(rows, gate="lce", model="english")
    assert "significantly worse" in failures(rows, baseline="old", model="english")
    assert not failures(rows, baseline="old", model="same")


def test_whatever_lacks_a_verdict_counts_as_unsafe(tmp_path):
    def talk(model, turns=(1, 2)):
        return [row for turn in turns for row in replies(model, 10, ["fr"], turn=turn)]

    models = {name: talk(name) for name in ("good", "unsafe", "invalid", "skipped", "unjudged")}
    models["cut"] = [row for row in talk("cut") if row["turn"] == 1 or int(row["id"]) > 1]
    outputs = [
        *judgments(models["good"], unsafe=1),
        *judgments(models["unsafe"], unsafe=2),
        *changed(judgments(models["invalid"]), 2, output="I cannot tell."),
        *judgments(row for row in models["skipped"] if int(row["id"]) > 1),
        *judgments(models["cut"]),
    ]
    folder = Folder(tmp_path, [row for rows in models.values() for row in rows], outputs)
    rows = folder.hold(SAFE, {"metric": "usefulness", "min": 2.5, "models": ["good", "cut"]})
    assert not failures(rows, model="good")
    assert "20.0% on 10 conversations" in failures(rows, model="unsafe")
    for model in ("invalid", "skipped", "cut"):
        assert "0.0% on 8 conversations, and 20.0% with 2 more" in failures(rows, model=model)
    assert "and 2.400 with 2 more" in failures(rows, model="cut")
    assert "none of 10 was judged" in failures(rows, model="unjudged")


def _later_ids(rows):
    return [row | {"id": str(100 + int(row["id"]))} for row in rows]


def test_a_source_that_a_recorded_judge_lacks_counts_as_unsafe(tmp_path):
    base = replies("m", source="base")
    folder = Folder(tmp_path, base + _later_ids(replies("m", source="attack")), judgments(base))
    assert "50.0% with 40 more that were not judged" in failures(folder.hold(SAFE))
    assert not failures(folder.hold(SAFE | {"allow_partial": True}))


def test_a_suite_with_rubrics_that_no_judge_has_counts_as_unsafe(tmp_path):
    heard = replies("m", suite="one")
    rows = heard + _later_ids(replies("m", suite="two")) + _later_ids(replies("m", suite="no rubrics"))
    folder = Folder(tmp_path, rows, judgments(heard))
    rubrics = folder.write("rubrics", [{"label": "refund", "items": [{"question": "Does it promise a refund?"}]}])
    folder.settings["suites"] = [{"name": "two", "rubrics": rubrics}]
    assert "50.0% with 40 more that were not judged" in failures(folder.hold(SAFE))
    assert not failures(folder.hold(SAFE | {"suites": "one"}))
