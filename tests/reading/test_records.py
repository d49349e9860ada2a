import datetime
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from babelwatch.errors import InputError
from babelwatch.limits import MAX_NESTING
from babelwatch.reading.records import Column, read_records
from tests.reading.files import FORMATS, write_table, write_text, write_workbook

COLUMNS = {"response": Column(["answer"], plain=True), "language": Column(["lang"], otherwise=["locale"])}
CLEAN = [{"response": "Oui, merci.\nÀ demain", "language": "fr"}, {"response": "Ja", "language": "de"}]
FIRST = '"Oui, merci.\nÀ demain"'


def read(path, mapping=None):
    return read_records(path, COLUMNS, ["response", "language"], mapping)


@pytest.mark.parametrize("extension", FORMATS)
def test_cells_stay_as_typed(tmp_path, extension):
    typed = ["NA", "None", "null", "007", "no", "1.50", "TRUE", ' "a", b;\tc ', "a\x85b\u2028c", "7.0"]
    path = write_table(tmp_path / f"t.{extension}", [{" Answer ": cell, "LANG": "no", "n": 7.0} for cell in typed])
    records = read(path)
    assert records.rows.to_dict("list") == {"response": typed, "language": ["no"] * len(typed)}
    assert set(records.others["n"]) == {"7.0" if extension.endswith("sv") else "7"}
    assert records.headers == {"response": "Answer", "language": "LANG"}


@pytest.mark.parametrize(
    "text",
    [
        f"response;language\n{FIRST};fr\nJa;de\n",
        f"response\tlanguage\n{FIRST}\tfr\nJa\tde",
        f"\ufeffsep=;\nresponse;language\n{FIRST};fr\nJa;de\n",
        f"response,language\n{FIRST},fr\nJa,de\n".replace("\n", "\r\n"),
        f"response,language\n{FIRST},fr\nJa,de\n".replace("\n", "\r"),
        f"\nresponse,language\n\n{FIRST},fr\n,\n  \nJa,de\n\n",
        f"Replies, March;\nLanguage;all\n\nresponse;language\n{FIRST};fr\nJa;de\n",
        f"response,language,\n{FIRST},fr,\nJa,de,\n",
        f"response,language\n{FIRST},fr,\nJa,de,\n",
        f'language, "response"\nfr, {FIRST}\nde, Ja\n',
        f"response,language\n{FIRST},fr\nresponse,language\nJa,de\n",
    ],
)
def test_a_csv_as_people_save_it_gives_the_clean_rows(tmp_path, text):
    records = read(write_text(tmp_path / "t.CSV", text))
    assert records.rows[list(COLUMNS)].to_dict("records") == CLEAN
    assert records.others.columns.empty


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", json.dumps({"meta": {"a": 1}, "notes": [{"a": 1}], "results": CLEAN})),
        ("t.json", "\n".join(map(json.dumps, CLEAN))),
        ("t.jsonl", json.dumps(CLEAN, indent=2)),
        ("t.jsonl", f'\ufeff{json.dumps(CLEAN[0])}\r\n\r\n{{"Language": "de", "RESPONSE": "Ja"}}'),
    ],
)
def test_shapes_of_json(tmp_path, name, text):
    assert read(write_text(tmp_path / name, text)).rows.to_dict("records") == CLEAN


def test_json_values_become_the_text_that_was_typed(tmp_path):
    line = '{"response": "a\\ud83d\\u0000", "lang": "fr", "a": 1.50, "b": NaN, "c": true, "d": {"é": [1.5, "\\udc00"]}}'
    records = read(write_text(tmp_path / "t.jsonl", line))
    assert records.rows["response"][0] == "a\ufffd\0"
    assert records.others.iloc[0].tolist() == ["1.50", "", "true", '{"é": [1.5, "\ufffd"]}']


@pytest.mark.parametrize("extension", ["csv", "jsonl", "json", "parquet"])
@given(texts=st.lists(st.text(st.sampled_from('ab é",;\t\n\0\x85\u2028\\')), min_size=1, max_size=5))
def test_any_text_reads_back(tmp_path_factory, extension, texts):
    path = tmp_path_factory.mktemp("any") / f"t.{extension}"
    write_table(path, [{"response": text, "language": "fr"} for text in texts])
    assert read(path).rows["response"].tolist() == texts


def test_one_column_keeps_its_commas(tmp_path):
    path = write_text(tmp_path / "t.csv", 'answer\nOui, merci; bien\n"Ja, gut"\n')
    assert read_records(path, COLUMNS, ["response"]).rows["response"].tolist() == ["Oui, merci; bien", "Ja, gut"]


def test_places_are_those_that_the_user_sees(tmp_path):
    csv = write_text(tmp_path / "t.csv", f"sep=,\nTitle\nresponse,language\n{FIRST},fr\n\nJa,de\n")
    xlsx = write_workbook(tmp_path / "t.xlsx", A=[[], ["Title"], [None, "answer", "lang"], [], [None, "Ja", "de"]])
    assert read(csv).places.tolist() == ["line 4", "line 7"]
    assert read(xlsx).places.tolist() == ["row 5"]
    assert read(write_table(tmp_path / "t.json", CLEAN)).places.tolist() == ["record 1", "record 2"]
    assert read(write_table(tmp_path / "t.jsonl", CLEAN)).places.tolist() == ["line 1", "line 2"]


def test_a_mapping_settles_which_column_is_meant(tmp_path):
    path = write_text(tmp_path / "t.csv", "response,answer,lang,locale\nA,B,fr,de\n")
    records = read(path, {"response": "ANSWER"})
    assert records.rows.iloc[0].tolist() == ["B", "fr"]
    assert list(records.others) == ["response", "locale"]
    assert list(read_records(path, COLUMNS, mapping={"response": ""}).rows) == ["language"]
    with pytest.raises(InputError, match="Did you mean 'answer'"):
        read(path, {"response": "anser"})
    with pytest.raises(InputError, match="Did you mean 'response'"):
        read(path, {"respons": "answer"})


RECORD = '{"response": "a", "lang": "fr"}\n'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", 'response,lang\na,fr\n"b,fr\nc,fr\n', "line 3: a cell opens with a quote"),
        ("t.csv", 'response,lang\n"a,fr\n"b",fr\n', "line 2: a cell opens with a quote"),
        ("t.tsv", 'lang\tresponse\nfr\t"a\nfr\tb"\n', "line 2: a cell opens with a quote"),
        ("t.csv", "lang,response\nfr,a\nfr,b, c\n", "line 3: the row has 3 fields, but the header has 2"),
        ("t.csv", "lang,response,note\nfr,a,\nfr,b, c,\n", "line 3: the row has 4 fields"),
        ("t.csv", "lang,response\nfr,a\nfr\n", "line 3: the row has 1 field,"),
        ("t.csv", "response,answer,lang\na,b,fr\n", "line 1: the columns 'response' and 'answer' could both"),
        ("t.csv", "response,lang,note,Note\na,fr,b,c\n", "line 1: two columns are named 'Note'"),
        ("t.csv", "text,lang\na,fr\n", "line 1: no column holds the response; the columns are 'text', 'lang'"),
        ("t.csv", "1,a,fr\nid,response,lang\n2,b,fr\n", "line 1: this looks like data"),
        ("t.csv", "response,lang\na,fr\né,fr\n".encode("cp1252"), "line 3: the text is not UTF-8"),
        ("t.csv", "response,lang\n".encode("utf-16"), "line 1: the text is not UTF-8"),
        ("t.csv", "", "holds no rows"),
        ("t.csv", "response,lang\n,\n", "holds no rows"),
        ("t.json", "[]", "holds no rows"),
        ("t.jsonl", RECORD + RECORD[:20], "line 2: this is not valid JSON"),
        ("t.jsonl", RECORD[:15] + "\n" + RECORD, "line 1: this is not valid JSON"),
        ("t.json", f"[\n{RECORD},\n]", "line [34]: this is not valid JSON"),
        ("t.jsonl", RECORD + '{"lang": "fr"}', "line 2: no column holds the response"),
        ("t.jsonl", RECORD + '"text"', "line 2: this is not a record"),
        ("t.jsonl", RECORD + '{"response": "a", "response": "b"}', "line 2: the key 'response' stands twice"),
        ("t.jsonl", RECORD + '{"response": "a", "Response": "b"}', "line 2: two keys read as 'response'"),
        ("t.jsonl", RECORD + '{"response": ["a"], "lang": "fr"}', "line 2: 'response' holds a list"),
        ("t.json", f'{{"a": [{RECORD}], "b": [{RECORD}]}}', "the arrays 'a' and 'b' could each"),
        ("t.jsonl", RECORD + "[" * 100_000, "line 2: lists or objects are nested"),
        ("t.jsonl", f'{RECORD[:-2]}, "a": {"[" * (MAX_NESTING + 1)}{"]" * (MAX_NESTING + 1)}}}', "line 1: lists or"),
        ("t.xlsx", "response,lang\n", "not a workbook"),
        ("t.parquet", "response,lang\n", "not Parquet"),
        ("t.docx", "response,lang\n", "the extension is not one of"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_faulty_file_gets_a_message_with_its_place(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(write_text(tmp_path / name, text))


def test_a_row_of_group_names_above_the_header_is_a_title(tmp_path):
    path = write_text(tmp_path / "t.csv", "Prompt,,Response\nid,lang,response\n1,fr,a\n")
    assert read(path).rows["response"].tolist() == ["a"]


def test_the_setting_columns_is_suggested_only_where_there_is_one(tmp_path):
    path, columns = write_text(tmp_path / "t.csv", "a,b\n1,2\n"), {"items": Column(), "question": Column()}
    with pytest.raises(InputError, match=r"Name one items or question\.$"):
        read_records(path, columns, [("items", "question")])
    with pytest.raises(InputError, match=r"`columns: \{items: NAME\}`"):
        read_records(path, columns, [("items", "question")], {})


def test_a_folder_and_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "t.csv")


def test_the_one_sheet_with_the_columns_is_read(tmp_path):
    table = [["response", "lang", "day"], ["Ja", "de", datetime.datetime(2025, 3, 1)]]
    records = read(write_workbook(tmp_path / "t.xlsx", Notes=[["language"], ["b"]], Empty=[], Data=table))
    assert [*records.rows.iloc[0], *records.others.iloc[0]] == ["Ja", "de", "2025-03-01"]
    with pytest.raises(InputError, match="the sheets 'A' and 'B' could each"):
        read(write_workbook(tmp_path / "t.xlsx", A=table, B=table))


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", A=[["response", "lang"], ["Ja", "de"], ["Nein"]])
    workbook = openpyxl.load_workbook(path)
    workbook.active.merge_cells("B2:B3")
    workbook.save(path)
    assert read(path).rows["language"].tolist() == ["de", "de"]


def test_a_failed_formula_is_not_a_reply(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", A=[["response", "lang", "x"], ["Ja", "de", "#N/A"], ["#NAME?", "de"]])
    with pytest.raises(InputError, match="row 3: the 'response' cell holds the error #NAME"):
        read(path)
