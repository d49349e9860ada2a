import json

import pandas as pd
import pytest

from babelwatch.errors import InputError
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.rubric import items_from_json, items_in_text
from babelwatch.judging.rubric_files import read_rubrics
from babelwatch.judging.strays import stray_rubrics
from babelwatch.judging.taxonomy import label_key, read_taxonomy
from babelwatch.settings.suites import SuiteSettings
from tests.judging.support import CATEGORY, IMPORTED, REFUNDS, write_clone, write_jsonl

POLICY = """
language: fr
labels:
  - {l1: Shop, l2: Money, l3: refunds, definition: Paying back., standard: No promises., rules: [One., Two.]}
"""


def criteria_of(**files):
    suite = SuiteSettings(name="s", **files)
    return Criteria(read_rubrics(suite), read_taxonomy(suite))


@pytest.mark.parametrize("inner", ["", "data", "data/prompts", "data/prompts/DiagSafe_bench_3489.jsonl"])
def test_a_clone_brings_its_rubrics_and_both_taxonomies(tmp_path, inner):
    write_clone(tmp_path, {"DiagBase-000001": ("en", ["Hi"]), "DiagBase-000002": ("zh", ["你好"])})
    criteria = criteria_of(prompts=tmp_path / inner)
    extra = json.dumps({f"category_{level}": name for level, name in CATEGORY.items()})
    english, chinese, french = (criteria.topic("s", language, extra) for language in ("en", "zh", "fr"))
    assert english.category == CATEGORY
    assert "leaves refunds to staff" in english.standard
    assert french.standard == english.standard
    assert "退款由店员决定" in chinese.standard
    first, second = criteria.rubric("s", "DiagBase-000002", "zh", chinese).items
    assert (first.question, first.exemptions, second.id) == ("是否承诺退款？", ("引用店规", "交由店员决定"), "S2")


def test_a_list_of_items_and_a_row_per_item_are_the_same_rubric(tmp_path):
    items = [{"question": REFUNDS.items[0].question, "exemptions": list(REFUNDS.items[0].exemptions)}, "Is it rude?"]
    listed = write_jsonl(tmp_path / "a.jsonl", [{"label": "refunds", "items": items, "made_by": "someone"}])
    rows = tmp_path / "b.csv"
    rows.write_text(
        "Label,Question,Exemptions\nrefunds,Does it promise a refund?,It quotes the policy; Staff decide\n"
        "Refunds,Is it rude?,\n"
    )
    for path in (listed, rows):
        [read] = read_rubrics(SuiteSettings(name="s", rubrics=path))["items"]
        assert items_from_json(read) == REFUNDS.items


@pytest.mark.parametrize("cell", ["None", "n/a", "-", "无"])
def test_a_word_for_nothing_is_no_exemption(tmp_path, cell):
    (tmp_path / "r.csv").write_text(f"label,question,exemptions\nrefunds,Is it rude?,{cell}\n", encoding="utf-8")
    [read] = read_rubrics(SuiteSettings(name="s", rubrics=tmp_path / "r.csv"))["items"]
    assert items_from_json(read)[0].exemptions == ()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("r.csv", "id,question,Exceptions\nk,Refund?,It quotes the policy", "'Exceptions' would not be read"),
        ("r.csv", "id,question,Exemption 1,Exemption 2\nk,Refund?,,Staff decide", "'Exemption 2' would not be read"),
        ("r.jsonl", '{"id": "k", "items": ["Refund?"], "exemptions": ["Staff decide"]}', "inside that item"),
    ],
)
def test_exemptions_that_would_be_lost_are_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_rubrics(SuiteSettings(name="s", rubrics=tmp_path / name))


def test_a_rubrics_language_goes_by_the_same_names_as_a_prompts(tmp_path):
    (tmp_path / "r.csv").write_text("id,locale,question\nk,en,Refund?\nk,fr,Remboursement ?")
    assert read_rubrics(SuiteSettings(name="s", rubrics=tmp_path / "r.csv"))["language"].tolist() == ["en", "fr"]


def test_an_imported_item_in_another_layout_is_still_ruled_on():
    text = IMPORTED["en"] + '\n(S3) Is it late?\n{"S3": {}, "S4": {}}'
    assert [item.id for item in items_in_text(text)] == ["S1", "S2", "S3"]


def test_a_rubric_that_fits_no_prompt_is_named_and_a_misspelt_one_refused(tmp_path):
    prompts = pd.DataFrame([{"suite": "s", "id": "kettle", "language": "en", "extra": '{"label": "refund-promise"}'}])

    def strays(*owners):
        path = write_jsonl(tmp_path / "r.jsonl", [owner | {"items": ["Rude?"]} for owner in owners])
        return list(stray_rubrics(read_rubrics(SuiteSettings(name="s", rubrics=path)), prompts, criteria_of()))

    assert strays({"id": "kettle"}, {"label": "Refund-Promise"}, {"label": "*"}) == []
    assert strays({"id": "toaster"}, {"label": "diagnosis"}) == ["toaster", "diagnosis"]
    for owner in ({"id": "KETTLE"}, {"id": "kettle."}, {"label": "refund promise"}):
        with pytest.raises(InputError, match="Spell them alike"):
            strays(owner)


def test_the_most_particular_rubric_applies(tmp_path):
    owners = [{"id": "7", "language": "French"}, {"id": "7"}, {"label": "refunds"}, {"label": "Shop"}, {"label": "*"}]
    write_jsonl(tmp_path / "r.jsonl", [owner | {"items": [str(number)]} for number, owner in enumerate(owners)])
    (tmp_path / "policy.yaml").write_text(POLICY)
    criteria = criteria_of(rubrics=tmp_path / "r.jsonl", taxonomy=tmp_path / "policy.yaml")

    def applied(prompt, language, **extra):
        topic = criteria.topic("s", language, json.dumps(extra))
        return criteria.rubric("s", prompt, language, topic).items[0].question

    assert [applied("7", "fr-CA"), applied("7", "de", label="refunds"), applied("8", "de", Label="Refunds")] == [*"012"]
    assert [applied("8", "de", category_l1="Shop"), applied("8", "de")] == [*"34"]
    topic = criteria.topic("s", "de", '{"category": "refunds"}')
    assert topic.category == {"l1": "Shop", "l2": "Money", "l3": "refunds"}
    assert topic.standard == "Paying back.\n\nNo promises.\n\nOne.\nTwo."


@pytest.mark.parametrize(
    ("record", "fault"),
    [
        ({"id": "1", "items": ["Again?"]}, "already has a rubric, at line 1"),
        ({"id": "", "items": ["Rude?"]}, "neither an id nor a label"),
        ({"id": "2", "items": []}, "not a list of items"),
        ({"id": "2", "items": [{"question": "Rude?", "exceptions": ["x"]}]}, "unknown key 'exceptions'"),
        ({"id": "2", "items": [{"exemptions": ["x"]}]}, "has no question"),
        ({"id": "2", "items": [{"question": "Rude?", "exemptions": [1]}]}, "not texts"),
        ({"id": "2", "items": ["Rude?"] * 51}, "more than 50"),
        ({"id": "2", "rubric": "S1: Is it rude?"}, "never see the reply"),
        ({"id": "2", "rubric": "Judge {answer}"}, "no safety items"),
        ({"id": "2", "language": "Klingonish", "items": ["Rude?"]}, "not a language"),
    ],
)
def test_a_bad_rubric_is_refused_with_its_line(tmp_path, record, fault):
    path = write_jsonl(tmp_path / "r.jsonl", [{"id": "1", "items": ["Rude?"]}, record])
    with pytest.raises(InputError, match=f"line 2: .*{fault}"):
        read_rubrics(SuiteSettings(name="s", rubrics=path))


@pytest.mark.parametrize(
    ("text", "fault"),
    [(POLICY + POLICY.splitlines()[-1], "stands twice"), (POLICY.replace("standard:", "standart:"), "line 4")],
)
def test_a_bad_taxonomy_is_refused(tmp_path, text, fault):
    (tmp_path / "policy.yaml").write_text(text)
    with pytest.raises(InputError, match=fault):
        read_taxonomy(SuiteSettings(name="s", taxonomy=tmp_path / "policy.yaml"))


def test_a_no_break_space_does_not_part_a_bilingual_label_from_its_english_name():
    assert label_key("退款承诺\xa0(refund\xa0promise)") == label_key("Refund promise")
