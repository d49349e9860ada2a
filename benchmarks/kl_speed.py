"""CPU time of the similarity analysis on the Language Confusion Benchmark. The home is left unchanged."""

import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from similarity_inputs import every_source, options

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.refreshing import refresh
from babelwatch.explaining.comparison import Method
from babelwatch.explaining.matrices import pool_models
from babelwatch.explaining.scores import score_matrices
from babelwatch.project import Project
from babelwatch.store.home import Home
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.matrices import MODEL_MATRICES
from babelwatch.typology.codes import detector_languages

ASSETS = [asset for asset in all_assets() if asset.group in ("similarity", "explaining", "inversion")]


def seconds_to_refresh(project):
    start = time.process_time()
    for asset in ASSETS:
        list(refresh(project, asset, asset.tables, lambda part: True))
    return time.process_time() - start


def main():
    given = options(__doc__).parse_args()
    with TemporaryDirectory() as scratch:
        home = Home(shutil.copytree(given.home, Path(scratch) / "home"))
        project = Project(home)
        for table in (table for asset in ASSETS for table in asset.tables):
            shutil.rmtree(project.store.folder(table), ignore_errors=True)
        # Any run that scores replies has already loaded the schema checks and the detectors.
        CONFUSION.validate(CONFUSION.empty())
        detector_languages()
        # A user's very first run also has to unpack URIEL.
        with patch.dict(os.environ, BABELWATCH_CACHE=str(Path(scratch) / "cache")):
            first, unchanged = seconds_to_refresh(project), seconds_to_refresh(Project(home))
        matrices = pool_models(project.store.read(MODEL_MATRICES), project.profile)

    sources = every_source(given.typology, project.profile)
    start = time.process_time()
    scores = score_matrices(matrices, sources, Method(project.profile, 1000, 0), by_language=True)
    scoring = time.process_time() - start
    print(f"Profile {project.profile}, CPU-seconds")
    print(f"{first:6.2f}  matrices, the default sources and all KL tables in a first run (at most 2)")
    print(f"{unchanged:6.2f}  the same in an unchanged run")
    print(f"{scoring:6.2f}  {len(scores.overall)} rows of kl_scores from {len(sources)} sources (under 10)")
    return first > 2 or scoring >= 10


if __name__ == "__main__":
    sys.exit(main())
