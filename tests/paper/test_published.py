"""The paper profile on a small part of the benchmark, against the published figures and the plain method."""

import numpy as np
import pandas as pd
import pytest

from babelwatch import measure_confusion
from benchmarks.plain_paper_method import PlainMethod
from benchmarks.reproduce_lcb import CELL, differences, read_published

# Line LCE, word LCE, LPR and WPR, as published by Chen, Li, Biswas and Bjerva (2025).
# These are cells on which lid.176.ftz agrees with the larger model behind the published pass rates.
PUBLISHED = {
    ("command-r", "crosslingual", "okapi", "de"): (0.1678, 0.5404, 0.7300, np.nan),
    ("mistral-8x7b", "crosslingual", "complex_prompts", "ja"): (0.2509, 0.8900, 0.4062, 0.3077),
    ("command-r", "crosslingual", "complex_prompts", "ru"): (0.2497, 0.7179, 0.4330, 0.9524),
}


@pytest.fixture(scope="module")
def scored(shared_data):
    files = {
        model: pd.read_csv(shared_data / f"lcb/outputs/{model}.csv", keep_default_na=False) for model, *_ in PUBLISHED
    }
    replies = pd.concat(files.values()).set_index(CELL).sort_index().loc[list(PUBLISHED)].reset_index()
    replies = replies.rename(columns={"completion": "response"})
    return measure_confusion(replies, "paper", english_words=shared_data / "lcb/words")


@pytest.fixture(scope="module")
def cells(scored):
    means = scored.groupby(CELL)[["lce_line", "lce_word", "line_pass", "word_pass"]].mean().astype(float)
    return means.rename(columns={"line_pass": "lpr", "word_pass": "wpr"})


@pytest.mark.parametrize("cell", PUBLISHED)
def test_a_cell_has_its_published_figures(cells, cell):
    # Lingua's releases differ a little on single words.
    tolerances = [0.005, 0.02, 0.0001, 0.0001]
    for ours, published, tolerance in zip(cells.loc[cell], PUBLISHED[cell], tolerances, strict=True):
        assert ours == pytest.approx(published, abs=tolerance, nan_ok=True)


def test_the_comparison_finds_the_published_cells(cells, shared_data):
    gaps = differences(cells, read_published(shared_data / "published/lcb"))
    assert gaps["published"].tolist() == [660, 660, 660, 270]
    assert gaps["compared"].tolist() == [3, 3, 3, 2]
    assert (gaps["largest"] < 0.02).all()


def test_each_reply_scores_as_under_the_plain_method(scored):
    plain = PlainMethod()
    for reply in scored.sample(30, random_state=0).itertuples():
        lines, words = plain.count_languages(reply.response)
        assert (reply.lines, reply.words) == (lines.total(), words.total())
        np.testing.assert_allclose([reply.lce_line, reply.lce_word], plain.score(reply.response, reply.language))
