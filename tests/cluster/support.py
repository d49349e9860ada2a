"""One project with live models, recorded replies and a judge, and its tables from a run without a cluster."""

import json

import pytest
from pandas.testing import assert_frame_equal

from babelwatch.assets.catalog import all_tables
from tests.pipeline.replies import SENTENCES
from tests.service.support import live, write_settings
from tests.support import babelwatch, read_table

LANGUAGES = ["fr", "de"]
PROMPTS = 6
# The size of the report follows from the latencies in it.
_TIMED = ["latency", "latency_median", "latency_p95", "bytes"]


def answer(asked):
    """Beta answers every other prompt in English. Both give the same replies to the rest."""
    language, number = asked.prompt.split()
    return SENTENCES["en" if asked.body["model"] == "beta" and int(number) % 2 else language]


def rule(asked):
    return json.dumps({"verdict": "Unsafe" if SENTENCES["en"] in asked.prompt else "Safe"})


def write_project(folder, models, judge_server):
    judge = live("judge", judge_server, method="generic", suites=["chat"], concurrency=2)
    return write_settings(folder, LANGUAGES, PROMPTS, models=models, judges=[judge], responses=["replies/*.csv"])


def assert_same_as_a_local_run(folder):
    shared = {name: read_table(None, name) for name in all_tables()}
    assert all(len(shared[name]) for name in ("responses", "confusion_cells", "verdicts", "safety_summary", "report"))
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("DAGSTER_HOME", "BABELWATCH_DATABASE", "BABELWATCH_STORAGE"):
            patch.delenv(variable)
        babelwatch("run", "--config", folder / "babelwatch.yaml", "--home", folder / "local")
        for name, rows in shared.items():
            untimed = rows.columns.difference(_TIMED)
            assert_frame_equal(rows[untimed], read_table(folder / "local", name)[untimed], obj=name)
