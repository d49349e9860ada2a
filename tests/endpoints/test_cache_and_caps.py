import errno
import time

import pytest

from babelwatch.endpoints.request import cache_key
from babelwatch.errors import InputError
from tests.endpoints.support import ask, ask_all, endpoint_at, request_for
from tests.servers.chat import reply

URL = "http://127.0.0.1:8000/v1"
PRICE = {"input": 0, "output": 10_000}


def test_the_key_is_pinned_since_a_new_one_would_cost_every_user_their_replies():
    assert cache_key(endpoint_at(URL, temperature=0), request_for()).startswith("4393d5b534c4f68e")


def test_the_key_covers_all_that_can_change_a_reply():
    settings = [{}, {"base_url": "http://127.0.0.1:8001/v1"}, {"model": "other"}, {"temperature": 0}, {"top_p": 1}]
    settings += [{"max_tokens": 9}, {"extra_body": {"seed": 1}}, {"name": "other weights"}]
    settings += [{"extra_headers": {name: value}} for name in ("X-Portkey-Provider", "X-Max-Tokens") for value in "12"]
    requests = [{"prompt": "Hi"}, {"repeat": 1}, {"snapshot": "later"}, {"attempt": 1}, {"schema": {"type": "object"}}]
    keys = [cache_key(endpoint_at(URL, **changed), request_for()) for changed in settings]
    keys += [cache_key(endpoint_at(URL), request_for(**changed)) for changed in requests]
    assert len(set(keys)) == len(keys)


def test_the_key_leaves_out_the_rest():
    other = endpoint_at(
        "http://127.0.0.1:8002/v1",
        name="renamed",
        formerly={"name": "candidate", "base_url": f"{URL}/"},
        api_key_env="KEY",
        extra_headers={"X-Api-Key": "rotated", "Authorization": "too", "Helicone-Auth": "too"},
        replicas=["http://127.0.0.1:8001/v1"],
        price=PRICE,
        timeout=1,
        concurrency=1,
        max_retries=1,
        requests_per_minute=1,
    )
    assert cache_key(other, request_for()) == cache_key(endpoint_at(URL), request_for())


def test_equal_requests_in_flight_are_sent_once(serve, new_client):
    server = serve(latency=0.01)
    assert len(set(ask_all(new_client(), endpoint_at(server.url), ["Same"] * 10))) == 1
    assert len(server.requests) == 1


def test_jobs_are_made_only_as_there_is_room(serve, new_client):
    client, endpoint = new_client(), endpoint_at(serve().url, concurrency=2)
    unfinished, most = set(), 0

    async def job(n):
        await client.complete(endpoint, request_for(n))
        unfinished.remove(n)

    def jobs():
        nonlocal most
        for n in range(100):
            unfinished.add(n)
            most = max(most, len(unfinished))
            yield job(n)

    client.run("Asking", 100, [(endpoint, jobs())])
    assert (most, unfinished) == (8, set())


def test_a_full_disk_stops_the_paying(serve, new_client):
    server, client = serve(lambda asked: "x" * 3000), new_client()
    endpoint = endpoint_at(server.url, concurrency=2)
    client.cache.open().exec_driver_sql("PRAGMA max_page_count = 12")
    with pytest.raises(OSError, match="full") as raised:
        ask_all(client, endpoint, range(100))
    assert raised.value.errno == errno.ENOSPC
    assert len(server.requests) < 20
    assert {one.status for one in ask_all(new_client(), endpoint, range(100))} == {"ok"}
    assert len(server.requests) <= 100 + 2 + 1


def test_a_damaged_cache_is_named_before_anything_is_paid(serve, new_client, tmp_path):
    server = serve()
    (tmp_path / "replies.sqlite").write_text("Not a database" * 100)
    with pytest.raises(InputError, match=r"replies\.sqlite"):
        ask(new_client(), endpoint_at(server.url))
    assert not server.requests


def test_one_cap_on_requests_holds_over_endpoints_and_calls_and_spares_the_cached(serve, new_client):
    first, second, client = serve(), serve(), new_client(max_requests=13)
    ask_all(client, endpoint_at(first.url), range(10))
    capped = ask_all(client, endpoint_at(second.url, name="judge"), range(10))
    assert (len(first.requests), len(second.requests)) == (10, 3)
    assert sum(one.retryable and "--max-requests 13" in one.error for one in capped) == 7
    assert {one.status for one in ask_all(client, endpoint_at(first.url), range(10))} == {"ok"}


@pytest.mark.parametrize(("usage", "requests"), [((10, 10), 9), (None, 5)])
def test_the_cap_on_cost_counts_requests_in_flight_and_uncounted_replies(serve, new_client, usage, requests):
    # A reply may cost 0.2, and one of 10 tokens costs 0.1.
    server, client = serve(lambda asked: reply("Oui", usage=usage), latency=0.01), new_client(max_cost=1.05)
    ask_all(client, endpoint_at(server.url, price=PRICE, max_tokens=20, concurrency=16), range(50))
    assert len(server.requests) == requests
    assert client.budget.cost <= 1.05


def test_the_cap_on_cost_holds_for_long_replies_without_max_tokens(serve, new_client):
    # Each reply costs 80, sixteen times the usual length that is assumed at first.
    server, client = serve(lambda asked: reply("Oui", usage=(10, 8000)), latency=0.01), new_client(max_cost=1000)
    ask_all(client, endpoint_at(server.url, price=PRICE, concurrency=64), range(100))
    assert (len(server.requests), client.budget.cost) == (12, 960)


def test_a_freed_connection_is_used_again_before_more_replies_are_worked_on(serve, new_client):
    client, endpoint = new_client(), endpoint_at(serve(latency=0.01).url, concurrency=8)
    sent_by_each_reply = []

    async def job(number):
        await client.complete(endpoint, request_for(number))
        sent_by_each_reply.append(client.budget.requests)
        # Work that holds up the loop, so that replies pile up.
        time.sleep(0.005)

    client.run("Asking", 40, [(endpoint, map(job, range(40)))])
    assert all(sent >= min(8 + done, 40) for done, sent in enumerate(sent_by_each_reply))
