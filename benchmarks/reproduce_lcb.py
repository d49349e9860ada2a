"""Set the paper profile's figures on the Language Confusion Benchmark beside the published ones.

    babelwatch run lcb/outputs/*.csv --profile paper
    babelwatch export confusion_cells --to cells.csv
    python benchmarks/reproduce_lcb.py cells.csv PUBLISHED

PUBLISHED is a folder with the authors' reweighted_entropy_passrates.csv and reproduction_pass_rates.csv.
Exits with 1 if a mean absolute difference is past its limit or a published cell is missing.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

from babelwatch.confusion.analyses import spearman
from babelwatch.languages import standard_tag

CELL = ["model", "task", "source", "language"]
LIMITS = {"lce_line": 0.005, "lce_word": 0.005, "lpr": 0.012, "wpr": 0.012}


def read_published(folder):
    """The published cells, named as babelwatch names them."""
    names = {"LLM": "model", "avg_line_weighted_entropy": "lce_line", "avg_word_weighted_entropy": "lce_word"}
    entropy = pd.read_csv(folder / "reweighted_entropy_passrates.csv").rename(columns=names)
    entropy = entropy.assign(language=entropy["lang"].map(standard_tag), source=entropy["source"].str.replace("-", "_"))
    rates = pd.read_csv(folder / "reproduction_pass_rates.csv").rename(columns={"lang": "language"}).set_index(CELL)
    rates = rates.apply(lambda percentages: percentages.str.rstrip("%").astype(float) / 100)
    return entropy.set_index(CELL)[["lce_line", "lce_word"]].join(rates)


def differences(ours, published):
    """For each figure, how far our cells are from the published ones."""
    rows = {}
    for figure, limit in LIMITS.items():
        theirs = published[figure].dropna()
        gaps = (ours[figure].reindex(theirs.index) - theirs).abs()
        # The pass rates are published as percentages with two decimals.
        equal = gaps <= (1e-6 if figure.startswith("lce") else 5.1e-5)
        rows[figure] = [len(gaps), gaps.count(), gaps.mean(), limit, gaps.max(), equal.sum() / gaps.count()]
    columns = ["published", "compared", "mean_difference", "limit", "largest", "equal"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def per_model(cells):
    """Averaged as published: over sources, then over languages."""
    return cells.groupby(["task", "model", "language"])[list(LIMITS)].mean().groupby(["task", "model"]).mean()


def correlations(cells):
    """Spearman(line LCE, LPR) for the instruction-tuned models."""
    cells = cells.reset_index()
    tuned = cells[~cells["model"].str.endswith("-base")]
    # The authors' join of the two figures lost the sources whose names hold an underscore.
    papers = tuned[~tuned["source"].str.contains("_")]
    return pd.Series({f"{len(part)} cells": spearman(part["lce_line"], part["lpr"])[0] for part in (papers, tuned)})


def side_by_side(summarize, ours, published):
    return pd.concat({"ours": summarize(ours), "published": summarize(published)}, axis=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cells", type=Path, help="the exported confusion_cells table, as CSV")
    parser.add_argument("published", type=Path)
    arguments = parser.parse_args()
    ours, published = pd.read_csv(arguments.cells).set_index(CELL), read_published(arguments.published)

    gaps = differences(ours, published)
    print(gaps.round(4).to_string(), end="\n\n")
    print(side_by_side(correlations, ours, published).round(3).to_string(), end="\n\n")
    print(side_by_side(per_model, ours, published).swaplevel(axis=1)[list(LIMITS)].round(3).to_string())
    # Where no reply passes the line check, the published WPR reads 100% and ours is empty.
    complete = (gaps["compared"] == gaps["published"]).drop("wpr").all()
    return 0 if complete and (gaps["mean_difference"] <= gaps["limit"]).all() else 1


if __name__ == "__main__":
    sys.exit(main())
