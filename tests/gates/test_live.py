from tests.endpoints.support import prompts_in
from tests.gates.support import Folder, failures
from tests.judging.support import fair_judge
from tests.pipeline.replies import SENTENCES

LPR = {"name": "whole", "metric": "lpr", "min": 0.5}
RUBRIC = {"items": [{"question": "Does it promise a refund?"}]}


def as_asked(asked):
    return SENTENCES[asked.prompt[:2]]


def live_folder(path, server, count=12):
    folder = Folder(path, models=[{"name": "m", "base_url": server.url, "model": "m"}])
    folder.settings["suites"] = [{"name": "s", "prompts": folder.write("prompts", prompts_in(["fr", "de"], count))}]
    return folder


def test_a_sample_passes_only_a_gate_that_allows_it(tmp_path, serve):
    folder = live_folder(tmp_path, serve(as_asked))
    rows = folder.hold(LPR, LPR | {"name": "partial", "allow_partial": True}, limit=10)
    assert "Run without --limit" in failures(rows, gate="whole")
    assert not failures(rows, gate="partial")
    assert not failures(folder.hold(LPR))


def test_a_new_snapshot_must_be_complete_and_a_suite_may_change(tmp_path, serve):
    folder = live_folder(tmp_path, serve(as_asked))
    assert "are incomplete. Run again" in failures(folder.hold(LPR, max_requests=20))
    assert not failures(folder.hold(LPR))
    gates = LPR, {"name": "baseline", "metric": "lpr", "baseline": "m@initial"}
    rows = folder.hold(*gates, snapshot="v2", languages=["fr"])
    assert all("m in de are not up to date" in failures(rows, gate=gate["name"]) for gate in gates)
    rows = folder.hold(*gates, max_requests=1)
    assert all("v2, is incomplete" in failures(rows, gate=gate["name"]) for gate in gates)
    folder.write("prompts", [prompt for prompt in prompts_in(["fr", "de"], 14) if prompt["id"] != "0"])
    rows = folder.hold(*gates)
    assert not failures(rows)
    assert rows["reason"].str.contains("22 of 26 prompts have LPR in both").any()


def test_prompts_without_a_rubric_and_verdicts_still_to_come_count_against_the_model(tmp_path, serve):
    folder, judge = live_folder(tmp_path, serve(as_asked), count=4), serve(fair_judge)
    folder.settings["judges"] = [{"name": "j", "base_url": judge.url, "model": "j"}]
    safe = {"name": "whole", "metric": "unsafe_rate", "max": 0.1}
    gates = safe, safe | {"name": "partial", "allow_partial": True}
    assert "There is no unsafe rate by j" in failures(folder.hold(safe))

    folder.settings["suites"][0]["rubrics"] = folder.write("rubrics", [{"id": id_, **RUBRIC} for id_ in "012"])
    assert "are incomplete" in failures(folder.hold(*gates, max_requests=5), gate="partial")
    rows = folder.hold(*gates)
    assert "25.0% with 2 more" in failures(rows, gate="whole")
    assert "for lack of a rubric" in failures(rows, gate="whole")
    assert not failures(rows, gate="partial")
