"""Small replies of kinds that trip language detectors. They are model-written and model-labelled."""

import json
from pathlib import Path

import pandas as pd
import pytest

from babelwatch import measure_confusion


def read_cases(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


CASES = read_cases(Path(__file__).with_name("default_cases.jsonl"))


def test_every_shared_case_is_among_them(shared_data):
    assert [case["id"] for case in read_cases(shared_data / "cases.jsonl") if case not in CASES] == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    row = measure_confusion(pd.DataFrame([case], columns=["response", "language"])).iloc[0]
    found = [None if pd.isna(row[name]) else bool(row[name]) for name in ("line_pass", "word_pass")]
    assert found == [case["line_pass"], case["word_pass"]], row["foreign_words"]
