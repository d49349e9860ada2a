"""What the benchmarks of the similarity analysis share: their options, and every source that can be downloaded."""

import argparse
from pathlib import Path

from babelwatch.explaining.comparison import Source
from babelwatch.settings.typology import SimilaritySettings
from babelwatch.typology.codes import detector_languages
from babelwatch.typology.sources import KINDS, similarity_matrix


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("home", type=Path, help="a home with the benchmark's ten files scored")
    parser.add_argument("--typology", type=Path, help="a folder per dataset; by default, the downloaded ones")
    return parser


def every_source(folder, profile):
    entries = [{"name": name, "path": folder and folder / kind.dataset} for name, kind in KINDS.items() if kind.dataset]
    languages = sorted(detector_languages())
    return [
        Source.from_matrix(name, "", similarity_matrix(source, languages, profile))
        for name, source in SimilaritySettings(sources=entries).all_sources.items()
    ]
