"""What a run says at its end."""

import numpy as np
import pandas as pd

from babelwatch.cli.closing.similarity import similarity_lines
from babelwatch.tables.similarity import KL_SCORES
from tests.explaining.simulation import LANGUAGES, drawn, scored, similarity_of, with_pull

ONLY_ENGLISH = with_pull(LANGUAGES == "en")
ANYWHERE = with_pull(np.ones(len(LANGUAGES)))


def said(lines, words, cases=300, profile="default"):
    rows = [
        {"level": level, "setting": "all", **row}
        for level, weights in (("line", lines), ("word", words))
        for row in scored(drawn(weights, np.random.default_rng(0), cases), 0).overall
    ]
    return similarity_lines(KL_SCORES.conform(pd.DataFrame(rows)), profile)


def test_each_level_gets_its_own_answer():
    _, lines, words = said(similarity_of("genetic"), ANYWHERE)
    assert lines.startswith("  Lines: yes.") and "genetic (family tree), p = 0.025" in lines
    assert words.startswith("  Words: no sign of it. 0 of 5 measures")
    assert said(ONLY_ENGLISH, ANYWHERE)[1] == "  Lines: too few cases to tell."


def test_english_alone_bears_out_no_claim():
    [line] = said(ONLY_ENGLISH, ONLY_ENGLISH)
    assert line.endswith("Too few cases to tell.")


def test_nothing_is_said_where_nothing_is_scored():
    assert said(ANYWHERE, ANYWHERE, cases=2) == []


def test_a_yes_under_the_paper_profile_comes_with_a_warning():
    assert "mix up similar languages" in said(similarity_of("genetic"), ANYWHERE, profile="paper")[-1]
