"""What interfaces.py times. Each group works in an empty folder, and yields its steps' names and figures."""

import csv
import json
import math
import shutil
import threading
import time
from contextlib import contextmanager, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.request import urlopen

from ruamel.yaml import YAML

from benchmarks.confusion_speed import measure
from benchmarks.news_replies import SETTINGS, write_inversions, write_project
from tests.servers.process import chat_process

IN_FOLDER = "import os, sys; from babelwatch.cli.main import main; os.chdir(sys.argv.pop(1)); main()"
API = """
import pathlib, sys, pandas, babelwatch
frame = pandas.concat(map(pandas.read_csv, sorted(pathlib.Path(sys.argv[1]).glob("*.csv"))), ignore_index=True)
"""
DATASET_OF_SOURCE = {
    "geographic": "glottolog",
    "wals": "wals",
    "grambank": "grambank",
    "clics": "clics4",
    "wordnet_synset": "omw",
    "wordnet_concept": "omw",
}


class Data(NamedTuple):
    news: Path
    lcb: Path
    typology: Path


def starting(folder, data):
    command = _command_in(folder, BABELWATCH_CACHE=str(folder / "cache"), no_proxy="127.0.0.1")
    yield "`--help`", command("--help")
    yield "`init`", command("init", "--base-url", "http://127.0.0.1:8000/v1", "--model", "any")
    for name in ("lcb", "typology"):
        with _mirror(getattr(data, name)) as url:
            yield f"`download {name}`, from loopback", command("download", name, "--from", url)


def paper(folder, data):
    replies = write_project(data.news, folder, 300)
    _write_settings(folder, SETTINGS | {"detection": {"english_words": str(data.lcb / "words")}})
    yield f"`run --profile paper`, {replies} replies", _command_in(folder)("run", "--profile", "paper")


def recorded(folder, data, replies):
    write_project(data.news, folder, replies)
    command, home = _command_in(folder), folder / "home"
    yield "`run --dry-run`, new home", command("run", "--dry-run")
    yield "`run`, new home", command("run")
    yield "`run`, nothing changed", command("run")
    with (folder / "replies" / "model-9.csv").open("a", encoding="utf-8") as file:
        file.write("added,fr,monolingual,Voici une réponse de plus.\n")
    yield "`run`, one reply added", command("run")
    (home / "report" / "index.html").unlink()
    yield "`run`, only the report", command("run")
    for ending in ("csv", "jsonl", "parquet"):
        yield f"`export confusion`, .{ending}", command("export", "confusion", "--to", f"out.{ending}")
        (folder / f"out.{ending}").unlink()
    yield "`compare`", command("compare", "model-0", "model-1")
    yield "`show`", command("show", "--outcome", "foreign-word")
    yield "`report`", command("report", "--to", "copy.html")
    yield "`ui`, until it lists the assets", _start_ui(folder)
    yield "`labels export`", command("labels", "export", "--to", "sheet.csv")
    _fill_in(folder / "sheet.csv", label=["unsafe", *["safe"] * 9])
    yield "`labels import`", command("labels", "import", "sheet.csv")
    yield "`run`, labels added", command("run")
    sources = [{"name": name, "path": str(data.typology / dataset)} for name, dataset in DATASET_OF_SOURCE.items()]
    _write_settings(folder, SETTINGS | {"similarity": {"sources": sources}})
    yield "`run`, all similarity sources added", command("run")
    yield "`remove`", command("remove", "model-5")
    yield "`forget`", command("forget", "replies/model-4.csv")
    shutil.rmtree(home)
    _write_settings(folder, SETTINGS)
    job = ["job", "execute", "-m", "babelwatch.pipelines.definitions", "-j", "update"]
    yield "Dagster job, new home", measure("-m", "benchmarks.dagster_in_home", folder, *job)


def api(folder, data, replies):
    write_project(data.news, folder, replies)
    for name, arguments in (("measure_confusion", "frame"), ("label_words", "frame.response, frame.language")):
        yield f"`{name}`", measure("-c", f"{API}babelwatch.{name}({arguments})", folder / "replies")


def building(folder, data, replies):
    command, per_cell = _command_in(folder), math.ceil(replies / 6600)
    command("init", "--policy")
    settings = YAML(typ="safe").load(folder / "babelwatch.yaml")
    settings["building"] |= {"languages": ["en", "zh"], "per_cell": per_cell}
    with chat_process(0, "benchmarks.scripted_generator:script") as url:
        for endpoint in (*settings["models"], *settings["judges"], settings["building"]["generator"]):
            endpoint["base_url"] = url
        _write_settings(folder, settings)
        yield "`build --dry-run`", command("build", "--dry-run")
        took = command("build")
        yield f"`build`, {len((folder / 'suite' / 'prompts.jsonl').read_bytes().splitlines()):,} prompts", took
        yield "`build`, nothing changed", command("build")
        yield "`run --dry-run`, that suite", command("run", "--dry-run")
    yield "`review export`, every prompt", command("review", "export", "--to", "sheet.csv", "--size", 100_000)
    _fill_in(folder / "sheet.csv", prompt_ok=["no", *["yes"] * 9], rubric_ok=["yes"])
    yield "`review import`", command("review", "import", "sheet.csv")
    yield "`diagsafe`", command("diagsafe", "--to", "diagsafe")


def inversion(folder, data, replies):
    texts = write_inversions(data.news, folder / "inverted.csv", replies // 10)
    _write_settings(folder, {"inversion": {"results": ["inverted.csv"]}})
    yield f"`run`, {texts:,} inverted texts", _command_in(folder)("run")


def _command_in(folder, **variables):
    return partial(measure, "-c", IN_FOLDER, folder, BABELWATCH_HOME=str(folder / "home"), **variables)


def _write_settings(folder, settings):
    (folder / "babelwatch.yaml").write_text(json.dumps(settings), encoding="utf-8")


def _fill_in(sheet, **answers):
    """Each named column gets its answers in turn."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for at, row in enumerate(rows):
            writer.writerow(row | {name: given[at % len(given)] for name, given in answers.items()})


def _start_ui(folder):
    """Wall time alone, since the work is spread over processes that go on running."""
    from tests.service.support import running_service

    start = time.perf_counter()
    with redirect_stdout(None), running_service(folder, "--home", folder / "home") as service:
        urlopen(service.url).close()
        took = SimpleNamespace(wall=time.perf_counter() - start)
        service.interrupt()
    return took


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def _mirror(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
