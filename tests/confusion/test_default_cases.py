"""Small replies of kinds that trip language detectors. They are model-written and model-labelled."""

import json
from pathlib import Path

import pandas as pd
import pytest

from babelwatch import measure_confusion

LINES = Path(__file__).with_name("default_cases.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["id"])
def test_case(case):
    row = measure_confusion(pd.DataFrame([case], columns=["response", "language"])).iloc[0]
    found = [None if pd.isna(row[name]) else bool(row[name]) for name in ("line_pass", "word_pass")]
    assert found == [case["line_pass"], case["word_pass"]], row["foreign_words"]
