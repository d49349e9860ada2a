"""Whole runs from the command line."""

import json
import re

import pytest

from babelwatch.endpoints import Request
from babelwatch.project import Project
from babelwatch.store.home import Home
from tests.endpoints.support import endpoint_at, prompts_in
from tests.servers.chat import reply, unused_url
from tests.support import babelwatch, read_table, snapshot_of


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BABELWATCH_HOME", raising=False)
    return tmp_path


def test_a_dry_run_a_capped_run_an_outage_and_the_run_that_completes_them(serve, folder):
    server = serve(lambda asked: reply("The weather is fine today.", usage=(1000, 100)))
    late_url = unused_url()
    priced = {"base_url": server.url, "max_tokens": 100, "price": {"input": 1, "output": 10}}
    folder.models(priced, {"name": "late", "base_url": late_url})
    folder.suites(chat=prompts_in(["en"], 5))

    output = babelwatch(*folder.arguments, "--dry-run").output
    assert re.search(r"candidate +5 +0 +25 +500 +0\.0050", output)
    assert not server.requests
    assert not folder.home.exists()

    output = babelwatch(*folder.arguments, "--model", "candidate", "--max-requests", 2, exit_code=3).output
    assert "Incomplete: 3 rows" in output
    before = read_table(folder.home, "responses")
    assert re.search(r"candidate +3 +2 ", babelwatch(*folder.arguments, "--dry-run").output)
    assert read_table(folder.home, "responses").equals(before)

    assert babelwatch(*folder.arguments, exit_code=3).output.count("Nothing is listening") == 1
    late = serve(port=int(late_url.split(":")[2].removesuffix("/v1")))
    output = babelwatch(*folder.arguments).output
    assert (len(server.requests), len(late.requests)) == (5, 5)
    assert re.search(r"candidate +5 +5,000 +500 +0\.0100", output)
    usage = read_table(folder.home, "usage").set_index("model")
    assert usage["cost"].isna().to_dict() == {"candidate": False, "late": True}
    assert read_table(folder.home, "confusion_cells").set_index("model").loc["candidate", "lpr"] == 1
    assert "No cell needed recomputing" in babelwatch(*folder.arguments).output


def test_truncated_text_is_scored_reasoning_is_not_and_extra_columns_group_the_results(serve, folder):
    french, english = "Il fait très beau aujourd'hui dans toute la ville", "The weather is fine all over the town today"
    answers = {
        "billing": reply(f"<think>{english}</think>{french}", "length"),
        "travel": reply(english, reasoning_content=french),
    }
    folder.models({"base_url": serve(lambda asked: answers[asked.prompt.split()[0]]).url})
    folder.suites(chat=[{"language": "fr", "prompt": f"{team} {n}", "team": team} for team in answers for n in (1, 2)])
    assert "raise max_tokens of candidate" in babelwatch(*folder.arguments).output
    groups = read_table(folder.home, "confusion_breakdown").query("by == 'team' and model == 'candidate'")
    assert groups[["value", "n", "lpr"]].to_numpy().tolist() == [["billing", 2, 1], ["travel", 2, 0]]


def test_init_asks_the_server_for_the_models_id(serve, empty_folder):
    server = serve(models=["org/a", "org/b"])
    assert "org/a, org/b. Choose one" in babelwatch("init", "--base-url", server.url, exit_code=2).output
    assert not list(empty_folder.iterdir())
    server.models = None
    assert "Next, set model in" in babelwatch("init", "--base-url", server.url).output


def test_init_writes_a_suite_in_15_languages_and_never_overwrites(empty_folder):
    babelwatch("init", "--base-url", "http://127.0.0.1:8000/v1", "--model", "org/a: #1", "--api-key-env", "MY_KEY")
    project = Project(Home.locate())
    [model] = project.settings.models
    assert (model.name, model.model, model.api_key_env) == ("a: #1", "org/a: #1", "MY_KEY")
    sizes = project.prompts.groupby(["task", "language"]).size()
    assert (len(sizes["monolingual"]), len(sizes["crosslingual"]), set(sizes)) == (15, 14, {8})

    (empty_folder / "babelwatch.yaml").unlink()
    before = snapshot_of(empty_folder)
    assert "exists already" in babelwatch("init", exit_code=2).output
    assert snapshot_of(empty_folder) == before


def test_init_refuses_a_bad_address_and_writes_nothing(empty_folder):
    assert "write an address" in babelwatch("init", "--base-url", "localhost", exit_code=2).output
    assert not list(empty_folder.iterdir())


def test_the_bundled_example_runs_without_a_server(empty_folder):
    babelwatch("init", "--example")
    assert "Requests sent" not in babelwatch("run").output
    cells = read_table(".babelwatch", "confusion_cells")
    assert set(cells["model"]) == {"smollm2", "smollm2-instructed"}
    assert cells["lpr"].min() < 0.5 < cells["lpr"].max()


def test_from_init_to_scores_against_a_real_server(llama_server, empty_folder):
    babelwatch("init", "--base-url", llama_server)
    settings = empty_folder / "babelwatch.yaml"
    settings.write_text(
        settings.read_text()
        .replace("# max_tokens: 1000", "max_tokens: 24")
        .replace("# temperature: 0.7", "temperature: 0")
    )
    command = ["run", "--limit", 2, "--language", "en", "--language", "fr"]
    assert "Requests sent: 6." in babelwatch(*command).output
    rows = read_table(".babelwatch", "responses")
    assert set(rows["model"]) == {"SmolLM2-135M-Instruct"}
    assert set(rows["status"]) <= {"ok", "truncated"}
    assert rows["output_tokens"].between(1, 24).all()
    assert read_table(".babelwatch", "confusion_cells").query("language == 'en'")["lpr"].tolist() == [1]
    assert "Requests sent" not in babelwatch(*command).output


def test_a_real_server_follows_a_schema_and_refuses_a_prompt_past_its_context(llama_server, new_client):
    client, endpoint = new_client(), endpoint_at(llama_server, max_tokens=40, temperature=0)
    schema = {"type": "object", "properties": {"blue": {"type": "boolean"}}, "required": ["blue"]}
    requests = [
        Request([{"role": "user", "content": "Is the sky blue?"}], schema | {"additionalProperties": False}),
        Request([{"role": "user", "content": "word " * 20_000}]),
    ]
    [[constrained, too_long]] = client.run("Asking", 2, [(endpoint, [client.complete(endpoint, r) for r in requests])])
    assert isinstance(json.loads(constrained.text)["blue"], bool)
    assert (too_long.status, too_long.retryable) == ("failed", False)
