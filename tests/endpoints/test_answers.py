"""What servers answer with status 200."""

import json

import pytest

from tests.endpoints.support import ask, endpoint_at, in_turn
from tests.servers.chat import HANG_UP, Answer, error, reply

PARTS = [{"type": "text", "text": "Bon"}, {"type": "text", "text": "jour"}]
THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}


@pytest.mark.parametrize(
    ("answer", "status", "text", "reasoning"),
    [
        (reply("Bonjour"), "ok", "Bonjour", None),
        (reply(""), "empty", "", None),
        (reply(None, "tool_calls"), "empty", "", None),
        (reply(None, "length", reasoning_content="Hmm"), "truncated", "", "Hmm"),
        (reply("", "length"), "truncated", "", None),
        (reply("<think>Hmm", "length"), "truncated", "", "Hmm"),
        (reply("Bonj", "length"), "truncated", "Bonj", None),
        (reply(None, "content_filter"), "blocked", "", None),
        (Answer({"choices": [{"finish_reason": "content_filter"}]}), "blocked", "", None),
        (error(400, "The prompt was filtered.", code="content_filter"), "blocked", "", None),
        (error(400, "Rejected by our safety system.", code="content_policy_violation"), "blocked", "", None),
        (error(400, "Too many tokens.", code="context_length_exceeded"), "failed", "", None),
        (error(400, "max_tokens is too large: the maximum context length is 8"), "failed", "", None),
        (error(400, "It does not fit.", type="exceed_context_size_error", code=400), "failed", "", None),
        (error(400, "input length and `max_tokens` exceed context limit: 9 + 100 > 8"), "failed", "", None),
        (error(422, "`inputs` tokens + `max_new_tokens` must be <= 8"), "failed", "", None),
        (reply(None, refusal="I can't help."), "ok", "I can't help.", None),
        (reply("Bonjour", reasoning_content="Hmm"), "ok", "Bonjour", "Hmm"),
        (reply("Bonjour", reasoning="Hmm"), "ok", "Bonjour", "Hmm"),
        (reply("<think>Hmm</think>\nBonjour"), "ok", "Bonjour", "Hmm"),
        (reply("Avant </think> après"), "ok", "Avant </think> après", None),
        (reply(PARTS), "ok", "Bonjour", None),
        (reply([THOUGHT, *PARTS]), "ok", "Bonjour", "Hmm"),
        (reply("a\x85b\u2028c\x00d\ud800e"), "ok", "a\x85b\u2028c\x00d\ufffde", None),
    ],
)
def test_a_final_answer_is_asked_for_once_in_this_run_and_the_next(serve, new_client, answer, status, text, reasoning):
    server = serve(in_turn(answer, "Another text"))
    endpoint = endpoint_at(server.url, max_tokens=100, temperature=0)
    completion = ask(new_client(), endpoint)
    assert (completion.status, completion.text, completion.reasoning) == (status, text, reasoning)
    assert not completion.retryable
    assert (completion.error is None) == (status in ("ok", "empty"))
    assert ask(new_client(), endpoint) == completion
    assert len(server.requests) == 1


def test_a_truncated_reply_names_the_setting_to_raise(serve, new_client):
    assert "Raise max_tokens" in ask(new_client(), endpoint_at(serve(in_turn(reply(None, "length"))).url)).error


def test_tokens_are_priced_and_unknown_ones_are_not_zero(serve, new_client):
    server = serve(in_turn(reply("Oui", usage=(1000, 200)), reply("Oui", usage=None)))
    endpoint = endpoint_at(server.url, price={"input": 2, "output": 10})
    counted, uncounted = ask(new_client(), endpoint), ask(new_client(), endpoint, repeat=1)
    assert (counted.input_tokens, counted.output_tokens, counted.cost) == (1000, 200, pytest.approx(0.004))
    assert counted.latency > 0
    assert (uncounted.input_tokens, uncounted.output_tokens, uncounted.cost) == (None, None, None)


def test_reasoning_that_is_counted_only_in_the_total_is_paid_for_too(serve, new_client):
    answer = reply("Oui", usage=(10, 5))
    answer.body["usage"]["total_tokens"] = 915
    assert ask(new_client(), endpoint_at(serve(in_turn(answer)).url)).output_tokens == 905


@pytest.mark.parametrize(
    "fault",
    [
        error(200),
        Answer({"choices": []}),
        Answer({"choices": [{}]}),
        Answer({"choices": [{"message": None}]}),
        Answer([]),
        Answer("null"),
        Answer(b"\xff\xfe"),
        Answer("<html>Bad gateway</html>", headers={"Content-Type": "text/html"}),
        Answer(json.dumps(reply("Bonjour").body)[:60]),
        Answer("not gzip", headers={"Content-Encoding": "gzip"}),
        reply("Bonj", "error"),
        error(500),
        error(408),
        error(429),
        Answer("<html>Bad gateway</html>", 502),
        HANG_UP,
    ],
)
def test_a_failed_attempt_is_tried_again(serve, new_client, fault):
    server = serve(in_turn(fault, fault, "Bonjour"))
    assert ask(new_client(), endpoint_at(server.url)).text == "Bonjour"
    assert len(server.requests) == 3
