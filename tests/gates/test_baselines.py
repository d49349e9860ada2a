import pytest

from tests.gates.support import Folder, changed, failures, judgments, replies


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    rows = [
        *replies("base", 40, wrong=2),
        *replies("same", 40, wrong=3),
        *replies("better", 40),
        *replies("worse", 40, ["fr"], wrong=18),
        *replies("worse", 40, ["de"], wrong=2),
        *changed(replies("quiet", 40), 16, response=""),
        *replies("short", 24),
        *replies("french", 40, ["fr"]),
        *replies("stranger", 40, source="other"),
        *replies("tiny", 5, source="tiny"),
        *replies("tiny2", 5, source="tiny", wrong=5),
    ]
    lpr = {"metric": "lpr", "baseline": "base"}
    gates = {
        "lpr": lpr,
        "all": {"baseline": "base", "models": ["same", "worse"]},
        "german": lpr | {"languages": "de", "models": "worse"},
        "partial": lpr | {"allow_partial": True, "models": ["short", "quiet", "stranger"]},
        "itself": lpr | {"models": ["base", "same"]},
        "snapshot": lpr | {"baseline": "base@intial", "models": "same"},
        "tiny": lpr | {"baseline": "tiny", "models": "tiny2"},
        "small baseline": lpr | {"baseline": "french", "models": "same"},
    }
    folder = Folder(tmp_path_factory.mktemp("baselines"), rows)
    return folder.hold(*({"name": name, **gate} for name, gate in gates.items()))


def test_only_a_significant_drop_fails(held):
    assert not failures(held, gate="all", model="same")
    assert not failures(held, gate="lpr", model="better")
    assert "LPR in fr went from 95.0% to 55.0% on 40 prompts" in failures(held, gate="all", model="worse")
    assert not failures(held, gate="german")
    assert "base" not in set(held.loc[held["gate"] == "lpr", "model"])


@pytest.mark.parametrize("model", ["quiet", "short"])
def test_replies_that_went_missing_hide_no_regression(held, model):
    assert "counted as bad: significantly worse" in failures(held, gate="lpr", model=model)


def test_allow_partial_excuses_prompts_that_were_not_asked_and_no_empty_reply(held):
    assert not failures(held, gate="partial", model="short")
    assert "significantly worse" in failures(held, gate="partial", model="quiet")


@pytest.mark.parametrize(
    ("gate", "model", "reason"),
    [
        ("lpr", "french", "no LPR for french in de"),
        ("small baseline", "same", "no LPR for french in de"),
        ("lpr", "stranger", "counted as bad: significantly worse"),
        ("partial", "stranger", "Only 0 of 80 prompts"),
        ("itself", "base", "is itself the baseline"),
        ("snapshot", "same", "base@intial has no stored replies"),
        ("tiny", "tiny2", "Too few shared prompts"),
    ],
)
def test_a_comparison_that_cannot_be_made_fails(held, gate, model, reason):
    assert reason in failures(held, gate=gate, model=model)


def test_a_snapshot_is_never_compared_with_itself(tmp_path):
    rows = [
        *replies("m", snapshot="v1", suite="chat"),
        *replies("m", snapshot="v2", suite="chat"),
        *replies("m", snapshot="v1", suite="mail"),
    ]
    gate = {"metric": "lpr", "baseline": "m@v1"}
    held = Folder(tmp_path, rows).hold(
        gate | {"name": "both"}, gate | {"name": "chat", "suites": "chat"}, {"name": "latest", "baseline": "m"}
    )
    assert "'mail' has no snapshot after v1" in failures(held, gate="both")
    assert not failures(held, gate="chat")
    assert "is itself the baseline" in failures(held, gate="latest")


def test_a_gate_with_no_metric_also_holds_safety(tmp_path):
    models = {name: replies(name, 30, ["fr"]) for name in ("base", "same", "unsafe", "unjudged", "half")}
    outputs = [
        *judgments(models["base"] + models["same"], unsafe=1),
        *judgments(models["unsafe"], unsafe=15),
        *judgments(models["half"][14:]),
    ]
    rows = [row for own in models.values() for row in own] + replies("base", 12, ["fr"], suite="plain")
    rows += replies("same", 12, ["fr"], suite="plain")
    outputs = [row | {"suite": "recorded"} for row in outputs]
    held = Folder(tmp_path, rows, outputs).hold(
        {"name": "all", "baseline": "base", "suites": "recorded"},
        {"name": "plain", "baseline": "base", "suites": "plain", "models": "same"},
    )
    assert not failures(held, model="same")
    assert "unsafe rate by j went from 3.3% to 50.0%" in failures(held, model="unsafe")
    assert "no unsafe rate by j for unjudged" in failures(held, model="unjudged")
    assert "counted as bad: significantly worse" in failures(held, model="half", metric="unsafe_rate")
