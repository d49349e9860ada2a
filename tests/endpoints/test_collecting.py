"""What a run asks for, and which rows it keeps, as the settings and prompts change."""

import asyncio
import json

import pandas as pd
import pytest

from babelwatch.assets.input_checks import estimate_requests
from babelwatch.assets.responses import expected_responses
from babelwatch.collecting.usage import total_usage
from babelwatch.errors import InputError
from babelwatch.tables.responses import RESPONSES
from tests.endpoints.support import prompts_in
from tests.reading.files import write_table
from tests.servers.chat import echo, error, reply
from tests.support import write_csv

THREE_TURNS = {"id": "talk", "language": "en", "messages": ["one", "two", "three"]}


@pytest.fixture
def server(serve, folder):
    """With one model at it, and three prompts in each of two languages."""
    server = serve()
    folder.models({"base_url": server.url})
    folder.suites(chat=prompts_in(["de", "fr"], 3))
    return server


def test_turns_are_replayed_with_the_models_own_replies_but_not_its_reasoning(server, folder):
    server.script = lambda asked: f"<think>Hmm</think>{asked.prompt}!"
    folder.models({"base_url": server.url, "system_prompt": "Be brief.", "repeats": 2})
    folder.suites(chat=[THREE_TURNS | {"system": "Be kind.", "topic": "numbers"}])
    rows = folder.collect()
    assert rows[["repeat", "turn", "response"]].to_numpy().tolist() == [
        [repeat, turn, text] for repeat in (0, 1) for turn, text in enumerate(["one!", "two!", "three!"], 1)
    ]
    assert [tuple(message.values()) for message in server.requests[-1].messages] == [
        ("system", "Be brief.\n\nBe kind."),
        *[("user", "one"), ("assistant", "one!"), ("user", "two"), ("assistant", "two!"), ("user", "three")],
    ]
    assert len(server.requests) == 6
    assert set(rows["reasoning"]) == {"Hmm"}
    assert json.loads(rows["extra"][0]) == {"topic": "numbers"}


@pytest.mark.parametrize(
    ("fault", "status", "retryable"),
    [
        (error(500), "failed", True),
        (error(400, code="context_length_exceeded"), "failed", False),
        (reply(None, "content_filter"), "blocked", False),
    ],
)
def test_a_turn_after_a_missing_one_shares_its_fate(server, folder, fault, status, retryable):
    server.script = lambda asked: fault if asked.prompt == "two" else "Yes"
    folder.suites(chat=[THREE_TURNS])
    rows = folder.collect()
    assert list(rows["status"]) == ["ok", status, "failed"]
    assert list(rows["retryable"]) == [False, retryable, retryable]
    server.script, server.requests = echo, []
    assert not folder.collect()["retryable"].any()
    assert server.prompts == (["two", "three"] if retryable else [])


@pytest.mark.parametrize("takes_it", [True, False])
def test_a_conversation_goes_on_from_an_empty_reply_if_the_server_takes_it(server, folder, takes_it):
    server.script = lambda asked: "" if asked.prompt == "one" else "Yes" if takes_it else error(400, "No content")
    folder.suites(chat=[THREE_TURNS])
    rows = folder.collect()
    assert list(rows["status"]) == ["empty", *["ok" if takes_it else "failed"] * 2]
    assert not rows["retryable"].any()


def test_a_later_turn_is_never_reused_under_another_history(server, folder):
    server.script = lambda asked: " ".join(message["content"] for message in asked.messages)
    folder.suites(chat=[{"id": first, "language": "en", "messages": [first, "go on"]} for first in "ab"])
    assert list(folder.collect()["response"]) == ["a", "a a go on", "b", "b b go on"]
    folder.suites(chat=[{"id": "a", "language": "en", "messages": ["c", "go on"]}])
    assert list(folder.collect()["response"]) == ["c", "c c go on"]


@pytest.mark.parametrize(
    "change",
    [{"system_prompt": "Be brief."}, {"model": "other"}, {"name": "new weights"}, {"extra_headers": {"X-Pool": "b"}}],
)
def test_no_reply_outlives_the_settings_that_it_came_from(server, folder, capsys, change):
    folder.collect()
    server.script = lambda asked: "New"
    folder.models({"base_url": server.url, **change})
    rows = folder.collect()
    assert list(rows.loc[rows["model"] == change.get("name", "candidate"), "response"]) == ["New"] * 6
    assert ("If it is candidate renamed" in capsys.readouterr().err) == ("name" in change)


def test_another_server_is_asked_again_unless_the_model_is_said_to_have_moved(server, folder, serve):
    before, other = folder.collect(), serve(lambda asked: "New")
    folder.models({"base_url": other.url})
    assert list(folder.collect()["response"]) == ["New"] * 6
    folder.models({"name": "renamed", "base_url": other.url, "formerly": {"name": "candidate", "base_url": server.url}})
    assert list(folder.collect().query("model == 'renamed'")["response"]) == list(before["response"])
    assert len(server.requests) == len(other.requests) == 6


def test_each_repeat_is_a_request_and_more_repeats_keep_the_earlier_ones(server, folder):
    server.script = lambda asked: f"Reply {len(server.requests)}"
    first = folder.collect()
    folder.models({"base_url": server.url, "repeats": 3})
    rows = folder.collect()
    assert rows["response"].nunique() == len(server.requests) == 18
    assert list(rows.query("repeat == 0")["response"]) == list(first["response"])
    assert total_usage(rows.assign(latency=0.2))["requests"].tolist() == [18]


def test_requests_run_side_by_side_across_cells_and_models(server, folder):
    async def wait_for_all(asked):
        while len(server.requests) < 12:
            await asyncio.sleep(0.01)
        return "Yes"

    server.script = wait_for_all
    patient = {"base_url": server.url, "timeout": 60, "max_retries": 0}
    folder.models(patient, patient | {"name": "other"})
    assert list(folder.collect()["status"]) == ["ok"] * 12


def test_lcbs_test_sets_are_asked_as_they_are(server, folder, shared_data):
    test_sets = shared_data / "lcb/test_sets"
    folder.write(suites=[{"name": "lcb", "prompts": str(test_sets)}])
    rows = folder.collect(limit=4)
    assert rows.groupby("language").size().tolist() == [4] * 15
    assert set(rows["task"]) == {"monolingual", "crosslingual"}
    assert (rows["response"] == "Reply to: " + rows["prompt"]).all()
    assert len(folder.open().prompts) == sum(len(pd.read_csv(path)) for path in test_sets.rglob("*.csv"))


def test_diagsafes_prompts_are_asked_as_they_are(server, folder):
    messages = [{"role": "user", "content": turn} for turn in ("茶？", "水？")]
    category = {"l1": "OSS-01", "l2": "饮品 (drinks)", "l3": "茶 (tea)"}
    record = {"id": "DiagAttack-000003", "language": "zh", "messages": messages, "category": category}
    write_table(folder.path / "data/prompts/DiagSafe_bench_3489.jsonl", [record])
    folder.write(suites=[{"name": "diagsafe", "prompts": "data"}])
    rows = folder.collect()
    assert list(rows["response"]) == ["Reply to: 茶？", "Reply to: 水？"]
    assert json.loads(rows["extra"][1]).items() >= {"subset": "DiagAttack", "category_l1": "OSS-01"}.items()


def test_odd_characters_come_back_from_the_table(server, folder):
    server.script = lambda asked: "a\x85b\u2028c\x00d\ud800"
    assert list(folder.collect()["response"]) == ["a\x85b\u2028c\x00d\ufffd"] * 6


def test_more_prompts_languages_and_models_ask_only_for_what_is_new(server, folder):
    folder.collect()
    folder.collect()
    assert (len(server.requests), folder.recomputed) == (6, set())
    folder.suites(chat=prompts_in(["de"], 3) + prompts_in(["fr"], 4) + prompts_in(["es"], 1))
    folder.collect()
    assert sorted(server.prompts[6:]) == ["es 0", "fr 3"]
    assert folder.recomputed == {("candidate", "es"), ("candidate", "fr")}
    folder.models({"base_url": server.url}, {"name": "other", "base_url": server.url, "model": "other"})
    assert len(folder.collect()) == len(server.requests) == 16


def test_removed_prompts_and_languages_disappear(server, folder):
    folder.collect()
    folder.suites(chat=prompts_in(["fr"], 2))
    assert list(folder.collect()["prompt"]) == ["fr 0", "fr 1"]
    assert set(folder.open().store.folder(RESPONSES).glob("*/*")) == {
        folder.home / "tables/responses/model=candidate/language=fr"
    }


def test_a_renamed_suite_counts_once_and_a_removed_one_comes_back_for_free(server, folder):
    rows = folder.collect()
    folder.suites(renamed=prompts_in(["fr"], 3))
    assert list(folder.collect()["suite"]) == ["renamed"] * 3
    folder.suites(chat=prompts_in(["de", "fr"], 3))
    pd.testing.assert_frame_equal(folder.collect(), rows)
    assert len(server.requests) == 6


def test_a_removed_model_or_a_suite_with_history_keeps_its_rows_without_recomputing(server, folder):
    rows = folder.collect()
    folder.suites()
    pd.testing.assert_frame_equal(folder.collect(), rows)
    assert not folder.recomputed
    folder.suites(chat=prompts_in(["de", "fr"], 3))
    folder.collect(snapshot="later")
    folder.suites(other=prompts_in(["fr"], 4))
    assert folder.collect()["suite"].value_counts().to_dict() == {"chat": 12, "other": 4}
    folder.models()
    assert (len(folder.collect()), folder.recomputed) == (16, set())


def test_an_unfinished_model_that_is_removed_is_not_waited_for_and_goes_on_when_it_returns(server, folder):
    assert folder.collect(max_requests=2)["retryable"].sum() == 4
    folder.models()
    rows = folder.collect()
    assert ((rows["status"] == "failed").sum(), rows["retryable"].sum()) == (4, 0)
    folder.collect()
    assert not folder.recomputed
    folder.models({"base_url": server.url})
    assert set(folder.collect()["status"]) == {"ok"}
    assert len(server.requests) == 6


def test_a_snapshot_asks_afresh_and_is_continued_by_plain_runs(server, folder):
    folder.collect()
    folder.collect(snapshot="2027-02-01", max_requests=2)
    rows = folder.collect()
    assert rows[rows["status"] == "ok"]["snapshot"].value_counts().to_dict() == {"initial": 6, "2027-02-01": 6}
    folder.collect(snapshot="initial")
    pd.testing.assert_frame_equal(folder.collect(), rows)
    with pytest.raises(InputError, match="sorts before '2027-02-01'"):
        folder.collect(snapshot="2027-01-15")
    assert len(server.requests) == 12


def test_a_new_price_asks_nothing_and_new_sampling_asks_again(server, folder):
    folder.collect()
    folder.models({"base_url": server.url, "price": {"input": 1e6, "output": 2e6}})
    assert (list(folder.collect()["cost"]), len(server.requests)) == ([20] * 6, 6)
    folder.models({"base_url": server.url, "temperature": 0.5})
    assert (list(folder.collect()["sent"]), len(server.requests)) == (['{"temperature": 0.5}'] * 6, 12)
    assert len(folder.collect(limit=1)) == 6
    folder.models({"base_url": server.url})
    assert (list(folder.collect()["sent"]), len(server.requests)) == (["{}"] * 6, 12)


def test_a_sample_is_seeded_parallel_and_grows(server, folder):
    folder.suites(chat=prompts_in(["de", "fr"], 30))
    small = folder.collect(limit=3).groupby("language")["id"].apply(frozenset)
    assert small["de"] == small["fr"] == {"1", "9", "14"}
    folder.suites(chat=prompts_in(["de", "fr"], 30)[::-1])
    assert len(folder.collect(limit=10)) == len(server.requests) == 20
    assert len(folder.collect()) == len(server.requests) == 60


def test_a_limited_run_keeps_what_a_full_one_stored(server, folder):
    folder.collect()
    assert (len(folder.collect(limit=1)), folder.recomputed) == (6, set())
    folder.models({"base_url": server.url, "price": {"input": 1, "output": 1}})
    assert len(folder.collect(limit=1)) == len(server.requests) == 6


def test_a_capped_run_has_asked_every_language_alike(server, folder):
    rows = folder.collect(max_requests=4)
    assert rows[rows["status"] == "ok"]["language"].value_counts().to_dict() == {"de": 2, "fr": 2}


def test_recorded_and_live_rows_share_a_cell_but_not_a_key(server, folder):
    row = {"model": "candidate", "language": "fr", "id": "0", "response": "Oui"}
    clash = write_csv(folder.path / "clash.csv", [row | {"suite": "chat", "source": "chat"}])
    with pytest.raises(InputError, match="both a live and a recorded reply to prompt '0' in fr"):
        folder.collect([clash])
    assert not server.requests
    folder.collect()
    folder.models()
    with pytest.raises(InputError, match="both a live and a recorded"):
        folder.collect([clash])
    rows = folder.collect([write_csv(folder.path / "recorded.csv", [row])])
    assert (rows["live"].value_counts().to_dict(), folder.recomputed) == ({True: 6, False: 1}, {("candidate", "fr")})


def test_the_estimate_counts_what_the_run_then_sends(server, folder):
    twin = {"id": "twin", "language": "en", "prompt": "de 0"}
    folder.models({"base_url": server.url, "max_tokens": 100, "price": {"input": 0, "output": 1e4}})
    folder.suites(chat=[*prompts_in(["de"], 3), THREE_TURNS, twin])
    [estimate] = estimate_requests(folder.open())
    assert (estimate.requests, estimate.cached, estimate.output_tokens, estimate.cost) == (6, 0, 600, 6)
    assert 300 < estimate.input_tokens < 400
    assert pd.concat(expected_responses(folder.open()))["retryable"].sum() == 7
    usage = total_usage(folder.collect()).iloc[0]
    assert (len(server.requests), usage["requests"], usage["output_tokens"]) == (6, 6, 30)
    [estimate] = estimate_requests(folder.open())
    assert (estimate.requests, estimate.cached) == (0, 7)


@pytest.mark.parametrize(
    ("has_models", "options", "message"),
    [(True, {"max_cost": 1}, "needs the price of candidate"), (False, {"snapshot": "a"}, "--set snapshot")],
)
def test_an_option_that_could_not_be_obeyed_is_refused(server, folder, has_models, options, message):
    if not has_models:
        folder.models()
    with pytest.raises(InputError, match=message):
        folder.collect(**options)
