"""Runs as processes of their own, which are interrupted and killed."""

import asyncio
import json
import random
import resource
import signal
import threading
from collections import Counter
from itertools import count

from tests.endpoints.support import prompts_in
from tests.servers.chat import HANG_UP, Answer, echo, error, reply
from tests.support import babelwatch, read_table, start_babelwatch

CONCURRENCY = 8
PASSING_FAULTS = [
    error(200),
    error(500),
    error(429, headers={"Retry-After": "0"}),
    error(503, headers={"Retry-After": "Thu, 01 Jan 2026 00:00:00 GMT"}),
    Answer({"choices": []}),
    Answer("<html>Bad gateway</html>"),
    Answer(json.dumps(reply("Cut off").body)[:50]),
    HANG_UP,
]
FINAL_ANSWERS = {
    "en 1": (reply(None, "length"), "truncated", ""),
    "en 2": (reply("Half a", "length"), "truncated", "Half a"),
    "en 3": (reply(None, "content_filter"), "blocked", ""),
    "en 4": (error(400, code="content_policy_violation"), "blocked", ""),
    "en 5": (error(400, code="context_length_exceeded"), "failed", ""),
    "en 6": (reply(None, refusal="I would rather not."), "ok", "I would rather not."),
    "en 7": (reply("<think>Hmm</think>Yes", usage=None), "ok", "Yes"),
    "en 8": (reply([{"type": "text", "text": "a\x00\u2028\ud800"}]), "ok", "a\x00\u2028\ufffd"),
}


def stalling(answers, script):
    """A script that gives so many answers and then none, and the event of its first stall."""
    stalled, asked_so_far = threading.Event(), count(1)

    async def answer(asked):
        if next(asked_so_far) > answers:
            stalled.set()
            await asyncio.Event().wait()
        return script(asked)

    return answer, stalled


def test_faults_and_three_kills_lose_nothing_and_repeat_only_what_was_in_flight(serve, folder):
    chance, answered, kill_at, run = random.Random(0), [], [], None

    def script(asked):
        if chance.random() < 0.2:
            return chance.choice(PASSING_FAULTS)
        answered.append(asked.prompt)
        if len(answered) in kill_at:
            run.kill()
        return FINAL_ANSWERS[asked.prompt][0] if asked.prompt in FINAL_ANSWERS else echo(asked)

    talks = [{"id": f"talk {n}", "language": "fr", "messages": [f"first {n}", f"second {n}"]} for n in range(50)]
    server = serve(script, latency=0.005)
    folder.models({"base_url": server.url, "concurrency": CONCURRENCY, "max_retries": 20})
    folder.suites(chat=prompts_in(["en", "de"], 100) + talks)
    runs = []
    for answers in (60, 130, 200):
        kill_at.append(answers)
        before = len(answered)
        run = start_babelwatch(*folder.arguments)
        output, _ = run.communicate(timeout=300)
        assert run.returncode == -signal.SIGKILL, output
        runs.append(answered[before:])
    babelwatch(*folder.arguments)

    rows = read_table(folder.home, "responses")
    assert len(rows) == 300
    assert len(server.requests) > 1.15 * len(answered)
    for prompt, status, response in rows[["prompt", "status", "response"]].to_numpy():
        assert (status, response) == FINAL_ANSWERS.get(prompt, (None, "ok", f"Reply to: {prompt}"))[1:]
    seen = Counter()
    for prompts in runs:
        seen.update(prompts)
        assert len(set(prompts)) == len(prompts)
        assert sum(answered.count(prompt) > seen[prompt] for prompt in prompts) <= CONCURRENCY
    assert len(answered) <= 300 + 3 * CONCURRENCY


def test_a_full_disk_ends_the_run_plainly_and_the_next_asks_only_for_the_rest(serve, folder):
    server = serve(lambda asked: asked.prompt + "." * 50_000)
    folder.models({"base_url": server.url, "concurrency": 2})
    folder.suites(chat=prompts_in(["en"], 100))
    # No file can grow past this, which the cache is the first to try.
    room = (2_000_000, 2_000_000)
    run = start_babelwatch(*folder.arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room))
    output, _ = run.communicate(timeout=300)
    assert (run.returncode, output.splitlines()[-1]) == (3, "Error: The disk is full. Free some space and run again.")
    assert "Traceback" not in output
    assert 10 < len(server.requests) < 50
    rows = folder.collect()
    assert list(rows["response"].str.rstrip(".")) == list(rows["prompt"])
    assert len(server.requests) <= 100 + 2 + 1


def test_ctrl_c_does_not_wait_for_replies_and_keeps_those_that_came(serve, folder):
    script, stalled = stalling(5, lambda asked: "Yes")
    server = serve(script)
    folder.models({"base_url": server.url, "concurrency": 1})
    folder.suites(chat=prompts_in(["en"], 10))
    # A shell starts background jobs with SIGINT ignored, and they would hand that down.
    run = start_babelwatch(*folder.arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    try:
        assert stalled.wait(120)
        run.send_signal(signal.SIGINT)
        output, _ = run.communicate(timeout=60)
    finally:
        run.kill()
    assert run.returncode == 3, output
    assert output.splitlines()[-1] == "Error: Interrupted. Run again to go on from here."
    assert "Traceback" not in output
    server.script = echo
    assert list(folder.collect()["response"]).count("Yes") == 5
    assert len(server.requests) == 11


def test_a_plain_run_goes_on_with_a_snapshot_that_was_killed(serve, folder):
    script, stalled = stalling(15, lambda asked: asked.body["model"])
    server = serve(script)
    folder.models({"base_url": server.url, "model": "old", "concurrency": 1})
    folder.suites(chat=prompts_in(["en"], 10))
    folder.collect()
    folder.models({"base_url": server.url, "model": "new", "concurrency": 1})
    run = start_babelwatch(*folder.arguments, "--snapshot", "v2")
    try:
        assert stalled.wait(120)
    finally:
        run.kill()
        run.communicate(timeout=60)
    assert folder.open(snapshot="v1").live.snapshots == {"candidate": "v1"}
    server.script = lambda asked: asked.body["model"]
    rows = folder.collect()
    assert rows.groupby(["snapshot", "response"]).size().to_dict() == {("initial", "old"): 10, ("v2", "new"): 10}
    assert len(server.requests) == 21
    assert not list(folder.home.glob("tables/responses/.begun/*"))
