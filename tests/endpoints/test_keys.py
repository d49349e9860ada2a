from urllib.parse import quote

import pytest

from babelwatch.assets.catalog import all_tables
from babelwatch.errors import InputError
from tests.endpoints.support import ask, endpoint_at, prompts_in
from tests.servers.chat import error
from tests.support import babelwatch, read_table, snapshot_of

KEY = "sk-made-up-0123456789"
URL = "http://127.0.0.1:8000/v1"


def test_nothing_meant_for_openai_goes_to_another_server(serve, new_client, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Token: {KEY}")
    server = serve()
    assert ask(new_client(), endpoint_at(server.url)).status == "ok"
    assert "authorization" not in server.requests[0].headers
    assert KEY not in str(server.requests[0])


def test_keys_reach_the_server_and_nothing_else(serve, folder, monkeypatch):
    def echo_headers(asked):
        if asked.prompt == "en 0":
            return f"Your headers are {asked.headers}"
        return error(400, f"{'The context length' if asked.prompt == 'en 1' else 'No'}: {asked.headers}, sk-ma***789")

    monkeypatch.setenv("MY_KEY", f"{KEY}-1\n")
    monkeypatch.setenv("MY_GATE", f"{KEY}-2")
    server = serve(echo_headers)
    headers = {"extra_headers": {"X-Token": f"{KEY}-3"}, "extra_headers_env": {"X-Gate": "MY_GATE"}}
    folder.models({"base_url": server.url, "api_key_env": "MY_KEY", **headers})
    folder.suites(chat=prompts_in(["en"], 3))
    judge = {"name": "judge", "base_url": server.url, "model": "judge", "method": "generic", "suites": ["chat"]}
    folder.write(judges=[judge | {"api_key_env": "MY_KEY", **headers}])
    output = babelwatch(*folder.arguments, exit_code=3).output

    sent = server.requests[0].headers
    assert [sent["authorization"], sent["x-gate"], sent["x-token"]] == [f"Bearer {KEY}-1", f"{KEY}-2", f"{KEY}-3"]
    rows = read_table(folder.home, "responses")
    assert (rows["response"] + rows["error"].fillna("")).str.contains("[hidden]", regex=False).all()
    assert any(asked.body["model"] == "judge" for asked in server.requests)
    # Parquet is compressed, so its bytes would not show a key.
    assert "sk-ma" not in output + "".join(read_table(folder.home, name).to_csv() for name in all_tables())
    files = snapshot_of(folder.home)
    assert {"replies.sqlite", "index.html", "home.json"} <= {path.name for path in files}
    assert not [path for path, content in files.items() if b"sk-ma" in content]


@pytest.mark.parametrize("echoed", [lambda key: f"{key[:14]}...", lambda key: key[-12:], quote, ascii])
@pytest.mark.parametrize("status", [200, 401, 500])
def test_a_key_is_hidden_also_where_an_error_has_only_part_of_it(serve, new_client, monkeypatch, echoed, status):
    key = "made=up=0123456789=abcdefgh"
    monkeypatch.setenv("MY_KEY", key)
    server = serve(lambda asked: error(status, f"Unknown: {echoed(key)}"))
    completion = ask(new_client(), endpoint_at(server.url, api_key_env="MY_KEY", max_retries=0))
    assert "[hidden]" in completion.error
    assert not any(piece in completion.error for piece in ("made", "012345", "abcdef"))


def test_a_missing_key_is_one_message_and_only_when_something_is_to_be_asked(serve, folder, monkeypatch):
    server = serve()
    folder.models({"base_url": server.url, "api_key_env": "MY_KEY"}, {"name": "free", "base_url": server.url})
    folder.suites(chat=prompts_in(["en", "fr"], 2))
    monkeypatch.delenv("MY_KEY", raising=False)
    assert babelwatch(*folder.arguments, exit_code=2).output.count("MY_KEY, which is not set") == 1
    assert "MY_KEY, which is not set" in babelwatch(*folder.arguments, "--dry-run").output
    assert not server.requests
    assert not folder.home.exists()
    folder.collect(models=["free"])
    monkeypatch.setenv("MY_KEY", KEY)
    folder.collect(models=["candidate"])
    monkeypatch.delenv("MY_KEY")
    assert len(folder.collect()) == len(server.requests) == 8


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key": KEY}, "no setting 'api_key'. Did you mean 'api_key_env'"),
        ({"api_key_env": KEY}, "not the key itself"),
        ({"api_key_env": "gsk_made_up_0123456789"}, "which is not set"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "holds a credential"),
        ({"base_url": f"{URL}?key={KEY}"}, "holds a credential"),
        ({"extra_headers": {"X-Token": f"{KEY}\nX-Other: 1"}}, "one line"),
        ({"extra_body": {"options": {"api_key": KEY}}}, "'api_key' looks like a key"),
        ({"base_url": "127.0.0.1:8000"}, "write an address"),
        ({"temprature": 0}, "Did you mean 'temperature'"),
        ({"price": {"input": 1}}, r"price\.output"),
        ({"concurrency": 0}, "concurrency"),
        ({"extra_body": {"stream": True}}, "'stream'"),
    ],
)
def test_bad_settings_are_named_without_their_values(folder, settings, message):
    folder.models({"base_url": URL, **settings})
    folder.suites(chat=prompts_in(["en"], 1))
    with pytest.raises(InputError, match=message) as raised:
        folder.collect(max_requests=0)
    assert "0123456789" not in str(raised.value)
