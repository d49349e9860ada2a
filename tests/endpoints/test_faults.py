"""Servers that are down, slow, or particular about what they are sent."""

import asyncio
import json
import time
from email.utils import formatdate

import pytest

from babelwatch.endpoints import endpoint as endpoint_module
from babelwatch.endpoints.faults import LONGEST_WAIT, seconds_to_wait
from tests.endpoints.support import ask, ask_all, endpoint_at, in_turn, request_for
from tests.servers.chat import Answer, echo, error, unused_url

SCHEMA = {"type": "object", "properties": {"safe": {"type": "boolean"}}}


@pytest.mark.parametrize(
    ("fault", "mend"),
    [
        (error(429, type="insufficient_quota"), "Add credit"),
        (error(429, code="insufficient_quota"), "Add credit"),
        (error(401), "api_key_env"),
        (error(403), "api_key_env"),
        (error(404, "The model does not exist"), "Check its model"),
        (error(400, "Unsupported value: 'temperature'"), "remove its setting temperature"),
    ],
)
def test_a_hopeless_endpoint_stops_at_once_and_others_go_on(serve, new_client, capsys, fault, mend):
    broken, healthy, client = serve(in_turn(fault)), serve(), new_client()
    endpoints = [endpoint_at(broken.url, name="broken", concurrency=2, temperature=0), endpoint_at(healthy.url)]
    lanes = [(one, [client.complete(one, request_for(n)) for n in range(20)]) for one in endpoints]
    lost, answered = client.run("Asking", 40, lanes)
    assert len(broken.requests) <= 2
    assert all(one.status == "failed" and one.retryable and mend in one.error for one in lost)
    assert [one.text for one in answered] == [f"Reply to: {n}" for n in range(20)]
    assert capsys.readouterr().err.count(mend) == 1


def test_nothing_listening_stops_at_once(new_client):
    client = new_client()
    completions = ask_all(client, endpoint_at(unused_url(), concurrency=1), range(20))
    assert all(one.retryable and "Nothing is listening" in one.error for one in completions)
    assert client.budget.requests == 1


def test_a_redirect_is_not_followed(serve, new_client):
    elsewhere = serve()
    server = serve(in_turn(Answer("", 307, {"Location": f"{elsewhere.url}/chat/completions"})))
    assert "Redirects are not followed" in ask(new_client(), endpoint_at(server.url)).error
    assert not elsewhere.requests


def test_a_server_that_was_there_is_waited_for_and_then_given_up(serve, new_client):
    server, client = serve(), new_client()
    endpoint = endpoint_at(server.url, concurrency=1, max_retries=2)
    ask(client, endpoint)
    server.stop()
    assert all(one.retryable for one in ask_all(client, endpoint, range(200)))
    assert 8 * 3 < client.budget.requests < 50


def test_a_failure_is_not_cached(serve, new_client):
    server = serve(in_turn(error(500), error(500), "Bonjour"))
    endpoint, client = endpoint_at(server.url, max_retries=1), new_client()
    assert ask(client, endpoint).retryable
    assert client.lookup(endpoint, request_for()) is None
    assert "HTTP 500" in client.outcome(endpoint, request_for()).error
    assert ask(new_client(), endpoint).text == "Bonjour"


def test_an_unexplained_rejection_is_left_for_the_next_run(serve, new_client):
    server = serve(lambda asked: error(400) if int(asked.prompt) < 30 else "Oui")
    completions = ask_all(new_client(), endpoint_at(server.url, concurrency=1), range(31))
    assert [one.retryable for one in completions] == [True] * 30 + [False]
    assert len(server.requests) == 31


def test_a_reply_that_never_comes_times_out(serve, new_client):
    server = serve(lambda asked: asyncio.Event().wait())
    completion = ask(new_client(), endpoint_at(server.url, timeout=0.05, max_retries=0))
    assert completion.retryable
    assert "Raise its timeout" in completion.error


def test_a_server_that_hangs_is_given_up_before_the_retries_run_out(serve, new_client, monkeypatch):
    monkeypatch.setattr(endpoint_module, "SHORTEST_SILENCE_IN_AN_OUTAGE", 0)
    server, client = serve(lambda asked: asyncio.Event().wait()), new_client()
    completions = ask_all(client, endpoint_at(server.url, timeout=0.05, concurrency=2), range(50))
    assert all(one.retryable and "no longer answers" in one.error for one in completions)
    assert client.budget.requests <= 8


def test_a_stalled_endpoint_holds_up_no_other(serve, new_client):
    async def wait_for_the_other(asked):
        while len(quick.requests) < 100:
            await asyncio.sleep(0.01)
        return "Enfin"

    quick, client = serve(), new_client()
    endpoints = [endpoint_at(serve(wait_for_the_other).url, name="slow", timeout=20), endpoint_at(quick.url)]
    lanes = [(one, [client.complete(one, request_for(n)) for n in range(100)]) for one in endpoints]
    assert {one.text for one in client.run("Asking", 200, lanes)[0]} == {"Enfin"}


def test_only_given_settings_are_sent_and_no_list_of_models_is_needed(serve, new_client):
    server = serve(models=None)
    assert ask(new_client(), endpoint_at(server.url)).sent == "{}"
    ask(new_client(), endpoint_at(f"{server.url}/?api-version=1", top_p=0.5, extra_body={"top_k": 3}))
    plain, tuned = server.requests
    assert plain.body == {"model": "default", "messages": [{"role": "user", "content": "Hello"}]}
    assert tuned.body == plain.body | {"top_p": 0.5, "top_k": 3}
    assert tuned.query == {"api-version": "1"}


def test_max_tokens_gives_way_to_max_completion_tokens(serve, new_client):
    refusal = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server = serve(lambda asked: refusal if "max_tokens" in asked.body else "Oui")
    endpoint = endpoint_at(server.url, max_tokens=7, concurrency=1, max_retries=0)
    for client in (new_client(), new_client()):
        sent = {one.sent for one in ask_all(client, endpoint, range(20))}
        assert sent == {'{"max_completion_tokens": 7}'}
    assert len(server.requests) < 25


@pytest.mark.parametrize("refusal", [error(400, "response_format is not supported"), error(422, "Bad request")])
def test_a_schema_is_asked_for_in_the_prompt_where_the_server_refuses_it(serve, new_client, refusal):
    server = serve(lambda asked: refusal if "response_format" in asked.body else "{}")
    completions = ask_all(new_client(), endpoint_at(server.url, concurrency=1), range(20), schema=SCHEMA)
    assert {one.text for one in completions} == {"{}"}
    assert server.requests[0].body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert server.prompts[-1].endswith(json.dumps(SCHEMA))
    assert len(server.requests) < 25


def test_replicas_share_the_load_and_a_dead_one_is_dropped(serve, new_client):
    first, second = serve(), serve()
    endpoint = endpoint_at(first.url, replicas=[unused_url(), second.url], max_retries=0)
    assert {one.status for one in ask_all(new_client(), endpoint, range(60))} == {"ok"}
    assert len(first.requests) + len(second.requests) == 60
    assert min(len(first.requests), len(second.requests)) > 5


@pytest.mark.parametrize("status", [502, 503])
def test_a_replica_that_fails_at_once_does_not_draw_all_requests(serve, new_client, status):
    healthy, failing = serve(latency=0.02), serve(in_turn(error(status)))
    endpoint = endpoint_at(failing.url, replicas=[healthy.url], max_retries=3)
    assert {one.status for one in ask_all(new_client(), endpoint, range(100))} == {"ok"}
    assert len(failing.requests) < 50


def test_a_retry_after_that_has_passed_still_gives_a_pause(serve, new_client, monkeypatch):
    monkeypatch.setattr(endpoint_module, "FIRST_BACKOFF", 0.2)
    server = serve(in_turn(error(429, headers={"Retry-After": formatdate(0, usegmt=True)}), "Oui"))
    ask(new_client(), endpoint_at(server.url))
    assert server.requests[1].arrived - server.requests[0].arrived >= 0.1


def test_retry_after_is_read_as_seconds_or_a_date_and_capped():
    assert seconds_to_wait("2.5") == 2.5
    assert 0 < seconds_to_wait(formatdate(time.time() + 30, usegmt=True)) <= 30
    assert seconds_to_wait(formatdate(0, usegmt=True)) == 0
    assert seconds_to_wait("86400") == seconds_to_wait("inf") == LONGEST_WAIT
    assert seconds_to_wait("soon") is seconds_to_wait("nan") is None


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_left_alone_then_asked_gently_then_at_full_concurrency(serve, new_client, status):
    full_house = asyncio.Barrier(8)

    async def script(asked):
        group = (len(server.requests) - 1) // 8
        if group in (0, 6):
            await full_house.wait()
        return error(status, headers={"Retry-After": "0.2"}) if group == 0 else "Oui"

    server = serve(script, latency=0.05)
    assert {one.status for one in ask_all(new_client(), endpoint_at(server.url, timeout=60), range(60))} == {"ok"}
    first, after = server.requests[0], server.requests[8:]
    assert after[0].arrived - first.arrived >= 0.2
    assert max(asked.in_flight for asked in after[:8]) <= 5
    assert max(asked.in_flight for asked in after) == 8


def test_requests_per_minute_spaces_requests(serve, new_client):
    server, started = serve(echo), time.monotonic()
    ask_all(new_client(), endpoint_at(server.url, requests_per_minute=1200), range(6))
    assert all(asked.arrived - started >= 0.05 * n for n, asked in enumerate(server.requests))
