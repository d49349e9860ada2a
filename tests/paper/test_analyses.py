import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from babelwatch.confusion.analyses import break_down, correlate, spearman
from babelwatch.tables.analyses import CONFUSION_BREAKDOWN, CONFUSION_CORRELATIONS
from babelwatch.tables.confusion import CONFUSION


def checked(table, rows):
    rows = table.conform(rows)
    table.validate(rows)
    return rows


def test_correlations_agree_with_scipy_over_all_cells_and_by_task():
    figures = np.random.default_rng(0).integers(0, 8, (40, 4)) / 8
    cells = pd.DataFrame(figures, columns=["lce_line", "lce_word", "lpr", "wpr"]).assign(task=["a", "all"] * 20)
    cells.loc[:9, "wpr"] = np.nan
    rows = checked(CONFUSION_CORRELATIONS, correlate(cells))
    assert len(rows) == 12
    for row in rows.itertuples():
        pairs = (cells if row.task is pd.NA else cells[cells["task"] == row.task])[[row.lce, row.rate]].dropna()
        assert (row.n, row.spearman, row.p_value) == pytest.approx((len(pairs), *spearmanr(pairs)))


@pytest.mark.parametrize("values", [[], [1, 2, 3, 4], [1] * 6, [0.1 + 0.2, 0.3, 0.3, 0.3, 0.3]])
def test_too_few_or_constant_values_have_no_correlation(values):
    assert np.isnan(spearman(pd.Series(values), pd.Series(range(len(values))))).all()


def test_a_perfect_order_of_few_cells_is_no_certainty():
    assert spearman(pd.Series(range(5)), -pd.Series(range(5))) == pytest.approx((-1, 2 / 120))


def breakdown(*replies):
    usual = {"suite": "s", "model": "a", "snapshot": "new", "task": "monolingual", "source": "s", "language": "fr"}
    usual |= {"repeat": 0, "turn": 1, "status": "ok", "latest": True, "signature": "x", "line_pass": True}
    rows = pd.DataFrame([{**usual, "id": str(number), **reply} for number, reply in enumerate(replies)])
    rows = checked(CONFUSION_BREAKDOWN, break_down(CONFUSION.conform(rows)))
    return rows.fillna({"model": "*"}).set_index(["by", "model", "value"]).sort_index()


def test_groups_are_summarized_per_model_and_over_all():
    rows = breakdown(
        {"lce_line": 0.0},
        {"language": "de", "line_pass": False, "lce_line": 3.0},
        {"language": "ru", "line_pass": None, "status": "empty"},
        {"model": "b", "lce_line": 0.0},
        {"model": "b", "snapshot": "earlier", "latest": False, "line_pass": False},
    )
    assert set(rows.index.unique("by")) == {"model", "language", "script", "source", "task"}
    columns = ["replies", "n", "lpr", "lce_line"]
    assert rows.loc[("script", "*", "Latn"), columns].tolist() == pytest.approx([3, 3, 2 / 3, 1])
    assert rows.loc[("script", "a", "Latn"), columns].tolist() == [2, 2, 0.5, 1.5]
    assert rows.loc[("model", "*", "b"), columns].tolist() == [1, 1, 1, 0]
    unscored = rows.loc["language", "a", "ru"]
    assert (unscored["empty"], unscored["n"], np.isnan(unscored["lpr"])) == (1, 0, True)
    assert ("language", "b", "ru") not in rows.index


def test_prompt_length_covers_the_replies_whose_prompt_is_known():
    rows = breakdown(*({"prompt_characters": length} for length in (49, 50, 99, 5000, None)))
    assert rows.loc["prompt_length", "*"]["replies"].to_dict() == {
        "0 to 49 characters": 1,
        "50 to 99 characters": 2,
        "2000 or more characters": 1,
    }


def test_a_users_column_is_a_grouping_if_it_has_few_recurring_values():
    def extra(number):
        return {"topic": "ab"[number % 2], "script": "xy"[number % 2], "same": "1", "many": str(number % 40)}

    few_ids = [{"extra": json.dumps({"ticket": name})} for name in "pq"]
    rows = breakdown(*({"extra": json.dumps(extra(n)), "line_pass": n % 2 == 0} for n in range(80)), *few_ids, {})
    assert set(rows.index.unique("by")) - {"model", "language", "script", "source", "task"} == {"topic", "extra.script"}
    assert rows.loc["topic", "a"][["n", "lpr"]].to_numpy().tolist() == [[40, 1], [40, 0]]
