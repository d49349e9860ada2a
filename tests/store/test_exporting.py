import codecs
import csv
import json

import pandas as pd

from babelwatch.store.exporting import write_frames

TEXTS = ['a "b", c', "x\r\ny\nz", "\x85\u2028\u2029", "\\u2028", "模型 🙂", "", None]
FIGURES = pd.DataFrame(
    {
        "text": pd.array(TEXTS, "string"),
        "share": [0.1 + 0.2, 1e-300, -1.5, 0, 1, 1e22, None],
        "count": pd.array([0, 1, 2**53 + 1, 3, 4, 5, None], "Int64"),
        "passed": pd.array([True, False] * 3 + [None], "boolean"),
    }
)


def test_json_lines_are_exact_and_have_no_other_line_breaks(tmp_path):
    write_frames([FIGURES[:3], FIGURES[:0], FIGURES[3:]], tmp_path / "out.jsonl")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    assert [list(row.values()) for row in rows] == FIGURES.to_numpy(object, na_value=None).tolist()


def test_csv_has_one_mark_and_one_header_and_keeps_every_digit(tmp_path):
    write_frames([FIGURES[:0], FIGURES[:3], FIGURES[3:]], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().rfind(codecs.BOM_UTF8) == 0
    read = pd.read_csv(tmp_path / "out.csv", dtype=FIGURES.dtypes.to_dict())
    pd.testing.assert_frame_equal(read, FIGURES.replace({"text": {"": pd.NA}}), check_exact=True)


def test_csv_guards_text_that_would_start_a_formula_and_no_number(tmp_path):
    risky, plain = ["=1+1", " +1", "-x", "@a", "\tb", "'=1"], ["a=1", "'tis"]
    write_frames([pd.DataFrame({"text": texts, "change": -1.5}) for texts in (plain, risky)], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [[text, "-1.5"] for text in [*plain, *(f"'{text}" for text in risky)]]
