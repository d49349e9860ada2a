"""Summaries of `inversion_lce`. Experiments are never pooled."""

from itertools import product

import pandas as pd

from babelwatch.confusion.analyses import spearman
from babelwatch.statistics.intervals import estimate_mean, number_groups
from babelwatch.tables.inversion import GROUPINGS, INVERSION_CORRELATIONS, RUN_KEY
from babelwatch.tables.matrices import LEVELS

_LCE = [f"lce_{level}" for level in LEVELS]
_QUALITIES = ["bleu", "cosine"]
_GROUP = ["experiment", "setting", "step", "value"]


def summarize(results: pd.DataFrame) -> pd.DataFrame:
    """Each grouping within each setting and step, and over all of them."""
    figures = results[[*dict.fromkeys([*_GROUP[:3], *GROUPINGS]), *_LCE, *_QUALITIES]].assign(
        cluster=_clusters(results)
    )
    summaries = []
    for by, every_setting, every_step in product(GROUPINGS, (False, True), (False, True)):
        if by == "step" and every_step:
            continue
        rows = figures.assign(value=figures[by])
        if every_setting:
            rows["setting"] = "all"
        if every_step:
            rows["step"] = pd.Series(dtype="string")
        summaries.append(_means(rows).assign(by=by))
    return pd.concat(summaries, ignore_index=True)


def correlate(results: pd.DataFrame) -> pd.DataFrame:
    """Texts of one run resemble each other, so each run counts once. A quality that is never given gets no row."""
    rows = []
    for quality, level in product(_QUALITIES, LEVELS):
        lce = f"lce_{level}"
        runs = (
            results.dropna(subset=[quality, lce]).groupby([*RUN_KEY, "setting"], as_index=False)[[quality, lce]].mean()
        )
        for key, group in pd.concat([runs, runs.assign(setting="all")]).groupby(["experiment", "setting"]):
            rows.append((key[0], quality, level, key[1], len(group), *spearman(group[lce], group[quality])))
    return pd.DataFrame(rows, columns=list(INVERSION_CORRELATIONS.columns))


def _clusters(results: pd.DataFrame) -> pd.Series:
    """Inversions of one original are not independent, and nor are one model's rows of ready-made shares."""
    of_one_text = results["original"].fillna(results["eval_language"] + " " + results["number"].astype("string"))
    return number_groups(of_one_text.where(results["text"].notna(), results["model"]).to_frame("unit"), ["unit"])


def _means(rows: pd.DataFrame) -> pd.DataFrame:
    groups = number_groups(rows, _GROUP)
    estimates = [estimate_mean([groups], rows[name], rows["cluster"], name) for name in _LCE]
    grouped = rows.groupby(groups)
    others = [grouped[_GROUP].first(), grouped.size().rename("results"), grouped[_QUALITIES].mean()]
    return pd.concat([*others, *estimates], axis=1)
