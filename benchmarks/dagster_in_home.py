"""Dagster's own command line, on the home and the settings in the folder that the first argument names."""

import os
import sys
from pathlib import Path

from dagster._cli import main

from babelwatch.pipelines.instance import open_instance
from babelwatch.store.home import HOME_VARIABLE, Home

os.chdir(sys.argv.pop(1))
home = Home.locate(Path("home"))
with open_instance(home):
    os.environ.update({HOME_VARIABLE: str(home.path), "DAGSTER_HOME": str(home.dagster)})
main()
