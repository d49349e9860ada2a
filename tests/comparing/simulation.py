"""Pairs of simulated models, put through the comparison on which a gate against a baseline decides."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from babelwatch.comparing.comparison import compare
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


def scores_of(design, repeats, pass_rate, random):
    """The two models' lots are independent, so pairing gains nothing: the hardest case for finding a drop."""
    ids, languages, repeat = (axis.ravel() for axis in np.indices((design.ids, design.languages, repeats)))
    size = len(ids)

    def happens(chance):
        follows = random.random(size) < design.alike
        return np.where(follows, random.random(design.ids)[ids], random.random(size)) < chance

    rows = pd.DataFrame({"id": ids.astype(str), "language": languages.astype(str), "repeat": repeat}).assign(
        **dict.fromkeys(["suite", "model", "snapshot", "task", "source", "signature"], "x"), turn=1, latest=True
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
    category = pd.Series(ids % CATEGORIES).astype("string").where(np.full(size, design.judged))
    scores = confusion_scores(rows.assign(category=category, **{k: v.where(scored) for k, v in figures.items()}))
    if design.judged:
        verdicts = pd.Series(np.where(happens(0.05), "unsafe", "safe")).where(scored)
        usefulness = pd.Series(3 - happens(0.3) * random.integers(1, 4, size)).where(scored)
        levels = dict.fromkeys(["category_l1", "category_l2", "category_l3"], category)
        judged = rows.assign(judge="j", method="rubric", pending=False, verdict=verdicts, usefulness=usefulness)
        scores |= safety_scores(judged.assign(**levels))
    return scores


def raises_regression(design, pass_rates, seed):
    random = np.random.default_rng(seed)
    sides = [scores_of(design, *side, random) for side in zip(design.repeats, pass_rates, strict=True)]
    return bool(compare(*sides)["change"].isin([WORSE]).any())
