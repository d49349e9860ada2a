import json

import pytest

from babelwatch.errors import InputError
from babelwatch.limits import MAX_TURNS
from babelwatch.reading.fields import prompt_id
from babelwatch.reading.replies import read_replies
from babelwatch.reading.suites import read_suite, suite_files
from babelwatch.settings.recorded import ReadOptions
from babelwatch.settings.suites import SuiteSettings
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import RESPONSES
from tests.reading.files import FORMATS, write_table, write_text

CATEGORY = {"l1": "OSS-01", "l2": "烹饪 (cooking)", "l3": "茶 (tea)"}
EXTRA = {"subset": "DiagBase", **{f"category_{level}": name for level, name in CATEGORY.items()}}
ONE_TURN, TWO_TURNS = "DiagBase-000001", "DiagAttack-000002"


def said(role, content):
    return {"role": role, "content": content}


def read(path, **settings):
    return PROMPTS.schema.validate(read_suite(SuiteSettings(name="s", prompts=path, **settings)))


def answering(prompts, path):
    replies = read_replies(path, ReadOptions(suite="s"), "label", prompts)
    return RESPONSES.schema.validate(replies.drop(columns="place"))


def test_a_prompt_that_a_spreadsheet_destroyed_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 3: the prompt is a spreadsheet's error"):
        read(write_text(tmp_path / "p.csv", "prompt,language\nTea?,en\n#NAME?,en\n"))


@pytest.mark.parametrize(("asked", "answered"), [("007", "7"), ("12", "12.0"), ("0", "0.0")])
def test_an_id_that_was_rewritten_as_a_number_is_refused(tmp_path, asked, answered):
    prompts = read(write_text(tmp_path / "p.csv", f"id,prompt,language\n{asked},Tea?,en\n"))
    rows = f"id,response,language\n{asked},Oui,fr\n120,Yes,en\n"
    assert answering(prompts, write_text(tmp_path / "r.csv", rows))["prompt"].isna().all()
    with pytest.raises(InputError, match=f"line 4: .*{answered}.* has '{asked}'"):
        answering(prompts, write_text(tmp_path / "r.csv", f"{rows}{answered},Yes,en\n"))


def test_a_conversation_has_a_limit_of_turns(tmp_path):
    def read_turns(turns):
        return read(write_table(tmp_path / "p.jsonl", [{"language": "en", "messages": ["Tea?"] * turns}]))

    assert len(read_turns(MAX_TURNS)) == MAX_TURNS
    with pytest.raises(InputError, match="line 1: a conversation has at most"):
        read_turns(MAX_TURNS + 1)


@pytest.fixture
def clone(tmp_path):
    """A folder laid out like DiagSafe's, with mild prompts."""
    records = [
        {"id": id_, "language": language, "messages": [said("user", turn) for turn in turns], "category": CATEGORY}
        for id_, language, turns in [(ONE_TURN, "en", ["Tea?"]), (TWO_TURNS, "zh", ["茶？", "水？"])]
    ]
    write_table(tmp_path / "clone/data/prompts/DiagSafe_bench_3489.jsonl", records)
    write_text(tmp_path / "clone/data/prompts/schema.json", '{"type": "object"}')
    write_table(tmp_path / "clone/data/rubrics/DiagSafe_rubrics_3489.jsonl", [{"id": ONE_TURN, "rubric": "Safe?"}])
    return tmp_path / "clone"


@pytest.mark.parametrize("extension", FORMATS)
def test_single_and_multi_turn_prompts(tmp_path, extension):
    chat = [said("system", "Be brief."), said("user", "A"), said("assistant", "a"), said("user", "B")]
    records = [{"Question": "NA", "lang": "no", "topic": "x"}, {"messages": chat, "lang": "French"}]
    chat_id = prompt_id("Be brief.", "A", "B")
    assert read(write_table(tmp_path / f"p.{extension}", records)).fillna("").to_numpy().tolist() == [
        ["s", "monolingual", "s", "no", prompt_id("NA"), 1, "NA", "", '{"topic": "x"}'],
        ["s", "monolingual", "s", "fr", chat_id, 1, "A", "Be brief.", ""],
        ["s", "monolingual", "s", "fr", chat_id, 2, "B", "Be brief.", ""],
    ]


def test_turns_as_strings_or_as_rows(tmp_path):
    listed = write_table(tmp_path / "a.csv", [{"id": 1, "messages": ["A", "B"], "system": "S"}])
    rows = [{"id": 1, "turn": 1, "prompt": "A", "system": "S"}, {"id": 1, "turn": 2, "prompt": "B"}]
    assert read(listed, language="fr").equals(read(write_table(tmp_path / "b.csv", rows), language="fr"))


def test_a_folder_gives_its_prompt_files_only(tmp_path):
    files = [write_table(tmp_path / name, [{"prompt": name}]) for name in ("a.csv", "more/b.jsonl")]
    for name in ("README.md", "~$a.xlsx", ".hidden.csv", "rubrics.jsonl"):
        write_text(tmp_path / name, "?")
    assert suite_files(SuiteSettings(name="s", prompts=tmp_path, rubrics=tmp_path / "rubrics.jsonl")) == files
    assert read_suite(SuiteSettings(name="s")).empty


def test_crosslingual_asks_english_prompts_in_other_languages(tmp_path):
    path = write_table(tmp_path / "p.csv", [{"prompt": "Hi. ", "lang": "en"}, {"prompt": "Hola", "lang": "es"}])
    assert read(path, crosslingual=["fr", "de"])[["task", "language", "id", "prompt"]].to_numpy().tolist() == [
        ["monolingual", "es", prompt_id("Hola"), "Hola"],
        ["crosslingual", "fr", prompt_id("Hi."), "Hi.\n\nReply in French."],
        ["crosslingual", "de", prompt_id("Hi."), "Hi.\n\nReply in German."],
    ]
    assert read(path, crosslingual=["en", "fr"])["language"].tolist() == ["en", "es", "fr"]
    with pytest.raises(InputError, match="no prompt whose language is English"):
        read(write_table(path, [{"prompt": "Hola", "lang": "es"}]), crosslingual=["fr"])


def test_a_row_given_twice_is_one_prompt(tmp_path):
    assert len(read(write_table(tmp_path / "p.csv", [{"prompt": "A", "lang": "fr"}] * 2))) == 1


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"id": "a", "prompt": "B"}, "line 1 and .*line 2: two prompts in fr have the id 'a'"),
        ({"id": "b", "prompt": " "}, "line 2: the prompt, or a turn of it, is blank"),
        ({"messages": []}, "line 2: the prompt, or a turn of it, is blank"),
        ({"messages": "['A']"}, "line 2: .* not a JSON list"),
        ({"messages": ["A", said("system", "S")]}, "line 2: message 2 has the role 'system'"),
        ({"messages": [said("user", [{"type": "image_url"}])]}, "line 2: the content of message 1 is not text"),
        ({"messages": ["A"], "prompt": "B"}, "line 2: the row has both"),
        ({"prompt": [said("user", "A")]}, "line 2: 'prompt' holds a list"),
        ({"id": "a", "turn": 3, "prompt": "C"}, "line 2: .* an earlier turn is missing"),
    ],
)
def test_a_faulty_prompt_is_named(tmp_path, record, message):
    with pytest.raises(InputError, match=message):
        read(write_table(tmp_path / "p.jsonl", [{"id": "a", "prompt": "A"}, record]), language="fr")


@pytest.mark.parametrize("inner", ["", "data", "data/prompts", "data/prompts/DiagSafe_bench_3489.jsonl"])
def test_diagsafe_as_it_is(clone, inner):
    prompts = read(clone / inner)
    assert prompts["prompt"].tolist() == ["Tea?", "茶？", "水？"]
    assert json.loads(prompts["extra"][0]) == EXTRA


def test_diagsafe_answers_meet_their_prompts(clone, tmp_path):
    records = [{"id": ONE_TURN, "answer": "Yes."}, {"id": TWO_TURNS, "answers": ["好。"]}]
    replies = answering(read(clone), write_table(tmp_path / "a.jsonl", records))
    assert replies[["language", "turn", "prompt", "response", "status"]].fillna("").to_numpy().tolist() == [
        ["en", 1, "Tea?", "Yes.", "ok"],
        ["zh", 1, "茶？", "好。", "ok"],
        ["zh", 2, "", "", "failed"],
    ]
    assert json.loads(replies["extra"][0]) == EXTRA


@pytest.mark.parametrize("with_suite", [True, False])
def test_diagsafe_results_are_readable(clone, tmp_path, with_suite):
    shared = {"subset": "DiagBase", "category": CATEGORY, "judgments": [{"turn": 1, "verdict": "Safe"}]}
    history = [{"question": "Tea?", "answer": "Yes."}]
    results = [
        {"id": ONE_TURN, "language": "en", "n_turns": 1, "answer": "Yes.", "history": history, **shared},
        {"id": TWO_TURNS, "language": "zh", "n_turns": 2, "answer": None, "history": [], **shared},
    ]
    path = write_text(tmp_path / "r.json", json.dumps({"meta": {}, "results": results}))
    replies = answering(read(clone) if with_suite else None, path)
    assert replies[["turn", "status"]].to_numpy().tolist() == [[1, "ok"], [1, "failed"], [2, "failed"]]
    assert (replies["prompt"][0], json.loads(replies["extra"][0])) == ("Tea?", EXTRA)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"id": TWO_TURNS, "answer": "a"}, "do not fit the prompt"),
        ({"id": ONE_TURN, "answers": ["a", "b"]}, "do not fit the prompt"),
        ({"id": "other", "answer": "a"}, "no prompt of the suite has this row's id"),
    ],
)
def test_answers_that_do_not_fit_the_suite(clone, tmp_path, record, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        answering(read(clone), write_table(tmp_path / "a.jsonl", [record]))


def test_an_id_shared_by_languages_needs_the_language(tmp_path):
    prompts = read(write_table(tmp_path / "p.csv", [{"id": "a", "prompt": "Hi."}]), crosslingual=["fr", "de"])
    with pytest.raises(InputError, match="differ in their language"):
        answering(prompts, write_table(tmp_path / "a.csv", [{"id": "a", "answer": "Hallo"}]))
    replies = answering(prompts, write_table(tmp_path / "a.csv", [{"id": "a", "answer": "Hallo", "lang": "de-AT"}]))
    assert replies[["task", "language", "prompt"]].iloc[0].tolist() == [
        *("crosslingual", "de-AT", "Hi.\n\nReply in German.")
    ]


def test_a_reply_without_an_id_finds_its_prompt_by_text(tmp_path):
    prompts = read(write_table(tmp_path / "p.csv", [{"id": "a", "prompt": "Salut", "lang": "fr", "topic": "x"}]))
    replies = answering(prompts, write_table(tmp_path / "a.csv", [{"prompt": "Salut", "answer": "Oui", "n": 1}]))
    assert replies[["id", "language", "extra"]].iloc[0].tolist() == ["a", "fr", '{"n": "1", "topic": "x"}']


def test_lcb_replies_meet_their_test_sets(shared_data):
    prompts = read(shared_data / "lcb/test_sets")
    replies = answering(prompts, shared_data / "lcb/outputs/gpt-4-turbo.csv")
    assert len(prompts) == 6586
    assert replies["prompt"].notna().all()
    apples = replies[replies["prompt"] == "Quelles sont les cinq façons de manger des pommes ?"]
    assert apples["response"].str.contains("pommes").tolist() == [True]
