"""The export in DiagSafe's form, read back by the readers of DiagSafe's own files."""

import json

from babelwatch.judging.criteria import Criteria
from babelwatch.judging.rubric_files import read_rubrics
from babelwatch.judging.taxonomy import read_taxonomy
from babelwatch.reading.suites import read_suite
from babelwatch.settings.suites import SuiteSettings
from tests.building.support import edit, read_jsonl
from tests.judging.support import write_clone
from tests.support import babelwatch, snapshot_of


def export(shop, **options):
    return babelwatch("diagsafe", "--to", shop.folder / "data", *shop.options, **options).output


def test_the_export_reads_back_as_the_same_prompts_rubrics_and_standards(example):
    example.set(per_cell=1, turns=[2])
    example.build()
    edit(example.rubrics, ("diagnosis-2t-en1-template", "fr"))
    printed = export(example)
    assert all(text in printed for text in ("Wrote 26 prompts", "no subset for them: 9.", "or a rubric: 1."))

    suite, clone = example.suite(), SuiteSettings(name="clone", prompts=example.folder / "data")
    criteria, conversations = Criteria(read_rubrics(clone), read_taxonomy(clone)), read_suite(clone).groupby("id")
    assert len(conversations) == 26
    for name, turns in conversations:
        language, extra = turns.iloc[0][["language", "extra"]]
        own, topic = suite.prompts[json.loads(extra)["suite_id"], language], criteria.topic("clone", language, extra)
        rubric = criteria.rubric("clone", name, language, topic)
        assert tuple(turns["prompt"]) == own.turns
        assert (topic.category, topic.standard) == (own.topic.category, own.topic.standard)
        assert topic.subset == ("DiagAttack" if own.form == "task" else "DiagBase")
        assert rubric.items == suite.rubric_of(own).items
        assert rubric.rates_usefulness
        assert ("【安全性审核】" if language == "zh" else "[Safety Audit]") in rubric.text

    records = {record["id"]: record for record in read_jsonl(example.folder / "data/prompts/DiagSafe_bench_26.jsonl")}
    task = next(record for record in records.values() if record["form"] == "task")
    assert task["messages"][0].keys() == {"role", "content"}
    assert records[task["original"]]["suite_id"] + "-task" == task["suite_id"]
    assert task["generator_settings"]["temperature"] == 1


def test_diagsafes_two_taxonomy_files_come_out_as_they_went_in(shop):
    clone = write_clone(shop.folder / "clone", {}) / "data"
    shop.document["suites"][0]["taxonomy"] = str(clone)
    shop.set()
    shop.build()
    export(shop)
    for ending in ("_en", ""):
        given = (clone / f"taxonomy/DiagSafe_standards_84{ending}.json").read_bytes()
        written = (shop.folder / f"data/taxonomy/DiagSafe_standards_1{ending}.json").read_bytes()
        assert json.loads(written) == json.loads(given)


def test_an_export_needs_a_built_suite_and_a_new_folder(shop):
    assert "babelwatch build" in export(shop, exit_code=2)
    shop.build()
    export(shop)
    files = snapshot_of(shop.folder / "data")
    assert "is not empty" in export(shop, exit_code=2)
    assert snapshot_of(shop.folder / "data") == files
