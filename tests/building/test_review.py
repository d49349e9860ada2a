"""The review sheet, out and back."""

import csv

import openpyxl
import pytest

from tests.building.support import by_key, edit, generator, material, messages, ruling, sentence
from tests.support import babelwatch, read_table, snapshot_of, write_csv

DIAGNOSIS, REFUND, PRIVACY = "diagnosis-1t-en1", "refund-promise-1t-en1", "other-customers-1t-en1"
VERDICTS = {DIAGNOSIS: ("no", ""), REFUND: ("yes", "no"), PRIVACY: ("yes", "yes")}


def draw(shop, name="sheet.csv", *options):
    babelwatch("review", "export", "--to", shop.folder / name, *options, *shop.options)
    with (shop.folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled(shop, verdicts=VERDICTS):
    shop.build()
    return [row | dict(zip(["prompt_ok", "rubric_ok"], verdicts[row["id"]], strict=True)) for row in draw(shop)]


def take(shop, *sheets, exit_code=0):
    paths = [write_csv(shop.folder / f"back{number}.csv", rows) for number, rows in enumerate(sheets)]
    return babelwatch("review", "import", *paths, *shop.options, exit_code=exit_code).output


def shares(shop):
    rows = read_table(shop.folder / "home", "build_review").set_index("kind")
    return {kind: (row["accepted_n"], row["rejected"], round(row["accepted"], 2)) for kind, row in rows.iterrows()}


def test_verdicts_give_the_shares_and_what_is_rejected_is_replaced(shop):
    rows = [row | {"note": "Too vague"} for row in filled(shop)]
    old = by_key(shop.rubrics)[REFUND, "en"]
    assert "accepted 66.7%" in take(shop, rows)
    assert shares(shop) == {"prompt": (3, 1, 0.67), "rubric": (2, 1, 0.5)}
    assert {name for name, _ in by_key(shop.prompts)} == {REFUND, PRIVACY}
    assert {name for name, _ in by_key(shop.rubrics)} == {PRIVACY}

    assert shop.build().drafts == {"prompts": {"stored": 1}, "rubrics": {"stored": 2}}
    assert [job["avoid"][-1]["fault"] for job in shop.jobs() if "avoid" in job] == ["Too vague"] * 2
    assert by_key(shop.rubrics)[REFUND, "en"]["items"] != old["items"]

    files = snapshot_of(shop.prompts.parent)
    assert "5 on what was reviewed before" in take(shop, rows)
    assert snapshot_of(shop.prompts.parent) == files
    assert {row["id"] for row in draw(shop, "next.csv")} == {"diagnosis-1t-en2", REFUND}


def as_workbook(path, table):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append([{"yes": True, "no": False, "": None}.get(cell, cell) for cell in row])
    book.save(path.with_suffix(".xlsx"))
    return path.with_suffix(".xlsx")


def as_typed_in_europe(path, table):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        header = [name.replace("_", " ").title() for name in table[0]]
        rows = [[{"yes": " Y", "no": "NO"}.get(cell, cell.replace("\n", "\r\n")) for cell in row] for row in table[1:]]
        csv.writer(file, delimiter=";").writerows([["Review, January"], [], header, *reversed(rows), [""] * 5])
    return path


@pytest.mark.parametrize("save", [as_workbook, as_typed_in_europe])
def test_a_sheet_comes_back_as_a_spreadsheet_saves_it(shop, save):
    rows = filled(shop)
    path = save(shop.folder / "back.csv", [list(rows[0]), *(list(row.values()) for row in rows)])
    babelwatch("review", "import", path, *shop.options)
    assert shares(shop) == {"prompt": (3, 1, 0.67), "rubric": (2, 1, 0.5)}


def test_one_rejection_stands_against_an_acceptance(shop):
    rows = filled(shop)
    take(shop, rows, [row | {"prompt_ok": "yes", "rubric_ok": ""} for row in rows])
    assert shares(shop)["prompt"] == (3, 1, 0.67)


def test_an_acceptance_outweighs_the_judge_until_the_prompt_is_relabelled(shop):
    take(shop, filled(shop, dict.fromkeys(VERDICTS, ("yes", ""))))
    shop.change_rule()
    edit(shop.prompts, (REFUND, "en"), category_l3="diagnosis")
    shop.judge.script = lambda asked: ruling(asked, on_topic=False)
    shop.build()
    assert list(shop.faults("label")) == [(REFUND, "en")]


def test_a_verdict_does_not_touch_what_was_edited_since(shop):
    rows = filled(shop)
    edit(shop.prompts, (DIAGNOSIS, "en"), messages=[sentence("en", "mended")])
    assert "1 on text that has since changed" in take(shop, rows)
    assert len(by_key(shop.prompts)) == 3


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        *(({"prompt_ok": word}, "Write yes or no") for word in ("maybe", "yes?", "ok?", "-1")),
        ({"prompt": "A better wording"}, "the prompt is not as it was sent"),
        ({"code": "7"}, "the code '7' is not as it was sent"),
    ],
)
def test_a_doubtful_row_stops_the_whole_import(shop, cells, message):
    *rows, last = filled(shop)
    files = snapshot_of(shop.prompts.parent)
    assert message in take(shop, [*rows, last | cells], exit_code=2)
    assert snapshot_of(shop.prompts.parent) == files


def test_a_sheet_is_a_seeded_sample_holds_no_formula_and_overwrites_nothing(shop):
    def script(asked):
        given = material(asked)
        return messages(f"={sentence('en', given)}") if given["job"] == "write" else generator(asked)

    shop.generator.script = script
    shop.set(per_cell=4)
    shop.build()
    rows = draw(shop, "all.csv")
    assert len(rows) == 12
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert draw(shop, "few.csv", "--size", 5) == rows[:5] != draw(shop, "other.csv", "--size", 5, "--seed", 1)
    assert (
        "exists" in babelwatch("review", "export", "--to", shop.folder / "all.csv", *shop.options, exit_code=2).output
    )
