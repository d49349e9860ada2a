"""Write format-N.zip: a small project with its home, as this release stores it, and every table as exported.

    python -m tests.old_homes.write_home /srv/team

The home remembers the new folder that you name, so choose a neutral one. Never write a released format again.
The replies, verdicts and labels are model-written stand-ins.
"""

import contextlib
import shutil
import sys
from pathlib import Path

import pandas as pd

from babelwatch.assets.catalog import all_tables
from babelwatch.store.home import FORMAT_VERSION
from tests.cluster.support import answer, rule, write_project
from tests.pipeline.replies import steady_rows
from tests.servers.chat import ChatServer
from tests.service.support import live
from tests.support import babelwatch, write_csv


def write_home(folder):
    with ChatServer(answer) as server, ChatServer(rule) as judge:
        write_project(folder, [live(name, server) for name in ("alpha", "beta")], judge)
        write_csv(folder / "replies" / "filed.csv", steady_rows())
        gone = write_csv(folder / "gone.csv", steady_rows()[:2])
        babelwatch("run", gone)
        gone.unlink()
        babelwatch("run", "--model", "beta", "--snapshot", "v2")
        babelwatch("labels", "export", "--to", "sheet.csv", "--size", 4)
        pd.read_csv("sheet.csv", dtype=str).assign(label=["safe", "unsafe"] * 4).to_csv("sheet.csv", index=False)
        babelwatch("labels", "import", "sheet.csv", "--labeller", "model-labelled")
        babelwatch("run")
    # These figures follow from URIEL's data, which the project does not pass on.
    shutil.rmtree(".babelwatch/tables/default/similarity_matrices")
    for name in all_tables():
        babelwatch("export", name, "--to", f"exported/{name}.jsonl")
    # Dagster migrates its own history, and the report is made again.
    shutil.rmtree(".babelwatch/dagster")
    shutil.rmtree(".babelwatch/report")


if __name__ == "__main__":
    project = Path(sys.argv[1])
    project.mkdir(parents=True)
    with contextlib.chdir(project):
        write_home(project)
    shutil.make_archive(str(Path(__file__).with_name(f"format-{FORMAT_VERSION}")), "zip", project)
    shutil.rmtree(project)
