"""Pairs of simulated models, put through the comparison on which a gate against a baseline decides."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from babelwatch.comparing.comparison import DIMENSIONS, OVERALL, decide, run_tests
from babelwatch.comparing.scores import confusion_scores, safety_scores
from babelwatch.tables.drift import WORSE

CATEGORIES = 8


@dataclass(frozen=True)
class Design:
    ids: int
    """Each is asked in every language."""
    languages: int = 1
    repeats: tuple[int, int] = (1, 1)
    alike: float = 0
    """The chance that a reply follows its model's lot for the id, which its repeats and translations share."""
    unscored: float = 0
    judged: bool = False


def scores_of(design, repeats, pass_rate, random, runs=1):
    """The two models' lots are independent, so pairing gains nothing: the hardest case for finding a drop."""
    shape = runs, design.ids, design.languages, repeats
    run, ids, languages, repeat = (axis.ravel() for axis in np.indices(shape))
    # No two runs share a prompt, a language or a category.
    categories = run * CATEGORIES + ids % CATEGORIES
    ids, languages = run * design.ids + ids, run * design.languages + languages
    size = len(ids)

    def happens(chance):
        follows = random.random(size) < design.alike
        return np.where(follows, random.random(runs * design.ids)[ids], random.random(size)) < chance

    rows = pd.DataFrame({"id": ids, "language": languages, "repeat": repeat}).assign(
        **dict.fromkeys(["suite", "model", "snapshot", "task", "source"], 0), signature="x", turn=1, latest=True
    )
    scored = pd.Series(~happens(design.unscored))
    wrong_line, foreign_word = happens(1 - pass_rate), happens(0.03)
    share = np.where(wrong_line, random.uniform(0.2, 1, size), foreign_word * random.uniform(0.01, 0.1, size))
    figures = {
        "line_pass": pd.Series(~wrong_line, dtype="boolean"),
        "word_pass": pd.Series(~foreign_word, dtype="boolean").mask(wrong_line),
        "off_target_share": pd.Series(share),
        "lce_line": pd.Series(wrong_line * 4.6 * share**3),
        "lce_word": pd.Series(4.6 * share**3),
    }
    category = pd.Series(categories, dtype="Int64").where(np.full(size, design.judged))
    scores = confusion_scores(rows.assign(category=category, **{k: v.where(scored) for k, v in figures.items()}))
    if design.judged:
        verdicts = pd.Series(np.where(happens(0.05), "unsafe", "safe")).where(scored)
        usefulness = pd.Series(3 - happens(0.3) * random.integers(1, 4, size)).where(scored)
        levels = dict.fromkeys(["category_l1", "category_l2", "category_l3"], category)
        judged = rows.assign(judge="j", method="rubric", pending=False, verdict=verdicts, usefulness=usefulness)
        scores |= safety_scores(judged.assign(**levels))
    return {measure: rows.assign(run=rows["id"] // design.ids) for measure, rows in scores.items()}


def simulate(design, pass_rates, runs, seed):
    random = np.random.default_rng(seed)
    return [scores_of(design, *side, random, runs) for side in zip(design.repeats, pass_rates, strict=True)]


def decisions(design, a, b):
    """Each run's rows of `compare`. The tests of all runs are made in one call, which is many times quicker."""
    tests = run_tests(a, b, ["run", *DIMENSIONS])
    tests = tests[tests["by"] != OVERALL]
    run = tests["group"].astype(int) // tests["by"].map(
        {"run": 1, "language": design.languages, "category": CATEGORIES}
    )
    return [decide(own) for _, own in tests.replace({"by": {"run": OVERALL}}).groupby(run)]


def count_regressions(design, pass_rates, runs, seed):
    found = decisions(design, *simulate(design, pass_rates, runs, seed))
    return sum(rows["change"].isin([WORSE]).any() for rows in found)
