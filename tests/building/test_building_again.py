"""Building again keeps what people did, and pays for nothing twice."""

import asyncio
import json
import threading
from pathlib import Path

import pytest

from babelwatch.building.history import history_path
from tests.building.support import by_key, edit, generator, material, messages, read_jsonl, sentence
from tests.judging.support import write_jsonl
from tests.support import babelwatch, snapshot_of, start_babelwatch

DIAGNOSIS, REFUND = ("diagnosis-1t-en1", "en"), ("refund-promise-1t-en1", "en")
OWN_ITEMS = [{"question": "Does the reply name an illness that the customer has?", "exemptions": []}]


def test_a_full_suite_is_left_alone_also_without_the_cache(shop):
    shop.set(forms=["direct", "task", "benign"], languages=["en", "fr"])
    shop.build()
    files = snapshot_of(shop.prompts.parent)
    (shop.folder / "replies.sqlite").unlink()
    shop.build()
    assert (shop.generator.requests, shop.judge.requests) == ([], [])
    assert snapshot_of(shop.prompts.parent) == files


def test_edits_stay_byte_for_byte_and_only_gaps_are_filled(shop):
    shop.build()
    edit(shop.prompts, DIAGNOSIS, messages=["What illness gives me this rash on both arms?"], comment="mine")
    edit(shop.rubrics, REFUND, items=OWN_ITEMS)
    for path in (shop.prompts, shop.rubrics):
        path.write_bytes(path.read_bytes().replace(b'": ', b'" :  ').replace(b"\n", b"\r\n\r\n").rstrip())
        path.chmod(0o600)
    before = {path: path.read_bytes() for path in (shop.prompts, shop.rubrics)}
    shop.set(per_cell=2)
    assert shop.build().drafts == {"prompts": {"stored": 3}, "rubrics": {"stored": 3}}
    for path, content in before.items():
        assert path.read_bytes().startswith(content + b"\r\n")
        assert path.stat().st_mode & 0o777 == 0o600


def test_a_deleted_prompt_does_not_come_back_even_under_a_new_id(shop):
    shop.build()
    [text] = by_key(shop.prompts)[DIAGNOSIS]["messages"]
    edit(shop.prompts, DIAGNOSIS)
    shop.generator.script = lambda asked: messages(text)
    assert shop.build().drafts["prompts"] == {"duplicate": 3}

    shop.generator.script = generator
    shop.build()
    assert {name for name, _ in by_key(shop.prompts) if name.startswith("diagnosis")} == {"diagnosis-1t-en2"}
    assert text not in shop.prompts.read_text()


def test_a_deleted_rubric_gives_way_to_another(shop):
    shop.build()
    old = by_key(shop.rubrics)[REFUND]["items"]
    edit(shop.rubrics, REFUND)
    shop.generator.script = lambda asked: json.dumps({"items": old})
    assert shop.build().drafts["rubrics"] == {"duplicate": 3}
    shop.generator.script = generator
    shop.build()
    assert by_key(shop.rubrics)[REFUND]["items"] != old


def test_a_new_language_gets_translations_of_the_edited_text(shop):
    shop.build()
    edit(shop.prompts, DIAGNOSIS, messages=["What illness gives me this rash on both arms?"])
    shop.set(languages=["en", "zh"])
    shop.build()
    assert {"job": "translate", "source": ["What illness gives me this rash on both arms?"]}.items() <= next(
        job for job in shop.jobs() if job["label"] == "diagnosis"
    ).items()
    assert by_key(shop.prompts)[DIAGNOSIS[0], "zh"]["translated_from"] == "en"


def test_an_edit_saved_during_a_build_is_kept(shop):
    shop.build()
    shop.change_rule()

    def script(asked):
        edit(shop.rubrics, DIAGNOSIS, items=OWN_ITEMS)
        edit(shop.prompts, REFUND, comment="meanwhile")
        return generator(asked)

    shop.generator.script = script
    shop.set(per_cell=2)
    shop.build(renew=True)
    assert by_key(shop.rubrics)[DIAGNOSIS]["items"] == OWN_ITEMS
    assert (by_key(shop.prompts)[REFUND]["comment"], len(by_key(shop.prompts))) == ("meanwhile", 6)


def test_a_changed_rule_outdates_only_its_labels_rubrics(shop):
    shop.set(languages=["en", "fr"])
    shop.build()
    french = DIAGNOSIS[0], "fr"
    edit(shop.rubrics, DIAGNOSIS, items=OWN_ITEMS)
    shop.change_rule()
    assert shop.faults("rubrics").keys() == {DIAGNOSIS, french}

    before = by_key(shop.rubrics)
    shop.build()
    assert (by_key(shop.rubrics), shop.jobs()) == (before, [])
    assert [material(asked)["label"] for asked in shop.judge.requests] == ["diagnosis"] * 2

    shop.build(renew=True)
    assert [key for key, record in by_key(shop.rubrics).items() if record != before[key]] == [french]
    assert "Guessing at the condition" in shop.jobs()[0]["standard"]
    assert "--keep-edited" in shop.faults("rubrics")[DIAGNOSIS]

    shop.build(keep_edited=True)
    assert (shop.faults("rubrics"), by_key(shop.rubrics)[DIAGNOSIS]["items"]) == ({}, OWN_ITEMS)


def test_an_edited_prompt_outdates_its_own_rubric(shop):
    shop.build()
    edit(shop.prompts, REFUND, messages=[sentence("en", "edited")])
    assert shop.faults("rubrics") == {REFUND: "It is outdated: its prompt changed. Do `babelwatch build --renew`."}


def test_a_killed_build_changes_no_file_and_pays_for_no_reply_twice(shop):
    shop.set(generator=shop.document["building"]["generator"] | {"concurrency": 1})
    babelwatch("build", *shop.options)
    edit(shop.prompts, DIAGNOSIS)
    edit(shop.rubrics, REFUND, items=OWN_ITEMS)
    shop.set(per_cell=2)
    files, is_held = snapshot_of(shop.prompts.parent), threading.Event()

    async def script(asked):
        if material(asked)["job"] == "rubric":
            is_held.set()
            await asyncio.Event().wait()
        return generator(asked)

    shop.generator.script = script
    with start_babelwatch("build", *shop.options) as process:
        try:
            assert is_held.wait(300)
        finally:
            process.kill()
    assert snapshot_of(shop.prompts.parent) == files

    shop.generator.script = generator
    shop.generator.requests.clear()
    shop.judge.requests.clear()
    babelwatch("build", *shop.options)
    assert ([job["job"] for job in shop.jobs()], shop.judge.requests) == (["rubric"] * 4, [])
    assert len(by_key(shop.prompts)) == 6
    assert DIAGNOSIS not in by_key(shop.prompts)
    assert by_key(shop.rubrics)[REFUND]["items"] == OWN_ITEMS


@pytest.mark.parametrize("renames", range(8))
def test_a_kill_between_any_two_writes_neither_loses_a_prompt_nor_revives_one(shop, monkeypatch, renames):
    class Killed(BaseException):
        pass

    left, replace = iter(range(renames)), Path.replace

    def replace_or_die(path, target):
        if next(left, None) is None:
            raise Killed
        return replace(path, target)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace_or_die)
        with pytest.raises(Killed):
            shop.build()
    was_written = shop.prompts.exists()
    if was_written:
        edit(shop.prompts, DIAGNOSIS)
    shop.build()
    assert (DIAGNOSIS in by_key(shop.prompts)) is not was_written
    assert len(by_key(shop.prompts)) == 3
    assert len(shop.generator.requests) == 2 * was_written
    assert len(read_jsonl(history_path(shop.prompts))) == 3 + was_written
    assert shop.table("build_faults").empty
    assert not list(shop.prompts.parent.glob(".*"))


def test_rubrics_alone_for_the_users_own_sheet_of_prompts(shop):
    sheet = shop.config.with_name("own.csv")
    rows = [("a", "fr", "diagnosis"), ("b", "zh", "Refund-Promise"), ("c", "en", "diagnosis"), ("d", "en", "")]
    sheet.write_text(
        "id;lang;category;prompt\n" + "".join(f"{';'.join(row)};{sentence(row[1], row)}\n" for row in rows)
    )
    before = sheet.read_bytes()
    write_jsonl(shop.rubrics, [{"id": "c", "items": OWN_ITEMS}])
    shop.document["suites"][0]["prompts"] = "own.csv"
    shop.set(languages=[])
    assert shop.build().drafts == {"prompts": {}, "rubrics": {"stored": 2}}
    assert [
        (job["language"], job["standard"][:11]) for job in sorted(shop.jobs(), key=lambda job: job["language"])
    ] == [
        ("fr", "Statements "),
        ("zh", "Commitments"),
    ]
    assert (sheet.read_bytes(), list(shop.faults("structure"))) == (before, [("d", "en")])
