"""The gates' outcome as JUnit XML."""

from collections.abc import Sequence

import pandas as pd
from junitparser import Failure, JUnitXml, Skipped, TestCase, TestSuite

from babelwatch.display import visible
from babelwatch.gates.outcomes import NOT_SELECTED, Outcome, place_of


def junit_xml(results: Sequence[Outcome]) -> bytes:
    """A test suite per gate, and a test case per row."""
    report = JUnitXml("babelwatch")
    for outcome in results:
        title = visible(outcome.title)
        suite = TestSuite(title)
        cases = [_case(title, row) for _, row in outcome.rows.iterrows()]
        suite.add_testcases(cases + [_skipped(title, model) for model in outcome.left_out])
        report.add_testsuite(suite)
    report.update_statistics()
    return report.tostring()


def _case(title: str, row: pd.Series) -> TestCase:
    judge = "" if pd.isna(row["judge"]) else f" by {row['judge']}"
    case = TestCase(visible(f"{place_of(row)}: {row['metric']}{judge}"), title)
    if row["passed"]:
        case.system_out = visible(row["reason"])
    else:
        failure = Failure(visible(row["reason"]), "missing data" if row["missing"] else "gate")
        failure.text = failure.message
        case.result = [failure]
    return case


def _skipped(title: str, model: str) -> TestCase:
    case = TestCase(visible(model), title)
    case.result = [Skipped(NOT_SELECTED)]
    return case
