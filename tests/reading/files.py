"""Writing small tables in every format."""

import csv
import json

import openpyxl
import pandas as pd

FORMATS = ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"]


def write_table(path, records):
    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [[_flat(record.get(name)) for name in header] for record in records]
    path.parent.mkdir(parents=True, exist_ok=True)
    match path.suffix:
        case ".csv" | ".tsv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows([header, *rows])
        case ".jsonl":
            write_text(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
        case ".json":
            write_text(path, json.dumps(records, indent=1))
        case ".parquet":
            pd.DataFrame(records).to_parquet(path)
        case ".xlsx":
            write_workbook(path, Replies=[header, *rows])
    return path


def write_text(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def _flat(value):
    return json.dumps(value) if isinstance(value, list | dict) else value
