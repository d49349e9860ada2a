"""Time each feature on recorded replies through the command line, the Python API and a Dagster run.

    python -m benchmarks.interfaces DATA/clean                # 300 replies, then ten times LCB's 65,816
    python -m benchmarks.interfaces DATA/clean --replies 65816

The folder holds NTREX's news text, a file per language, such as fr.txt. Every figure comes from a process of its own.
"""

import argparse
import math
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.confusion_speed import measure
from benchmarks.news_replies import write_project

API = """
import pathlib, sys, pandas, babelwatch
frame = pandas.concat(map(pandas.read_csv, sorted(pathlib.Path(sys.argv[1]).glob("*.csv"))), ignore_index=True)
"""


def steps(folder):
    """Each step's name and Python's arguments. What stands between them is not timed."""
    home, replies = folder / "home", folder / "replies"

    def command(*arguments):
        return ["-m", "babelwatch", *arguments, "--home", home]

    yield "`--help`", ["-m", "babelwatch", "--help"]
    yield "`run`, new home", command("run", "--config", folder / "babelwatch.yaml")
    yield "`run`, nothing changed", command("run")
    with (replies / "model-9.csv").open("a", encoding="utf-8") as file:
        file.write("added,fr,monolingual,Voici une réponse de plus.\n")
    yield "`run`, one reply added", command("run")
    (home / "report" / "index.html").unlink()
    yield "`run`, only the report", command("run")
    yield "`export confusion`, CSV", command("export", "confusion", "--to", folder / "out.csv")
    yield "`export confusion`, Parquet", command("export", "confusion", "--to", folder / "out.parquet")
    yield "`compare`", command("compare", "model-0", "model-1")
    yield "`show`", command("show", "--outcome", "foreign-word")
    yield "`labels export`", command("labels", "export", "--to", folder / "sheet.csv")
    yield "`remove`", command("remove", "model-5")
    shutil.rmtree(home)
    job = ["job", "execute", "-m", "babelwatch.pipelines.definitions", "-j", "update"]
    yield "Dagster job, new home", ["-m", "benchmarks.dagster_in_home", folder, *job]
    yield "`measure_confusion`", ["-c", API + "babelwatch.measure_confusion(frame)", replies]
    yield "`label_words`", ["-c", API + "babelwatch.label_words(frame.response, frame.language)", replies]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("news", type=Path)
    parser.add_argument("--replies", type=int, nargs="+", default=[300, 658_160])
    arguments = parser.parse_args()
    for count in arguments.replies:
        with TemporaryDirectory() as scratch:
            written = write_project(arguments.news, Path(scratch), math.ceil(count / 150))
            print(f"\n{written:,} replies{'wall s':>30}{'CPU s':>8}{'GB':>7}")
            for name, python_arguments in steps(Path(scratch)):
                took = measure(*python_arguments)
                print(f"{name:<36}{took.wall:>8.1f}{took.cpu:>8.1f}{took.memory:>7.2f}", flush=True)


if __name__ == "__main__":
    main()
