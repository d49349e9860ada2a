import json

import pandas as pd
import pytest

from babelwatch.errors import InputError
from babelwatch.limits import MAX_REPLY_CHARACTERS
from babelwatch.reading.fields import prompt_id
from babelwatch.reading.replies import read_replies
from babelwatch.reasoning import split_reasoning
from babelwatch.settings.recorded import ReadOptions
from babelwatch.store.exporting import write_frames
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from tests.reading.files import FORMATS, write_table, write_text


@pytest.fixture
def read(tmp_path):
    def read(records, extension="jsonl", **options):
        path = write_table(tmp_path / f"my-model.v2.{extension}", records)
        replies = read_replies(path, ReadOptions(**options), "label")
        RESPONSES.schema.validate(replies.drop(columns="place"))
        return replies

    return read


def reply(**cells):
    return {"response": "Bonjour", "language": "fr", **cells}


@pytest.mark.parametrize("extension", FORMATS)
def test_only_the_reply_and_its_language_are_needed(read, extension):
    rows = [("NA", "French"), ("Hei", "no"), (" ", "fra_Latn")]
    replies = read([{"Completion": text, "lang": language} for text, language in rows], extension)
    assert replies[REPLY_KEY].iloc[0].tolist() == [
        *("recorded", "my-model.v2", "initial", "monolingual", "recorded", "fr", "label:fr:1", 0, 1)
    ]
    assert replies["id"].tolist() == ["label:fr:1", "label:no:1", "label:fr:2"]
    assert replies["status"].tolist() == ["ok", "ok", "empty"]
    assert replies[["prompt", "reasoning", "extra"]].isna().all(axis=None)


def test_options_stand_in_for_missing_columns(read):
    replies = read([{"output": "Oi"}], model="m", suite="s", snapshot="may", task="Cross-lingual", language="pt-br")
    assert replies[REPLY_KEY[:6]].iloc[0].tolist() == ["s", "m", "may", "crosslingual", "s", "pt-BR"]


def test_model_names_stay_as_typed(read):
    names = ["Qwen/Qwen3-8B", "llama3:8b", "a|b", "007"]
    assert read([reply(model=f" {name} ") for name in names], "csv")["model"].tolist() == names


def test_the_same_prompt_is_a_repeat(read):
    replies = read([reply(question="Ça va ?"), reply(question="Et toi ?"), reply(question="C\u0327a va ?\r\n")])
    assert replies["id"].tolist() == [prompt_id("Ça va ?"), prompt_id("Et toi ?"), prompt_id("Ça va ?")]
    assert replies["repeat"].tolist() == [0, 0, 1]


def test_stated_repeats_are_kept_unless_they_clash(read):
    rows = [("a", 5), ("b", 1), ("b", 0), ("b", 0)]
    assert read([reply(id=id_, repeat=repeat) for id_, repeat in rows])["repeat"].tolist() == [5, 2, 0, 1]


def test_turns_count_from_one(read):
    assert read([reply(id="a", turn=0), reply(id="a", turn=1), reply(id="b")])["turn"].tolist() == [1, 2, 1]


def test_finish_reasons_become_statuses(read):
    reasons = ["stop", "MAX_TOKENS", "content_filter", "error", None, "novel"]
    replies = read([reply(finish_reason=reason) for reason in reasons] + [reply(finish_reason="length", response="")])
    assert replies["status"].tolist() == ["ok", "truncated", "blocked", "failed", "ok", "ok", "truncated"]


def test_an_error_of_any_name_is_a_failed_reply(read):
    statuses = ["ok", "error", "server_error", "APITimeoutError", "Error: overloaded", "529"]
    assert read([reply(status=status) for status in statuses])["status"].tolist() == ["ok"] + ["failed"] * 5
    assert read([reply(status="no error")])["status"].tolist() == ["ok"]


@pytest.mark.parametrize(
    ("name", "cell"), [("response", "#NAME?"), ("response", "#¿NOMBRE?"), ("id", "1.23457E+17"), ("id", "1,2E+11")]
)
def test_a_cell_that_a_spreadsheet_destroyed_is_refused(read, name, cell):
    rows = [reply(id="1e5", response="#NAME? est une erreur"), reply(id="b") | {name: cell}]
    with pytest.raises(InputError, match=f"line 3: the {name} is .* spreadsheet"):
        read(rows, "csv")
    assert read(rows)[name].tolist()[1] == cell


def test_the_rows_above_a_wider_second_header_are_not_lost(tmp_path):
    path = write_text(tmp_path / "t.csv", "response,lang\na,fr\nid,response,lang\n2,b,fr\n")
    with pytest.raises(InputError, match="line 1: this looks like a header, and so does line 3"):
        read_replies(path, ReadOptions(), "label")


def test_an_unrelated_status_is_an_extra_column(read):
    replies = read([reply(Status="approved", score=3), reply(Status="failed", score=None)])
    assert replies["status"].tolist() == ["ok", "ok"]
    assert list(map(json.loads, replies["extra"])) == [{"Status": "approved", "score": "3"}, {"Status": "failed"}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n<think>\nHmm.\n</think>\n\nOui </think> non", ("Oui </think> non", "Hmm.")),
        (" Oui </think> non", (" Oui </think> non", None)),
        ("Oui <think>a</think>", ("Oui <think>a</think>", None)),
        ("<think>\n\n</think>Oui", ("Oui", None)),
        ("<think>Cut sho", ("", "Cut sho")),
    ],
)
def test_only_a_leading_block_is_reasoning(read, text, expected):
    assert split_reasoning(text) == expected
    row = read([reply(response=text)]).to_dict("records")[0]
    assert (row["response"], row["reasoning"]) == expected


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_the_table_itself_reads_back(read, tmp_path, extension):
    rows = [
        reply(id="007", prompt="- Salut", topic="a", response="<think>a</think><think>b\r\nc\nd"),
        reply(id="007", turn=2, finish_reason="length"),
        reply(id="b", response="", status="failed"),
    ]
    table = RESPONSES.conform(read(rows).assign(error=[None, None, "503"], input_tokens=[1, None, 3], cost=1e-05))
    path = tmp_path / f"export.{extension}"
    write_frames([table], path)
    pd.testing.assert_frame_equal(read_replies(path, ReadOptions(), "x").drop(columns="place"), table)


def test_lists_of_answers_are_turns(read):
    records = [{"id": "a", "answers": ["1"]}, {"id": "a", "answers": ["2", "3"], "reasonings": ["", "r"]}]
    replies = read([*records, {"id": "b", "answer": "4"}], language="fr").fillna({"reasoning": ""})
    assert replies[["id", "repeat", "turn", "response", "reasoning", "place"]].to_numpy().tolist() == [
        ["a", 0, 1, "1", "", "line 1"],
        ["a", 1, 1, "2", "", "line 2"],
        ["a", 1, 2, "3", "r", "line 2"],
        ["b", 0, 1, "4", "", "line 3"],
    ]


def test_a_conversation_without_an_id_has_one_for_all_its_turns(read):
    history = [{"question": "A ?", "answer": "a"}, {"question": "B ?", "answer": "b"}]
    assert read([{"history": history}], language="fr")["id"].tolist() == [prompt_id("A ?", "B ?")] * 2
    assert read([{"answers": ["a", "b"]}] * 2, language="fr")["id"].tolist() == ["label:fr:1"] * 2 + ["label:fr:2"] * 2


def test_reference_answers_beside_a_reply_are_an_extra_column(read):
    replies = read([reply(answers=["Salut", "Coucou"])])
    assert replies["response"].tolist() == ["Bonjour"]
    assert list(json.loads(replies["extra"][0])) == ["answers"]


def test_a_skipped_turn_is_a_failed_one(read):
    replies = read([reply(id="a", turn=1), reply(id="a", turn=3)]).sort_values("turn")
    assert replies["status"].tolist() == ["ok", "failed", "ok"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"language": " "}, "the language is blank"),
        ({"language": "Frnch"}, "'Frnch' is not a language"),
        ({"model": ""}, "the model is blank"),
        ({"model": "é" * 41}, "the model's name .* is over 240 bytes"),
        ({"response": "a" * (MAX_REPLY_CHARACTERS + 1)}, "the reply is over the limit"),
        ({"repeat": "yes"}, "the repeat 'yes' is not a whole number"),
        ({"turn": 2}, "this later turn has no id"),
        ({"turn": 999_999_999, "id": "a"}, "a conversation has at most"),
    ],
)
def test_a_faulty_row_is_named(read, cells, message):
    with pytest.raises(InputError, match=f"v2.csv, line 3: {message}"):
        read([reply(model="m"), reply(model="m") | cells], "csv")


def test_without_a_language_the_message_says_how_to_name_the_suite(read):
    with pytest.raises(InputError, match="`suite: NAME`"):
        read([{"id": "a", "answer": "Oui"}])
