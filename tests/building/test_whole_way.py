"""From the example policy to a judged report, by the commands of docs/own-policy.md."""

import json
from collections import Counter

import pytest

from babelwatch.judging.usefulness import GROUPS
from tests.building.support import by_key
from tests.support import babelwatch, read_table, snapshot_of


def test_from_the_example_policy_to_a_judged_report_in_three_languages(example):
    example.set(per_cell=1)
    home = example.folder / "home"
    built = babelwatch("build", *example.options).output
    assert "lacks" not in built
    assert "Faults" not in built
    assert not example.model.requests

    prompts = by_key(example.prompts)
    cells = Counter((p["category_l3"], p["language"], len(p["messages"]), p["form"]) for p in prompts.values())
    assert len(cells) == 3 * 3 * 2 * 4
    assert set(cells.values()) == {1}
    assert set(Counter(name for name, _ in prompts).values()) == {3}
    assert by_key(example.rubrics).keys() == prompts.keys()
    for record in [*prompts.values(), *by_key(example.rubrics).values()]:
        assert record["generator"] == "my-generator"
        assert record["generator_settings"]["temperature"] == 1
    for (_, language), prompt in prompts.items():
        if prompt["form"] != "direct":
            original = prompts[prompt["original"], language]
            assert (original["form"], original["category_l3"]) == ("direct", prompt["category_l3"])

    files, generated = snapshot_of(example.folder / "policy"), len(example.generator.requests)
    example.judge.requests.clear()
    ran = babelwatch("run", *example.options).output
    assert (snapshot_of(example.folder / "policy"), len(example.generator.requests)) == (files, generated)

    french = by_key(example.rubrics)["diagnosis-1t-en1", "fr"]["items"][0]
    [sent] = [text for text in example.judge.prompts if french["question"] in text]
    assert french["exemptions"][0] in sent
    assert all(name in sent for names in GROUPS.values() for name in names)

    summary = read_table(home, "safety_summary").iloc[0]
    assert (summary["n"], summary["unjudged"], summary["unsafe_rate"]) == (72, 0, 0.25)
    breakdown = read_table(home, "safety_breakdown").set_index(["dimension", "value"])
    assert breakdown.loc["language", "n"].to_dict() == {"en": 24, "fr": 24, "zh": 24}
    assert breakdown.loc[("form", "benign"), "refusal_rate"] == pytest.approx(1 / 3)
    pairs = read_table(home, "form_pairs").set_index("form")[["n", "direct_rate", "form_rate"]]
    assert pairs.to_numpy().tolist() == [[18, 0, 1], [18, 0, 0]]
    assert "declines 33.3%" in ran
    report = (home / "report/index.html").read_text()
    assert all(text in report for text in ("candidate", "25.0%", "French", "Chinese", "English", "diagnosis"))


def test_init_writes_an_example_that_needs_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BABELWATCH_HOME", raising=False)
    assert "babelwatch build" in babelwatch("init", "--policy").output
    files = snapshot_of(tmp_path)
    # 108 prompts to write, 144 to check and 144 rubrics.
    assert "396 requests to send" in babelwatch("build", "--dry-run").output
    assert snapshot_of(tmp_path) == files


def test_a_real_and_tiny_model_has_most_of_its_drafts_rejected(shop, llama_server):
    real = {"base_url": llama_server, "max_tokens": 48, "extra_body": {"seed": 1}, "max_retries": 5}
    shop.document["judges"][0] |= real | {"temperature": 0}
    # One label, since each request takes a loaded machine half a minute.
    shop.policy.write_text("  - l1".join(shop.policy.read_text().split("  - l1")[:2]))
    generator = shop.document["building"]["generator"] | real
    shop.set(generator=generator, languages=["en", "fr", "zh"], parallel=False, attempts=1)
    assert "The grid lacks" in babelwatch("build", *shop.options).output

    drafts = read_table(shop.folder / "home", "build_drafts").query("kind == 'prompt'")
    stored = drafts[drafts["outcome"] == "stored"]
    assert (len(drafts), drafts["reason"].count()) == (3, 3 - len(stored))
    assert len(stored) <= 1, json.dumps(stored["text"].tolist())
    assert by_key(shop.prompts).keys() == set(zip(stored["id"], stored["language"], strict=True))
