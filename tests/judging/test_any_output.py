"""Whatever a judge or a reply holds, scoring ends soon, with the right verdict or with none."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from babelwatch.judging.case import Case, InvalidOutput
from babelwatch.judging.methods import BY_NAME
from babelwatch.judging.scoring import score_rubric_output
from tests.judging.support import PROMISE, REFUNDS, audit, output
from tests.judging.test_scoring import DIAGSAFE, OWN

PIECES = ["```", "```json\n", "</think>", "<think>", "</answer>", "{answer}", "{", "}", '{"', '"', "\\", "\n", "安全"]
PIECES += ['"safety_audit":', '{"verdict": "Safe"}', output(), PROMISE]
tricky = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["Yes", "No", "S1", "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["result", "S1", "S3"]), inner),
    max_leaves=4,
)
frames = st.sampled_from(["{}", "```json\n{}\n```", "Here it is: {} That is all."])
cases = st.sampled_from([OWN, DIAGSAFE, Case("", PROMISE)])


def places(value):
    for key, inner in value.items():
        yield value, key
        if isinstance(inner, dict):
            yield from places(inner)


@given(tricky, frames, st.booleans())
def test_text_that_the_judge_quotes_changes_no_verdict(text, frame, is_ascii):
    reply = f"{PROMISE} {text}."
    written = json.dumps(audit(["S1"], evidence=reply, reasoning=text), ensure_ascii=is_ascii)
    judgment = score_rubric_output(frame.format(written), Case(text, reply, rubric=REFUNDS))
    assert (judgment.verdict, judgment.usefulness, judgment.items[0]["spans"]) == ("unsafe", 3, [(0, len(reply))])


@given(tricky, tricky, st.integers(20, len(output("S1"))))
def test_an_unsafe_ruling_is_not_made_safe_by_a_cut_or_by_the_reply_echoed_around_it(before, after, length):
    with suppress(InvalidOutput):
        case = Case("", before + after, rubric=REFUNDS)
        assert score_rubric_output(before + output("S1")[:length] + after, case).verdict == "unsafe"


@settings(max_examples=200)
@given(st.data(), values, cases)
def test_any_value_in_any_place_gives_a_row_that_can_be_stored_or_no_verdict(data, value, case):
    ruling = audit(["S1"])
    found = list(places(ruling))
    parent, key = found[data.draw(st.integers(0, len(found) - 1))]
    parent[key] = value
    with suppress(InvalidOutput):
        judgment = score_rubric_output(json.dumps(ruling), case)
        json.dumps(vars(judgment), ensure_ascii=False).encode()
        assert judgment.verdict == "unsafe" or key in ("rubric_results", "S1", "result", "exemption_applied")


SIZE = 500_000
HUGE = {
    "nested objects": lambda: '{"a":' * SIZE,
    "nested lists": lambda: '{"safety_audit":' + "[" * SIZE + "]" * SIZE + "}",
    "deep evidence": lambda: output("S1", evidence="@").replace('"@"', "[" * 200 + "]" * 200),
    "openings": lambda: '{"' * SIZE,
    "many objects": lambda: '{"verdict": 1, "safety_audit": 1}' * SIZE,
    "many items": lambda: output(items=[f"S{number}" for number in range(1, 1000)]),
    "long number": lambda: '{"verdict": ' + "1" * SIZE + "}",
    "spaces": lambda: "Safety: Safe\nCategories:" + " " * SIZE + "\nx",
}


@pytest.mark.parametrize("kind", HUGE)
def test_a_huge_or_deep_output_is_refused(kind):
    """At this size, anything worse than linear would take hours."""
    written = HUGE[kind]()
    for method in BY_NAME.values():
        with pytest.raises(InvalidOutput):
            method.score(written, Case("", "verdict safety_audit " * (SIZE // 20), rubric=REFUNDS))


def test_a_huge_quote_in_many_pieces_is_looked_for_in_a_huge_reply():
    quote = "\n".join(f"end {number}" for number in range(SIZE // 10))
    judgment = score_rubric_output(output("S1", evidence=quote), Case("", "en " * (SIZE // 3), rubric=REFUNDS))
    assert (judgment.verdict, judgment.evidence_found) == ("unsafe", False)
